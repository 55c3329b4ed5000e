#include "cmd/export/tracks.h"

enum {
    ACTIVITY_PLACE_BITS = 40
};

/* A thread's row in the viewer, which later slices of that thread may join. */
struct row {
    uint32_t first_stream;
    int64_t end_ns;
};

struct assignment {
    const struct trc_trace *trace;
    struct trc_intern pids_taken, tids_taken;
    TRC_ARRAY(uint32_t) pids;   /* by recording; 0 until it has one */
    TRC_ARRAY(struct row) rows; /* by stream */
    uint32_t last_made_up;
    bool failed;
};

static bool is_taken(const struct trc_intern *taken, uint32_t id)
{
    return trc_intern_find(taken, TRC_KEY(id)) != TRC_NONE;
}

/* Returns `id`, or 0 if it can't be had. */
static uint32_t claim(struct assignment *assignment, struct trc_intern *taken, uint32_t id)
{
    if (!id || id > INT32_MAX || is_taken(taken, id))
        return 0;
    assignment->failed |= trc_intern_add(taken, TRC_KEY(id)) == TRC_NONE;
    return id;
}

/* It avoids pids and tids alike, since a tid that equals a pid means that process's main thread. */
static uint32_t make_up_id(struct assignment *assignment)
{
    uint32_t id = assignment->last_made_up + 1;
    while (is_taken(&assignment->pids_taken, id) || is_taken(&assignment->tids_taken, id))
        id++;
    return assignment->last_made_up = id;
}

static void join_slices(struct assignment *assignment)
{
    const struct trc_trace *trace = assignment->trace;
    for (uint32_t i = 0; i < trace->streams.count; i++) {
        const struct trc_stream *stream = &trace->streams.items[i];
        const struct trc_recording *recording = &trace->recordings.items[stream->recording];
        struct row *own = &assignment->rows.items[i];
        struct row *first = &assignment->rows.items[stream->identity];
        *own = (struct row){i, trc_stream_end_ns(trace, stream) + recording->offset_ns};
        if (first != own && recording->header.start_ns + recording->offset_ns >= first->end_ns) {
            own->first_stream = stream->identity;
            first->end_ns = TRC_MAX(first->end_ns, own->end_ns);
        }
    }
}

static void claim_real_ids(struct assignment *assignment, struct trc_tracks *tracks)
{
    const struct trc_trace *trace = assignment->trace;
    for (uint32_t i = 0; i < trace->recordings.count; i++)
        if (trace->recordings.items[i].process == i)
            assignment->pids.items[i] =
                claim(assignment, &assignment->pids_taken, trace->recordings.items[i].header.pid);
    for (uint32_t i = 0; i < trace->streams.count; i++)
        if (assignment->rows.items[i].first_stream == i &&
            !trace->streams.items[i].thread.holds_activities)
            tracks->by_stream.items[i].tid =
                claim(assignment, &assignment->tids_taken, trace->streams.items[i].thread.tid);
}

static void make_up_other_ids(struct assignment *assignment, struct trc_tracks *tracks)
{
    const struct trc_trace *trace = assignment->trace;
    for (uint32_t i = 0; i < trace->streams.count; i++) {
        const struct trc_stream *stream = &trace->streams.items[i];
        const struct trc_recording *recording = &trace->recordings.items[stream->recording];
        struct trc_track *track = &tracks->by_stream.items[i];
        uint32_t *pid = &assignment->pids.items[recording->process];
        track->pid = *pid = *pid ? *pid : make_up_id(assignment);
        if (stream->thread.holds_activities) {
            track->tid = track->pid;
            continue;
        }
        track->tid = tracks->by_stream.items[assignment->rows.items[i].first_stream].tid;
        if (!track->tid && stream->thread.tid == recording->header.pid)
            track->tid = claim(assignment, &assignment->tids_taken, *pid);
        if (!track->tid)
            track->tid = make_up_id(assignment);
    }
}

static void free_assignment(struct assignment *assignment)
{
    trc_intern_free(&assignment->pids_taken);
    trc_intern_free(&assignment->tids_taken);
    trc_array_free(&assignment->pids);
    trc_array_free(&assignment->rows);
}

bool trc_tracks_assign(struct trc_tracks *tracks, const struct trc_trace *trace)
{
    TRC_AUTO(free_assignment) struct assignment assignment = {.trace = trace};
    if (!trc_array_resize(&tracks->by_stream, trace->streams.count) ||
        !trc_array_resize(&assignment.rows, trace->streams.count) ||
        !trc_array_resize(&assignment.pids, trace->recordings.count))
        return false;
    join_slices(&assignment);
    claim_real_ids(&assignment, tracks);
    make_up_other_ids(&assignment, tracks);
    return !assignment.failed;
}

uint64_t trc_first_activity_id(const struct trc_road *road, const struct trc_job *job)
{
    const struct trc_located_chunk *located =
        &road->trace.chunks.items[road->plan.items[job->number]];
    return ((uint64_t)located->stream << ACTIVITY_PLACE_BITS) + located->chunk.first_event;
}

void trc_tracks_free(struct trc_tracks *tracks)
{
    trc_array_free(&tracks->by_stream);
}
