"""A report in Chromium: what it shows, and what mouse and keys do."""
import json
import shlex

import pytest

import browser
from test_report import frame_loop, ranks, repeated, version
from traces import Recording, Thread, activity, begin, counter, instant, one_thread, span

pytestmark = browser.MARKS
LABEL_PIXELS = 184
MS = 10**6
HOSTILE = "</script><img src=x onerror=alert(1)><!--<script>"


@pytest.fixture
def show(trc, write, page):
    def show_report(recordings, *words, **options):
        trace = write(recordings).rename(trc.folder / "it's run.trc")
        trc("report", trace.name, *words, "-o", "report.html")
        page.open(trc.folder / "report.html", **{"height": 1400, **options})
        return trace

    return show_report


def example():
    """A second long."""
    main = span("main", 0, 1000 * MS, span("solve", 100 * MS, 600 * MS),
                counter(600 * MS, "queue", 7), repeated("read", 610 * MS, 4, 10 * MS, 20 * MS),
                span("read", 800 * MS, 850 * MS, args={"path": "big.bin"}),
                instant(900 * MS, "miss"))
    return Recording([Thread(main), Thread(span("Reader", 0, 123456789), tid=101, name="io")])


@pytest.fixture
def small(show):
    return show(example())


def names(page):
    return page.each(".summary .name")


def point(page, part, y=10, canvas="#lanes"):
    """Of the window, at a part of the way across the axis and so far down a canvas."""
    area, = page.each(canvas, "element.getBoundingClientRect().toJSON()")
    return area["x"] + LABEL_PIXELS + part * (area["width"] - LABEL_PIXELS), area["y"] + y


def drag(page, start, stop):
    page.mouse.move(*point(page, start))
    page.mouse.down()
    page.mouse.move(*point(page, stop), {"steps": 3})
    page.mouse.up()


def colours_across(page, y):
    """Of each pixel of the lanes' axis, as CSS spells it, or None where nothing is painted."""
    channels, = page.each("#lanes", f"""{{
        const pen = new OffscreenCanvas(element.width, 1).getContext("2d");
        pen.drawImage(element, 0, {-y});
        return [...pen.getImageData(0, 0, element.width, 1).data];
    }}""")
    return [f"rgb{tuple(colour)}" if alpha else None
            for *colour, alpha in zip(*[iter(channels)] * 4)][LABEL_PIXELS:]


def colour_at(page, part, y):
    colours = colours_across(page, y)
    return colours[int(part * len(colours))]


def swatch(page, name):
    colour, = set(page.each(f".name[title='{name}'] .swatch", "element.style.backgroundColor"))
    return colour


def flame_colours(page):
    return dict(page.each(".timer", "[element.querySelector('text').textContent, "
                                    "getComputedStyle(element.querySelector('rect')).fill]"))


def range_ms(page):
    words = shlex.split(page.textContent("#command"))
    return [int(words[words.index(flag) + 1].removesuffix("ns")) / MS
            for flag in ("--from", "--to")]


def test_the_table_shows_what_trc_stats_does(trc, page, small):
    rows = page.each(".summary", "Array.from(element.cells, cell => cell.textContent)")
    titles = [title.lower().replace("calls", "count") for title in page.each("#timer-head th")]
    table = [line.split("  ") for line in trc("stats", small).out.split("\n\n")[0].splitlines()]
    keys, *printed = [[cell.strip() for cell in line if cell.strip(" █▏▎▍▌▋▊▉")] for line in table]
    shared = sorted(set(keys) & set(titles))
    assert {"self", "share", "total", "count", "mean", "max"} <= set(shared)
    assert [[row[0], *(row[titles.index(key)] for key in shared)] for row in rows] == [
        [row[0], *(row[keys.index(key)] for key in shared)] for row in printed]
    for row in trc.stats(small)["spans"]:
        held = page.evaluate(f"report.timers[report.names.indexOf({json.dumps(row.pop('name'))})]")
        assert row.items() <= held.items()


