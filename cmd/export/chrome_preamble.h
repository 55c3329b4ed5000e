/* What Chrome JSON has before its events: the time base, the rank, and metadata events. */
#ifndef TRC_CMD_EXPORT_CHROME_PREAMBLE_H
#define TRC_CMD_EXPORT_CHROME_PREAMBLE_H

#include "cmd/analysis/road.h"
#include "cmd/export/tracks.h"
#include "format/buffer.h"

/* Leaves the array of events open. A stream with events has its process named here, so each of them
 * can start with a comma. */
void trc_chrome_preamble(const struct trc_road *road, const struct trc_tracks *tracks,
                         struct trc_buffer *buffer);

#endif
