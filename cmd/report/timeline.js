// The timeline: which part is in view, what is selected, and how mouse and keys change that.

/** @typedef {{lines: Child[], range?: TimeRange, lane?: Lane}} Found */

class Timeline {
    static FIRST_HEIGHT = 400;
    static LEAST_VIEW_NS = 10;

    whole = { from: report.start_ns, to: Math.max(report.end_ns, report.start_ns + 1) };
    view = this.whole;
    /** @type {TimeRange | undefined} */ selection;
    /** @type {MarkedCall | undefined} */ call;
    /** @type {{x: number, ns: number, pans: boolean, hasMoved: boolean} | undefined} */ drag;
    scroller = byId("lane-scroller");

    /** @param {Lane[]} lanes */
    constructor(lanes) {
        this.lanes = lanes;
        byId("timeline").hidden = false;
        byId("plot-scroller").hidden = !report.plots.length;
        this.showAsManyRowsAsFit();
        this.listenToButtons();
        this.listenToPointer();
        this.scroller.addEventListener("scroll", () => this.draw());
        this.scroller.addEventListener("keydown", event => this.takeKey(event));
        keepDrawn("stage", () => this.draw());
    }

    foldedText() {
        const unplaced = this.lanes.reduce((sum, lane) => sum + lane.unplaced, 0);
        const strip =
            `A thread's strip shows, for each ${durationText(report.bin_ns)}, ` +
            "how busy it was and which timer took the most.";
        return [
            this.lanes.some(lane => lane.stripPixels) && strip,
            !report.has_every_span &&
                (report.spans.some(spans => spans.length)
                    ? `Spans of ${durationText(report.least_ns)} or more are exact; ` +
                      "shorter ones are only in the strips."
                    : "There are too many spans to draw one by one."),
            report.sharing > 0 &&
                `The ${countText(report.sharing)} threads with the fewest events share a lane.`,
            unplaced > 0 &&
                `${counted(unplaced, "span")} below row ${Lane.MAX_ROWS} of a lane ` +
                    "are only in its strip.",
            report.timer_count > report.names.length &&
                `Timers beyond the largest ${countText(report.names.length)} are grey.`,
            report.has_more_plots && `Only the first ${report.plots.length} counters are plotted.`,
        ]
            .filter(Boolean)
            .join(" ");
    }

    /** @param {number} most */
    showRows(most) {
        for (const lane of this.lanes) lane.shownRows = Math.min(lane.rows.length, most);
        return this.lanes.reduce((sum, lane) => sum + lane.height, 0);
    }

    showAsManyRowsAsFit() {
        let most = Math.max(0, ...this.lanes.map(lane => lane.rows.length));
        while (this.showRows(most) > Timeline.FIRST_HEIGHT && most > 0) most--;
        this.layOut();
    }

    layOut() {
        let height = 0;
        for (const lane of this.lanes) {
            lane.top = height;
            height += lane.height;
        }
        byId("timeline-folded").textContent = this.foldedText();
        byId("lane-space").style.height = `${height}px`;
    }

    draw() {
        byId("lanes").style.height = "0";
        const { scrollTop, clientHeight } = this.scroller;
        const ruler = new Painter("ruler", Painter.RULER_PIXELS, this.view);
        const lanes = new Painter("lanes", clientHeight, this.view);
        const plots = new Painter("plots", report.plots.length * Painter.PLOT_PIXELS, this.view);
        ruler.ruler();
        lanes.grid();
        plots.grid();
        for (const lane of this.lanes)
            if (lane.top + lane.height > scrollTop && lane.top < scrollTop + clientHeight)
                lanes.lane(lane, lane.top - scrollTop, this.call);
        report.plots.forEach((plot, row) => plots.plot(plot, row * Painter.PLOT_PIXELS));
        for (const painter of [ruler, lanes, plots]) painter.selection(this.selection);
        this.describe();
    }

    describe() {
        const { from, to } = this.view,
            range = this.selection ?? this.view;
        const [start, end] = [from, to].map(ns => momentText(ns, (to - from) / 100, to));
        const isCoarse = !report.has_every_span && to - from < 20 * report.bin_ns;
        byId("view").textContent =
            `${start} to ${end}` +
            (isCoarse ? " \u00b7 finer than the strips: export it for more" : "");
        byId("range").textContent =
            `${durationText(range.to - range.from)} ` +
            `${this.selection ? "selected" : "in view"}, in full detail:`;
        byId("command").textContent = exportCommand(range.from, range.to);
        byId("zoom-selection").hidden = !this.selection;
        byId("copy").textContent = "Copy";
    }