def test_the_top_says_where_the_time_went_and_that_nothing_is_missing(page, small):
    assert page.textContent("#headline") == "solve takes 44.5% of the time"
    assert page.textContent("#verdict") == "The trace is complete"
    assert page.each("nav a") == ["Timeline", "Timers", "Flame graph"]


def test_lost_events_partial_spans_and_overhead_are_told_at_the_top(page, show):
    events = [begin(0, "open"), *repeated("tiny", 0, 10, 50, 100)]
    show(Recording([Thread(events, dropped=1234)], span_cost_ps=20000))
    assert page.textContent("#verdict") == "Read with care"
    lost, partial, costly, overhead = page.each("#caveats li")
    assert "dropped: 1,234" in lost and partial.startswith("1 span was") and "open" in partial
    assert costly.endswith("time of tiny") and "220 ns" in overhead


def test_the_table_sorts_and_searches(page, small):
    assert names(page) == ["solve", "main", "Reader", "read"]
    page.click("th >> text=Total")
    assert names(page) == ["main", "solve", "Reader", "read"]
    page.click("th >> text=Total")
    assert names(page) == ["read", "Reader", "solve", "main"]
    page.click("th >> text=Timer")
    assert names(page) == ["main", "read", "Reader", "solve"]
    page.fill("#timer-search", "READ")
    assert (names(page), page.textContent("#timer-count")) == (["read", "Reader"], "2 of 4 timers")


def test_a_long_table_shows_the_rest_when_asked(page, show):
    show(ranks(1, 30))
    assert len(names(page)) == 20
    page.click("#more-timers")
    assert len(names(page)) == 30


def test_a_slow_call_shows_its_metadata_and_leads_to_the_timeline(page, small):
    page.click(".summary >> text=/^read$/")
    assert page.each(".calls tbody tr:first-child td") == [
        "50.0 ms", "0.8000 s", "main", 'path="big.bin"']
    assert [title.split(": ")[1] for title in page.each(".details title")
            if ": 0" not in title] == ["4 calls", "1 call"]
    page.click(".calls button")
    assert (page.textContent("#view"), range_ms(page)) == ("775 ms to 875 ms", [800, 850])
    assert colour_at(page, 0.2, 26) is None and colour_at(page, 0.6, 26)


def test_a_slow_call_among_many_threads_scrolls_its_lane_into_view(page, show):
    show(Recording([Thread(span("slow" if tid == 200 else "work", 0, 900 if tid == 200 else 1),
                           tid=tid, name="worker") for tid in range(1, 400)]))
    page.click(".summary >> text=slow")
    assert page.each(".calls td")[2] == "worker 200"
    page.click(".calls button")
    page.mouse.move(*point(page, 0.5, 8))
    assert page.each("#tip > div") == ["slow", "900 ns, from 0 ns"]
    assert colour_at(page, 0.5, 8) not in (None, colour_at(page, 0.5, 26))


def test_a_timer_has_one_colour_in_the_timeline_the_tables_and_the_flame_graph(page, small):
    flame = flame_colours(page)
    assert flame == {name: swatch(page, name) for name in names(page)}
    assert len(set(flame.values())) == 4
    assert [colour_at(page, 0.55, 10), colour_at(page, 0.55, 26), colour_at(page, 0.84, 26),
            colour_at(page, 0.75, 26)] == [flame["main"], flame["solve"], flame["read"], None]


def test_hovering_tells_of_a_span_and_of_a_counter(page, small):
    page.mouse.move(*point(page, 0.3, 26))
    assert page.each("#tip > div") == ["solve", "500 ms, from 100 ms"]
    page.mouse.move(*point(page, 0.9, 20, "#plots"))
    assert page.textContent("#tip") == "queue: 7 at 600 ms"


