#include "cmd/export/chrome_preamble.h"

#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"
#include "cmd/import/keys.h"
#include "cmd/import/values.h"

struct preamble {
    struct trc_buffer *buffer;
    struct trc_intern described; /* tracks; a tid of 0 stands for the process */
    bool has_events;
    bool has_one_rank;
};

static void preamble_free(struct preamble *preamble)
{
    trc_intern_free(&preamble->described);
}

static bool is_new(struct preamble *preamble, struct trc_track track)
{
    size_t count = preamble->described.keys.count;
    preamble->buffer->failed |= trc_intern_add(&preamble->described, TRC_KEY(track)) == TRC_NONE;
    return preamble->described.keys.count > count;
}

static void write_metadata(struct preamble *preamble, struct trc_track track, const char *name,
                           const char *key, struct trc_value value)
{
    trc_buffer_printf(
        preamble->buffer,
        "%s\n{\"ph\":\"M\",\"pid\":%u,\"tid\":%u,\"name\":\"%s\",\"ts\":0,\"args\":{\"%s\":",
        preamble->has_events ? "," : "", track.pid, track.tid, name, key);
    trc_append_json_value(preamble->buffer, &value);
    trc_buffer_append_string(preamble->buffer, "}}");
    preamble->has_events = true;
}

static struct trc_value integer(int64_t number)
{
    return (struct trc_value){.type = TRC_TYPE_SIGNED, .integer = number};
}

static void describe_process(struct preamble *preamble, uint32_t pid,
                             const struct trc_header *header)
{
    struct trc_track track = {pid, pid};
    write_metadata(preamble, track, "process_name", "name",
                   trc_text_value(trc_text_of(header->name)));
    if (*header->tags)
        write_metadata(preamble, track, "process_labels", "labels",
                       trc_text_value(trc_text_of(header->tags)));
    if (header->sort_index)
        write_metadata(preamble, track, "process_sort_index", "sort_index",
                       integer(header->sort_index));
    if (header->rank_plus_one && !preamble->has_one_rank)
        write_metadata(preamble, track, TRC_RANK_EVENT, "rank", integer(header->rank_plus_one - 1));
}

static void describe_thread(struct preamble *preamble, struct trc_track track,
                            const struct trc_thread *thread)
{
    if (thread->holds_activities || (!thread->name.size && !thread->sort_index) ||
        !is_new(preamble, track))
        return;
    if (thread->name.size)
        write_metadata(preamble, track, "thread_name", "name", trc_text_value(thread->name));
    if (thread->sort_index)
        write_metadata(preamble, track, "thread_sort_index", "sort_index",
                       integer(thread->sort_index));
}

/* 0 unless all recordings have the same. */
static uint32_t common_rank_plus_one(const struct trc_trace *trace)
{
    TRC_EACH(recording, &trace->recordings)
        if (recording->header.rank_plus_one != trace->recordings.items->header.rank_plus_one)
            return 0;
    return trace->recordings.count ? trace->recordings.items->header.rank_plus_one : 0;
}

void trc_chrome_preamble(const struct trc_road *road, const struct trc_tracks *tracks,
                         struct trc_buffer *buffer)
{
    const struct trc_trace *trace = &road->trace;
    uint32_t rank_plus_one = common_rank_plus_one(trace);
    trc_buffer_append_string(buffer, "{\"displayTimeUnit\":\"ns\",\"baseTimeNanoseconds\":");
    trc_append_signed(buffer, trace->wall_ns);
    if (rank_plus_one)
        trc_buffer_printf(buffer, ",\"distributedInfo\":{\"rank\":%u}", rank_plus_one - 1);
    trc_buffer_append_string(buffer, ",\"traceEvents\":[");

    TRC_AUTO(preamble_free) struct preamble preamble = {buffer, .has_one_rank = rank_plus_one};
    for (uint32_t i = 0; i < trace->streams.count; i++) {
        if (!trc_road_keeps_stream(road, i))
            continue;
        const struct trc_stream *stream = &trace->streams.items[i];
        struct trc_track track = tracks->by_stream.items[i];
        if (is_new(&preamble, (struct trc_track){.pid = track.pid}))
            describe_process(&preamble, track.pid,
                             &trace->recordings.items[stream->recording].header);
        describe_thread(&preamble, track, &stream->thread);
    }
}