    /**
     * Shows that much time, with `ns` at a part of the way across if the run's ends allow.
     * @param {number} ns
     * @param {number} part
     * @param {number} lengthNs
     */
    look(ns, part, lengthNs) {
        const least = Math.max(Timeline.LEAST_VIEW_NS, this.whole.to * 2 ** -44);
        const length = Math.min(Math.max(lengthNs, least), this.whole.to - this.whole.from);
        const from = Math.max(
            Math.min(ns - part * length, this.whole.to - length),
            this.whole.from,
        );
        this.view = { from, to: from + length };
        this.draw();
    }

    get length() {
        return this.view.to - this.view.from;
    }

    /** @param {number} factor */
    zoom(factor, part = 0.5) {
        this.look(this.view.from + part * this.length, part, this.length / factor);
    }

    /** @param {number} views */
    pan(views) {
        this.look(this.view.from, -views, this.length);
    }

    zoomToSelection() {
        if (this.selection)
            this.look(this.selection.from, 0, this.selection.to - this.selection.from);
    }

    reset() {
        this.selection = this.call = undefined;
        this.look(this.whole.from, 0, Infinity);
    }

    /**
     * Selects a range, or one call in it, and brings that into view.
     * @param {TimeRange | MarkedCall} range
     */
    visit(range) {
        this.selection = range;
        this.call = "lane" in range ? range : undefined;
        const lane = this.lanes.find(({ number }) => number === this.call?.lane);
        if (lane) {
            lane.shownRows = lane.rows.length;
            this.layOut();
            this.scroller.scrollTop = lane.top;
        }
        const length = range.to - range.from;
        const isExact = report.has_every_span || (report.least_ns > 0 && length >= report.least_ns);
        this.look(
            range.from + length / 2,
            0.5,
            Math.max(2 * length, isExact ? 0 : 40 * report.bin_ns),
        );
        byId("timeline").scrollIntoView({ block: "nearest" });
        this.scroller.focus({ preventScroll: true });
    }

    copyCommand() {
        getSelection()?.selectAllChildren(byId("command"));
        navigator.clipboard?.writeText(byId("command").textContent ?? "").then(
            () => (byId("copy").textContent = "Copied"),
            () => (byId("copy").textContent = "Press Ctrl-C"),
        );
    }

    listenToButtons() {
        const showRows = (/** @type {number} */ most) => {
            this.showRows(most);
            this.layOut();
            this.draw();
        };
        const actions = {
            "pan-left": () => this.pan(-0.25),
            "pan-right": () => this.pan(0.25),
            "zoom-in": () => this.zoom(2),
            "zoom-out": () => this.zoom(0.5),
            "zoom-whole": () => this.reset(),
            "zoom-selection": () => this.zoomToSelection(),
            expand: () => showRows(Infinity),
            collapse: () => showRows(0),
            copy: () => this.copyCommand(),
        };
        for (const [id, action] of Object.entries(actions))
            byId(id).addEventListener("click", action);
    }

    /** @param {KeyboardEvent} event */
    takeKey(event) {
        /** @type {[string[], () => void][]} */
        const bindings = [
            [["+", "=", "w"], () => this.zoom(2)],
            [["-", "s"], () => this.zoom(0.5)],
            [["ArrowLeft", "a"], () => this.pan(-0.25)],
            [["ArrowRight", "d"], () => this.pan(0.25)],
            [["Enter"], () => this.zoomToSelection()],
            [["Escape"], () => this.reset()],
        ];
        const binding = bindings.find(([keys]) => keys.includes(event.key));
        if (binding && !event.ctrlKey && !event.altKey && !event.metaKey) {
            event.preventDefault();
            binding[1]();
        }
    }

    get axisPixels() {
        return byId("ruler").clientWidth - Painter.LABEL_PIXELS;
    }

    /**
     * How far across the axis the pointer is; below 0 over the labels.
     * @param {MouseEvent} event
     */
    partAt(event) {
        const left = byId("ruler").getBoundingClientRect().left + Painter.LABEL_PIXELS;
        return Math.min((event.clientX - left) / this.axisPixels, 1);
    }

    /** @param {MouseEvent} event */
    timeAt(event) {
        return this.view.from + Math.max(this.partAt(event), 0) * this.length;
    }

