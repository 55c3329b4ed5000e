// What trc writes into the page. A timer is a number: its place in `names`, `colours` and, if it is
// listed, `timers`. A number past the end of `names` stands for any other timer.

/**
 * The figures of `trc stats --json`.
 * @typedef {Record<Figure, number>} Figures
 * @typedef {"count" | "total_ns" | "self_ns" | "min_ns" | "max_ns" | "mean_ns" | "stddev_ns" |
 *     "p50_ns" | "p90_ns" | "p99_ns" | "partial"} Figure
 */

/**
 * @typedef {object} TimerDetails
 * @property {number} [large_overhead_ns]
 * @property {number} first_bucket of the histogram; see bucketStart()
 * @property {number} bar_buckets
 * @property {number[]} bars
 * @property {[beginNs: number, durationNs: number, lane: number, isPartial: number,
 *     metadata: string][]} slowest
 * @typedef {Figures & TimerDetails} Timer
 */

/**
 * @typedef {{process?: string, pid?: number, rank?: number}} Owner
 * @typedef {object} LaneDetails
 * @property {"thread" | "activities" | "shared"} kind
 * @property {string} [thread]
 * @property {number} [tid]
 * @property {number[]} [order] what to sort by after the rank
 * @property {number} first_bin
 * @property {string} bins three digits of base 64 each: two for the timer, and one for the height
 * @property {number} peak how many things at once a bin of full height stands for
 * @typedef {Owner & LaneDetails} LaneData
 */

/**
 * A point stands for the values of one bin, and has their extremes if they differ.
 * @typedef {[lastNs: number, last: number, min?: number, max?: number]} Point
 * @typedef {Owner & {name: string, points: Point[]}} Plot
 */

/**
 * @typedef {object} Frame
 * @property {number} number
 * @property {number} start_ns
 * @property {number} duration_ns
 * @property {[timer: number, selfNs: number, meanNs?: number][]} timers
 * @typedef {Frame & {self_ns: number, count: number, mean_ns: number}} FrameBar
 * @typedef {Figures & {first: number, per_bar: number, slowest: Frame[], bars: FrameBar[]}} Frames
 */

/**
 * @typedef {{numbers: number[], rows: {timer: number, self_ns: number[]}[]}} Ranks
 * @typedef {{name: string} & Record<"count" | "min" | "mean" | "max" | "last", number | null>}
 *     EventRow
 * @typedef {{count: number, rows: EventRow[]}} EventRows
 */

/**
 * @typedef {object} Change
 * @property {Pick<Figures, "self_ns" | "total_ns" | "count" | "mean_ns" | "p99_ns">} base
 * @property {number} self_ns
 * @property {string} verdict as in `trc diff`
 */

/**
 * @typedef {object} Comparison
 * @property {string} path
 * @property {number} runs
 * @property {boolean} is_damaged
 * @property {boolean} has_paths
 * @property {string[]} notes
 * @property {Change} whole
 * @property {(Change & {timer: number, name?: string})[]} changes the largest first
 */

/**
 * @typedef {object} ReportData
 * @property {string[]} paths the first few
 * @property {number} path_count
 * @property {string} program empty if the processes have different names
 * @property {number} process_count
 * @property {number} summary_count
 * @property {number} thread_count
 * @property {number} wall_ms
 * @property {number} start_ns
 * @property {number} end_ns
 * @property {boolean} is_filtered
 * @property {boolean} is_damaged
 * @property {boolean} is_tree_folded
 * @property {string[]} notes
 * @property {number} timer_count
 * @property {number} span_count
 * @property {number} partial_count
 * @property {number} whole_ns
 * @property {number} overhead_ns
 * @property {string[]} names
 * @property {string[]} colours
 * @property {Timer[]} timers
 * @property {EventRows} instants
 * @property {EventRows} counters
 * @property {string} frame_trouble
 * @property {Comparison} [comparison]
 * @property {Frames} [frames]
 * @property {Ranks} [ranks]
 * @property {Plot[]} plots
 * @property {boolean} has_more_plots
 * @property {number} plot_bin_ns
 * @property {LaneData[]} lanes
 * @property {number} bin_ns
 * @property {number} sharing how many threads the shared lane stands for
 * @property {number[][]} spans by lane: begin since the last begin, duration, depth, timer, ...
 * @property {boolean} has_every_span
 * @property {number} least_ns the shortest in `spans`
 */

/** @type {ReportData} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");

const OTHER_TIMERS = 4095;

/** @param {number} timer */
function nameOf(timer) {
    return (report.names[timer] ?? "(other timers)") || "(unnamed)";
}

/** @param {number} timer */
function colourOf(timer) {
    return report.colours[timer] ?? "#a9b0bb";
}

/**
 * Orders timers from the most self time down.
 * @param {number} a
 * @param {number} b
 */
function bySelfTime(a, b) {
    return (report.timers[b]?.self_ns ?? 0) - (report.timers[a]?.self_ns ?? 0) || a - b;
}

/**
 * Durations are counted in buckets of 1 ns up to 128 ns, and from there in 64 for each doubling.
 * @param {number} bucket
 */
function bucketStart(bucket) {
    const shift = Math.max(Math.floor(bucket / 64) - 1, 0);
    return (bucket - 64 * shift) * 2 ** shift;
}
