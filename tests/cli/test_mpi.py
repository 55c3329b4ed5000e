"""trc-mpi, against trc stats, and a real MPI program."""
import json
import shutil
from random import Random

import pytest

import command
import generator
import writer
from test_stats_meters import add_readings
from traces import frame_mark, one_thread, span

TRC_MPI = command.BUILD / "trc-mpi"
MPIEXEC = shutil.which("mpiexec.mpich") or shutil.which("mpiexec")
# MPICH would otherwise look for networks, of which this needs none.
# Nor does it need hwloc's plugins, which leak as they are unloaded and so fail LeakSanitizer.
ON_THIS_HOST = {"UCX_TLS": "self,sm", "UCX_MEM_EVENTS": "no", "HWLOC_PLUGINS_PATH": "/nonexistent"}
pytestmark = [pytest.mark.skipif(not MPIEXEC or not TRC_MPI.exists(), reason="MPI is missing"),
              pytest.mark.unsanitized("MPI's own threads and hooks are not instrumented",
                                      only="thread")]


def launch(folder, ranks, *words, env=None, **options):
    return command.run([MPIEXEC, "-n", ranks, *words], cwd=folder,
                       env=ON_THIS_HOST | (env or {}), **options)


def assert_same(trc, ranks, *words, status=0, **options):
    alone = trc("stats", *words, status=status, **options)
    shared = launch(trc.folder, ranks, TRC_MPI, "stats", *words, status=status, **options)
    assert shared.out == alone.out
    assert sorted(shared.err.splitlines()) == sorted(alone.err.splitlines())
    return shared


def test_the_balance_finds_the_slow_rank_of_a_real_job_on_any_number_of_ranks(trc, tmp_path):
    (tmp_path / "run").mkdir()
    launch(tmp_path, 4, command.BUILD / "libtrace/examples/ranks", 2,
           env={"TRC_OUTPUT": "run/app.trc"})
    assert sorted(path.name for path in (tmp_path / "run").iterdir()) == [
        f"app.{rank}.trc" for rank in range(4)]
    compute = {row["name"]: row for row in trc.stats("run", "--balance")["spans"]}["compute"]
    assert (compute["ranks"], compute["max_rank"], compute["count"]) == (4, 2, 40)
    for ranks in (1, 3):
        for view in ([], ["--balance"], ["--by", "rank", "--json"]):
            assert_same(trc, ranks, "run", *view)


def random_job(folder, seed, files):
    """Files of about one size are dealt out whole, and a single file in chunks."""
    random = Random(seed)
    recordings = [recording for _ in range(14)
                  for recording in generator.random_full_trace(random)][:18]
    for number, recording in enumerate(recordings):
        recording.rank, recording.span_cost_ps = number % 5, 20000
    add_readings(random, recordings[3].threads[0])
    (folder / "run").mkdir()
    for number in range(files):
        (folder / f"run/{number}.trc").write_bytes(
            writer.encode(recordings[number::files], chunk_events=50))


@pytest.mark.parametrize("files", [1, 18])
@pytest.mark.parametrize("words", [
    "--json", "--tree --by thread --csv", "--callers main --by process", "--by arg:mixed --json",
    "--balance --json", "--from 40us --to -90us --where bytes>=512 --rename ^step.*=step --json",
    "--include nothing"])
def test_three_ranks_print_what_one_process_does(trc, tmp_path, files, words):
    random_job(tmp_path, 1, files)
    assert_same(trc, 3, "run", *words.split())


@pytest.mark.parametrize("files", [1, 18])
def test_the_saved_summary_is_the_same_file(trc, tmp_path, files):
    random_job(tmp_path, 2, files)
    trc("stats", "run", "--save", "alone.trc")
    launch(tmp_path, 2, TRC_MPI, "stats", "run", "--save", "shared.trc")
    assert (tmp_path / "shared.trc").read_bytes() == (tmp_path / "alone.trc").read_bytes()


