/* Every event on a line of its own, in time order across threads, as trc-dump(1) describes it. */
#ifndef TRC_CMD_EXPORT_LISTING_H
#define TRC_CMD_EXPORT_LISTING_H

#include "cmd/analysis/road.h"
#include "cmd/cli/output.h"

struct trc_listing_style {
    bool as_json;
    bool with_wall_clock;
};

/* Runs the road. The caller finishes `output`. */
bool trc_list_events(struct trc_road *road, struct trc_listing_style style,
                     struct trc_output *output, struct trc_error *error);

#endif
