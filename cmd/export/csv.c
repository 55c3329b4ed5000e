#include "cmd/export/csv.h"

#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"
#include "cmd/cli/spellings.h"
#include "cmd/export/tracks.h"

#define TITLES                                                                                     \
    "id,parent_id,process,pid,rank,thread,tid,kind,name,begin_ns,duration_ns,self_ns,partial,"     \
    "metadata\n"

enum {
    ROW_ROOM = 8 * TRC_NUMBER_ROOM /* for all of a row but its texts */
};

struct row_ids {
    uint64_t own, parent; /* 0 for none */
};

struct csv {
    const struct trc_trace *trace;
    struct trc_pieces *pieces;
    struct trc_spellings names, keys;
    struct trc_tracks tracks;

    struct trc_relay relay; /* for the rest */
    uint64_t last_id;
    TRC_ARRAY(uint64_t) enclosing_ids; /* by depth: the innermost kept span around it, or 0 */
};

/* Writes the rows of one block. */
struct pen {
    const struct csv *csv;
    const struct trc_block *block;
    struct trc_buffer *buffer;
    TRC_ARRAY(struct row_ids) ids; /* by span */
    uint32_t stream;               /* that `place` stands for */
    struct trc_buffer place;       /* the columns from process to kind */
    struct trc_buffer metadata;
};

static void free_pen(struct pen *pen)
{
    trc_array_free(&pen->ids);
    trc_buffer_free(&pen->place);
    trc_buffer_free(&pen->metadata);
}

/* Blocks do this one after another, so ids follow the order of begins wherever chunks break. */
static bool number_spans(struct csv *csv, const struct trc_block *block, struct row_ids *ids)
{
    if (!trc_array_resize(&csv->enclosing_ids, block->spans.count + 1))
        return false;
    uint64_t last_id = csv->last_id;
    for (size_t i = 0; i < block->spans.count; i++) {
        const struct trc_span *span = &block->spans.items[i];
        if (span->kind != TRC_KIND_SPAN)
            continue;
        uint64_t *around = &csv->enclosing_ids.items[span->depth];
        if (!(span->flags & TRC_SPAN_BEGAN_EARLIER))
            around[1] = span->flags & TRC_SPAN_LEFT_OUT ? around[0] : ++last_id;
        ids[i] = (struct row_ids){around[1], around[0]};
    }
    csv->last_id = last_id;
    return true;
}

static void spell_place(struct pen *pen, uint32_t index)
{
    const struct trc_trace *trace = pen->csv->trace;
    const struct trc_stream *stream = &trace->streams.items[index];
    const struct trc_header *header = &trace->recordings.items[stream->recording].header;
    struct trc_track track = pen->csv->tracks.by_stream.items[index];
    struct trc_buffer *place = &pen->place;
    pen->stream = index;
    place->count = 0;
    trc_buffer_append_string(place, ",");
    trc_append_csv_field(place, trc_text_of(header->name));
    trc_buffer_printf(place, ",%u,", track.pid);
    if (header->rank_plus_one)
        trc_append_unsigned(place, header->rank_plus_one - 1);
    trc_buffer_append_string(place, ",");
    trc_append_csv_field(place, stream->thread.name);
    trc_buffer_printf(place, ",%u,%s,", track.tid,
                      pen->block->holds_activities ? "activity" : "span");
    pen->buffer->failed |= place->failed;
}

/* JSON is valid UTF-8 already, so only its quotes need care. */
static void finish_with_metadata(struct pen *pen, const struct trc_span *span)
{
    pen->metadata.count = 0;
    trc_append_metadata(&pen->metadata, &pen->csv->keys, pen->block, span);
    pen->buffer->failed |= pen->metadata.failed;
    uint8_t *at = trc_buffer_room(pen->buffer, 2 * pen->metadata.count + ROW_ROOM);
    if (!at)
        return;
    *at++ = '"';
    const uint8_t *json = pen->metadata.items;
    for (size_t i = 0, count = pen->metadata.count; i < count; i++) {
        at[0] = at[1] = json[i];
        at += 1 + (json[i] == '"');
    }
    *at++ = '"';
    *at++ = '\n';
    pen->buffer->count = (size_t)(at - pen->buffer->items);
}

