// Frames as stacked bars of self time, and the slowest of them with what made them slow.

class FrameChart {
    static HEIGHT = 220;
    static LEFT = 56;
    static TOP = 8;
    static BOTTOM = 20;

    current = -1; // the bar under the pointer, or that the keys have reached
    canvas = byId("frame-bars");

    /**
     * @param {Frames} frames
     * @param {Timeline | undefined} timeline
     */
    constructor(frames, timeline) {
        this.frames = frames;
        this.bars = frames.bars;
        this.timeline = timeline;
        byId("frames").hidden = false;
        this.describe();
        this.listSlowest();
        this.canvas.addEventListener("pointermove", event => this.point(this.barAt(event), event));
        this.canvas.addEventListener("pointerleave", () => this.point(-1));
        this.canvas.addEventListener("blur", () => this.point(-1));
        this.canvas.addEventListener("click", event => this.visit(this.bars[this.barAt(event)]));
        this.canvas.addEventListener("keydown", event => this.takeKey(event));
        keepDrawn("frame-bars", () => this.draw());
    }

    /**
     * Where one thread is busy throughout, the top of a bar is its duration already.
     * @param {FrameBar} bar
     */
    hasLine(bar) {
        return Math.abs(bar.self_ns - bar.duration_ns) > this.frames.max_ns / 100;
    }

    describe() {
        const { count, mean_ns, p99_ns, max_ns, per_bar } = this.frames;
        byId("frame-facts").textContent =
            `${counted(count, "frame")} \u00b7 mean ` +
            `${durationText(mean_ns)} \u00b7 p99 ${durationText(p99_ns)} \u00b7 ` +
            `slowest ${durationText(max_ns)}`;
        byId("frames-note").textContent =
            (per_bar > 1 ? `Each bar is the slowest of ${countText(per_bar)} frames. ` : "") +
            "A bar stacks the self time of all threads" +
            (this.bars.some(bar => this.hasLine(bar))
                ? ", and a line marks a duration that differs. "
                : ". ") +
            "A click or Enter shows it in the timeline.";
        /** @type {Map<number, number>} */
        const largest = new Map();
        for (const [timer, ns] of this.bars.flatMap(bar => bar.timers))
            largest.set(timer, Math.max(largest.get(timer) ?? 0, ns));
        const shown = [...largest]
            .sort((a, b) => b[1] - a[1])
            .slice(0, 10)
            .map(([timer]) => timer);
        byId("frame-legend").append(...shown.sort(bySelfTime).map(timer => timerLabel(timer)));
    }

    listSlowest() {
        const rows = this.frames.slowest.map(frame => [
            button("plain link", () => this.visit(frame), `Frame ${countText(frame.number)}`),
            durationText(frame.duration_ns),
            html(
                "span",
                { class: "legend", style: "margin: 0" },
                ...frame.timers.map(([timer, ns, meanNs = 0]) =>
                    html(
                        "span",
                        {},
                        timerLabel(timer),
                        html("span", { class: "muted" }, ` +${durationText(ns - meanNs)}`),
                    ),
                ),
            ),
        ]);
        byId("slowest-frames").append(
            ...tableParts(["Slowest", "Duration", "Self time above the mean frame's"], rows, {
                2: "text stretch",
            }),
        );
    }

    get barPixels() {
        return Math.min((this.canvas.clientWidth - FrameChart.LEFT) / this.bars.length, 48);
    }

    /** @param {number} bar */
    leftOf(bar) {
        return Math.round(FrameChart.LEFT + bar * this.barPixels);
    }

    /** @param {MouseEvent} event */
    barAt(event) {
        const x = event.clientX - this.canvas.getBoundingClientRect().left;
        return Math.floor((x - FrameChart.LEFT) / this.barPixels);
    }

    draw() {
        const surface = new Surface("frame-bars", FrameChart.HEIGHT);
        const floor = FrameChart.HEIGHT - FrameChart.BOTTOM;
        const topNs = Math.max(1, ...this.bars.map(bar => Math.max(bar.self_ns, bar.duration_ns)));
        const yOf = (/** @type {number} */ ns) =>
            Math.round(floor - (ns / topNs) * (floor - FrameChart.TOP));
        for (let step = roundStep(topNs / 6), ns = 0; ns <= topNs; ns += step) {
            surface.box(surface.line, FrameChart.LEFT, yOf(ns), surface.width, 1);
            surface.text(
                surface.muted,
                momentText(ns, step, topNs),
                FrameChart.LEFT - 6,
                yOf(ns),
                Infinity,
                "right",
            );
        }
        const labelEvery = roundStep(90 / this.barPixels);
        this.bars.forEach((bar, i) => {
            const left = this.leftOf(i),
                room = this.leftOf(i + 1) - left;
            const width = Math.max(this.barPixels >= 5 ? room - 1 : room, 1);
            if (i === this.current) surface.box(surface.line, left - 1, 0, width + 2, floor);
            surface.box(
                colourOf(OTHER_TIMERS),
                left,
                yOf(bar.self_ns),
                width,
                floor - yOf(bar.self_ns),
            );
            let below = 0;
            for (const [timer, ns] of [...bar.timers].sort((a, b) => bySelfTime(a[0], b[0]))) {
                surface.box(
                    colourOf(timer),
                    left,
                    yOf(below + ns),
                    width,
                    yOf(below) - yOf(below + ns),
                );
                below += ns;
            }
            if (this.hasLine(bar))
                surface.box(surface.ink, left, yOf(bar.duration_ns) - 1, room || 1, 2);
            if (i % labelEvery === 0 && left < surface.width - 50)
                surface.text(surface.muted, countText(this.firstOf(i)), left, floor + 11);
        });
    }

    /**
     * The number of a bar's first frame, if the trace has no gaps; else of the frame that it shows.
     * @param {number} bar
     */
    firstOf(bar) {
        const { first, per_bar } = this.frames,
            even = first + bar * per_bar;
        return this.bars[bar].number < even + per_bar ? even : this.bars[bar].number;
    }

    /**
     * @param {number} index
     * @param {{clientX: number, clientY: number}} [where]
     */
    point(index, where) {
        const bar = this.bars[index];
        if (index !== this.current) {
            this.current = index;
            this.draw();
        }
        showTip(
            where,
            !bar
                ? []
                : [
                      html(
                          "b",
                          {},
                          `Frame ${countText(bar.number)}: ${durationText(bar.duration_ns)}`,
                      ),
                      ...(bar.count > 1
                          ? [
                                `the slowest of ${countText(bar.count)}, ` +
                                    `whose mean is ${durationText(bar.mean_ns)}`,
                            ]
                          : []),
                      ...bar.timers
                          .slice(0, 6)
                          .map(([timer, ns]) =>
                              html("span", {}, timerLabel(timer), ` ${durationText(ns)}`),
                          ),
                  ],
        );
    }

    /** @param {KeyboardEvent} event */
    takeKey(event) {
        const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -20, PageDown: 20 }[event.key];
        if (event.key === "Enter") this.visit(this.bars[this.current]);
        if (!step || event.altKey) return;
        event.preventDefault();
        const bar = Math.min(Math.max(this.current + step, 0), this.bars.length - 1);
        const { left, top } = this.canvas.getBoundingClientRect();
        this.point(bar, { clientX: left + this.leftOf(bar + 1), clientY: top });
    }

    /** @param {Frame | undefined} frame */
    visit(frame) {
        if (frame)
            this.timeline?.visit({ from: frame.start_ns, to: frame.start_ns + frame.duration_ns });
    }
}
