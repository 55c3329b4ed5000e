// Shows each section for which the trace has something.

function showTimeline() {
    const lanes = [...report.lanes.keys()]
        .filter(lane => report.lanes[lane].bins || report.spans[lane].length)
        .map(lane => new Lane(lane))
        .sort((a, b) => a.compare(b));
    return lanes.length || report.plots.length ? new Timeline(lanes) : undefined;
}

function showFlameGraph() {
    const picture = /** @type {SVGElement} */ (document.querySelector("svg#flame-graph"));
    const boxes = [...picture.querySelectorAll("svg")];
    if (!boxes.length) return;
    byId("flame").hidden = false;
    picture.setAttribute(
        "height",
        String(Math.max(...boxes.map(box => box.y.baseVal.value + box.height.baseVal.value))),
    );
    const graph = new FlameGraph(
        picture,
        byId("flame-status"),
        /** @type {HTMLInputElement} */ (byId("flame-search")),
        byId("flame-result"),
    );
    byId("flame").addEventListener("keydown", event => graph.takeKey(event));
    if (report.comparison?.has_paths) colourFlameByChange(picture);
    byId("flame-folded").textContent = [
        report.comparison?.has_paths === false && "The base is a summary, which has no call paths.",
        report.is_tree_folded &&
            "There are too many call paths to count them all. Those shown were found by sampling " +
                "the stacks, and their figures are exact.",
        picture.querySelectorAll(".group").length > 1 &&
            "A grey box stands for a caller's remaining callees; --under shows more of one part.",
    ]
        .filter(Boolean)
        .join(" ");
}

/**
 * @param {string} id
 * @param {EventRows} events
 * @param {("count" | "min" | "mean" | "max" | "last")[]} keys
 */
function showEvents(id, { count, rows }, keys) {
    const titles = ["name", ...keys].map(key => key[0].toUpperCase() + key.slice(1));
    const cells = rows.map(row => [row.name, ...keys.map(key => valueText(row[key]))]);
    byId(id).hidden = !count;
    const table = html("table", {}, ...tableParts(titles, cells, { 0: "stretch" }));
    byId(id).append(html("div", { class: "short", tabindex: 0 }, table));
    if (count > rows.length)
        byId(id).append(
            html(
                "p",
                { class: "note" },
                `These are the ${rows.length} most frequent of ${countText(count)}.`,
            ),
        );
}

function listContents() {
    for (const section of document.querySelectorAll("main > section:not([hidden])"))
        byId("contents").append(
            html("a", { href: `#${section.id}` }, section.querySelector("h2")?.textContent ?? ""),
        );
}

function showReport() {
    showFacts();
    showTrust();
    if (report.comparison) showChanges(report.comparison);
    const timeline = showTimeline();
    const table = new TimerTable(timeline);
    showShares(timer => table.open(timer));
    if (report.frames) new FrameChart(report.frames, timeline);
    showFlameGraph();
    if (report.ranks) showRanks(report.ranks);
    showEvents("counters", report.counters, ["count", "min", "mean", "max", "last"]);
    showEvents("instants", report.instants, ["count"]);
    listContents();
}

showReport();
