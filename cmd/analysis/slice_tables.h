/* All of a slice but its events: the recordings, with their threads, labels and entities. */
#ifndef TRC_CMD_ANALYSIS_SLICE_TABLES_H
#define TRC_CMD_ANALYSIS_SLICE_TABLES_H

#include "cmd/analysis/road.h"
#include "format/summary_chunks.h"

struct trc_slice_label {
    uint32_t recording_plus_one; /* for which it holds */
    uint32_t label;
};

/* Set `road`, `summarises` and the writer's descriptor, and zero the rest. */
struct trc_slice_tables {
    const struct trc_road *road;
    bool summarises; /* every recording is written as a summary */
    struct trc_writer writer;
    struct trc_summary_writer timers;
    const struct trc_recording *recording; /* that is being written */
    struct trc_end end;
    uint32_t next_recording;
    uint32_t last_recording;                  /* of those that are written */
    uint32_t earliest_recording;              /* with which the trace starts */
    uint32_t latest_recording;                /* and ends */
    TRC_ARRAY(struct trc_slice_label) labels; /* by name */
    TRC_ARRAY(bool) is_named;                 /* by entity: a value that was kept names it */
    /* Attachments are numbered as parts: all entities, and then all links. */
    TRC_ARRAY(uint32_t) first_parts; /* by process, or TRC_NONE */
    TRC_ARRAY(uint32_t) next_parts;  /* by part: the next of its process, or TRC_NONE */
};

/* False without memory. */
bool trc_slice_tables_start(struct trc_slice_tables *tables);

/* Writes the recordings up to `index`, and leaves that one unfinished. */
bool trc_slice_go_to(struct trc_slice_tables *tables, uint32_t index, struct trc_error *error);

/* Moves a time into the window. Both are on the recording's clock. */
int64_t trc_slice_time(const struct trc_slice_tables *tables, int64_t time_ns);

/* A name gets its label when it is first used, so the slice has no others. */
bool trc_slice_label(struct trc_slice_tables *tables, uint32_t name, uint32_t *label,
                     struct trc_error *error);

/* Goes to the recording of the timer's stream, which is or becomes a summary, and adds it to
 * `timers`. A stream's timers come together. The keys of its readings become labels. If the tables
 * are at that recording and have the labels, they do not change. */
bool trc_slice_add_timer(struct trc_slice_tables *tables, struct trc_summary_writer *timers,
                         struct trc_timer timer, struct trc_error *error);

/* Call it for each value that is written. */
void trc_slice_note_value(struct trc_slice_tables *tables, const struct trc_value *value);

bool trc_slice_tables_finish(struct trc_slice_tables *tables, struct trc_error *error);
void trc_slice_tables_free(struct trc_slice_tables *tables);

#endif
