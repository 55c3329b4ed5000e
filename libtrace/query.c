#include "libtrace/query.h"

#include "format/utf8.h"
#include "libtrace/background.h"
#include "libtrace/thread.h"

#include <inttypes.h>
#include <trc_query.h>

enum {
    WIDEST_NAME_COLUMN = 60
};

/* A thread that recorded under the ledger's lock, from a signal handler or its own malloc(), could
 * wait for a writer that waits for the lock. */
struct trc_inquiry trc_inquiry_begin(void)
{
    if (!trc_ledger_has_queries())
        return (struct trc_inquiry){.failure = -ENOTSUP};
    trc_pending_start *start_in_child = trc_session_pending_start();
    if (start_in_child)
        start_in_child();
    struct trc_inquiry inquiry = {.failure = trc_background_catch_up()};
    if (inquiry.failure)
        return inquiry;
    inquiry.shield = trc_raise_shield();
    if (!trc_ledger_lock()) {
        trc_lower_shield(&inquiry.shield);
        return (struct trc_inquiry){.failure = -ENOTSUP};
    }
    inquiry.was_muted = trc_this_thread.is_muted;
    trc_this_thread.is_muted = true;
    return inquiry;
}

void trc_inquiry_end(const struct trc_inquiry *inquiry)
{
    if (inquiry->failure)
        return;
    trc_ledger_unlock();
    trc_this_thread.is_muted = inquiry->was_muted;
    trc_lower_shield(&inquiry->shield);
}

/* Bit by bit, so that the library needs no libm. */
static uint64_t rounded_root(long double square)
{
    uint64_t root = 0;
    for (uint64_t bit = (uint64_t)1 << 62; bit; bit >>= 1) {
        long double least = (long double)(root | bit) - 0.5L;
        root |= least * least <= square ? bit : 0;
    }
    return root;
}

static struct trc_timer_figures figures_of(struct trc_timer *timer)
{
    struct trc_summary *summary = &timer->summary;
    return (struct trc_timer_figures){.name = trc_ledger_labels()->keys.items[timer->name].bytes,
                                      .count = summary->count,
                                      .partial = summary->partial,
                                      .total_ns = (uint64_t)TRC_MIN(summary->total_ns, UINT64_MAX),
                                      .self_ns = (uint64_t)TRC_MIN(summary->self_ns, UINT64_MAX),
                                      .min_ns = trc_summary_min_ns(summary),
                                      .max_ns = summary->max_ns,
                                      .mean_ns = trc_summary_mean_ns(summary),
                                      .stddev_ns = rounded_root(trc_summary_variance(summary)),
                                      .p50_ns = trc_summary_percentile_ns(summary, 50),
                                      .p90_ns = trc_summary_percentile_ns(summary, 90),
                                      .p99_ns = trc_summary_percentile_ns(summary, 99)};
}

int trc_query(const char *name, uint32_t thread, struct trc_timer_figures *figures)
{
    if (!name || !figures)
        return -EINVAL;
    TRC_INQUIRE_TO_END_OF_BLOCK;
    if (inquiry.failure)
        return inquiry.failure;
    TRC_AUTO(trc_timer_set_free) struct trc_timer_set set = {};
    uint32_t label = trc_intern_find(trc_ledger_labels(), trc_text_of(name));
    if (label != TRC_NONE && !trc_ledger_collect(thread, label, &set))
        return -ENOMEM;
    if (!set.timers.count)
        return -ENOENT;
    *figures = figures_of(set.timers.items);
    return 0;
}

struct listing {
    TRC_ARRAY(struct trc_timer_figures) timers;
    uint64_t dropped;
};

static void listing_free(struct listing *listing)
{
    trc_array_free(&listing->timers);
}

static int compare_greatest_first(const void *left, const void *right)
{
    const struct trc_timer_figures *a = left, *b = right;
    return a->total_ns != b->total_ns ? TRC_COMPARE(b->total_ns, a->total_ns)
                                      : strcmp(a->name, b->name);
}

