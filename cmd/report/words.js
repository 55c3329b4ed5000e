// Numbers as people read them, spelled as `trc stats` does.

/** @type {[string, number][]} */
const TIME_UNITS = [
    ["ns", 1],
    ["us", 1e3],
    ["ms", 1e6],
    ["s", 1e9],
    ["min", 6e10],
    ["h", 36e11],
    ["d", 864e11],
];
const COUNT_FORMAT = new Intl.NumberFormat("en-US");

/** @param {number} ns */
function durationText(ns) {
    const [unit, size] =
        TIME_UNITS.find(([, size]) => Math.abs(ns) < 999.5 * size) ??
        TIME_UNITS[TIME_UNITS.length - 1];
    const scaled = (/** @type {number} */ digits) =>
        Math.round((Math.abs(ns) * 10 ** digits) / size);
    const decimals = size === 1 ? 0 : ([2, 1].find(digits => scaled(digits) < 1000) ?? 0);
    return `${ns < 0 ? "-" : ""}${(scaled(decimals) / 10 ** decimals).toFixed(decimals)} ${unit}`;
}

/**
 * A time since the trace's start, with the digits to tell it from one that is `stepNs` later.
 * @param {number} ns
 * @param {number} stepNs
 * @param {number} [largestNs] decides the unit
 */
function momentText(ns, stepNs, largestNs = ns) {
    const [unit, size] =
        TIME_UNITS.slice(0, 4)
            .reverse()
            .find(([, size]) => Math.abs(largestNs) >= size) ?? TIME_UNITS[0];
    const decimals = Math.max(Math.ceil(Math.log10(size / Math.max(stepNs, 1)) - 1e-9), 0);
    return `${(ns / size).toFixed(decimals)} ${unit}`;
}

/** @param {number} count */
function countText(count) {
    return COUNT_FORMAT.format(count);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun, plural = `${noun}s`) {
    return `${countText(count)} ${count === 1 ? noun : plural}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
function percentText(part, whole) {
    return `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;
}

/** @param {number | null} value */
function valueText(value) {
    if (value === null) return "not finite";
    const size = Math.abs(value);
    return size >= 1000 && size < 1e15 ? countText(Math.round(value)) : `${+value.toPrecision(4)}`;
}

/**
 * A round step of at least that size.
 * @param {number} least
 */
function roundStep(least) {
    const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
    return power * ([1, 2, 5].find(factor => factor * power >= least) ?? 10);
}

/**
 * The command that exports a range in full.
 * @param {number} fromNs
 * @param {number} toNs
 */
function exportCommand(fromNs, toNs) {
    const quoted = (/** @type {string} */ path) =>
        /^[\w@%+=:,./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
    const files =
        report.path_count > report.paths.length || report.paths.includes("-")
            ? "FILE..."
            : report.paths.map(path => quoted(path.replace(/^-/, "./-"))).join(" ");
    const from = Math.max(Math.floor(fromNs), 0);
    const to = Math.max(Math.ceil(toNs), from + 1);
    const range = `--from ${BigInt(from)}ns --to ${BigInt(to)}ns`;
    return `trc export --chrome ${files} ${range} -o range.json`;
}
