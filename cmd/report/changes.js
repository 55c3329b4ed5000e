// What changed since the base: at the top, in the table of timers, and in the flame graph.

const FIRST_CHANGES = 6;

/**
 * Red for more and blue for less, at full strength from a half.
 * @param {number} change as a part of what it is compared with
 */
function changeColour(change, neutral = "var(--wash)") {
    const strength = Math.round(Math.min(Math.abs(change) / 0.5, 1) * 85);
    return `color-mix(in srgb, var(--${change > 0 ? "more" : "less"}) ${strength}%, ${neutral})`;
}

/**
 * @param {number} before
 * @param {number} after
 */
function growthText(before, after) {
    if (!before) return after ? "new" : "";
    return `${after > before ? "+" : ""}${percentText(after - before, before)}`;
}

/**
 * @param {number} before
 * @param {number} after
 */
function differenceText(before, after) {
    return `${after > before ? "+" : ""}${durationText(after - before)}`;
}

/** @param {Change} change */
function verdictStyle({ verdict }) {
    return { slower: "bad", came: "bad", faster: "good", went: "good" }[verdict] ?? "muted";
}

/** @param {Change & {timer: number, name?: string}} change */
function changeCells(change) {
    const [before, after] = [change.base.self_ns, change.self_ns];
    const styled = (/** @type {string} */ text) =>
        html("span", { class: verdictStyle(change) }, text);
    return [
        timerLabel(change.timer, change.name || nameOf(change.timer)),
        change.verdict === "came" ? "" : durationText(before),
        change.verdict === "went" ? "" : durationText(after),
        styled(differenceText(before, after)),
        styled(before && after ? growthText(before, after) : ""),
        styled(change.verdict),
    ];
}

/** @param {Comparison} comparison */
function showChanges({ path, runs, whole, changes }) {
    const [before, after] = [whole.base.self_ns, whole.self_ns];
    const changed = changes.filter(change => change.verdict !== "same");
    const titles = ["Timer", "Self before", "Self now", "Change", "", "Verdict"];
    const fill = (/** @type {number} */ most) =>
        byId("change-rows").replaceChildren(
            ...tableParts(titles, changed.slice(0, most).map(changeCells), { 0: "stretch" }),
        );
    byId("changes").hidden = false;
    byId("whole-change").append(
        `All timers: ${durationText(before)} to ${durationText(after)}, `,
        html("b", { class: verdictStyle(whole) }, `${growthText(before, after)} ${whole.verdict}`),
    );
    byId("changes-note").textContent =
        runs > 1
            ? `Against the mean of the ${countText(runs)} runs in ${path}. ` +
              "Noise is what their spread can explain."
            : `Against ${path}. One run cannot tell a change from noise; give a folder of several.`;
    byId("change-rows").hidden = !changed.length;
    byId("more-changes").hidden = changed.length <= FIRST_CHANGES;
    byId("more-changes").addEventListener("click", () => {
        fill(Infinity);
        byId("more-changes").hidden = true;
    });
    fill(FIRST_CHANGES);
}

/**
 * @param {Comparison} comparison
 * @param {"self_ns" | "total_ns"} figure
 * @returns {Column}
 */
function changeColumn({ changes }, figure) {
    const byTimer = new Map(changes.map(change => [change.timer, change]));
    const before = (/** @type {number} */ timer) => byTimer.get(timer)?.base[figure] ?? 0;
    const growth = (/** @type {number} */ timer) => report.timers[timer][figure] - before(timer);
    return {
        title: figure === "self_ns" ? "Self change" : "Total change",
        compare: (a, b) => growth(b) - growth(a),
        cell(timer) {
            const after = report.timers[timer][figure];
            const isNoise = figure === "self_ns" && byTimer.get(timer)?.verdict === "noise";
            const colour = changeColour(isNoise ? 0 : growth(timer) / before(timer) || 0);
            return html(
                "span",
                {
                    class: "change",
                    style: `background: ${colour}`,
                    title: differenceText(before(timer), after),
                },
                growthText(before(timer), after),
            );
        },
    };
}

/** @param {number} timer */
function baseText(timer) {
    const change = report.comparison?.changes.find(change => change.timer === timer);
    if (!change || change.verdict === "came") return "";
    const { self_ns, total_ns, count, mean_ns, p99_ns } = change.base;
    return (
        `Before: self ${durationText(self_ns)}, total ${durationText(total_ns)}, ` +
        `${counted(count, "call")}, mean ${durationText(mean_ns)}, p99 ${durationText(p99_ns)}`
    );
}

/** @param {SVGElement} picture */
function colourFlameByChange(picture) {
    const choice = /** @type {HTMLInputElement} */ (byId("by-change"));
    const paint = () => {
        for (const box of picture.querySelectorAll("svg")) {
            const { baseNs, totalNs } = box.dataset;
            const colour = changeColour(Number(totalNs) / Number(baseNs) - 1, "#e4e6ea");
            box.querySelector("rect")?.style.setProperty(
                "fill",
                baseNs && choice.checked ? colour : "",
            );
        }
    };
    byId("flame-colours").hidden = false;
    choice.addEventListener("change", paint);
    paint();
}
