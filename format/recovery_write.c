#include "format/catalog.h"
#include "format/cell.h"
#include "format/drain.h"
#include "format/fetch.h"
#include "format/io.h"
#include "format/records.h"
#include "format/recovery.h"

#include <inttypes.h>

struct replay {
    const struct trc_recovery *recovery;
    struct trc_trace *trace;
    const char *path;
    struct trc_drain *drain;
    struct trc_writer writer;
    struct trc_stack stack;
    struct trc_fetcher fetcher;
    struct trc_block block;
    struct trc_buffer cells;
    struct trc_end end;
    TRC_ARRAY(uint32_t) last_chunks; /* by stream, plus one */
    TRC_ARRAY(uint32_t) same_labels; /* 0, 1, 2, ...: decodes labels as their own indexes */
};

static void replay_free(struct replay *replay)
{
    trc_drain_destroy(&replay->drain);
    trc_writer_free(&replay->writer);
    trc_stack_free(&replay->stack);
    trc_fetcher_free(&replay->fetcher);
    trc_block_free(&replay->block);
    trc_buffer_free(&replay->cells);
    trc_array_free(&replay->last_chunks);
    trc_array_free(&replay->same_labels);
}

static bool find_last_chunks(struct replay *replay, size_t first_chunk)
{
    const struct trc_trace *trace = replay->trace;
    if (!trc_array_resize(&replay->last_chunks, trace->streams.count + 1) ||
        !replay->last_chunks.items)
        return false;
    for (size_t i = first_chunk; i < trace->chunks.count; i++) {
        const struct trc_located_chunk *located = &trace->chunks.items[i];
        uint32_t *last = &replay->last_chunks.items[located->stream];
        if (!*last || trace->chunks.items[*last - 1].chunk.first_event < located->chunk.first_event)
            *last = (uint32_t)i + 1;
    }
    return true;
}

static bool push_open_span(struct replay *replay, const struct trc_span *span)
{
    struct trc_open_span *open = trc_stack_push(&replay->stack, span->name, span->begin_ns);
    if (!open)
        return false;
    open->self_ns = span->self_ns;
    TRC_EACH_VALUE(value, &replay->block, span)
        open->lacks_values |= !trc_stack_add_values(&replay->stack, open, value, 1);
    return true;
}

/* Makes the stack what the writer's was after it wrote this chunk. */
static bool restore_stack(struct replay *replay, const struct trc_located_chunk *last,
                          struct trc_error *error)
{
    while (replay->same_labels.count < last->chunk.label_count)
        if (!trc_array_push(&replay->same_labels, (uint32_t)replay->same_labels.count))
            return trc_out_of_memory(error);
    struct trc_decoding decoding = {.labels = replay->same_labels.items, .wants_all_keys = true};
    if (!trc_fetch_block(&replay->fetcher, replay->trace, last, TRC_FETCH_ALL, decoding,
                         &replay->block, error))
        return false;
    if (!trc_array_resize(&replay->stack.spans, 1))
        return trc_out_of_memory(error);
    TRC_EACH(index, &replay->block.open)
        if (!push_open_span(replay, &replay->block.spans.items[*index]))
            return trc_out_of_memory(error);
    return true;
}

/* Goes on from the thread's last chunk in the .trc file, which may be ahead of the slot's tail: the
 * writer moves that only after writing. If it is behind, chunks were lost, and the stack with them.
 */
static bool find_resumption(struct replay *replay, const struct trc_live_slot *slot,
                            struct trc_backlog *backlog, struct trc_error *error)
{
    const struct trc_trace *trace = replay->trace;
    const struct trc_stream *stream =
        trc_catalog_find_stream(trace, replay->recovery->live.header.recording, slot->index);
    uint32_t last_plus_one = stream ? replay->last_chunks.items[stream - trace->streams.items] : 0;
    const struct trc_located_chunk *last =
        last_plus_one ? &trace->chunks.items[last_plus_one - 1] : NULL;
    uint64_t events_in_file = last ? last->chunk.first_event + last->chunk.events : 0;
    trc_stack_reset(&replay->stack);
    replay->stack.events = TRC_MAX(events_in_file, TRC_MIN(slot->events_written, INT64_MAX / 2));
    if (!last)
        return true;
    replay->stack.time_ns = last->chunk.end_ns;
    backlog->position = TRC_MAX(backlog->position, last->chunk.live_position);
    if (backlog->position > backlog->end)
        backlog->spill_size = 0;
    return trc_backlog_is_empty(backlog) || events_in_file < slot->events_written ||
           restore_stack(replay, last, error);
}

