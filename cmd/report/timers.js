// The table of timers. A row opens to show the timer's histogram and its slowest calls.

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(timer: number) => Child} cell
 * @property {(a: number, b: number) => number} [compare] in the order that a first click gives
 */

/**
 * @param {string} title
 * @param {Figure} figure
 * @returns {Column}
 */
function figureColumn(title, figure) {
    return {
        title,
        cell: timer =>
            (figure === "count" ? countText : durationText)(report.timers[timer][figure]),
        compare: (a, b) => report.timers[b][figure] - report.timers[a][figure],
    };
}

/** @param {number} timer */
function shareCell(timer) {
    const share = percentText(report.timers[timer].self_ns, report.whole_ns);
    return html(
        "span",
        {},
        share,
        html(
            "span",
            { class: "gauge" },
            html("span", { style: `width: ${share}; background: ${colourOf(timer)}` }),
        ),
    );
}

/**
 * Heights go by the square root, and a single call still shows: it is the rare ones that matter.
 * @param {number} timer
 * @param {boolean} isLarge
 */
function histogram(timer, isLarge) {
    const { bars, first_bucket, bar_buckets, max_ns } = report.timers[timer];
    const most = Math.max(...bars),
        places = Math.max(bars.length, 20);
    const edge = (/** @type {number} */ bar) =>
        durationText(Math.min(bucketStart(first_bucket + bar * bar_buckets), max_ns));
    const outlines = bars.map((count, bar) => {
        const height = count && Math.max(100 * Math.sqrt(count / most), isLarge ? 3 : 10);
        return `M${bar + (places - bars.length) / 2} 100v${-height}h0.88v${height}z`;
    });
    const shapes = isLarge
        ? outlines.map((d, bar) =>
              svg(
                  "path",
                  { d },
                  svg(
                      "title",
                      {},
                      `${edge(bar)} to ${edge(bar + 1)}: ${counted(bars[bar], "call")}`,
                  ),
              ),
          )
        : [svg("path", { d: outlines.join("") })];
    return svg(
        "svg",
        {
            class: isLarge ? "" : "spark",
            viewBox: `0 0 ${places} 100`,
            role: "img",
            "aria-label": "Histogram of durations",
            preserveAspectRatio: "none",
            fill: colourOf(timer),
        },
        ...shapes,
    );
}

/** @param {number} number */
function histogramFigure(number) {
    const timer = report.timers[number];
    const middle = bucketStart(
        timer.first_bucket + Math.floor((timer.bars.length * timer.bar_buckets) / 2),
    );
    const marks = [
        timer.min_ns,
        Math.min(Math.max(middle, timer.min_ns), timer.max_ns),
        timer.max_ns,
    ];
    const more = [
        `p90 ${durationText(timer.p90_ns)}`,
        `deviation ${durationText(timer.stddev_ns)}`,
        timer.partial > 0 && `${countText(timer.partial)} partial`,
        timer.large_overhead_ns && `recording took about ${durationText(timer.large_overhead_ns)}`,
    ].filter(Boolean);
    return html(
        "figure",
        {},
        histogram(number, true),
        html("div", { class: "axis" }, ...marks.map(ns => html("span", {}, durationText(ns)))),
        html("p", { class: "note" }, more.join(" \u00b7 ")),
        html("p", { class: "note" }, baseText(number)),
    );
}

class TimerTable {
    static FIRST_ROWS = 20;

    /** @type {Column[]} */
    columns = [
        {
            title: "Timer",
            cell: timer =>
                html("button", { class: "plain", "aria-expanded": "false" }, timerLabel(timer)),
            compare: (a, b) => nameOf(a).localeCompare(nameOf(b), "en", { numeric: true }),
        },
        figureColumn("Self", "self_ns"),
        ...(report.comparison ? [changeColumn(report.comparison, "self_ns")] : []),
        { title: "Share", cell: shareCell },
        figureColumn("Total", "total_ns"),
        ...(report.comparison ? [changeColumn(report.comparison, "total_ns")] : []),
        figureColumn("Calls", "count"),
        figureColumn("Mean", "mean_ns"),
        figureColumn("p50", "p50_ns"),
        figureColumn("p99", "p99_ns"),
        figureColumn("Max", "max_ns"),
        { title: "Durations", cell: timer => histogram(timer, false) },
    ];
    sorted = this.columns[1];
    isReversed = false;
    showsAll = false;
    /** @type {Set<number>} */ opened = new Set();
    field = /** @type {HTMLInputElement} */ (byId("timer-search"));

