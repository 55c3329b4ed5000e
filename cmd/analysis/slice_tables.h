/* All of a slice but its events: the recordings, with their threads, labels and entities. */
#ifndef TRC_CMD_ANALYSIS_SLICE_TABLES_H
#define TRC_CMD_ANALYSIS_SLICE_TABLES_H

#include "cmd/analysis/road.h"
#include "format/writer.h"

struct trc_slice_label {
    uint32_t recording_plus_one; /* for which it holds */
    uint32_t label;
};

/* Set `road` and the writer's descriptor, and zero the rest. */
struct trc_slice_tables {
    const struct trc_road *road;
    struct trc_writer writer;
    const struct trc_recording *recording; /* that is being written */
    struct trc_end end;
    uint32_t next_recording;
    uint32_t last_recording;                  /* of those that are written */
    uint32_t latest_recording;                /* with which the trace ends */
    TRC_ARRAY(struct trc_slice_label) labels; /* by name */
    TRC_ARRAY(bool) is_named;                 /* by entity: a value that was kept names it */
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

/* Call it for each value that is written. */
void trc_slice_note_value(struct trc_slice_tables *tables, const struct trc_value *value);

bool trc_slice_tables_finish(struct trc_slice_tables *tables, struct trc_error *error);
void trc_slice_tables_free(struct trc_slice_tables *tables);

#endif
