/* A report as one HTML file, which is page.html with its blanks filled in. */
#ifndef TRC_CMD_REPORT_PAGE_H
#define TRC_CMD_REPORT_PAGE_H

#include "cmd/report/baseline.h"

struct trc_page {
    struct trc_survey *survey;
    const struct trc_request *request;
    const struct trc_baseline *baseline; /* zeroed if there is none */
};

void trc_append_page(struct trc_buffer *out, const struct trc_page *page);

#endif
