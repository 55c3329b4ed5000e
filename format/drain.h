/* Turns the contents of a live file into labels, threads and chunks. The recorder's writer does
 * this as it goes, and a reader does it for what the writer did not get to. It trusts no byte. */
#ifndef TRC_FORMAT_DRAIN_H
#define TRC_FORMAT_DRAIN_H

#include "format/builder.h"
#include "format/live.h"
#include "format/writer.h"

/* The caller sets the first three. */
struct trc_drain {
    const uint8_t *log;
    size_t log_size;
    struct trc_knots knots;

    struct trc_builder *builder;
    uint32_t chunk_number;
    struct trc_known_site {
        uint64_t tag_and_chunk; /* the entry holds for one chunk only */
        uint32_t label;
        uint16_t shape;
        bool is_begin;
        enum : uint8_t {
            TRC_PLAIN_SITE, /* a begin with no metadata, or an end */
            TRC_SITE_WITH_VALUES,
            TRC_OTHER_SITE,
        } form;
    } sites[8192];
    struct trc_value values[TRC_MAX_KEYS];
};

/* Records in a slot's unit: those from `position` to `end`, and then `spill_size` bytes of spill.
 */
struct trc_backlog {
    const uint8_t *unit;
    uint32_t thread;
    uint64_t position;
    uint64_t end;
    uint32_t spill_done;
    uint32_t spill_size;
    bool is_damaged; /* a record made no sense, and the rest was skipped */
    bool from_live_file;
};

static inline bool trc_backlog_is_empty(const struct trc_backlog *backlog)
{
    return backlog->position >= backlog->end && backlog->spill_done >= backlog->spill_size;
}

/* The backlog of a slot whose thread adds no more, with the spill if that was not moved. */
void trc_backlog_add_spill(struct trc_backlog *backlog, const struct trc_live_slot *slot);

enum trc_stop {
    TRC_STOP_AT_END, /* of the stretch */
    TRC_STOP_WHEN_FULL,
    TRC_STOP_AT_WRAP,
    TRC_STOP_AT_DAMAGE,
};

/* The next records that are all in one piece: the rest of a lap, or the spill. */
struct trc_cursor trc_backlog_stretch(const struct trc_backlog *backlog);

/* Moves on in that stretch, to where only `left` bytes of it remain. */
void trc_backlog_advance(struct trc_backlog *backlog, size_t left, enum trc_stop stop);

/* Encodes the next records into `drain->builder`, whose chunk is finished unless it has no events.
 */
bool trc_drain_chunk(struct trc_drain *drain, struct trc_backlog *backlog, struct trc_stack *stack,
                     uint64_t recording, struct trc_error *error);

/* The line of the end most often holds for the begin too, which saves a search and a division. */
int64_t trc_activity_duration(const struct trc_knots *knots, const struct trc_tick_line *end_line,
                              uint64_t begin, int64_t end_ns);

/* Gives the writer the labels and entities of the log from `*offset` on, which starts at 0, and
 * moves it on. */
bool trc_drain_labels(const uint8_t *log, size_t log_size, size_t *offset,
                      struct trc_writer *writer, struct trc_error *error);

/* The thread's name points into the slot. */
struct trc_thread trc_drain_thread(const struct trc_knots *knots, const struct trc_live_slot *slot);

/* NULL without memory. */
struct trc_drain *trc_drain_create(void);
void trc_drain_destroy(struct trc_drain **drain);

#endif
