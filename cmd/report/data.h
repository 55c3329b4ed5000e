/* A survey as the page's JSON, whose form data.js describes. Each function adds its keys to an open
 * object. */
#ifndef TRC_CMD_REPORT_DATA_H
#define TRC_CMD_REPORT_DATA_H

#include "cmd/report/baseline.h"

void trc_page_add_run(struct trc_buffer *out, const struct trc_survey *survey,
                      const struct trc_request *request);
void trc_page_add_notes(struct trc_buffer *out, const struct trc_buffer *notes);
void trc_page_add_changes(struct trc_buffer *out, const struct trc_survey *survey,
                          const struct trc_baseline *baseline);
void trc_page_add_timers(struct trc_buffer *out, struct trc_survey *survey);
void trc_page_add_frames(struct trc_buffer *out, struct trc_survey *survey);
void trc_page_add_ranks(struct trc_buffer *out, const struct trc_survey *survey);
void trc_page_add_plots(struct trc_buffer *out, const struct trc_survey *survey);

/* Leaves out more of the shortest spans, if `out` would grow past `most_size` with them. */
void trc_page_add_timeline(struct trc_buffer *out, struct trc_survey *survey, size_t most_size);

#endif
