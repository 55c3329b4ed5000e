"""`trc record` traces programs that were built with -finstrument-functions."""
import functools
import os
import pathlib
import re
import shutil

import pytest

import command
from scenarios import counts, forks_with_threads, processes
from schema import ROOT

SOURCES = ROOT / "tests/programs/functions"
LIBRARY = command.BUILD / "libtrace"
SANITIZE = [f"-fsanitize={name}" for name in command.sanitizers()]
# A sanitized libtrc works only in a program that has the same runtime.
COMPILERS = ([f"{os.environ.get('CC', 'gcc')} -O1"] if SANITIZE else
             ["gcc -O2", "gcc -O0 -no-pie -fno-pie", "clang-22 -O2 -no-pie -fno-pie",
              "clang-22 -O0"])
USUAL = COMPILERS[0]
ENOUGH = pathlib.Path(os.environ.get("ENOUGH_C", "/usr/share/doc/zlib1g-dev/examples/enough.c"))

each_compiler = pytest.mark.parametrize("compiler", COMPILERS)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    @functools.cache
    def compile_once(source, *flags, compiler=USUAL, name="app"):
        output = tmp_path_factory.mktemp("built") / name
        command.run([*compiler.split(), *SANITIZE, "-finstrument-functions", "-D_GNU_SOURCE",
                     f"-I{ROOT}/libtrace/include", SOURCES / source, *flags, "-o", output])
        return output
    return compile_once


def library(build, name):
    return build("library.c", "-shared", "-fPIC", f"-DNAME={name}", name=f"{name}.so")


def record(trc, *words, **options):
    result = trc("record", "-o", "out.trc", *words, **options)
    trc("verify", "out.trc")
    return result


def tree(trc, path="out.trc"):
    """The count of each call path. "3 cut 1" is 3 calls, of which 1 is partial."""
    paths, found = {}, {}
    for row in trc.stats("--tree", "--exclude", "trc.wait", path)["spans"]:
        paths[row["id"]] = (paths[row["parent"]] + "/" if row["depth"] else "") + row["name"]
        found[paths[row["id"]]] = (f"{row['count']} cut {row['partial']}" if row["partial"]
                                   else row["count"])
    return found


def under(root, calls, count=1):
    return {root: count, **{f"{root}/{path}": value for path, value in calls.items()}}


SHAPES = under("shapes", {
    "large_frame": 3, "large_frame/leaf": 3,
    "growing_frame": 3, "growing_frame/inner": 3, "growing_frame/inner/leaf": 3,
    "many_arguments": 3, "many_arguments/leaf": 3,
    "outer": 3, "outer/inner": 6, "outer/inner/leaf": 6,
    "recurse": 3, "recurse/recurse": 3, "recurse/recurse/recurse": 3,
    "compare": 3, "compare/leaf": 3})


def shapes(trc):
    """A sanitizer's qsort() makes comparisons of its own."""
    found = tree(trc)
    return {path: 3 if SANITIZE and "compare" in path else found[path] for path in found}


@each_compiler
def test_calls_nest_whatever_their_frames_are_like(trc, build, compiler):
    assert record(trc, build("calls.c", compiler=compiler), "shapes").err == ""
    assert shapes(trc) == SHAPES


@each_compiler
def test_calls_nest_in_code_without_unwind_tables(trc, build, compiler):
    flags = ("-fno-asynchronous-unwind-tables", "-fno-unwind-tables")
    assert record(trc, build("calls.c", *flags, compiler=compiler), "shapes").err == ""
    assert shapes(trc) == SHAPES


@pytest.mark.parametrize("flags, expected", [
    (["--include", "shapes,outer,inner"],
     under("shapes", {"inner": 3, "outer": 3, "outer/inner": 6})),
    (["--exclude", "*_*,recurse,compare,outer,leaf"], under("shapes", {"inner": 9})),
    (["--max-depth", "1"], {"shapes": 1}),
    (["--max-depth", "2", "--include", "recurse"], {"recurse": 3, "recurse/recurse": 3})])
