#include "tests/unit/unit.h"

#include "format/fetch.h"
#include "format/finish.h"
#include "format/io.h"
#include "format/load.h"
#include "format/summary_chunks.h"

/* Writes a recording with thread 7, the label "a" and this timer, and reads its one chunk. */
static bool round_trip(struct trc_timer *timer, struct trc_block *block)
{
    struct trc_error error;
    TRC_AUTO(trc_trace_free) struct trc_trace trace = {};
    TRC_AUTO(trc_writer_free) struct trc_writer writer = {.descriptor = trc_memory_file()};
    TRC_AUTO(trc_summary_writer_free) struct trc_summary_writer summary = {.writer = &writer};
    TRC_AUTO(trc_fetcher_free) struct trc_fetcher fetcher = {};
    struct trc_header header = {.recording = 1, .run = 1, .is_summary = true};
    struct trc_end end = {.end_ns = 100, .ending = TRC_ENDING_STOPPED};
    struct trc_thread thread = {.index = 7, .name = trc_text_of("main")};
    CU_ASSERT_FATAL(trc_writer_start(&writer, &header, &error) &&
                    trc_writer_add_label(&writer, trc_text_of("a"), &error) &&
                    trc_writer_add_thread(&writer, &thread, &error) &&
                    trc_summary_writer_add(&summary, timer, end.end_ns, &error) &&
                    trc_summary_writer_flush(&summary, &error) &&
                    trc_writer_finish(&writer, &end, false, &error));
    CU_ASSERT_FATAL(trc_trace_add_descriptor(&trace, writer.descriptor, "a.trc", &error) &&
                    trc_trace_finish(&trace, &error) && trace.chunks.count == 1);
    struct trc_decoding decoding = {.labels = trace.recordings.items[0].labels.items,
                                    .is_summary = true};
    return trc_fetch_block(&fetcher, &trace, trace.chunks.items, TRC_FETCH_ALL, decoding, block,
                           &error);
}

/* 100,000 spans of 10 ns, and 100 partial ones of 2^61 ns. */
static struct trc_timer vast_timer(void)
{
    struct trc_timer timer = {.stream = 7};
    for (int i = 0; i < 100000; i++)
        trc_summary_add(&timer.summary, 10, 4, true, false);
    for (int i = 0; i < 100; i++)
        trc_summary_add(&timer.summary, TRC_MAX_TIME_NS, 0, i % 2, true);
    return timer;
}

TRC_TEST(sums_past_64_bits_and_counts_past_16_come_back)
{
    TRC_AUTO(trc_timer_free) struct trc_timer timer = vast_timer();
    TRC_AUTO(trc_block_free) struct trc_block block = {};
    CU_ASSERT_FATAL(round_trip(&timer, &block) && block.timers.count == 1);
    struct trc_summary *summary = &block.timers.items[0].summary;
    CU_ASSERT(summary->count == 100100 && summary->partial == 100 && summary->self_ns == 400000);
    CU_ASSERT(summary->total_ns == ((unsigned __int128)50 << 61) + 1000000);
    CU_ASSERT(summary->sum_ns == ((unsigned __int128)100 << 61) + 1000000);
    CU_ASSERT(summary->squares_carry == 1);
    CU_ASSERT(summary->sum_of_squares == ((unsigned __int128)36 << 122) + 10000000);
    CU_ASSERT(trc_summary_min_ns(summary) == 10 && summary->max_ns == TRC_MAX_TIME_NS);
    CU_ASSERT(trc_histogram_at_rank(&summary->histogram, 100000) == 10);
    CU_ASSERT(trc_histogram_at_rank(&summary->histogram, 100001) >= TRC_MAX_TIME_NS);
}

TRC_TEST(a_gauge_comes_back_with_its_exact_sum)
{
    const struct trc_value values[] = {{.type = TRC_TYPE_DOUBLE, .real = 1e300},
                                       {.type = TRC_TYPE_SIGNED, .integer = -7},
                                       {.type = TRC_TYPE_DOUBLE, .real = -1e300},
                                       {.type = TRC_TYPE_UNSIGNED, .bits = 2}};
    struct trc_gauge written = {};
    for (size_t i = 0; i < TRC_COUNT_OF(values); i++)
        trc_gauge_add(&written, &values[i], (struct trc_sample_order){(int64_t)i, 0, 0});
    struct trc_timer timer = {.gauge = &written, .stream = 7, .kind = TRC_KIND_COUNTER};
    TRC_AUTO(trc_block_free) struct trc_block block = {};
    CU_ASSERT_FATAL(round_trip(&timer, &block) && block.timers.count == 1);
    const struct trc_gauge *gauge = block.timers.items[0].gauge;
    CU_ASSERT(gauge->count == 4 && trc_gauge_mean(gauge) == -1.25);
    CU_ASSERT(gauge->min.real == -1e300 && gauge->max.real == 1e300);
    CU_ASSERT(gauge->last.type == TRC_TYPE_UNSIGNED && gauge->last.bits == 2);
    CU_ASSERT(gauge->last_order.time_ns == 3);
}

#define ASSERT_REFUSED(field, value)                                                               \
    do {                                                                                           \
        TRC_AUTO(trc_timer_free) struct trc_timer timer = vast_timer();                            \
        TRC_AUTO(trc_block_free) struct trc_block block = {};                                      \
        timer.field = (value);                                                                     \
        CU_ASSERT_FALSE(round_trip(&timer, &block));                                               \
    } while (0)

TRC_TEST(a_summary_of_something_unknown_is_refused)
{
    ASSERT_REFUSED(name, 1);
    ASSERT_REFUSED(kind, TRC_KIND_ANNOTATE);
    ASSERT_REFUSED(kind, TRC_KIND_COUNTER);
}

TRC_TEST(a_summary_that_contradicts_itself_is_refused)
{
    ASSERT_REFUSED(summary.count, 100101);
    ASSERT_REFUSED(summary.partial, 100101);
    ASSERT_REFUSED(summary.max_ns, TRC_MAX_TIME_NS / 2);
    ASSERT_REFUSED(summary.inverted_min_ns, ~(uint64_t)11);
    ASSERT_REFUSED(summary.self_ns, (unsigned __int128)1 << 100);
    ASSERT_REFUSED(summary.squares_carry, 1 << 20);
}
