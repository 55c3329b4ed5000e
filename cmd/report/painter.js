// Draws the timeline's ruler, lanes and counters, all on one axis.

/** @typedef {{from: number, to: number}} TimeRange */
/** @typedef {TimeRange & {lane: number, timer: number}} MarkedCall */

class Painter extends Surface {
    static LONGEST_LABEL = Math.max(
        0,
        ...report.lanes.map((_, lane) => Lane.labelOf(lane).length),
        ...report.plots.map(plot => plotLabel(plot).length),
    );
    static LABEL_PIXELS = Math.min(Math.max(6 * Painter.LONGEST_LABEL + 24, 184), 280);
    static RULER_PIXELS = 22;
    static PLOT_PIXELS = 52;

    /**
     * @param {string} id
     * @param {number} height
     * @param {TimeRange} view
     */
    constructor(id, height, view) {
        super(id, height);
        this.view = view;
        this.pixelsPerNs = (this.width - Painter.LABEL_PIXELS) / (view.to - view.from);
        this.tickNs = roundStep(110 / this.pixelsPerNs);
        this.ticks = [];
        const first = Math.ceil(view.from / this.tickNs);
        for (let i = 0; i < 100 && (first + i) * this.tickNs <= view.to; i++)
            this.ticks.push((first + i) * this.tickNs);
    }

    /** @param {number} ns */
    xOf(ns) {
        const x = Painter.LABEL_PIXELS + (ns - this.view.from) * this.pixelsPerNs;
        return Math.min(Math.max(x, Painter.LABEL_PIXELS), this.width);
    }

    ruler() {
        for (const ns of this.ticks) {
            const x = Math.floor(this.xOf(ns));
            this.box(this.muted, x, this.height - 6, 1, 6);
            if (x < this.width - 56)
                this.text(this.muted, momentText(ns, this.tickNs, this.view.to), x + 3, 10);
        }
    }

    grid() {
        for (const ns of this.ticks)
            this.box(this.line, Math.floor(this.xOf(ns)), 0, 1, this.height);
    }

    /** @param {TimeRange | undefined} range */
    selection(range) {
        if (!range || range.to < this.view.from || range.from > this.view.to) return;
        const [left, right] = [this.xOf(range.from), this.xOf(range.to)];
        this.pen.globalAlpha = 0.13;
        this.box(this.accent, left, 0, right - left, this.height);
        this.pen.globalAlpha = 1;
        for (const x of [left, right])
            this.box(this.accent, Math.min(Math.round(x), this.width - 1), 0, 1, this.height);
    }

    /**
     * @param {number} timer
     * @param {number} left
     * @param {number} right
     * @param {number} top
     * @param {number} height
     */
    span(timer, left, right, top, height) {
        const width = Math.max(Math.round(right) - Math.round(left), 1);
        this.box(colourOf(timer), Math.round(left), top, width > 3 ? width - 1 : width, height);
        if (width > 24)
            this.text("#111", nameOf(timer), left + 3, top + height / 2 + 0.5, width - 6);
    }

    /**
     * Pieces that share a pixel give it the colour of the timer with the most time there. It is
     * never less than two pixels high, so that no work looks like none.
     * @param {Row} row
     * @param {number} top
     * @param {number} height
     */
    row(row, top, height, isStrip = false) {
        /** @type {Map<number, number>} */
        const weights = new Map();
        let [column, tallest] = [-1, 0];
        const bar = (
            /** @type {number} */ timer,
            /** @type {number} */ x,
            /** @type {number} */ width,
            /** @type {number} */ part,
        ) => {
            const pixels = Math.max(Math.round(part * height), 2);
            this.box(colourOf(timer), x, top + height - pixels, width, pixels);
        };
        const finishColumn = () => {
            if (weights.size)
                bar([...weights].reduce((a, b) => (b[1] > a[1] ? b : a))[0], column, 1, tallest);
            weights.clear();
            tallest = 0;
        };
        for (let i = row.firstAt(this.view.from); row.begins[i] <= this.view.to; i++) {
            const left = this.xOf(row.begins[i]),
                right = this.xOf(row.ends[i]),
                timer = row.timers[i];
            const x = Math.min(Math.floor(left), this.width - 1);
            if (x !== column || right - left >= 1) finishColumn();
            column = x;
            if (right - left < 1) {
                weights.set(timer, (weights.get(timer) ?? 0) + (right - left) * row.heights[i]);
                tallest = Math.max(tallest, row.heights[i]);
            } else if (isStrip) {
                bar(timer, x, Math.floor(right) - x, row.heights[i]);
            } else {
                this.span(timer, x, Math.floor(right), top, height);
            }
        }
        finishColumn();
    }