static bool replay_backlog(struct replay *replay, struct trc_backlog *backlog,
                           struct trc_thread *thread, struct trc_error *error)
{
    while (!trc_backlog_is_empty(backlog)) {
        if (!trc_drain_chunk(replay->drain, backlog, &replay->stack,
                             replay->writer.header.recording, error))
            return false;
        struct trc_builder *builder = replay->drain->builder;
        thread->losses.shortened += builder->shortened;
        builder->shortened = 0;
        if (builder->event_count && !trc_writer_add_chunk(&replay->writer, &builder->chunk,
                                                          builder->frames.frame.items, error))
            return false;
    }
    return true;
}

static bool replay_slot(struct replay *replay, const struct trc_slot_copy *copy,
                        struct trc_error *error)
{
    const struct trc_live_slot *slot = &copy->slot;
    struct trc_thread thread = trc_drain_thread(&replay->drain->knots, slot);
    struct trc_backlog backlog = {.unit = copy->unit,
                                  .thread = slot->index,
                                  .position = slot->tail,
                                  .end = slot->head,
                                  .from_live_file = true};
    trc_backlog_add_spill(&backlog, slot);
    if (!find_resumption(replay, slot, &backlog, error))
        return false;
    bool is_plausible =
        backlog.position >= backlog.end || backlog.end - backlog.position <= TRC_UNIT_SIZE;
    if (copy->unit && is_plausible && !replay_backlog(replay, &backlog, &thread, error))
        return false;
    replay->end.end_ns = TRC_MAX(replay->end.end_ns, TRC_MAX(replay->stack.time_ns, thread.end_ns));
    if (backlog.is_damaged && !trc_trace_add_finding(replay->trace, true,
                                                     "%s: the newest events of thread %" PRIu32
                                                     " are damaged in the live file",
                                                     replay->path, slot->tid))
        return trc_out_of_memory(error);
    return trc_writer_add_thread(&replay->writer, &thread, error);
}

/* An ending cell is still open unless its record got into the ring. */
static bool is_open(const struct trc_recovery *recovery, const struct trc_cell *cell)
{
    if (cell->state % TRC_CELL_PHASES != TRC_CELL_ENDING || recovery->is_running)
        return cell->state % TRC_CELL_PHASES == TRC_CELL_OPEN;
    TRC_EACH(copy, &recovery->slots)
        if ((*copy)->slot.index == cell->stream && (*copy)->slot.head > cell->head_before)
            return false;
    return true;
}

/* Reads a unit of cells into the first half of `cells`, and makes a ring of the open ones in the
 * second. */
static bool read_open_cells(struct replay *replay, uint32_t unit, struct trc_backlog *backlog)
{
    const struct trc_recovery *recovery = replay->recovery;
    uint8_t *cells = replay->cells.items, *ring = cells + TRC_UNIT_SIZE;
    struct trc_live_slot slot;
    uint64_t offset = (uint64_t)unit * TRC_UNIT_SIZE;
    if (!trc_read_at(recovery->descriptor, &slot, sizeof slot, offset) ||
        slot.prepared_end > TRC_RING_END || slot.cell_size < sizeof(struct trc_cell) ||
        slot.cell_size % 8 || !trc_read_at(recovery->descriptor, cells, slot.prepared_end, offset))
        return false;
    *backlog = (struct trc_backlog){ring, TRC_OPEN_AT_DEATH_STREAM, TRC_RING_START, TRC_RING_START,
                                    .from_live_file = true};
    for (size_t at = TRC_RING_START; at + slot.cell_size <= slot.prepared_end;
         at += slot.cell_size) {
        const struct trc_cell *cell = (const struct trc_cell *)(cells + at);
        bool is_known = (size_t)cell->site * TRC_LOG_ALIGNMENT < recovery->log.count;
        if (!is_open(recovery, cell) || (recovery->is_running && !is_known))
            continue;
        if (cell->size > slot.cell_size - sizeof *cell)
            return false;
        /* A record with no time takes that of the stream. */
        trc_cell_write_record(cell, ring + backlog->end, 0, TRC_ANY_LAP, true);
        backlog->end += trc_cell_record_size(cell);
    }
    return true;
}