def test_settings_choose_among_functions(trc, build, flags, expected):
    record(trc, *flags, build("calls.c"), "shapes")
    assert tree(trc) == expected


def test_functions_get_meters_and_summaries(trc, build):
    record(trc, "--meters", "faults", build("calls.c"), "shapes")
    assert shapes(trc) == SHAPES
    assert "faults" in trc("stats", "--json", "out.trc").out
    record(trc, "--mode", "summary", build("calls.c"), "shapes")
    assert counts(trc, "out.trc")["recurse"] == 9


@pytest.mark.unsanitized("ThreadSanitizer's own stack of calls is too short", only="thread")
def test_calls_past_the_limit_of_depth_are_counted_as_partial(trc, build):
    record(trc, build("calls.c"), "deep")
    rows = trc.spans("out.trc")
    assert (rows["recurse"]["count"], rows["recurse"]["partial"]) == (300_000, 300_001 - 262_142)
    assert counts(trc, "--max-depth", 2, "out.trc") == {
        "deep": 1, "descend": 1, "recurse": 1, "leaf": 1}


def test_threads_that_make_their_first_calls_together_lose_none(trc, build):
    record(trc, build("calls.c"), "threads")
    assert tree(trc) == {"worker": 20, "worker/leaf": 20_000}


@pytest.mark.unsanitized("a sanitizer dies without memory")
def test_a_thread_without_memory_runs_untraced_and_says_so_once(trc, build):
    assert record(trc, build("calls.c"), "starved_thread").err.count("out of memory") == 1
    assert tree(trc) == {"starved_thread": 1}


@forks_with_threads
def test_a_forked_child_records_its_own_calls_and_one_that_only_execs_none(trc, build):
    record(trc, build("calls.c"), "forks")
    assert tree(trc) == under("forks", {"split": 1, "leaf": 1}) | under("in_child", {"leaf": 1})
    assert len(processes(trc, "out.trc")) == 2


@pytest.mark.unsanitized("a sanitizer's own locks can be held at a fork")
def test_a_child_forked_during_another_threads_look_up_gets_its_names(trc, build):
    assert record(trc, build("calls.c"), "forks_among_look_ups").err == ""
    found = tree(trc)
    assert found["in_child"] == found["in_child/leaf"] == 10 and found["0x1000"] == 1


def test_signal_handlers_are_traced_wherever_they_interrupt(trc, build):
    calls = int(record(trc, build("calls.c"), "signals").out)
    assert counts(trc, "out.trc") == {"signals": 1, "outer": calls, "handler": 2000,
                                      "inner": 2 * calls + 2000, "leaf": 2 * calls + 2000}
    for path, count in tree(trc).items():
        assert re.fullmatch("signals(/outer(/inner(/leaf)?)?)?(/handler(/inner(/leaf)?)?)?", path)
        assert isinstance(count, int)


@pytest.mark.unsanitized("sanitizers warn of swapcontext()")
def test_a_coroutines_calls_end_when_it_yields(trc, build):
    record(trc, build("calls.c"), "coroutine")
    assert tree(trc) == under("coroutine", {"inner": 1, "inner/leaf": 1, **under("resume_task", {
        **under("run_task", {"leaf": 1, "pause_task": "1 cut 1"}, "1 cut 1"),
        "leaf": 2, "pause_task": "2 cut 2"}, 3)})


def test_names_outlast_a_kill_and_the_programs_file(trc, build, tmp_path):
    shutil.copy(build("calls.c"), tmp_path)
    record(trc, "./app", "deleted", status=137)
    assert tree(trc) == {"killed": "1 cut 1", "killed/leaf": 1}