    /**
     * @param {Lane} lane
     * @param {number} top
     * @param {MarkedCall | undefined} call
     */
    lane(lane, top, call) {
        const inside = top + Lane.GAP_PIXELS;
        const arrow =
            lane.shownRows < lane.rows.length ? "\u25b8" : lane.rows.length ? "\u25be" : "";
        const labelY = Math.min(
            Math.max(inside, 0) + 8,
            top + lane.height - Lane.STRIP_PIXELS / 2 - 1,
        );
        this.box(this.line, 0, top, this.width, 1);
        this.text(this.muted, arrow, 0, labelY);
        this.text(
            call?.lane === lane.number ? this.accent : this.ink,
            Lane.labelOf(lane.number),
            12,
            labelY,
            Painter.LABEL_PIXELS - 20,
        );
        if (lane.stripPixels) this.strip(lane, top + lane.topOfRow(lane.shownRows));
        lane.rows.slice(0, lane.shownRows).forEach((row, depth) => {
            const y = top + lane.topOfRow(depth);
            if (y > -Lane.ROW_PIXELS && y < this.height) this.row(row, y, Lane.ROW_PIXELS - 1);
        });
        if (call?.lane === lane.number && call.to >= this.view.from && call.from <= this.view.to)
            this.mark(lane, top, call);
    }

    /**
     * @param {Lane} lane
     * @param {number} top
     */
    strip(lane, top) {
        this.box(this.wash, Painter.LABEL_PIXELS, top, this.width, Lane.STRIP_PIXELS);
        this.row(lane.strip, top, Lane.STRIP_PIXELS, true);
        if (lane.shownRows)
            this.text(
                this.muted,
                "busiest timer",
                Painter.LABEL_PIXELS - 8,
                top + Lane.STRIP_PIXELS / 2,
                Infinity,
                "right",
            );
    }

    /**
     * A call that is too short for the rows is drawn on the strip.
     * @param {Lane} lane
     * @param {number} top
     * @param {MarkedCall} call
     */
    mark(lane, top, call) {
        const depth = lane.rows.slice(0, lane.shownRows).findIndex(row => {
            const i = row.find((call.from + call.to) / 2, 0);
            return (
                row.begins[i] === call.from &&
                row.ends[i] === call.to &&
                row.timers[i] === call.timer
            );
        });
        const y = top + lane.topOfRow(depth < 0 ? lane.shownRows : depth);
        const height = depth < 0 ? Lane.STRIP_PIXELS : Lane.ROW_PIXELS - 1;
        const [left, right] = [this.xOf(call.from), this.xOf(call.to)];
        this.span(call.timer, left, right, y, height);
        this.pen.strokeStyle = this.ink;
        this.pen.lineWidth = 2;
        this.pen.strokeRect(left - 1, y, right - left + 2, height);
    }

    /**
     * A value holds until the next. Where a point stands for several, a bar shows their extremes.
     * @param {Plot} plot
     * @param {number} top
     */
    plot(plot, top) {
        const low = Math.min(0, ...plot.points.map(([, last, min = last]) => min));
        const high = Math.max(low, ...plot.points.map(([, last, , max = last]) => max));
        const bottom = top + Painter.PLOT_PIXELS - 4;
        const yOf = (/** @type {number} */ value) =>
            bottom -
            ((value / 2 - low / 2) / (high / 2 - low / 2 || 1)) * (Painter.PLOT_PIXELS - 10);
        this.box(this.line, 0, top, this.width, 1);
        this.text(this.ink, plotLabel(plot), 12, top + 13, Painter.LABEL_PIXELS - 20);
        this.text(
            this.muted,
            `${valueText(low)} to ${valueText(high)}`,
            12,
            top + 28,
            Painter.LABEL_PIXELS - 20,
        );
        const [line, area] = [new Path2D(), new Path2D()];
        plot.points.forEach(([ns, last, min = last, max = last], i) => {
            const nextNs = plot.points[i + 1]?.[0] ?? report.end_ns;
            if (nextNs < this.view.from || ns > this.view.to) return;
            const [left, right] = [this.xOf(ns), this.xOf(nextNs)];
            for (const value of ns < this.view.from ? [last] : [min, max, last])
                line.lineTo(left, yOf(value));
            line.lineTo(right, yOf(last));
            area.rect(left, yOf(last), right - left, yOf(Math.min(0, high)) - yOf(last));
        });
        this.pen.fillStyle = this.pen.strokeStyle = this.accent;
        this.pen.stroke(line);
        this.pen.globalAlpha = 0.15;
        this.pen.fill(area);
        this.pen.globalAlpha = 1;
    }
}

/** @param {Plot} plot */
function plotLabel(plot) {
    return report.process_count > 1 ? `${processText(plot)} \u00b7 ${plot.name}` : plot.name;
}
