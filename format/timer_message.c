#include "format/timer_message.h"

#include "format/records.h"

#include <math.h>

enum {
    SUM_WORDS = 9,
    LANDMARKS = 3,
    READING_WORDS = 3,
    DIGITS = TRC_COUNT_OF(((struct trc_gauge *)0)->digits),
    DIGIT_WORDS = 2 * DIGITS,
};

/* A message, and the short lists that it points to. */
struct stored_message {
    Trc__Summary message;
    uint64_t numbers[SUM_WORDS];
    uint32_t types[LANDMARKS];
};

static bool describe_buckets(struct trc_histogram *histogram, Trc__Summary *message,
                             struct trc_arena *arena)
{
    size_t most = TRC_MAX(histogram->size, histogram->listed) + 1U, size = 0;
    uint32_t *steps = message->bucket_steps = trc_arena_allocate(arena, most * sizeof *steps);
    uint64_t *counts = message->bucket_counts = trc_arena_allocate(arena, most * sizeof *counts);
    if (!steps || !counts)
        return false;
    unsigned place = 0, bucket = 0, previous = 0;
    for (uint64_t count; (count = trc_histogram_next(histogram, &place, &bucket));) {
        if (!size || bucket != previous) {
            steps[size] = bucket - previous;
            counts[size++] = 0;
        }
        counts[size - 1] += count;
        previous = bucket;
    }
    message->n_bucket_steps = message->n_bucket_counts = size;
    return true;
}

static bool describe_spans(struct trc_summary *summary, struct stored_message *stored,
                           struct trc_arena *arena)
{
    unsigned __int128 sums[] = {summary->total_ns, summary->self_ns, summary->sum_ns,
                                summary->sum_of_squares, summary->squares_carry};
    for (size_t i = 0; i < SUM_WORDS; i++)
        stored->numbers[i] = (uint64_t)(sums[i / 2] >> i % 2 * 64);
    Trc__Summary *message = &stored->message;
    message->partial = summary->partial;
    message->min_ns = trc_summary_min_ns(summary);
    message->max_ns = summary->max_ns;
    message->n_sums = SUM_WORDS;
    message->sums = stored->numbers;
    return describe_buckets(&summary->histogram, message, arena);
}

static bool describe_gauge(const struct trc_gauge *gauge, struct stored_message *stored,
                           struct trc_arena *arena)
{
    const struct trc_value *landmarks[] = {&gauge->min, &gauge->max, &gauge->last};
    for (size_t i = 0; i < LANDMARKS; i++) {
        stored->types[i] = landmarks[i]->type;
        stored->numbers[i] = landmarks[i]->bits;
    }
    Trc__Summary *message = &stored->message;
    message->n_landmark_types = message->n_landmark_bits = LANDMARKS;
    message->landmark_types = stored->types;
    message->landmark_bits = stored->numbers;
    message->last_ns = gauge->last_order.time_ns;
    message->sum_of_nonfinite = gauge->sum_of_nonfinite;
    message->n_digits = DIGIT_WORDS;
    message->digits = trc_arena_allocate(arena, DIGIT_WORDS * sizeof *message->digits);
    for (size_t i = 0; message->digits && i < DIGIT_WORDS; i++)
        message->digits[i] = (int64_t)(gauge->digits[i / 2] >> i % 2 * 64);
    return message->digits;
}

static bool describe_readings(const struct trc_readings *readings, Trc__Summary *message,
                              struct trc_arena *arena)
{
    message->metered = readings->metered;
    message->scaled = readings->scaled;
    message->n_readings = READING_WORDS * readings->count;
    uint64_t *word = message->readings =
        trc_arena_allocate(arena, (message->n_readings + 1) * sizeof *word);
    for (size_t i = 0; word && i < readings->count; i++) {
        *word++ = readings->items[i].key;
        *word++ = (uint64_t)readings->items[i].amount;
        *word++ = (uint64_t)(readings->items[i].amount >> 64);
    }
    return word;
}

Trc__Summary *trc_timer_message(struct trc_timer *timer, struct trc_arena *arena)
{
    struct stored_message *stored = trc_arena_allocate(arena, sizeof *stored);
    if (!stored)
        return NULL;
    Trc__Summary *message = &stored->message;
    trc__summary__init(message);
    message->label = timer->name;
    message->kind = (Trc__Kind)timer->kind;
    message->count = trc_timer_count(timer);
    bool is_whole = timer->gauge ? describe_gauge(timer->gauge, stored, arena)
                                 : timer->kind != TRC_KIND_SPAN ||
                                       describe_spans(&timer->summary, stored, arena);
    return is_whole && (!timer->readings || describe_readings(timer->readings, message, arena))
               ? message
               : NULL;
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

static bool read_gauge(const Trc__Summary *message, struct trc_gauge *gauge)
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
    gauge->last_order.time_ns = message->last_ns;
    return true;
}

static bool fail_as_malformed(struct trc_error *error)
{
    return trc_fail(error, "a summary is malformed");
}

static bool read_readings(const Trc__Summary *message, struct trc_timer *timer,
                          struct trc_error *error)
{
    if (message->n_readings % READING_WORDS || message->metered > message->count ||
        message->scaled > message->metered)
        return fail_as_malformed(error);
    if (!trc_timer_add_readings(timer, message->n_readings / READING_WORDS))
        return trc_out_of_memory(error);
    timer->readings->metered = message->metered;
    timer->readings->scaled = message->scaled;
    for (size_t i = 0; i < timer->readings->count; i++) {
        const uint64_t *words = &message->readings[READING_WORDS * i];
        if (words[0] > UINT32_MAX || words[2] >= message->metered)
            return fail_as_malformed(error);
        timer->readings->items[i] =
            (struct trc_reading){join_words(words[1], words[2]), (uint32_t)words[0]};
    }
    return true;
}

bool trc_timer_read(const Trc__Summary *message, struct trc_timer *timer, struct trc_error *error)
{
    if ((unsigned)message->kind > TRC_KIND_COUNTER || message->count > TRC_MAX_SUMMED_EVENTS)
        return fail_as_malformed(error);
    timer->name = message->label;
    timer->kind = (enum trc_kind)message->kind;
    if (timer->kind == TRC_KIND_INSTANT) {
        timer->summary.count = message->count;
        return true;
    }
    if (timer->kind == TRC_KIND_COUNTER) {
        timer->gauge = calloc(1, sizeof *timer->gauge);
        if (!timer->gauge)
            return trc_out_of_memory(error);
        return read_gauge(message, timer->gauge) || fail_as_malformed(error);
    }
    if (!read_sums(message, &timer->summary))
        return fail_as_malformed(error);
    return (read_buckets(message, &timer->summary.histogram) || trc_out_of_memory(error)) &&
           (!message->metered || read_readings(message, timer, error));
}
