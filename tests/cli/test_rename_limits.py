"""Expressions that would exhaust the C library's matcher are refused, and usual ones are not."""
import pytest

from traces import one_thread, span

TRACE = one_thread(span("job 0123abcd-{+}", 0, 1))


@pytest.mark.parametrize("pattern", [
    "(.*){1,32000}", r"(|)(\1\1)*", "(" * 30000, "a{9999}{9999}", "((a{99}){99}){99}",
    "a" + "+" * 40], ids=lambda pattern: pattern[:20])
def test_an_expression_that_explodes_is_a_usage_error(trc, write, pattern):
    error = trc("stats", write(TRACE), "--rename", f"{pattern}=x", status=2).err
    assert "too long" in error or "refer to a group" in error


@pytest.mark.parametrize("pattern", [
    " [0-9a-f]{8}-.{1,255}", r" ([[:xdigit:]]{4})+-[]{+}\1]+", r" [^-]+-\{\+\}"])
def test_an_expression_with_modest_repeats_works(trc, write, pattern):
    assert list(trc.spans(write(TRACE), "--rename", f"{pattern}=")) == ["job"]
