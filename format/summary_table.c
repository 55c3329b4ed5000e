#include "format/summary_table.h"

#include "format/records.h"

#include <math.h>

enum {
    SUM_WORDS = 9,
    LANDMARKS = 3,
    DIGITS = TRC_COUNT_OF(((struct trc_gauge *)0)->digits),
    DIGIT_WORDS = 2 * DIGITS,
};

/* With no more than this in a whole trace, no sum can overflow. */
#define MAX_EVENTS ((uint64_t)1 << 60)

bool trc_timer_merge(struct trc_timer *into, const struct trc_timer *from)
{
    if (!from->gauge)
        return trc_summary_merge(&into->summary, &from->summary);
    if (!into->gauge && !(into->gauge = calloc(1, sizeof *into->gauge)))
        return false;
    trc_gauge_merge(into->gauge, from->gauge);
    return true;
}

void trc_timer_free(struct trc_timer *timer)
{
    trc_summary_free(&timer->summary);
    free(timer->gauge);
    *timer = (struct trc_timer){.stream = timer->stream, .name = timer->name, .kind = timer->kind};
}

/* What a message's repeated fields point to. */
struct words {
    uint64_t numbers[SUM_WORDS];
    uint32_t types[LANDMARKS];
    int64_t digits[DIGIT_WORDS];
    uint32_t steps[TRC_BUCKET_COUNT];
    uint64_t counts[TRC_BUCKET_COUNT];
};

static void describe_spans(struct trc_summary *summary, Trc__Summary *message, struct words *words)
{
    unsigned __int128 sums[] = {summary->total_ns, summary->self_ns, summary->sum_ns,
                                summary->sum_of_squares, summary->squares_carry};
    for (size_t i = 0; i < SUM_WORDS; i++)
        words->numbers[i] = (uint64_t)(sums[i / 2] >> i % 2 * 64);
    size_t size = 0;
    unsigned place = 0, bucket = 0, previous = 0;
    for (uint64_t count; (count = trc_histogram_next(&summary->histogram, &place, &bucket));) {
        words->steps[size] = bucket - previous;
        words->counts[size++] = count;
        previous = bucket;
    }
    message->partial = summary->partial;
    message->min_ns = trc_summary_min_ns(summary);
    message->max_ns = summary->max_ns;
    message->n_sums = SUM_WORDS;
    message->sums = words->numbers;
    message->n_bucket_steps = message->n_bucket_counts = size;
    message->bucket_steps = words->steps;
    message->bucket_counts = words->counts;
}

static void describe_gauge(const struct trc_gauge *gauge, Trc__Summary *message,
                           struct words *words)
{
    const struct trc_value *landmarks[] = {&gauge->min, &gauge->max, &gauge->last};
    for (size_t i = 0; i < LANDMARKS; i++) {
        words->types[i] = landmarks[i]->type;
        words->numbers[i] = landmarks[i]->bits;
    }
    for (size_t i = 0; i < DIGIT_WORDS; i++)
        words->digits[i] = (int64_t)(gauge->digits[i / 2] >> i % 2 * 64);
    message->n_landmark_types = message->n_landmark_bits = LANDMARKS;
    message->landmark_types = words->types;
    message->landmark_bits = words->numbers;
    message->last_ns = gauge->last_order.time_ns;
    message->sum_of_nonfinite = gauge->sum_of_nonfinite;
    message->n_digits = DIGIT_WORDS;
    message->digits = words->digits;
}

bool trc_timer_write(struct trc_timer *timer, uint32_t number, struct trc_writer *writer,
                     struct trc_error *error)
{
    struct words words;
    Trc__Summary message = TRC__SUMMARY__INIT;
    message.thread = timer->stream;
    message.label = timer->name;
    message.kind = (Trc__Kind)timer->kind;
    message.count = trc_timer_count(timer);
    if (!message.count)
        return true;
    if (timer->gauge)
        describe_gauge(timer->gauge, &message, &words);
    else if (timer->kind == TRC_KIND_SPAN)
        describe_spans(&timer->summary, &message, &words);
    Trc__Attachment attachment = TRC__ATTACHMENT__INIT;
    attachment.part = TRC_FIRST_SUMMARY_PART + number;
    attachment.body_case = TRC__ATTACHMENT__BODY_SUMMARY;
    attachment.summary = &message;
    return trc_writer_add_attachment(writer, &attachment, error);
}

static unsigned __int128 join_words(uint64_t low, uint64_t high)
{
    return (unsigned __int128)high << 64 | low;
}

static bool buckets_are_valid(const Trc__Summary *message)
{
    uint64_t bucket = 0, left = message->count;
    if (message->n_bucket_steps != message->n_bucket_counts)
        return false;
    for (size_t i = 0; i < message->n_bucket_steps; i++) {
        bucket += message->bucket_steps[i];
        if (bucket < trc_bucket_of(message->min_ns) || bucket > trc_bucket_of(message->max_ns) ||
            message->bucket_counts[i] > left)
            return false;
        left -= message->bucket_counts[i];
    }
    return !left;
}