static bool replay_cells(struct replay *replay, struct trc_error *error)
{
    struct trc_thread thread = {
        .index = TRC_OPEN_AT_DEATH_STREAM, .name = {"", 0}, .holds_activities = true};
    trc_stack_reset(&replay->stack);
    replay->stack.time_ns = replay->end.end_ns;
    TRC_EACH(unit, &replay->recovery->cell_units) {
        struct trc_backlog backlog = {};
        if (!trc_array_reserve(&replay->cells, (size_t)2 * TRC_UNIT_SIZE))
            return trc_out_of_memory(error);
        bool is_read = read_open_cells(replay, *unit, &backlog);
        if (is_read && !replay_backlog(replay, &backlog, &thread, error))
            return false;
        if ((!is_read || backlog.is_damaged) &&
            !trc_trace_add_finding(replay->trace, true,
                                   "%s: activities that were open are damaged in the live file",
                                   replay->path))
            return trc_out_of_memory(error);
    }
    return !replay->stack.events || trc_writer_add_thread(&replay->writer, &thread, error);
}

static struct trc_end describe_end(const struct trc_recovery *recovery)
{
    const struct trc_live_header *live = &recovery->live;
    struct trc_end end = {live->last_seen_ns, TRC_ENDING_DIED, .error_number = live->error_number};
    if (live->error_number) {
        end.ending = TRC_ENDING_FAILED;
    } else if (recovery->is_running) {
        end.ending = TRC_ENDING_RUNNING;
        end.end_ns = TRC_MAX(end.end_ns, recovery->now_ns);
    }
    end.end_ns = trc_time_is_valid(end.end_ns) ? end.end_ns : 0;
    return end;
}

bool trc_recovery_write(struct trc_recovery *recovery, struct trc_trace *trace, uint32_t file,
                        size_t first_chunk, int descriptor, struct trc_error *error)
{
    TRC_AUTO(replay_free)
    struct replay replay = {.recovery = recovery,
                            .trace = trace,
                            .path = trace->files.items[file].path,
                            .drain = trc_drain_create(),
                            .writer = {.descriptor = descriptor}};
    if (!replay.drain || !find_last_chunks(&replay, first_chunk))
        return trc_out_of_memory(error);
    replay.drain->log = recovery->log.items;
    replay.drain->log_size = recovery->log.count;
    replay.drain->knots = recovery->live.knots;
    replay.end = describe_end(recovery);
    size_t log_offset = 0;
    if (!trc_writer_start(&replay.writer, &recovery->live.header, error) ||
        !trc_drain_labels(recovery->log.items, recovery->log.count, &log_offset, &replay.writer,
                          error))
        return false;
    TRC_EACH(copy, &recovery->slots)
        if ((*copy)->slot.state != TRC_SLOT_FREE && !replay_slot(&replay, *copy, error))
            return false;
    if (recovery->live.lacks_room &&
        !trc_trace_add_finding(trace, true,
                               "%s: there was no room on disk for all of the live "
                               "file, so the newest events may be missing",
                               replay.path))
        return trc_out_of_memory(error);
    return replay_cells(&replay, error) &&
           trc_writer_finish(&replay.writer, &replay.end, false, error);
}
