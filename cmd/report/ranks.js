// A heat map of each timer's self time by rank.

const MAX_HEAT_COLUMNS = 128;
const MAX_LABELLED_COLUMNS = 12;

/**
 * @param {Ranks} ranks
 * @param {Ranks["rows"][number]} row
 * @param {number[][]} groups the indexes of the ranks in each column
 */
function heatRow(ranks, { timer, self_ns }, groups) {
    const mean = self_ns.reduce((sum, ns) => sum + ns) / self_ns.length;
    const slowestOf = (/** @type {number[]} */ group) =>
        group.reduce((a, b) => (self_ns[b] > self_ns[a] ? b : a));
    const cells = groups.map(slowestOf).map(index =>
        html(
            "td",
            {
                class: "cell",
                style: `background: ${changeColour(mean && self_ns[index] / mean - 1)}`,
                title: `rank ${ranks.numbers[index]}: ${durationText(self_ns[index])}`,
            },
            groups.length <= MAX_LABELLED_COLUMNS ? durationText(self_ns[index]) : "",
        ),
    );
    const worst = slowestOf([...self_ns.keys()]);
    return html(
        "tr",
        {},
        html("td", {}, timerLabel(timer)),
        ...cells,
        html(
            "td",
            {},
            self_ns[worst] > mean
                ? `rank ${ranks.numbers[worst]}, +${percentText(self_ns[worst] - mean, mean)}`
                : "even",
        ),
    );
}

/** @param {Ranks} ranks */
function showRanks(ranks) {
    const indexes = [...ranks.numbers.keys()],
        size = Math.ceil(indexes.length / MAX_HEAT_COLUMNS);
    const groups = indexes
        .filter(index => index % size === 0)
        .map(first => indexes.slice(first, first + size));
    const every = roundStep(groups.length / 16);
    const headings = groups.map(([first], column) =>
        html(
            "th",
            { class: "cell", scope: "col" },
            column % every ? "" : String(ranks.numbers[first]),
        ),
    );
    byId("ranks").hidden = false;
    byId("heat").classList.toggle("dense", every > 1);
    byId("heat").append(
        html(
            "thead",
            {},
            html(
                "tr",
                {},
                html("th", {}, "Self time on rank"),
                ...headings,
                html("th", {}, "Furthest above the mean"),
            ),
        ),
        html("tbody", {}, ...ranks.rows.map(row => heatRow(ranks, row, groups))),
    );
    byId("ranks-note").textContent = [
        "Red is above the timer's mean over all ranks, and blue is below it.",
        size > 1 && `Each column is the slowest of ${countText(size)} ranks.`,
        report.timer_count > ranks.rows.length &&
            `These are the ${counted(ranks.rows.length, "timer")} with the most self time.`,
    ]
        .filter(Boolean)
        .join(" ");
}
