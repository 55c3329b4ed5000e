/* Puts each stream's chunks in a row: without duplicates, and with the gaps accounted for. */
#ifndef TRC_FORMAT_LINKS_H
#define TRC_FORMAT_LINKS_H

#include "format/trace.h"

/* The last step of trc_trace_finish(). */
bool trc_trace_link_chunks(struct trc_trace *trace, struct trc_error *error);

/* Takes the chunks marked as damaged out of a finished trace, with a finding for each. */
bool trc_trace_drop_damaged(struct trc_trace *trace, struct trc_error *error);

#endif
