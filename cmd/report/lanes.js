// The timeline's lanes, as rows of pieces that do not overlap.

/** Pieces of time in order: spans, or the bins of a lane in which something ran. */
class Row {
    /** @type {number[]} */ begins = [];
    /** @type {number[]} */ ends = [];
    /** @type {number[]} */ timers = [];
    /** @type {number[]} */ heights = []; // from 0 to 1

    /**
     * @param {number} begin
     * @param {number} end
     * @param {number} timer
     */
    add(begin, end, timer, height = 1) {
        this.begins.push(begin);
        this.ends.push(end);
        this.timers.push(timer);
        this.heights.push(height);
    }

    /**
     * The first piece that does not end before that time.
     * @param {number} ns
     */
    firstAt(ns) {
        let [low, high] = [0, this.ends.length];
        while (low < high) {
            const middle = (low + high) >> 1;
            if (this.ends[middle] < ns) low = middle + 1;
            else high = middle;
        }
        return low;
    }

    /**
     * The piece at that time, or else one within `slackNs` of it, or else -1.
     * @param {number} ns
     * @param {number} slackNs
     */
    find(ns, slackNs) {
        const [at, near] = [this.firstAt(ns), this.firstAt(ns - slackNs)];
        return this.begins[at] <= ns ? at : this.begins[near] <= ns + slackNs ? near : -1;
    }
}

/** @param {Owner} owner */
function processText({ process, pid, rank }) {
    return rank === undefined ? `${process || "process"} ${pid}` : `rank ${rank}`;
}

class Lane {
    static DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    static MAX_ROWS = 200;
    static ROW_PIXELS = 16;
    static IS_CROWDED = report.lanes.length > 32;
    static STRIP_PIXELS = Lane.IS_CROWDED ? 12 : 18;
    static GAP_PIXELS = Lane.IS_CROWDED ? 1 : 3;
    /** The threads' names that stand for more than one thread of a process. */
    static SHARED_NAMES = new Set(
        report.lanes
            .map(Lane.nameOf)
            .sort()
            .filter((name, place, all) => name === all[place + 1]),
    );

    /** @type {Row[]} */ rows = [];
    /** @type {Row | undefined} */ #strip;
    unplaced = 0; // spans for which there was no row
    shownRows = 0;
    top = 0;

    /** @param {number} number */
    constructor(number) {
        this.number = number;
        this.data = report.lanes[number];
        this.placeSpans(report.spans[number]);
    }

    /** @param {LaneData} data */
    static nameOf(data) {
        if (data.kind === "shared") return counted(report.sharing, "other thread");
        const name = data.kind === "thread" ? data.thread || `thread ${data.tid}` : "activities";
        return report.process_count > 1 ? `${processText(data)} \u00b7 ${name}` : name;
    }

    /** @param {number} number */
    static labelOf(number) {
        const data = report.lanes[number],
            name = Lane.nameOf(data);
        return data.tid && Lane.SHARED_NAMES.has(name) ? `${name} ${data.tid}` : name;
    }

    /** @param {Lane} other */
    compare(other) {
        const [mine, theirs] = [this, other].map(({ data }) =>
            data.order ? [data.rank ?? -1, ...data.order] : [Number.MAX_VALUE, 0, 0, 0],
        );
        return mine.map((key, place) => key - theirs[place]).find(Boolean) ?? 0;
    }

    /**
     * A row for each depth that has a span. One that overlaps another there moves down.
     * @param {number[]} numbers
     */
    placeSpans(numbers) {
        const depths = [...new Set(numbers.filter((_, place) => place % 4 === 2))];
        const rowOfDepth = new Map(depths.sort((a, b) => a - b).map((depth, row) => [depth, row]));
        for (let place = 0, begin = 0; place < numbers.length; place += 4) {
            begin += numbers[place];
            let row = rowOfDepth.get(numbers[place + 2]) ?? 0;
            while ((this.rows[row]?.ends.at(-1) ?? -Infinity) > begin) row++;
            if (row >= Lane.MAX_ROWS) {
                this.unplaced++;
                continue;
            }
            while (this.rows.length <= row) this.rows.push(new Row());
            this.rows[row].add(begin, begin + numbers[place + 1], numbers[place + 3]);
        }
    }

    get strip() {
        if (this.#strip) return this.#strip;
        const { bins, first_bin } = this.data;
        const digit = (/** @type {number} */ place) => Lane.DIGITS.indexOf(bins[place]);
        this.#strip = new Row();
        for (let place = 0; place < bins.length; place += 3) {
            const begin = report.start_ns + (first_bin + place / 3) * report.bin_ns;
            if (digit(place + 2))
                this.#strip.add(
                    begin,
                    Math.min(begin + report.bin_ns, report.end_ns),
                    64 * digit(place) + digit(place + 1),
                    digit(place + 2) / 63,
                );
        }
        return this.#strip;
    }

    /** The strip stands in for whatever the rows do not show. */
    get stripPixels() {
        const isWhole =
            report.has_every_span &&
            this.rows.length > 0 &&
            !this.unplaced &&
            this.shownRows === this.rows.length;
        return isWhole ? 0 : Lane.STRIP_PIXELS;
    }

    get height() {
        return this.topOfRow(this.shownRows) + this.stripPixels + Lane.GAP_PIXELS;
    }

    /**
     * Below the lane's top. The strip comes after the rows that are shown.
     * @param {number} row
     */
    topOfRow(row) {
        return Lane.GAP_PIXELS + row * Lane.ROW_PIXELS;
    }

    /**
     * The row that is so far below the lane's top.
     * @param {number} y
     */
    rowAt(y) {
        const row = Math.floor((y - Lane.GAP_PIXELS) / Lane.ROW_PIXELS);
        return row < this.shownRows ? this.rows[row] : this.stripPixels ? this.strip : undefined;
    }
}