static int make_listing(uint32_t thread, struct listing *listing)
{
    TRC_INQUIRE_TO_END_OF_BLOCK;
    if (inquiry.failure)
        return inquiry.failure;
    TRC_AUTO(trc_timer_set_free) struct trc_timer_set set = {};
    if (!trc_ledger_collect(thread, TRC_NONE, &set))
        return -ENOMEM;
    TRC_EACH(timer, &set.timers)
        if (!trc_array_push(&listing->timers, figures_of(timer)))
            return -ENOMEM;
    listing->dropped = trc_ledger_dropped();
    trc_array_sort(&listing->timers, compare_greatest_first);
    return 0;
}

int trc_query_list(uint32_t thread, struct trc_timer_figures *timers, size_t capacity)
{
    TRC_AUTO(listing_free) struct listing listing = {};
    int failure = capacity && !timers ? -EINVAL : make_listing(thread, &listing);
    if (failure)
        return failure;
    for (size_t i = 0; i < TRC_MIN(capacity, listing.timers.count); i++)
        timers[i] = listing.timers.items[i];
    return (int)listing.timers.count;
}

static bool print_duration(FILE *stream, uint64_t ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double value = (double)ns;
    size_t unit = 0;
    for (; unit + 1 < TRC_COUNT_OF(units) && value >= 999.5; unit++)
        value /= 1000;
    int decimals = !unit || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    return fprintf(stream, " %7.*f %-2s", decimals, value, units[unit]) >= 0;
}

/* Returns how many characters the name takes. It has ? for each that could upset a terminal, and is
 * only counted if `stream` is NULL. */
static int print_name(FILE *stream, const char *name)
{
    int width = 0;
    for (const uint8_t *at = (const uint8_t *)name, *end = at + strlen(name); at < end; width++) {
        uint32_t character;
        size_t size = trc_utf8_decode(at, end, &character);
        bool is_shown = size && character >= ' ' && (character < 0x7f || character >= 0xa0);
        if (stream)
            fwrite(is_shown ? (const char *)at : "?", 1, is_shown ? size : 1, stream);
        at += TRC_MAX(size, 1);
    }
    return width;
}

static bool print_row(FILE *stream, int name_width, const struct trc_timer_figures *timer)
{
    uint64_t durations[] = {timer->total_ns, timer->self_ns, timer->mean_ns, timer->min_ns,
                            timer->p50_ns,   timer->p99_ns,  timer->max_ns};
    int gap = name_width - print_name(stream, timer->name);
    bool is_printed = fprintf(stream, "%*s %12" PRIu64, TRC_MAX(gap, 0), "", timer->count) >= 0;
    for (size_t i = 0; i < TRC_COUNT_OF(durations); i++)
        is_printed &= print_duration(stream, durations[i]);
    return fputc('\n', stream) != EOF && is_printed;
}

int trc_query_print(FILE *stream, uint32_t thread)
{
    TRC_AUTO(listing_free) struct listing listing = {};
    int failure = stream ? make_listing(thread, &listing) : -EINVAL;
    if (failure)
        return failure;
    int width = (int)strlen("name");
    TRC_EACH(timer, &listing.timers) {
        int name_width = print_name(NULL, timer->name);
        width = TRC_MAX(width, TRC_MIN(name_width, WIDEST_NAME_COLUMN));
    }
    bool is_printed =
        fprintf(stream, "%-*s %12s %10s %10s %10s %10s %10s %10s %10s\n", width, "name", "count",
                "total", "self", "mean", "min", "p50", "p99", "max") >= 0;
    TRC_EACH(timer, &listing.timers)
        is_printed &= print_row(stream, width, timer);
    if (listing.dropped)
        is_printed &= fprintf(stream, "events that the recorder dropped: %" PRIu64 "\n",
                              listing.dropped) >= 0;
    return is_printed ? 0 : -EIO;
}

int trc_query_reset(void)
{
    TRC_INQUIRE_TO_END_OF_BLOCK;
    if (!inquiry.failure)
        trc_ledger_reset();
    return inquiry.failure;
}
