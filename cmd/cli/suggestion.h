/* "did you mean": the known name that is closest to a mistyped one. */
#ifndef TRC_CMD_CLI_SUGGESTION_H
#define TRC_CMD_CLI_SUGGESTION_H

#include "format/text.h"

/* Set `typed`, zero the rest, and offer each known name. */
struct trc_suggestion {
    struct trc_text typed;
    const char *best; /* NULL while none is close enough to be a likely slip */
    size_t distance;  /* 0 if they differ only in letter case, or in - for _ */
};

void trc_suggestion_offer(struct trc_suggestion *suggestion, const char *name);

#endif
