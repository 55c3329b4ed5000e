"""The table that trc stats prints for a person."""
import fcntl
import os
import re
import struct
import termios

import pytest

from traces import counter, instant, one_thread, span

ESCAPE = re.compile(r"\x1b\[[0-9;]*m")
TRACE = one_thread(
    span("outer", 0, 3 * 10**9, span("heavy", 0, 25 * 10**8), instant(26 * 10**8, "a miss"),
         counter(26 * 10**8, "queue", 7), span("light", 27 * 10**8, 27 * 10**8 + 42000)))


def drain(descriptor):
    output = b""
    try:
        while data := os.read(descriptor, 4096):
            output += data
    except OSError:  # Linux reports the end of a terminal as EIO.
        pass
    return output.decode(errors="replace")


@pytest.fixture
def on_terminal(trc):
    """Returns the output, which must be small enough to wait in the terminal's buffer."""
    def run(*words, columns=100, env=None, status=0):
        master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 50, columns, 0, 0))
        with open(master, "rb"):
            with open(slave, "wb") as terminal:
                trc(*words, stdout=terminal, env={"TERM": "xterm", **(env or {})}, status=status)
            return drain(master)
    return run


def order_of(output):
    return re.findall(r"outer|heavy|light|a miss|queue", output)


def test_rows_are_sorted_by_self_time_with_instants_and_counters_below(trc, write):
    assert order_of(trc("stats", write(TRACE)).out) == [
        "heavy", "outer", "light", "a miss", "queue"]


def test_sort_and_top_choose_the_rows(trc, write):
    names = order_of(trc("stats", write(TRACE), "--sort", "total", "--top", "2").out)
    assert names[:2] == ["outer", "heavy"] and "light" not in names


def test_times_are_scaled_to_a_unit(trc, write):
    output = trc("stats", write(TRACE)).out
    assert re.search(r"\b2\.50* ?s\b", output) and re.search(r"\b42(\.0*)? ?[uµ]s\b", output)


def test_a_terminal_gets_colour_and_a_pipe_does_not(trc, write, on_terminal):
    assert ESCAPE.search(on_terminal("stats", write(TRACE)))
    assert "\x1b" not in trc("stats", write(TRACE), env={"TERM": "xterm"}).out


def test_no_color_turns_colour_off(write, on_terminal):
    output = on_terminal("stats", write(TRACE), env={"NO_COLOR": "1"})
    assert "heavy" in output and "\x1b" not in output


@pytest.mark.parametrize("columns", [50, 80, 132])
@pytest.mark.parametrize("words", [[], ["--tree"], ["--by", "thread"]], ids=str)
def test_the_table_fits_the_terminal(write, on_terminal, columns, words):
    path = write(one_thread(span("long" * 60, 0, 10**9, span("short", 0, 5))))
    output = ESCAPE.sub("", on_terminal("stats", *words, path, columns=columns))
    assert "short" in output and max(map(len, output.splitlines())) <= columns


@pytest.mark.parametrize("command", ["stats", "dump", "info"])
def test_a_name_cannot_send_control_codes_to_the_terminal(trc, write, command):
    name = "evil\x1b[2J\x07"
    output = trc(command, write(one_thread(span(name, 0, 1), name=name))).out
    assert "evil" in output and "\x1b" not in output and "\x07" not in output


def test_binary_output_to_a_terminal_is_refused(write, on_terminal):
    assert on_terminal("merge", write(TRACE), "-o", "-", status=(1, 2)) == ""


def test_a_very_long_name_is_whole_in_a_pipe_and_pads_no_other_row(trc, write):
    trace = write(one_thread(span("x" * 5000, 0, 9), span("short", 9, 10)))
    _, long, short = trc("stats", trace).out.splitlines()
    assert long.startswith("x" * 5000 + "  9 ns") and len(short) < 250


def test_a_narrow_balance_still_names_the_slowest_rank_and_the_fastest(on_terminal, write):
    name = "a timer with a name that is far too long to fit"
    trace = write([one_thread(span(name, 0, (rank + 11) * 10**6), id=rank + 1, rank=rank)
                   for rank in range(3)])
    row = ESCAPE.sub("", on_terminal("stats", trace, "--balance", columns=80)).splitlines()[1]
    assert len(row) <= 80 and row.endswith("13.0 ms  rank 2  11.0 ms  rank 0")


def test_the_recorders_own_waits_are_explained_where_they_show(trc, write):
    trace = write(one_thread(span("main", 0, 9, span("trc.wait", 1, 2))))
    assert "waited for the recorder" in trc("stats", trace).out.splitlines()[-1]
    assert "waited" not in trc("stats", trace, "--top", 1).out