def test_copies_summaries_and_damage_count_as_in_one_process(trc, tmp_path):
    random_job(tmp_path, 3, 18)
    trc("stats", "run/1.trc", "--save", "run/summary.trc")
    for number, damage in ((2, lambda data: data[:len(data) // 2]),
                           (3, lambda data: data[:700] + bytes(8) + data[708:])):
        path = tmp_path / f"run/{number}.trc"
        path.write_bytes(damage(path.read_bytes()))
    assert_same(trc, 3, "run", "--json", status=3)
    for number in range(4, 10):
        shutil.copy(tmp_path / "run/0.trc", tmp_path / f"run/copy{number}.trc")
    assert_same(trc, 3, "run", "--json", status=3)


def test_json_frames_and_standard_input_work_with_more_ranks_than_files(trc, write, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([{"ph": "X", "name": "a", "ts": 1, "dur": 2}]))
    game = write(one_thread(span("draw", 0, 5), frame_mark(6, 1), frame_mark(9, 2)))
    assert_same(trc, 3, "a.json", game)
    assert_same(trc, 2, game, "--frames")
    assert_same(trc, 2, "-", input=game.read_bytes())


@pytest.mark.parametrize("bad", [0, 1, 2])
def test_a_failure_on_any_rank_ends_the_job_with_the_files_name(trc, tmp_path, bad):
    for number in range(3):
        data = writer.encode(one_thread(span("a", 0, 5), id=number + 1))
        (tmp_path / f"{number}.trc").write_bytes(b"x" * len(data) if number == bad else data)
    assert f"{bad}.trc: not a trc file" in assert_same(trc, 3, ".", status=1).err


def test_a_failure_while_decoding_on_another_rank_ends_the_job(trc, write):
    def spoil(record):
        if record.HasField("batch"):
            record.batch.symbols = b"\x07" * len(record.batch.symbols)
        return record.SerializeToString()
    good = write(one_thread(span("a longer name", 0, 5)))
    bad = write(one_thread(span("a", 0, 5), id=2), serialise=spoil)
    assert f"{bad}: cannot decode" in assert_same(trc, 2, good, bad, status=1).err


def test_help_names_the_program_and_has_the_flags_of_stats_once(trc):
    overview = launch(trc.folder, 3, TRC_MPI, "--help").out
    assert overview.startswith("trc-mpi ") and overview.count("Usage: trc-mpi COMMAND") == 1
    flags = trc("stats", "--help").out.split("Example:")[0].replace("trc stats", "trc-mpi stats")
    assert launch(trc.folder, 3, TRC_MPI, "stats", "--help").out.split("Example:")[:-1] == [flags]
    assert "usage: trc-mpi stats" in launch(trc.folder, 2, TRC_MPI, "stats", status=2).err


def test_mistakes_are_told_once(trc):
    assert_same(trc, 3, "a.trc", "--sort", "colour", status=2)
    assert_same(trc, 3, "absent.trc", status=1)


def test_every_rank_has_the_filter_that_rank_0_read(trc, write, tmp_path):
    files = [write(one_thread(span("a", 0, 5), span("b", 5, 6), id=n)) for n in (1, 2)]
    text = "filter: {include: [a]}"
    (tmp_path / "empty.yaml").touch()
    piped = assert_same(trc, 2, *files, "-c", "empty.yaml", "-c", "/dev/stdin", input=text.encode())
    (tmp_path / "trc.yaml").write_text(text)
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/trc.yaml").write_text("filter: {include: [b]}")
    words = [TRC_MPI, "stats", *files, "-c", "trc.yaml"]
    assert launch(tmp_path, 1, *words, ":", "-n", 1, "-wdir", "elsewhere", *words).out == piped.out


def test_a_rank_that_cannot_make_the_filter_ends_the_job(write, tmp_path):
    words = [TRC_MPI, "stats", write(one_thread(span("a", 0, 5)))]
    result = launch(tmp_path, 1, *words, ":", "-n", 1, *words, "-c", "trc.yaml", status=1)
    assert "trc.yaml" in result.err and "rank 1 cannot read the filter" in result.err
