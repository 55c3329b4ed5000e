#include "cmd/analysis/alignment.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

struct times {
    TRC_ARRAY(int64_t) ns;
};

struct aligner {
    struct trc_alignment *alignment;
    const struct trc_road *road;
    const char *text;
    uint32_t name;
    pthread_mutex_t mutex;
    TRC_ARRAY(struct times) marks; /* by process */
    struct trc_intern party_keys;
    TRC_ARRAY(uint32_t) party_of; /* by recording */
    TRC_ARRAY(uint32_t) leaders;  /* by party: a kept process, or TRC_NONE */
    TRC_ARRAY(int64_t) shifts_ns; /* by party */
    struct times differences;
};

static void aligner_free(struct aligner *aligner)
{
    TRC_EACH(marks, &aligner->marks)
        trc_array_free(&marks->ns);
    trc_array_free(&aligner->marks);
    trc_intern_free(&aligner->party_keys);
    trc_array_free(&aligner->party_of);
    trc_array_free(&aligner->leaders);
    trc_array_free(&aligner->shifts_ns);
    trc_array_free(&aligner->differences.ns);
}

/* A partial span has no end of its own. */
static bool take_marks(void *context, const struct trc_block *block, struct trc_job *,
                       struct trc_error *error)
{
    struct aligner *aligner = context;
    struct times *marks =
        &aligner->marks.items[trc_trace_process_of(&aligner->road->trace, block->stream)];
    TRC_EACH(span, &block->spans) {
        if (span->name != aligner->name || span->kind == TRC_KIND_COUNTER ||
            span->flags & (TRC_SPAN_ENDS_LATER | TRC_SPAN_PARTIAL))
            continue;
        pthread_mutex_lock(&aligner->mutex);
        bool is_added = trc_array_push(&marks->ns, span->end_ns);
        pthread_mutex_unlock(&aligner->mutex);
        if (!is_added)
            return trc_out_of_memory(error);
    }
    return true;
}

static uint32_t find_party(struct aligner *aligner, uint32_t process)
{
    const struct trc_header *header = &aligner->road->trace.recordings.items[process].header;
    struct {
        uint8_t boot_id[sizeof header->boot_id];
        uint64_t rank_plus_one, apart;
    } key = {.rank_plus_one = header->rank_plus_one};
    memcpy(key.boot_id, header->boot_id, sizeof key.boot_id);
    if (header->imported_from)
        key.apart = header->imported_from;
    else if (!header->rank_plus_one || !trc_header_has_boot_id(header))
        key.apart = process;
    return trc_intern_add(&aligner->party_keys, TRC_KEY(key));
}

/* The lowest pid with marks is the same part of every rank, whether that is its CPU or its GPU. */
static bool leads_better(const struct aligner *aligner, uint32_t process, uint32_t leader)
{
    const struct trc_recording *recordings = aligner->road->trace.recordings.items;
    if (leader == TRC_NONE)
        return true;
    return aligner->marks.items[process].ns.count &&
           (!aligner->marks.items[leader].ns.count ||
            recordings[process].header.pid < recordings[leader].header.pid);
}

static bool form_parties(struct aligner *aligner)
{
    const struct trc_trace *trace = &aligner->road->trace;
    for (uint32_t i = 0; i < trace->recordings.count; i++) {
        uint32_t process = trace->recordings.items[i].process, party = find_party(aligner, process);
        if (party == TRC_NONE || !trc_array_push(&aligner->party_of, party) ||
            (party == aligner->leaders.count && !trc_array_push(&aligner->leaders, TRC_NONE)))
            return false;
        uint32_t *leader = &aligner->leaders.items[party];
        if (trc_road_keeps_recording(aligner->road, i) && leads_better(aligner, process, *leader))
            *leader = process;
    }
    TRC_EACH(leader, &aligner->leaders)
        if (*leader != TRC_NONE && !trc_array_push(&aligner->alignment->parties,
                                                   (struct trc_party_shift){.process = *leader}))
            return false;
    return true;
}

static int compare_parties(const void *left, const void *right, void *context)
{
    const struct trc_recording *recordings = context;
    uint32_t a = ((const struct trc_party_shift *)left)->process;
    uint32_t b = ((const struct trc_party_shift *)right)->process;
    int order =
        TRC_COMPARE(recordings[a].header.rank_plus_one - 1, recordings[b].header.rank_plus_one - 1);
    return order ? order : TRC_COMPARE(a, b);
}