def test_every_digit_shown_of_a_large_counter_is_right(page, show):
    show(one_thread(counter(1, "heap", 12345.46), counter(2, "heap", 123456789.25)))
    assert page.each("#counters td") == [
        "heap", "2", "12,345", "61,734,567", "123,456,789", "123,456,789"]


def test_the_command_for_a_selected_range_exports_it(trc, page, small):
    drag(page, 0.79, 0.95)
    assert range_ms(page) == pytest.approx([790, 950], abs=2)
    trc(*shlex.split(page.textContent("#command"))[1:])
    events = json.loads((trc.folder / "range.json").read_text())["traceEvents"]
    assert sorted(event["name"] for event in events if event["ph"] in "XB") == ["main", "read"]


def test_the_mouse_zooms_and_pans(page, small):
    page.mouse.move(*point(page, 0.2))
    page.keyboard.down("Control")
    page.mouse.wheel(0, -120)
    page.keyboard.up("Control")
    page.waitForSelector("#range >> text=500 ms in view")
    assert range_ms(page) == pytest.approx([100, 600], abs=2)
    page.keyboard.down("Shift")
    drag(page, 0.6, 0.2)
    page.keyboard.up("Shift")
    assert range_ms(page) == pytest.approx([300, 800], abs=2)
    page.mouse.dblclick(*point(page, 0.3, 26))
    assert page.textContent("#view") == "100 ms to 600 ms"


def test_everything_works_from_the_keyboard(page, small):
    def tab_to(selector):
        for _ in range(50):
            page.keyboard.press("Tab")
            if page.each(f"{selector}:focus"):
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("#lane-scroller")
    for key, expected in [("+", [250, 750]), ("ArrowRight", [375, 875]), ("d", [500, 1000]),
                          ("d", [500, 1000]), ("-", [0, 1000]), ("w", [250, 750]),
                          ("Escape", [0, 1000])]:
        page.keyboard.press(key)
        assert range_ms(page) == expected
    tab_to(".summary button")
    page.keyboard.press("Enter")
    tab_to(".calls button")
    page.keyboard.press("Enter")
    assert range_ms(page) == [100, 600]
    tab_to("#flame-scroller")
    page.keyboard.press("ArrowDown")
    assert page.textContent("#flame-status").startswith("main: 1.00 s")
    page.keyboard.type("/solve")
    assert page.textContent("#flame-result") == "44.51% matches"


def test_work_too_short_to_draw_never_looks_idle(page, show):
    busy = repeated("tick", 0, 81000, 1, 10)
    show(one_thread(busy, span("blip", 900 * MS + 70000, 900 * MS + 70001), end_ns=1000 * MS))
    assert "too many spans" in page.textContent("#timeline-folded")
    painted = colours_across(page, 20)
    assert painted[0] == swatch(page, "tick")
    assert painted.index(swatch(page, "blip")) / len(painted) == pytest.approx(0.9, abs=0.002)


def test_a_lane_folds_into_its_strip_and_activities_get_rows_of_their_own(page, show):
    activities = [activity("first", 0, 600), activity("second", 400, 1000)]
    show(Recording([Thread([]), Thread(activities, tid=0, holds_activities=True)]))
    assert [colour_at(page, 0.5, y) for y in (10, 26)] == [swatch(page, "first"),
                                                           swatch(page, "second")]
    page.mouse.click(*point(page, -0.1))
    page.mouse.move(*point(page, 0.5))
    assert page.each("#tip > div")[2] == "about 2 at once"


def test_a_spike_among_frames_names_its_cause_and_leads_to_the_timeline(page, show):
    show(frame_loop(1800, spike=1001))
    assert page.textContent("#frames-note").startswith("Each bar is the slowest of 3 frames.")
    assert page.each("#slowest-frames tbody tr:first-child td")[:2] == ["Frame 1,001", "1.00 us"]
    assert page.each("#slowest-frames tbody tr:first-child .name") == ["collect"]
    area, = page.each("#frame-bars", "element.getBoundingClientRect().toJSON()")
    spike = area["x"] + 56 + (area["width"] - 56) * 333.5 / 600, area["y"] + 100
    page.mouse.move(*spike)
    assert page.each("#tip > div")[::2] == ["Frame 1,001: 1.00 us", "collect 900 ns", "light 20 ns"]
    page.mouse.click(*spike)
    assert range_ms(page) == [0.1, 0.101]


