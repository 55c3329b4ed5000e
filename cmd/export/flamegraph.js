// Hover, zoom and search for a flame graph, alone in its file or in a report. Names are only ever
// handled as text.
"use strict";

/**
 * @typedef {object} FlameBox
 * @property {SVGElement} element
 * @property {string} name in lower case
 * @property {string} details
 * @property {number} row
 * @property {bigint} start
 * @property {bigint} end
 */

class FlameGraph {
    static HINT = "Click a box to zoom, press / to search, and Escape to reset.";
    static LEAST_LABEL_PIXELS = 20;

    /**
     * @param {SVGElement} picture
     * @param {Element} statusLine
     * @param {HTMLInputElement} field for searching
     * @param {Element} result of the search
     */
    constructor(picture, statusLine, field, result) {
        this.picture = picture;
        this.statusLine = statusLine;
        this.field = field;
        this.result = result;
        /** Callers come before their callees, and timers from left to right. */
        this.boxes = Array.from(picture.querySelectorAll("svg"), FlameGraph.boxOf);
        this.zoomed = this.boxes[0];
        for (const box of this.boxes) {
            box.element.addEventListener("click", () => this.zoom(box));
            box.element.addEventListener("mouseenter", () => this.tell(box.details));
            box.element.addEventListener("mouseleave", () => this.tell(FlameGraph.HINT));
        }
        field.addEventListener("input", () => this.search(field.value));
        window.addEventListener("resize", () => this.zoom(this.zoomed));
        this.reset();
    }

    /**
     * @param {SVGElement} element
     * @returns {FlameBox}
     */
    static boxOf(element) {
        const start = BigInt(element.dataset.startNs ?? 0);
        return {
            element,
            name: element.querySelector("text")?.textContent?.toLowerCase() ?? "",
            details: element.querySelector("title")?.textContent ?? "",
            row: Number(element.dataset.row),
            start,
            end: start + BigInt(element.dataset.totalNs ?? 0),
        };
    }

    /**
     * @param {FlameBox} box
     * @param {bigint} ns
     */
    static percentOf(box, ns) {
        return (100 * Number(ns)) / Number(box.end - box.start);
    }

    /** @param {string} text */
    tell(text) {
        this.statusLine.textContent = text;
    }

    /** @param {FlameBox} target */
    zoom(target) {
        const pixels = this.picture.getBoundingClientRect().width;
        this.zoomed = target;
        for (const { element, row, start, end } of this.boxes) {
            const isOutside = end <= target.start || start >= target.end;
            const isCaller = row < target.row;
            const left = isCaller ? 0 : FlameGraph.percentOf(target, start - target.start);
            const width = isCaller ? 100 : FlameGraph.percentOf(target, end - start);
            element.classList.toggle("outside", isOutside);
            if (isOutside) continue;
            element.classList.toggle("caller", isCaller);
            element.classList.toggle(
                "narrow",
                (width * pixels) / 100 < FlameGraph.LEAST_LABEL_PIXELS,
            );
            element.setAttribute("x", `${left}%`);
            element.setAttribute("width", `${width}%`);
        }
    }

    /**
     * Marks the timers whose names hold the text, and says how much of the time they cover.
     * @param {string} text
     */
    search(text) {
        const wanted = text.toLowerCase();
        let covered = 0n;
        let coveredUntil = 0n;
        for (const { element, name, start, end } of this.boxes) {
            const isMatch = wanted !== "" && element.matches(".timer") && name.includes(wanted);
            element.classList.toggle("match", isMatch);
            if (isMatch && start >= coveredUntil) {
                covered += end - start;
                coveredUntil = end;
            }
        }
        this.picture.classList.toggle("searched", wanted !== "");
        this.result.textContent =
            wanted && `${FlameGraph.percentOf(this.boxes[0], covered).toFixed(2)}% matches`;
    }

    reset() {
        this.field.value = "";
        this.search("");
        this.zoom(this.boxes[0]);
        this.tell(FlameGraph.HINT);
    }

    /**
     * The box that an arrow key leads to from the zoomed one.
     * @param {string} key
     */
    neighbour(key) {
        const { row, start, end } = this.zoomed;
        const inRow = (/** @type {number} */ wanted) =>
            this.boxes.filter(box => box.row === wanted);
        const width = (/** @type {FlameBox} */ box) => Number(box.end - box.start);
        switch (key) {
            case "ArrowUp":
                return inRow(row - 1).find(box => box.end >= end);
            case "ArrowDown":
                return inRow(row + 1)
                    .filter(box => box.start >= start && box.end <= end)
                    .sort((a, b) => width(b) - width(a))[0];
            case "ArrowLeft":
                return inRow(row)
                    .filter(box => box.end <= start)
                    .at(-1);
            default:
                return inRow(row).find(box => box.start >= end);
        }
    }

    /** @param {KeyboardEvent} event */
    takeKey(event) {
        if (event.key === "Escape") this.reset();
        if (event.target === this.field || event.ctrlKey || event.altKey || event.metaKey) return;
        if (event.key === "/") {
            event.preventDefault();
            this.field.focus();
        } else if (event.key.startsWith("Arrow")) {
            event.preventDefault();
            this.zoom(this.neighbour(event.key) ?? this.zoomed);
            this.tell(this.zoomed.details);
            this.zoomed.element.scrollIntoView({ block: "nearest" });
        }
    }

    /**
     * Its controls are made here, so that a viewer that runs no scripts shows no dead ones.
     * @param {SVGElement} picture
     */
    static startAlone(picture) {
        const holder = document.createElementNS(picture.namespaceURI, "foreignObject");
        const [controls, result, field] = ["div", "output", "input"].map(tag =>
            document.createElementNS("http://www.w3.org/1999/xhtml", tag),
        );
        holder.setAttribute("width", "100%");
        holder.setAttribute("height", "34");
        controls.id = "controls";
        Object.assign(field, { type: "search", placeholder: "Search", ariaLabel: "Search" });
        controls.append(result, field);
        holder.append(controls);
        picture.append(holder);
        const statusLine = /** @type {Element} */ (document.getElementById("status"));
        const graph = new FlameGraph(
            picture,
            statusLine,
            /** @type {HTMLInputElement} */ (field),
            result,
        );
        window.addEventListener("keydown", event => graph.takeKey(event));
    }
}

if (document.documentElement instanceof SVGElement) FlameGraph.startAlone(document.documentElement);
