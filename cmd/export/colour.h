/* The colours of timers in pictures. */
#ifndef TRC_CMD_EXPORT_COLOUR_H
#define TRC_CMD_EXPORT_COLOUR_H

#include "format/text.h"

#include <stdint.h>

/* 0xRRGGBB: warm, and light enough for black text. It depends on nothing but the name, so a timer
 * looks the same in every picture of every trace. */
uint32_t trc_colour_of(struct trc_text name);

/* For a page that shows the timers side by side, where neighbours in the ranking must be told apart
 * at a glance. Also light enough for black text. */
uint32_t trc_colour_at_rank(size_t rank);

#endif
