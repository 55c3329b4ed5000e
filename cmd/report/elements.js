// Makes elements. A string among their children is always text, and never markup.

/** @typedef {Node | string} Child */

/** @param {string} id */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
    element.append(...children);
    return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function html(tag, attributes, ...children) {
    return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes, ...children) {
    return filled(
        document.createElementNS("http://www.w3.org/2000/svg", tag),
        attributes,
        children,
    );
}

/**
 * @param {string} style
 * @param {() => void} action
 * @param {Child[]} children
 */
function button(style, action, ...children) {
    const element = html("button", { class: style }, ...children);
    element.addEventListener("click", action);
    return element;
}

/** @param {number} timer */
function timerLabel(timer, name = nameOf(timer)) {
    return html(
        "span",
        { class: "name", title: name },
        html("i", { class: "swatch", style: `background: ${colourOf(timer)}` }),
        html("span", {}, name),
    );
}

/**
 * @param {string[]} titles
 * @param {Child[][]} rows
 * @param {Record<number, string>} styles by column
 */
function tableParts(titles, rows, styles) {
    const line = (/** @type {string} */ tag, /** @type {Child[]} */ cells) =>
        html(
            "tr",
            {},
            ...cells.map((cell, column) => html(tag, { class: styles[column] ?? "" }, cell)),
        );
    return [
        html("thead", {}, line("th", titles)),
        html("tbody", {}, ...rows.map(cells => line("td", cells))),
    ];
}

/**
 * Shows lines beside a point of the window, or with none hides the tip.
 * @param {{clientX: number, clientY: number}} [point]
 * @param {Child[]} lines
 */
function showTip(point, lines = []) {
    const tip = byId("tip");
    tip.hidden = !lines.length;
    tip.replaceChildren(...lines.map(line => html("div", {}, line)));
    if (!point || tip.hidden) return;
    tip.style.left = "0";
    const beside = (
        /** @type {number} */ at,
        /** @type {number} */ size,
        /** @type {number} */ room,
    ) => `${Math.max(at + 14 + size > room ? at - 14 - size : at + 14, 0)}px`;
    tip.style.top = beside(point.clientY, tip.offsetHeight, innerHeight);
    tip.style.left = beside(point.clientX, tip.offsetWidth, document.documentElement.clientWidth);
}

/** A cleared canvas, in CSS pixels and with the page's colours. */
class Surface {
    /**
     * @param {string} id
     * @param {number} height
     */
    constructor(id, height) {
        const canvas = /** @type {HTMLCanvasElement} */ (byId(id));
        canvas.style.height = `${height}px`;
        this.width = canvas.clientWidth;
        this.height = height;
        canvas.width = Math.round(this.width * devicePixelRatio);
        canvas.height = Math.round(height * devicePixelRatio);
        this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
        this.pen.scale(devicePixelRatio, devicePixelRatio);
        this.pen.font = "11px system-ui, sans-serif";
        this.pen.textBaseline = "middle";
        const style = getComputedStyle(canvas);
        this.ink = style.getPropertyValue("--ink");
        this.muted = style.getPropertyValue("--muted");
        this.line = style.getPropertyValue("--line");
        this.wash = style.getPropertyValue("--wash");
        this.accent = style.getPropertyValue("--accent");
    }

    /**
     * @param {string} colour
     * @param {[x: number, y: number, width: number, height: number]} area
     */
    box(colour, ...area) {
        this.pen.fillStyle = colour;
        this.pen.fillRect(...area);
    }

    /**
     * Shortens the text to fit, and returns its width.
     * @param {string} colour
     * @param {string} text
     * @param {number} x
     * @param {number} y
     * @param {CanvasTextAlign} align
     */
    text(colour, text, x, y, room = Infinity, align = "left") {
        let width = this.pen.measureText(text).width;
        for (let kept = text.length; width > room; width = this.pen.measureText(text).width) {
            kept = Math.min(Math.floor((kept * room) / width), kept - 1);
            if (kept < 2) return 0;
            text = `${text.slice(0, kept)}\u2026`;
        }
        this.pen.fillStyle = colour;
        this.pen.textAlign = align;
        this.pen.fillText(text, x, y);
        return width;
    }
}

/**
 * Draws now, and again whenever the element's width or the colour scheme changes.
 * @param {string} id
 * @param {() => void} draw
 */
function keepDrawn(id, draw) {
    let width = byId(id).clientWidth;
    new ResizeObserver(() => {
        if (width !== byId(id).clientWidth) requestAnimationFrame(draw);
        width = byId(id).clientWidth;
    }).observe(byId(id));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
    draw();
}