@each_compiler
@pytest.mark.parametrize("case, expected", [
    ("retries", {"small": "3 cut 3", "small/jump": "3 cut 3", "large": "2 cut 2",
                 "large/jump": "2 cut 2", "leaf": 2,
                 "recover": 1, "recover/small": "1 cut 1", "recover/small/jump": "1 cut 1"}),
    ("recursion", {"leaf": 1, "climb": 1, "climb/leaf": 1, "climb/climb": 1,
                   "climb/climb/climb": "1 cut 1", "climb/climb/climb/climb": "1 cut 1"}),
    ("signal_stack", under("send_both", {"leaf": 1, **under("send", {
        "leaf": 1, "handler": "2 cut 1", "handler/leaf": 1, "handler/jump": "1 cut 1"},
        "2 cut 1")}))])
def test_calls_that_a_jump_leaves_end_as_partial(trc, build, compiler, case, expected):
    record(trc, build("jumps.c", compiler=compiler), case)
    assert tree(trc) == under(case, expected)


@pytest.mark.unsanitized("ThreadSanitizer runs handlers inside its own calls", only="thread")
@pytest.mark.parametrize("flags", [[], ["--exclude", "jump"]])
def test_jumps_out_of_interrupted_hooks_keep_the_nesting(trc, build, flags):
    record(trc, *flags, build("jumps.c"), "timeouts")
    found = tree(trc)
    assert found["timeouts"] == found["timeouts/recover"] == 1
    assert found["timeouts/spin"] == "3000 cut 3000"
    assert counts(trc, "out.trc")["handler"] == 3000
    for path in found:
        assert re.fullmatch("timeouts(/spin(/leaf)?(/handler)?|/recover(/small)?)?(/jump)?", path)


@each_compiler
def test_pthread_exit_ends_the_threads_calls(trc, build, compiler):
    record(trc, build("jumps.c", compiler=compiler), "thread_exit")
    assert tree(trc) == {"thread_exit": 1, "thread_exit/leaf": 1, "worker": "1 cut 1",
                         "worker/quit": "1 cut 1", "destructor": 1, "destructor/leaf": 1}


def test_names_are_found_after_the_first_thread_has_ended(trc, build):
    record(trc, build("jumps.c"), "first_thread_exit")
    assert {"quit", "outlive/recover/small/jump"} < set(tree(trc))


@each_compiler
def test_exceptions_keep_the_nesting_and_names_are_demangled(trc, build, compiler):
    record(trc, build("exceptions.cc", "-lstdc++", compiler=compiler), "throws")
    left = "2 cut 2" if "clang" in compiler else 2
    assert tree(trc) == under("throws()", {
        "leaf()": 2,
        **under("shop::buy(char const*)", {"shop::fail<double>(double)": left}, left),
        **under("shop::buy(int)", {"shop::fail<int>(int)": left, "shop::Guard::~Guard()": 2,
                                   "shop::Guard::~Guard()/leaf()": 2}, left)})


@each_compiler
def test_a_linked_library_is_traced_from_its_constructor_to_its_destructor(trc, build, compiler):
    linked = ("-Wl,--no-as-needed", library(build, "first"))
    record(trc, build("host.c", *linked, compiler=compiler), "linked")
    assert tree(trc) == {"load": 1, "load/first": 1, "unload": 1, "unload/first": 1, "linked": 1,
                         "linked/enter_library": 1, "linked/enter_library/first": 1}


def plugin_calls(first, other):
    return {path: count for root in ("load", "enter_library", "unload") for path, count in
            under(root, {"first": first, "other": other}, first + other).items()}


@pytest.mark.parametrize("case, expected", [("plugins", under("plugins", plugin_calls(3, 1))),
                                            ("plugins_in_threads", plugin_calls(100, 100))])
def test_a_plugin_at_the_address_of_an_unloaded_one_has_its_own_names(trc, build, tmp_path, case,
                                                                      expected):
    for name in ("first", "other"):
        shutil.copy(library(build, name), tmp_path)
    record(trc, build("host.c"), case)
    assert tree(trc) == expected