def test_the_heat_map_names_the_slowest_rank(page, show):
    show(ranks(3, 2))
    assert page.each("#heat tbody tr:last-child td") == [
        "t0", "1 ns", "2 ns", "3 ns", "rank 4, +50.0%"]


def test_a_base_shows_in_the_list_the_table_and_the_flame_graph(write, page, show):
    show(version(600, "fresh"), "--base", write(version(400, HOSTILE)))
    assert page.each("#change-rows tbody tr", "Array.from(element.cells, c => c.textContent)") == [
        ["main", "490 ns", "290 ns", "-200 ns", "-40.8%", "faster"],
        ["solve", "350 ns", "550 ns", "+200 ns", "+57.1%", "slower"],
        [HOSTILE, "30 ns", "", "-30 ns", "", "went"], ["fresh", "", "30 ns", "+30 ns", "", "came"]]
    page.click("th >> text=Self change")
    assert names(page) == ["solve", "fresh", "read", "main"]
    assert page.each(".change")[:4] == ["+57.1%", "+50.0%", "new", "new"]
    red, _, blue = map(float, flame_colours(page)["solve"].removesuffix(")").split()[1:])
    assert red > blue + 0.3 and flame_colours(page)["main"] == flame_colours(page)["read"]
    page.click("#by-change")
    assert flame_colours(page)["solve"] == swatch(page, "solve")


def test_hostile_text_stays_text_everywhere(page, show):
    events = span(HOSTILE, 0, 1000, counter(5, HOSTILE, 1), instant(6, HOSTILE),
                  args={HOSTILE: HOSTILE})
    show(Recording([Thread(events, name=HOSTILE)], name=HOSTILE))
    page.click(".summary")
    page.mouse.move(*point(page, 0.5))
    for selector in "h1", ".summary .name", "#tip .name", ".timer text", ".pair td":
        assert page.textContent(selector) == HOSTILE
    assert page.each(".calls td")[2:] == [HOSTILE, f'{HOSTILE}="{HOSTILE}"']
    assert len(page.each("script, img")) == 2


@pytest.mark.parametrize("recording, words, headline", [
    (Recording([]), [], "This trace has no spans."),
    (example(), ["--include", "nothing"], "The filter matches no span."),
    (example(), ["--from", "5s"], "The filter matches no span.")])
def test_a_page_with_nothing_to_show_says_so(page, show, recording, words, headline):
    show(recording, *words)
    assert (page.textContent("#headline"), page.each("nav a")) == (headline, [])


def test_a_summary_gets_the_parts_that_it_can_support(trc, write, page):
    trc("stats", write(ranks(3, 2)), "--save", "summary.trc")
    trc("report", "summary.trc", "-o", "report.html")
    page.open(trc.folder / "report.html")
    page.click(".summary")
    assert page.each("nav a") == ["Timers", "Ranks"] and page.each(".details figure")
    assert "A summary has only" in page.textContent("#caveats")


def test_the_page_follows_the_colour_scheme_and_fits_a_small_laptop(page, show):
    def brightness():
        colour, = page.each("body", "getComputedStyle(element).backgroundColor")
        return int(colour[4:].split(",")[0])

    show([*ranks(40, 2), one_thread(span("n" * 400, 0, 5), id=99, pid=99)], width=1024,
         colorScheme="dark")
    assert brightness() < 50
    page.emulateMedia({"colorScheme": "light"})
    assert brightness() > 200
    assert page.each("html, .wide", "element.scrollWidth - element.clientWidth") == [0, 0, 0]
