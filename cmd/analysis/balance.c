#include "cmd/analysis/balance.h"

#include <math.h>

bool trc_balance_add(struct trc_balance *balance, const struct trc_tally *tally)
{
    for (uint32_t row = 0; row < tally->rows.count; row++) {
        const struct trc_row_key *key = trc_tally_key(tally, row);
        const struct trc_summary *summary = &tally->rows.items[row].summary;
        struct trc_load load = {summary->total_ns, summary->count, key->name,
                                balance->road->trace.streams.items[key->group].identity};
        if (key->kind == TRC_KIND_SPAN && load.calls && !trc_array_push(&balance->loads, load))
            return false;
    }
    return true;
}

/* Ranks come first, in their order. A process with none stands for itself. */
static uint64_t member_of(const struct trc_balance *balance, const struct trc_load *load)
{
    const struct trc_trace *trace = &balance->road->trace;
    if (balance->compares_threads)
        return load->thread;
    uint32_t process = trc_trace_process_of(trace, load->thread);
    uint32_t rank_plus_one = trace->recordings.items[process].header.rank_plus_one;
    return rank_plus_one ? rank_plus_one : (1ULL << 32) + process;
}

static bool count_members(struct trc_balance *balance)
{
    TRC_AUTO(trc_intern_free) struct trc_intern members = {};
    TRC_EACH(load, &balance->loads) {
        uint64_t member = member_of(balance, load);
        if (trc_intern_add(&members, TRC_KEY(member)) == TRC_NONE)
            return false;
    }
    balance->members = (uint32_t)members.keys.count;
    return true;
}

static int compare_loads(const void *left, const void *right, void *balance)
{
    const struct trc_load *a = left, *b = right;
    if (a->name != b->name)
        return TRC_COMPARE(a->name, b->name);
    uint64_t a_member = member_of(balance, a), b_member = member_of(balance, b);
    return a_member != b_member ? TRC_COMPARE(a_member, b_member)
                                : TRC_COMPARE(a->thread, b->thread);
}

/* Folds each run of loads with one name, and one thread or one member, into one. */
static void fold_loads(struct trc_balance *balance, bool by_member)
{
    size_t kept = 0;
    TRC_EACH(load, &balance->loads) {
        struct trc_load *last = kept ? &balance->loads.items[kept - 1] : NULL;
        if (!last || last->name != load->name ||
            (by_member ? member_of(balance, last) != member_of(balance, load)
                       : last->thread != load->thread)) {
            balance->loads.items[kept++] = *load;
            continue;
        }
        last->calls += load->calls;
        if (!by_member)
            last->ns += load->ns;
        else if (load->ns > last->ns)
            *last = (struct trc_load){load->ns, last->calls, load->name, load->thread};
    }
    balance->loads.count = kept;
}

static struct trc_spread spread_of(const struct trc_load *loads, size_t count)
{
    struct trc_spread spread = {loads[0], loads[0], .members = (uint32_t)count};
    unsigned __int128 sum_ns = 0;
    for (size_t i = 0; i < count; i++) {
        sum_ns += loads[i].ns;
        spread.calls += loads[i].calls;
        spread.min = loads[i].ns < spread.min.ns ? loads[i] : spread.min;
        spread.max = loads[i].ns > spread.max.ns ? loads[i] : spread.max;
    }
    long double squares = 0;
    for (size_t i = 0; i < count; i++) {
        long double scaled_offset = (long double)(__int128)(loads[i].ns * count - sum_ns);
        squares += scaled_offset * scaled_offset;
    }
    spread.stddev_ns = (unsigned __int128)(sqrtl(squares / count) / count + 0.5L);
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a name has at least one load */
    spread.mean_ns = (sum_ns + count / 2) / count;
    spread.lost_ns = spread.max.ns - spread.mean_ns;
    return spread;
}

unsigned __int128 trc_spread_figure(const struct trc_spread *spread, enum trc_spread_figure figure)
{
    const unsigned __int128 figures[] = {[TRC_SPREAD_LOST] = spread->lost_ns,
                                         [TRC_SPREAD_MEAN] = spread->mean_ns,
                                         [TRC_SPREAD_STDDEV] = spread->stddev_ns,
                                         [TRC_SPREAD_MIN] = spread->min.ns,
                                         [TRC_SPREAD_MAX] = spread->max.ns,
                                         [TRC_SPREAD_CALLS] = spread->calls,
                                         [TRC_SPREAD_NAME] = 0};
    return figures[figure];
}

static int compare_spreads(const void *left, const void *right, void *context)
{
    const struct trc_balance *balance = context;
    const struct trc_spread *a = left, *b = right;
    int order =
        TRC_COMPARE(trc_spread_figure(b, balance->sort), trc_spread_figure(a, balance->sort));
    return order ? order
                 : trc_text_compare(trc_road_name(balance->road, a->max.name),
                                    trc_road_name(balance->road, b->max.name));
}

bool trc_balance_finish(struct trc_balance *balance)
{
    if (!count_members(balance))
        return false;
    balance->compares_threads = balance->members <= 1;
    if (!balance->loads.count)
        return true;
    struct trc_load *loads = balance->loads.items;
    qsort_r(loads, balance->loads.count, sizeof *loads, compare_loads, balance);
    fold_loads(balance, false);
    fold_loads(balance, true);
    for (size_t first = 0, end = 0; first < balance->loads.count; first = end) {
        while (end < balance->loads.count && loads[end].name == loads[first].name)
            end++;
        if (!trc_array_push(&balance->spreads, spread_of(loads + first, end - first)))
            return false;
    }
    qsort_r(balance->spreads.items, balance->spreads.count, sizeof(struct trc_spread),
            compare_spreads, balance);
    return !balance->compares_threads || count_members(balance);
}

void trc_balance_free(struct trc_balance *balance)
{
    trc_array_free(&balance->loads);
    trc_array_free(&balance->spreads);
}