    /** @param {Timeline | undefined} timeline */
    constructor(timeline) {
        this.timeline = timeline;
        this.headings = this.columns.map(column =>
            html(
                "th",
                { scope: "col" },
                column.compare
                    ? button("plain", () => this.sortBy(column), column.title)
                    : column.title,
            ),
        );
        byId("timers").hidden = !report.timers.length;
        byId("timer-head").append(html("tr", {}, ...this.headings));
        this.field.addEventListener("input", () => this.fill());
        byId("more-timers").addEventListener("click", () => {
            this.showsAll = !this.showsAll;
            this.fill();
        });
        if (report.timer_count > report.timers.length)
            byId("timers-folded").textContent =
                `Of ${countText(report.timer_count)} timers, these are the ` +
                `${countText(report.timers.length)} with the most self or total time. ` +
                "trc stats lists them all.";
        this.fill();
    }

    /** @param {Column} column */
    sortBy(column) {
        this.isReversed = column === this.sorted && !this.isReversed;
        this.sorted = column;
        this.fill();
    }

    fill() {
        const wanted = this.field.value.toLowerCase(),
            sign = this.isReversed ? -1 : 1;
        const found = [...report.timers.keys()]
            .filter(timer => nameOf(timer).toLowerCase().includes(wanted))
            .sort((a, b) => sign * (this.sorted.compare?.(a, b) ?? 0));
        const isRising = this.isReversed !== (this.sorted === this.columns[0]);
        this.headings.forEach(
            (heading, column) =>
                (heading.ariaSort =
                    this.columns[column] !== this.sorted
                        ? null
                        : isRising
                          ? "ascending"
                          : "descending"),
        );
        const shown = found.slice(0, this.showsAll ? Infinity : TimerTable.FIRST_ROWS);
        const rows = shown.map(timer => this.row(timer));
        byId("timer-rows").replaceChildren(...rows);
        shown.forEach(
            (timer, place) => this.opened.has(timer) && this.toggle(timer, rows[place], true),
        );
        byId("timer-count").textContent =
            (wanted ? `${countText(found.length)} of ` : "") +
            counted(report.timers.length, "timer");
        byId("more-timers").hidden = found.length <= TimerTable.FIRST_ROWS;
        byId("more-timers").textContent = this.showsAll
            ? "Show fewer"
            : `Show all ${countText(found.length)}`;
    }

    /** @param {number} timer */
    row(timer) {
        const row = html(
            "tr",
            { class: "summary", id: `timer-${timer}` },
            ...this.columns.map(({ cell }, column) =>
                html("td", column ? {} : { class: "stretch" }, cell(timer)),
            ),
        );
        row.addEventListener("click", () => this.toggle(timer, row, !this.opened.has(timer)));
        return row;
    }

    /**
     * @param {number} timer
     * @param {HTMLElement} row
     * @param {boolean} isOpen
     */
    toggle(timer, row, isOpen) {
        row.querySelector("button")?.setAttribute("aria-expanded", String(isOpen));
        if (!isOpen) {
            this.opened.delete(timer);
            row.nextElementSibling?.remove();
            return;
        }
        this.opened.add(timer);
        const parts = [histogramFigure(timer), ...this.slowestCalls(timer)];
        if (nameOf(timer).length > 40)
            parts.unshift(html("p", { class: "whole-name muted" }, nameOf(timer)));
        row.after(
            html(
                "tr",
                { class: "details" },
                html("td", { colspan: this.columns.length }, html("div", {}, ...parts)),
            ),
        );
    }

    /** @param {number} timer */
    slowestCalls(timer) {
        const rows = report.timers[timer].slowest.map(([from, ns, lane, isPartial, metadata]) => [
            button(
                "plain link",
                () => this.timeline?.visit({ from, to: from + ns, lane, timer }),
                durationText(ns) + (isPartial ? ", partial" : ""),
            ),
            momentText(from, (report.end_ns - report.start_ns) / 1e4, report.end_ns),
            Lane.labelOf(lane),
            metadata,
        ]);
        const titles = [
            "Slowest calls",
            "Begin",
            "Thread",
            rows.some(row => row[3]) ? "Metadata" : "",
        ];
        return rows.length
            ? [
                  html(
                      "div",
                      { class: "calls" },
                      html("table", {}, ...tableParts(titles, rows, { 2: "text", 3: "text" })),
                  ),
              ]
            : [];
    }

    /** @param {number} timer */
    open(timer) {
        this.field.value = "";
        this.opened.add(timer);
        [this.sorted, this.isReversed] = [this.columns[1], false];
        this.fill();
        byId(`timer-${timer}`).scrollIntoView({ block: "center" });
        byId(`timer-${timer}`).querySelector("button")?.focus();
    }
}
