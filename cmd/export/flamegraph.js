// Hover, zoom and search for the flame graph. Names are only ever handled as text.
"use strict";

const HINT = "Click a box to zoom, press / to search, and Escape to reset.";
const LEAST_LABEL_PIXELS = 20;

const picture = document.documentElement;
const statusLine = document.getElementById("status");

// Callers come before their callees, and timers from left to right.
const boxes = Array.from(document.querySelectorAll(".timer, .group"), element => ({
    element,
    name: element.querySelector("text").textContent.toLowerCase(),
    row: Number(element.dataset.row),
    start: BigInt(element.dataset.startNs),
    end: BigInt(element.dataset.startNs) + BigInt(element.dataset.totalNs),
}));
const [everything] = boxes;
let zoomed = everything;

function percentOf(box, ns) {
    return 100 * Number(ns) / Number(box.end - box.start);
}

function zoom(target) {
    const pixels = picture.getBoundingClientRect().width;
    zoomed = target;
    for (const { element, row, start, end } of boxes) {
        const isOutside = end <= target.start || start >= target.end;
        const isCaller = row < target.row;
        const width = isCaller ? 100 : percentOf(target, end - start);
        element.classList.toggle("outside", isOutside);
        if (isOutside)
            continue;
        element.classList.toggle("caller", isCaller);
        element.classList.toggle("narrow", width * pixels / 100 < LEAST_LABEL_PIXELS);
        element.setAttribute("x", `${isCaller ? 0 : percentOf(target, start - target.start)}%`);
        element.setAttribute("width", `${width}%`);
    }
}

// Marks the timers whose names hold the text, and says how much of the time they cover.
function search(text) {
    const wanted = text.toLowerCase();
    let covered = 0n;
    let coveredUntil = 0n;
    for (const { element, name, start, end } of boxes) {
        const isMatch = wanted !== "" && element.matches(".timer") && name.includes(wanted);
        element.classList.toggle("match", isMatch);
        if (isMatch && start >= coveredUntil) {
            covered += end - start;
            coveredUntil = end;
        }
    }
    return wanted && `${percentOf(everything, covered).toFixed(2)}% matches`;
}

// Made here, so that a viewer that runs no scripts shows no dead controls.
function addSearchField() {
    const html = tag => document.createElementNS("http://www.w3.org/1999/xhtml", tag);
    const holder = document.createElementNS(picture.namespaceURI, "foreignObject");
    const [controls, result, field] = ["div", "output", "input"].map(html);
    holder.setAttribute("width", "100%");
    holder.setAttribute("height", "34");
    controls.id = "controls";
    Object.assign(field, { type: "search", placeholder: "Search", ariaLabel: "Search" });
    field.addEventListener("input", () => result.textContent = search(field.value));
    controls.append(result, field);
    holder.append(controls);
    picture.append(holder);
    return field;
}

const searchField = addSearchField();

for (const box of boxes) {
    const details = box.element.querySelector("title").textContent;
    box.element.addEventListener("click", () => zoom(box));
    box.element.addEventListener("mouseenter", () => statusLine.textContent = details);
    box.element.addEventListener("mouseleave", () => statusLine.textContent = HINT);
}

window.addEventListener("resize", () => zoom(zoomed));
window.addEventListener("keydown", event => {
    if (event.key === "Escape") {
        searchField.value = "";
        searchField.dispatchEvent(new Event("input"));
        zoom(everything);
    } else if (event.key === "/" && event.target !== searchField) {
        event.preventDefault();
        searchField.focus();
    }
});

statusLine.textContent = HINT;
zoom(everything);