@pytest.mark.parametrize("compiler", COMPILERS[:2])
def test_a_stripped_program_has_offsets_or_the_names_of_its_debug_file(trc, build, tmp_path,
                                                                       compiler):
    program = build("calls.c", "-g", compiler=compiler)
    symbols = command.run(["nm", program]).out
    address = int(re.search(r"^(\w+) t recurse$", symbols, re.M)[1], 16)
    command.run(["objcopy", "--only-keep-debug", program, "app.debug"], cwd=tmp_path)
    command.run(["objcopy", "--strip-all", "--add-gnu-debuglink=app.debug", program, "app"],
                cwd=tmp_path)
    record(trc, "./app", "shapes")
    assert shapes(trc) == SHAPES
    (tmp_path / "app.debug").unlink()
    record(trc, "./app", "shapes")
    assert counts(trc, "out.trc")[f"app+{address:#x}"] == 9


@pytest.mark.unsanitized("a sanitizer has its own malloc()")
def test_a_programs_own_malloc_is_traced_and_never_entered_twice(trc, build):
    record(trc, build("allocator.c"), "allocates")
    assert under("allocates", {"malloc": 1, "malloc/take": 1, "leaf": 1}) == tree(trc)


@pytest.mark.unsanitized("a sanitizer has its own malloc()")
def test_a_librarys_first_call_can_be_in_a_handler_that_interrupts_malloc(trc, build, tmp_path):
    shutil.copy(build("library.c", "-shared", "-fPIC", "-DWITHOUT_CONSTRUCTOR", name="quiet.so"),
                tmp_path)
    record(trc, build("host.c"), "first_call_in_malloc")
    assert tree(trc)["first_call_in_malloc/handler/enter_library/hidden"] == 1


@pytest.mark.unsanitized("a sanitizer has its own malloc()")
@pytest.mark.parametrize("flags", [[], ["--meters", "cpu,faults", "--exclude", "other*"]])
@pytest.mark.parametrize("case, expected", [
    ("after_many_keys", {"leaf": 1}),
    ("first_of_thread_and_library", {"quiet.so": 1, "quiet.so/quiet.so": 1})])
def test_a_threads_first_call_does_not_allocate(trc, build, tmp_path, flags, case, expected):
    shutil.copy(build("library.c", "-shared", "-fPIC", "-DWITHOUT_CONSTRUCTOR", name="quiet.so"),
                tmp_path)
    assert record(trc, *flags, build("interruptions.c"), case).err == ""
    found = {re.sub(r"\+0x\w+", "", path): count for path, count in tree(trc).items()}
    assert found == {"leaf": 1, **under("handler", expected)}


@pytest.mark.unsanitized("a sanitizer has its own malloc()")
def test_handlers_before_any_other_call_run_untraced_and_it_is_said_once(trc, build):
    result = record(trc, build("interruptions.c"), "first_of_process")
    assert result.err.count("calls in signal handlers are not traced until") == 1
    assert tree(trc) == {"leaf": 1, "handler": 1, "handler/leaf": 1}


@pytest.mark.unsanitized("a sanitizer has its own malloc()")
def test_a_call_does_not_wait_for_another_threads_dlclose(trc, build):
    count = int(record(trc, build("interruptions.c"), "during_dlclose").out)
    assert count and tree(trc) == {"leaf": 1, "handler": count, "handler/leaf": count}


LINKAGES = {"shared": (f"-L{LIBRARY}", f"-Wl,-rpath,{LIBRARY}", "-ltrc"),
            "static": (LIBRARY / "libtrc.a", "-lzstd", "-lprotobuf-c", "-Wl,--gc-sections")}
MIXED = {"scope": 1, "scope/leaf": 1, "jump": "1 cut 1", "jump/left": "1 cut 1",
         "after": 1, "after/leaf": 1}


