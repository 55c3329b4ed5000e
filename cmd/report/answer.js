// The top of the page: what ran, where its time went, and what limits trust in that.

const LEADERS = 7;

function showFacts() {
    const files =
        report.paths[0].replace(/.*\/(?=.)/, "") +
        (report.path_count > 1 ? ` and ${countText(report.path_count - 1)} more` : "");
    const title = report.program || files;
    const processes = counted(report.process_count, "process", "processes");
    document.title = `${title} - trc report`;
    byId("title").textContent = title;
    byId("facts").textContent = [
        durationText(report.end_ns - report.start_ns),
        counted(report.span_count, "span"),
        counted(report.thread_count, "thread") +
            (report.process_count > 1 ? ` in ${processes}` : ""),
        // An imported trace's clock often starts at boot.
        report.wall_ms > Date.UTC(2000) &&
            `${new Date(report.wall_ms).toISOString().slice(0, 16).replace("T", " ")} UTC`,
        report.program && files,
    ]
        .filter(Boolean)
        .join(" \u00b7 ");
}

/** @param {(timer: number) => void} openTimer */
function showShares(openTimer) {
    const leaders = [...report.timers.keys()]
        .sort(bySelfTime)
        .slice(0, report.timer_count > LEADERS + 1 ? LEADERS : Infinity)
        .map(timer => ({
            timer,
            ns: report.timers[timer].self_ns,
            label: button("plain", () => openTimer(timer), timerLabel(timer)),
        }));
    const [first] = leaders;
    if (!first) {
        byId("headline").textContent = report.is_filtered
            ? "The filter matches no span."
            : "This trace has no spans.";
        return;
    }
    byId("headline").textContent = report.whole_ns
        ? `${nameOf(first.timer)} takes ${percentText(first.ns, report.whole_ns)} of the time`
        : "No span took any time.";
    byId("whole").textContent =
        `${durationText(report.whole_ns)} of self time` +
        (report.thread_count > 1 ? ", summed over threads" : "");
    if (report.timer_count > leaders.length)
        leaders.push({
            timer: OTHER_TIMERS,
            ns: Math.max(
                leaders.reduce((rest, { ns }) => rest - ns, report.whole_ns),
                0,
            ),
            label: html(
                "span",
                {},
                timerLabel(
                    OTHER_TIMERS,
                    counted(report.timer_count - leaders.length, "other timer"),
                ),
            ),
        });
    for (const { timer, ns, label } of leaders) {
        const share = percentText(ns, report.whole_ns);
        byId("shares").append(
            html("span", {
                style: `width: ${share}; background: ${colourOf(timer)}`,
                title: nameOf(timer),
            }),
        );
        byId("leaders").append(
            html(
                "li",
                {},
                label,
                html("span", {}, durationText(ns)),
                html("span", { class: "muted" }, share),
            ),
        );
    }
}

/** @param {(timer: Timer) => unknown} test */
function namesOfThose(test) {
    const names = report.timers.flatMap((timer, number) => (test(timer) ? [nameOf(number)] : []));
    return names.slice(0, 3).join(", ") + (names.length > 3 ? " and others" : "");
}

function showTrust() {
    const costly = namesOfThose(timer => timer.large_overhead_ns);
    const partial = namesOfThose(timer => timer.partial);
    const warnings = [
        ...report.notes,
        ...(report.comparison?.notes ?? []).map(note => `In the base: ${note}`),
        report.partial_count > 0 &&
            `${counted(report.partial_count, "span was", "spans were")} not seen whole, ` +
                `being cut by the trace's edge or the time window${partial && `: ${partial}`}`,
        costly && `Recording itself is over 10% of the time of ${costly}`,
    ].filter(Boolean);
    const remarks = [
        !warnings.length && "No event was lost, and every span is whole",
        report.overhead_ns > 0 &&
            `Recording took about ${durationText(report.overhead_ns)} ` +
                `(${percentText(report.overhead_ns, report.whole_ns)}), not subtracted`,
        report.is_filtered && "A filter chose what is shown",
        report.summary_count > 0 &&
            "A summary has only each timer's figures, so it adds nothing to a timeline, a flame " +
                "graph or the slowest calls",
        report.frame_trouble && `Frames are not shown: ${report.frame_trouble}`,
    ].filter(Boolean);
    const [style, verdict] = report.is_damaged
        ? ["bad", "The trace is damaged"]
        : report.comparison?.is_damaged
          ? ["bad", "The base is damaged"]
          : warnings.length
            ? ["warning", "Read with care"]
            : ["good", "The trace is complete"];
    byId("verdict").className = style;
    byId("verdict").textContent = verdict;
    byId("caveats").append(
        ...warnings.map(text => html("li", {}, String(text))),
        ...remarks.map(text => html("li", { class: "muted" }, String(text))),
    );
}