static int compare_times(const void *left, const void *right)
{
    return TRC_COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

static int64_t sort_for_median(struct times *times)
{
    trc_array_sort(&times->ns, compare_times);
    int64_t low = times->ns.items[(times->ns.count - 1) / 2];
    return (int64_t)(((__int128)low + times->ns.items[times->ns.count / 2]) / 2);
}

static bool check_marks(const struct aligner *aligner, uint32_t process, struct trc_error *error)
{
    const struct trc_trace *trace = &aligner->road->trace;
    const struct trc_recording *recording = &trace->recordings.items[process];
    const char *problem = aligner->marks.items[process].ns.count ? NULL : "has no span or instant";
    if (recording->header.whole_from_ns)
        problem = "is a flight recording whose start is gone, so there is no counting its";
    if (!problem)
        return true;
    char rank[32] = "";
    if (recording->header.rank_plus_one)
        snprintf(rank, sizeof rank, ", rank %" PRIu32, recording->header.rank_plus_one - 1);
    return trc_fail(error, "%s: %s (pid %" PRIu32 "%s) %s \"%.200s\" to align by",
                    trace->files.items[recording->file].path,
                    *recording->header.name ? recording->header.name : "a program",
                    recording->header.pid, rank, problem, aligner->text);
}

/* The median ignores the rounds in which either side was held up. */
static bool measure(struct aligner *aligner, const struct times *reference,
                    struct trc_party_shift *party)
{
    struct times *marks = &aligner->marks.items[party->process];
    struct times *differences = &aligner->differences;
    trc_array_sort(&marks->ns, compare_times);
    party->marks = marks->ns.count;
    size_t pairs = TRC_MIN(marks->ns.count, reference->ns.count);
    if (!trc_array_resize(&differences->ns, pairs))
        return false;
    for (size_t k = 0; k < pairs; k++)
        differences->ns.items[k] = reference->ns.items[k] - marks->ns.items[k];
    party->shift_ns = sort_for_median(differences);
    TRC_EACH(ns, &differences->ns) {
        __int128 error_ns = (__int128)*ns - party->shift_ns;
        *ns = (int64_t)TRC_MIN(TRC_MAX(error_ns, -error_ns), INT64_MAX);
    }
    party->median_error_ns = sort_for_median(differences);
    party->max_error_ns = *trc_array_last(&differences->ns);
    return true;
}

static bool measure_parties(struct aligner *aligner, int64_t *shifts_ns, struct trc_error *error)
{
    struct trc_alignment *alignment = aligner->alignment;
    if (!trc_array_resize(&aligner->shifts_ns, aligner->leaders.count))
        return trc_out_of_memory(error);
    TRC_EACH(party, &alignment->parties) {
        if (!check_marks(aligner, party->process, error))
            return false;
        if (!measure(aligner, &aligner->marks.items[alignment->parties.items[0].process], party))
            return trc_out_of_memory(error);
        aligner->shifts_ns.items[aligner->party_of.items[party->process]] = party->shift_ns;
    }
    for (size_t i = 0; i < aligner->party_of.count; i++)
        shifts_ns[i] += aligner->shifts_ns.items[aligner->party_of.items[i]];
    return true;
}

bool trc_alignment_find(struct trc_alignment *alignment, struct trc_road *road, const char *name,
                        int64_t *shifts_ns, struct trc_error *error)
{
    TRC_AUTO(aligner_free)
    struct aligner aligner = {alignment, road, name,
                              trc_intern_find(&road->trace.names, trc_text_of(name)),
                              .mutex = PTHREAD_MUTEX_INITIALIZER};
    struct trc_filter filter = {.processes = road->filter->processes,
                                .renames = road->filter->renames};
    struct trc_sink sink = {&aligner, take_marks, .waits_for_ends = true, .needs_no_turns = true};
    if (!trc_array_resize(&aligner.marks, road->trace.recordings.count))
        return trc_out_of_memory(error);
    if (!trc_road_run_with(road, &filter, &sink, error))
        return false;
    if (!form_parties(&aligner))
        return trc_out_of_memory(error);
    if (alignment->parties.count)
        qsort_r(alignment->parties.items, alignment->parties.count, sizeof(struct trc_party_shift),
                compare_parties, road->trace.recordings.items);
    return measure_parties(&aligner, shifts_ns, error);
}

void trc_alignment_free(struct trc_alignment *alignment)
{
    trc_array_free(&alignment->parties);
}