@pytest.mark.parametrize("linkage", LINKAGES)
def test_marked_spans_and_functions_share_one_nesting(trc, build, linkage):
    program = build("marked.c", *LINKAGES[linkage])
    record(trc, program, "mixes")
    assert len(processes(trc, "out.trc")) == 1
    assert tree(trc) == under("mixes", {**MIXED, "open_span": 1, "open_span/wrapped": "1 cut 1",
                                        "leaf": 1, "close_span": 1, "close_span/leaf": 1})
    record(trc, "--exclude", "*_span", program, "mixes")
    assert tree(trc) == under("mixes", {**MIXED, "wrapped": 1, "wrapped/leaf": 1, "leaf": 1})
    record(trc, "--no-functions", program, "mixes")
    assert set(counts(trc, "out.trc")) == {"scope", "left", "after", "wrapped"}


def test_a_library_that_starts_before_a_static_libtrc_is_in_its_recording(trc, build):
    linked = (*LINKAGES["static"], "-Wl,--no-as-needed", library(build, "first"))
    record(trc, build("marked.c", *linked), "mixes")
    assert len(processes(trc, "out.trc")) == 1
    assert {"load/first", "mixes/scope/leaf"} < set(tree(trc))


def test_calls_of_an_earlier_recording_end_nothing_in_the_next(trc, build):
    record(trc, build("marked.c", *LINKAGES["shared"]), "controls")
    assert tree(trc) == {"controls": "1 cut 1", "controls/restart": "1 cut 1",
                         "new": 1, "new/leaf": 1}


def test_programs_in_between_are_unharmed_and_record_nothing(trc, build):
    script = 'grep -o "lib[a-z-]*.so" /proc/self/maps | sort -u; "$0" shapes; ls /proc/self/task'
    plain = command.run(["sh", "-c", script, build("calls.c")]).out.split()
    result = record(trc, "sh", "-c", script, build("calls.c"))
    assert result.err == ""
    assert result.out.split()[:-1] == sorted([*plain[:-1], "libtrc-hooks.so"])
    assert [process["name"] for process in processes(trc, "out.trc")] == ["app"]


@pytest.mark.unsanitized("it brings its own sanitizer")
def test_a_program_with_address_sanitizer_is_traced(trc, build):
    record(trc, "setarch", "-R", build("calls.c", "-fsanitize=address"), "threads")
    assert tree(trc) == {"worker": 20, "worker/leaf": 20_000}


@pytest.mark.unsanitized("it tests only the paths")
@pytest.mark.parametrize("folder", ["moved", "with space"])
def test_an_installation_finds_its_libraries(trc, build, tmp_path, folder):
    command.run(["meson", "install", "--no-rebuild", "-C", command.BUILD, "--tags", "runtime",
                 "--destdir", tmp_path / folder])
    installed = next((tmp_path / folder).glob("**/bin/trc"))
    command.run([installed, "record", "-o", "out.trc", build("calls.c"), "shapes"], cwd=tmp_path)
    assert tree(trc) == SHAPES
    next((tmp_path / folder).glob("**/libtrc-symbols.so")).unlink()
    result = command.run([installed, "record", build("calls.c"), "shapes"], cwd=tmp_path)
    assert "cannot trace functions" in result.err and "libtrc-symbols.so" in result.err


@pytest.mark.unsanitized("uftrace is no part of the build")
@pytest.mark.skipif(not shutil.which("uftrace") or not ENOUGH.exists(),
                    reason="needs uftrace, and zlib's enough.c, whose path may be in ENOUGH_C")
@pytest.mark.parametrize("compiler", ["gcc -O2", "clang-22 -O2"])
def test_call_counts_of_a_real_program_equal_uftraces(trc, build, tmp_path, compiler):
    words = [build(ENOUGH, compiler=compiler), 60, 6, 12]
    printed = command.run(["uftrace", "record", "--no-libcall", "--no-event", *words], cwd=tmp_path)
    report = command.run(["uftrace", "report", "--no-pager", "-f", "call"], cwd=tmp_path).out
    expected = {name: int(calls) for calls, name in re.findall(r"^ +(\d+) +(\S+)$", report, re.M)}
    assert record(trc, *words).out == printed.out
    assert counts(trc, "out.trc") == expected and expected["examine"] > 100_000
    assert not any(row["partial"] for row in trc.spans("out.trc").values())