static bool read_sums(const Trc__Summary *message, struct trc_summary *summary)
{
    const uint64_t *sums = message->sums;
    if (message->n_sums != SUM_WORDS || message->max_ns > 2 * TRC_MAX_TIME_NS)
        return false;
    *summary = (struct trc_summary){.total_ns = join_words(sums[0], sums[1]),
                                    .self_ns = join_words(sums[2], sums[3]),
                                    .sum_ns = join_words(sums[4], sums[5]),
                                    .sum_of_squares = join_words(sums[6], sums[7]),
                                    .squares_carry = sums[8],
                                    .count = message->count,
                                    .partial = message->partial,
                                    .inverted_min_ns = ~message->min_ns,
                                    .max_ns = message->max_ns};
    return summary->partial <= summary->count && summary->total_ns <= summary->sum_ns &&
           summary->self_ns <= summary->sum_ns &&
           summary->sum_ns >= (unsigned __int128)summary->count * message->min_ns &&
           summary->sum_ns <= (unsigned __int128)summary->count * message->max_ns &&
           trc_summary_variance(summary) <= (long double)message->max_ns * message->max_ns &&
           buckets_are_valid(message);
}

static bool read_buckets(const Trc__Summary *message, struct trc_histogram *histogram)
{
    unsigned bucket = 0;
    for (size_t i = 0; i < message->n_bucket_steps; i++) {
        bucket += message->bucket_steps[i];
        if (!trc_histogram_add_many(histogram, bucket, message->bucket_counts[i]))
            return false;
    }
    return true;
}

static bool read_gauge(const Trc__Summary *message, int64_t offset_ns, struct trc_gauge *gauge)
{
    if (message->n_landmark_types != LANDMARKS || message->n_landmark_bits != LANDMARKS ||
        message->n_digits != DIGIT_WORDS || !trc_time_is_valid(message->last_ns) ||
        (isfinite(message->sum_of_nonfinite) && message->sum_of_nonfinite != 0))
        return false;
    struct trc_value *landmarks[] = {&gauge->min, &gauge->max, &gauge->last};
    for (size_t i = 0; i < LANDMARKS; i++) {
        if (message->landmark_types[i] > TRC_TYPE_BOOL)
            return false;
        landmarks[i]->type = (enum trc_type)message->landmark_types[i];
        landmarks[i]->bits = message->landmark_bits[i];
    }
    for (size_t i = 0; i < DIGITS; i++) {
        int64_t high = message->digits[2 * i + 1];
        if (high > (int64_t)message->count || high < -(int64_t)message->count)
            return false;
        gauge->digits[i] = (__int128)join_words((uint64_t)message->digits[2 * i], (uint64_t)high);
    }
    gauge->count = message->count;
    gauge->sum_of_nonfinite = message->sum_of_nonfinite;
    gauge->last_order.time_ns = message->last_ns + offset_ns;
    return true;
}

static bool fail_as_malformed(struct trc_error *error)
{
    return trc_fail(error, "a summary is malformed");
}

static bool read_figures(const Trc__Summary *message, int64_t offset_ns, struct trc_timer *timer,
                         struct trc_error *error)
{
    if (timer->kind == TRC_KIND_INSTANT) {
        timer->summary.count = message->count;
        return true;
    }
    if (timer->kind == TRC_KIND_SPAN) {
        if (!read_sums(message, &timer->summary))
            return fail_as_malformed(error);
        return read_buckets(message, &timer->summary.histogram) || trc_out_of_memory(error);
    }
    timer->gauge = calloc(1, sizeof *timer->gauge);
    if (!timer->gauge)
        return trc_out_of_memory(error);
    timer->gauge->last_order.place = timer->stream;
    return read_gauge(message, offset_ns, timer->gauge) || fail_as_malformed(error);
}

static bool read_timer(struct trc_summary_table *table, const struct trc_trace *trace,
                       uint32_t recording_index, const Trc__Summary *message,
                       struct trc_error *error)
{
    const struct trc_recording *recording = &trace->recordings.items[recording_index];
    uint32_t stream = trc_trace_stream_of(trace, recording_index, message->thread);
    bool is_named = stream != TRC_NONE && message->label < recording->labels.count;
    if (!is_named && trc_trace_is_damaged(trace)) /* the loss of its names has been reported */
        return true;
    if (!is_named || (unsigned)message->kind > TRC_KIND_COUNTER || !message->count ||
        message->count > MAX_EVENTS - table->events)
        return fail_as_malformed(error);
    table->events += message->count;
    struct trc_timer timer = {.stream = stream,
                              .name = recording->labels.items[message->label],
                              .kind = (enum trc_kind)message->kind};
    if (!trc_array_push(&table->timers, timer))
        return trc_out_of_memory(error);
    return read_figures(message, recording->offset_ns, trc_array_last(&table->timers), error);
}

bool trc_summary_table_read(struct trc_summary_table *table, const struct trc_trace *trace,
                            struct trc_error *error)
{
    TRC_EACH(attachment, &trace->attachments) {
        Trc__Attachment *message = trc__attachment__unpack(
            NULL, attachment->packed.size, (const uint8_t *)attachment->packed.bytes);
        if (!message)
            return trc_out_of_memory(error);
        bool is_read = message->body_case != TRC__ATTACHMENT__BODY_SUMMARY ||
                       read_timer(table, trace, attachment->recording, message->summary, error);
        trc__attachment__free_unpacked(message, NULL);
        uint32_t file = trace->recordings.items[attachment->recording].file;
        if (!is_read)
            return trc_fail_within(error, "%s: ", trace->files.items[file].path);
    }
    return true;
}

void trc_summary_table_free(struct trc_summary_table *table)
{
    TRC_EACH(timer, &table->timers)
        trc_timer_free(timer);
    trc_array_free(&table->timers);
}