    /**
     * @param {MouseEvent} event
     * @returns {Found}
     */
    findInLanes(event) {
        const y = event.clientY - byId("lane-space").getBoundingClientRect().top;
        const lane = this.lanes.find(({ top, height }) => y >= top && y < top + height);
        if (lane && this.partAt(event) < 0) {
            const { kind, process, pid, tid } = lane.data;
            const ids =
                kind === "shared" ? [] : [`${process}, pid ${pid}${tid ? `, tid ${tid}` : ""}`];
            return { lane, lines: [Lane.labelOf(lane.number), ...ids] };
        }
        const row = lane?.rowAt(y - lane.top);
        const i = row?.find(this.timeAt(event), (2 * this.length) / this.axisPixels) ?? -1;
        if (!lane || !row || i < 0) return { lines: [] };
        const range = { from: row.begins[i], to: row.ends[i] },
            length = range.to - range.from;
        const when = `${durationText(length)}, from ${momentText(range.from, length / 10)}`;
        const busy = row.heights[i] * lane.data.peak;
        return {
            range,
            lines: [
                timerLabel(row.timers[i]),
                ...(lane.rows.includes(row)
                    ? [when]
                    : [
                          `takes the most of ${when}`,
                          lane.data.peak > 1
                              ? `about ${valueText(+busy.toPrecision(2))} at once`
                              : `about ${Math.round(100 * busy)}% busy`,
                      ]),
            ],
        };
    }

    /**
     * @param {MouseEvent} event
     * @returns {Found}
     */
    findInPlots(event) {
        const y = event.clientY - byId("plots").getBoundingClientRect().top,
            ns = this.timeAt(event);
        const plot = report.plots[Math.floor(y / Painter.PLOT_PIXELS)];
        const point = plot?.points.filter(([lastNs]) => lastNs <= ns).at(-1);
        if (!point) return { lines: [] };
        const [lastNs, last, min, max = last] = point;
        return {
            lines: [
                `${plotLabel(plot)}: ${valueText(last)} ` +
                    `at ${momentText(lastNs, this.length / 1000)}`,
                ...(min === undefined
                    ? []
                    : [
                          `${valueText(min)} to ${valueText(max)} ` +
                              `within ${durationText(report.plot_bin_ns)}`,
                      ]),
            ],
        };
    }

    /**
     * @param {MouseEvent} event
     * @returns {Found}
     */
    find(event) {
        const id = document.elementFromPoint(event.clientX, event.clientY)?.id;
        return id === "lanes"
            ? this.findInLanes(event)
            : id === "plots"
              ? this.findInPlots(event)
              : { lines: [] };
    }

    /** @param {PointerEvent} event */
    movePointer(event) {
        const { drag } = this;
        showTip(event, drag ? [] : this.find(event).lines);
        if (!drag || !(drag.hasMoved ||= Math.abs(event.clientX - drag.x) > 3)) return;
        if (drag.pans) {
            this.look(drag.ns, this.partAt(event), this.length);
            return;
        }
        const ends = [drag.ns, this.timeAt(event)];
        this.selection = { from: Math.min(...ends), to: Math.max(...ends) };
        this.draw();
    }

    /**
     * On a label it opens or closes the lane, and elsewhere it selects what is there.
     * @param {MouseEvent} event
     */
    click(event) {
        const { lane, range } = this.find(event);
        if (lane) lane.shownRows = lane.shownRows < lane.rows.length ? lane.rows.length : 0;
        else [this.selection, this.call] = [range, undefined];
        this.layOut();
        this.draw();
    }

    /** @param {WheelEvent} event */
    turnWheel(event) {
        const pixels = event.deltaMode ? 30 : 1;
        const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
        if (event.ctrlKey || event.metaKey)
            this.zoom(2 ** ((-event.deltaY * pixels) / 120), Math.max(this.partAt(event), 0));
        else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY))
            this.pan((sideways * pixels) / this.axisPixels);
        else return;
        event.preventDefault();
    }

    listenToPointer() {
        const stage = byId("stage");
        stage.addEventListener("pointerdown", event => {
            if (event.button !== 0 || !(event.target instanceof HTMLCanvasElement)) return;
            this.drag = {
                x: event.clientX,
                ns: this.timeAt(event),
                pans: event.shiftKey,
                hasMoved: false,
            };
            event.target.setPointerCapture(event.pointerId);
        });
        stage.addEventListener("pointerup", event => {
            if (this.drag && !this.drag.hasMoved) this.click(event);
            this.drag = undefined;
        });
        stage.addEventListener("pointercancel", () => (this.drag = undefined));
        stage.addEventListener("pointermove", event => this.movePointer(event));
        stage.addEventListener("pointerleave", () => showTip());
        stage.addEventListener("dblclick", () => this.zoomToSelection());
        stage.addEventListener("wheel", event => this.turnWheel(event), { passive: false });
    }
}
