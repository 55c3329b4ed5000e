/* Tells frame marks and the ends of flows from other instants. */
#ifndef TRC_CMD_ANALYSIS_MARK_NAMES_H
#define TRC_CMD_ANALYSIS_MARK_NAMES_H

#include "format/block.h"
#include "format/trace.h"

/* The numbers of the reserved names, each TRC_NONE if the trace lacks it. */
struct trc_mark_names {
    uint32_t frame, flow_out, flow_in;
};

static inline struct trc_mark_names trc_mark_names_of(const struct trc_trace *trace)
{
    return (struct trc_mark_names){trc_intern_find(&trace->names, trc_text_of(TRC_FRAME_NAME)),
                                   trc_intern_find(&trace->names, trc_text_of(TRC_FLOW_OUT_NAME)),
                                   trc_intern_find(&trace->names, trc_text_of(TRC_FLOW_IN_NAME))};
}

static inline bool trc_is_flow_mark(const struct trc_mark_names *names, const struct trc_span *span)
{
    return span->kind == TRC_KIND_INSTANT &&
           (span->name == names->flow_out || span->name == names->flow_in);
}

/* NULL unless it is a flow mark. One whose id was redacted is an instant like any other. */
static inline const struct trc_value *trc_flow_id_of(const struct trc_mark_names *names,
                                                     const struct trc_block *block,
                                                     const struct trc_span *span)
{
    if (trc_is_flow_mark(names, span))
        TRC_EACH_VALUE(value, block, span)
            if (value->type == TRC_TYPE_UNSIGNED)
                return value;
    return NULL;
}

#endif
