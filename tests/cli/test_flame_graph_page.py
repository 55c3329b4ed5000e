"""The flame graph's script, in Chromium."""
import pytest

import browser
from traces import instant, one_thread, span

pytestmark = browser.MARKS
HINT = "Click a box to zoom, press / to search, and Escape to reset."
WHOLE = {"all": (0, 1000), "main": (0, 1000), "read": (0, 250), "work": (250, 400),
         "Rework": (250, 100)}


@pytest.fixture
def show(trc, write, page):
    def show_recording(*events):
        trc("export", "--flamegraph", write(one_thread(*events)), "-o", "graph.svg")
        page.open(trc.folder / "graph.svg", width=1000)

    return show_recording


@pytest.fixture
def small(show):
    """A pixel is a nanosecond."""
    show(span("main", 0, 1000, span("work", 100, 500, span("Rework", 200, 300)),
              span("read", 500, 600), span("read", 600, 750)))


def box(name):
    return f".timer:has(text:text-is('{name}')) rect, .group:has(text:text-is('{name}')) rect"


def drawn(page):
    """The left edge and width of each box that shows, in pixels."""
    boxes = page.each("svg svg rect", "[element.nextSibling.textContent, "
                                      "element.getBoundingClientRect().toJSON()]")
    return {name: (round(area["x"]), round(area["width"])) for name, area in boxes if area["width"]}


def test_hovering_shows_the_figures_of_a_box(page, small):
    page.hover(box("read"))
    assert page.textContent("#status") == "read: 250 ns (25.00%), self 250 ns, 2 calls"
    page.mouse.move(900, 700)
    assert page.textContent("#status") == HINT


def test_a_click_zooms_in_and_the_top_box_zooms_out(page, small):
    assert drawn(page) == WHOLE
    page.click(box("work"))
    assert drawn(page) == {"all": (0, 1000), "main": (0, 1000), "work": (0, 1000),
                           "Rework": (0, 250)}
    page.click(box("all"))
    assert drawn(page) == WHOLE


def test_arrow_keys_walk_the_tree(page, small):
    visited = []
    for key in "Down Down Down Up Left Left Right Up".split():
        page.keyboard.press(f"Arrow{key}")
        visited.append(page.textContent("#status").split(":")[0])
    assert visited == "main work Rework work read read work main".split()


def test_a_search_marks_names_in_any_case_and_counts_nested_matches_once(page, small):
    page.keyboard.press("/")
    page.keyboard.type("WORK")
    assert page.each(".match text") == ["work", "Rework"]
    assert page.textContent("output") == "40.00% matches"
    page.fill("input", "re")
    assert page.textContent("output") == "35.00% matches"


def test_escape_ends_the_zoom_and_the_search(page, small):
    page.click(box("read"))
    page.fill("input", "read")
    page.keyboard.press("Escape")
    assert (drawn(page), page.each(".match"), page.textContent("output")) == (WHOLE, [], "")


def test_a_box_of_nanoseconds_in_a_trace_of_years_fills_the_width(page, show):
    year = 32 * 10**15
    show(span("a", 0, year), span("b", year, year + 4, span("c", year, year + 1)))
    page.dispatchEvent(box("b"), "click")
    assert drawn(page) == {"all": (0, 1000), "b": (0, 1000), "c": (0, 250)}


@pytest.mark.parametrize("name", ["</script><img src=x onerror=alert(1)>",
                                  "]]></text><script>alert(1)</script>", "a.*(\\&amp;"])
def test_a_hostile_name_stays_text(page, show, name):
    show(span(name, 0, 5), span("other", 5, 10))
    page.fill("input", name)
    page.hover(".match rect")
    assert page.each(".match text") == [name]
    assert page.textContent("#status").startswith(f"{name}: 5 ns")
    assert len(page.each("script, img")) == 1


def test_an_empty_graph_says_so(page, show):
    show(instant(5, "tick"))
    assert page.textContent("#status") == "No span took any time."
