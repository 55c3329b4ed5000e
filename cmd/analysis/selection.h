/* A filter applied to the names and threads of one trace, so that testing a span is a look-up. */
#ifndef TRC_CMD_ANALYSIS_SELECTION_H
#define TRC_CMD_ANALYSIS_SELECTION_H

#include "cmd/analysis/entities.h"
#include "cmd/analysis/filter.h"
#include "format/block.h"
#include "format/trace.h"

struct trc_selection {
    const struct trc_filter *filter;
    const struct trc_trace *trace;
    const struct trc_entities *entities;
    bool redacts_meters;
    bool has_marks; /* of frames or flows */
    bool has_flows;
    uint32_t number_key;                /* of a frame's mark, or TRC_NONE */
    TRC_ARRAY(uint32_t) renames;        /* by name; empty if there are no rules */
    TRC_ARRAY(uint8_t) name_flags;      /* by name */
    TRC_ARRAY(uint32_t) condition_keys; /* the name of each condition's key, or TRC_NONE */
    TRC_ARRAY(bool) kept_streams;
    TRC_ARRAY(bool) kept_recordings;
};

/* Adds the new names of the rename rules to the trace. False without memory. */
bool trc_selection_prepare(struct trc_selection *selection, const struct trc_filter *filter,
                           struct trc_trace *trace, const struct trc_entities *entities);

/* Marks the spans that the filter leaves out, and then removes redacted values. */
void trc_selection_apply(const struct trc_selection *selection, struct trc_block *block);

/* Removes the timers that the filter leaves out, and redacted readings. Returns whether one that
 * has spans inside it was renamed to a name that another has too. */
bool trc_selection_apply_to_timers(const struct trc_selection *selection, struct trc_block *block);

bool trc_filter_keeps_process(const struct trc_filter *filter,
                              const struct trc_recording *recording);

void trc_selection_free(struct trc_selection *selection);

#endif