static inline uint8_t *put_cell(uint8_t *at, int64_t number)
{
    *at = ',';
    return trc_put_signed(at + 1, number);
}

static inline void write_row(struct pen *pen, const struct trc_span *span, struct row_ids ids)
{
    struct trc_text name = trc_spelling(&pen->csv->names, span->name);
    uint8_t *at = trc_buffer_room(pen->buffer, ROW_ROOM + pen->place.count + name.size);
    if (!at || !pen->place.items)
        return;
    at = trc_put_unsigned(at, ids.own);
    *at++ = ',';
    if (ids.parent)
        at = trc_put_unsigned(at, ids.parent);
    at = mempcpy(at, pen->place.items, pen->place.count);
    if (name.size <= TRC_SPELLING_SLACK)
        memcpy(at, name.bytes, TRC_SPELLING_SLACK);
    else
        memcpy(at, name.bytes, name.size);
    at = put_cell(at + name.size, span->begin_ns);
    at = put_cell(at, span->end_ns - span->begin_ns);
    at = put_cell(at, span->self_ns);
    at = mempcpy(at, span->flags & TRC_SPAN_PARTIAL ? ",1," : ",0,", 3);
    if (!span->first_value)
        at = mempcpy(at, "{}\n", 3);
    pen->buffer->count = (size_t)(at - pen->buffer->items);
    if (span->first_value)
        finish_with_metadata(pen, span);
}

/* A row stands at its span's end, since only then is the self time known. */
static bool write_rows(struct pen *pen, struct trc_job *job, struct trc_error *error)
{
    const struct trc_block *block = pen->block;
    TRC_EACH(event, &block->events) {
        const struct trc_span *span = &block->spans.items[trc_event_span(*event)];
        if (!trc_event_is_end(*event) || span->flags & TRC_SPAN_LEFT_OUT)
            continue;
        uint32_t stream = block->holds_activities ? span->owner : block->stream;
        if (stream != pen->stream)
            spell_place(pen, stream);
        write_row(pen, span, pen->ids.items[trc_event_span(*event)]);
        if (pen->buffer->count >= TRC_FULL_PIECE_SIZE &&
            !trc_pieces_flush(pen->csv->pieces, job, error))
            return false;
    }
    return trc_pieces_flush(pen->csv->pieces, job, error);
}

static bool take_block(void *context, const struct trc_block *block, struct trc_job *job,
                       struct trc_error *error)
{
    struct csv *csv = context;
    TRC_AUTO(free_pen)
    struct pen pen = {csv, block, trc_pieces_buffer(csv->pieces, job), .stream = TRC_NONE};
    if (!trc_array_resize(&pen.ids, block->spans.count + 1) || !pen.ids.items)
        return trc_out_of_memory(error);
    if (!trc_job_wait_relay(job, &csv->relay))
        return false;
    if (!number_spans(csv, block, pen.ids.items))
        return trc_out_of_memory(error);
    trc_job_pass_relay(job, &csv->relay);
    return write_rows(&pen, job, error);
}

static void free_csv(struct csv *csv)
{
    trc_spellings_free(&csv->names);
    trc_spellings_free(&csv->keys);
    trc_tracks_free(&csv->tracks);
    trc_array_free(&csv->enclosing_ids);
}

bool trc_export_csv(struct trc_road *road, struct trc_pieces *pieces, struct trc_error *error)
{
    TRC_AUTO(free_csv) struct csv csv = {.trace = &road->trace, .pieces = pieces};
    if (!trc_spellings_prepare_with(&csv.names, &road->trace.names, trc_append_csv_field) ||
        !trc_spellings_prepare(&csv.keys, &road->trace.names, true) ||
        !trc_tracks_assign(&csv.tracks, &road->trace))
        return trc_out_of_memory(error);
    trc_buffer_append_string(trc_pieces_buffer(pieces, NULL), TITLES);
    struct trc_sink sink = {.context = &csv, .take = take_block, .wants_all_metadata = true};
    return trc_pieces_flush(pieces, NULL, error) && trc_road_run(road, &sink, error);
}
