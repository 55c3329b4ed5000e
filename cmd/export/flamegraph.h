/* The call tree as a flame graph in SVG, as trc-export(1) describes it. */
#ifndef TRC_CMD_EXPORT_FLAMEGRAPH_H
#define TRC_CMD_EXPORT_FLAMEGRAPH_H

#include "cmd/export/call_tree.h"
#include "cmd/export/pieces.h"

struct trc_flame_graph {
    const struct trc_road *road;
    const struct trc_call_tree *tree;
    size_t max_paths;
    size_t max_name_size;
    size_t top_pixels;       /* above the first row */
    const uint32_t *colours; /* by name; NULL for trc_colour_of() */
    /* NULL, or what each path took before, and then what the whole did. */
    const unsigned __int128 *base_ns;
};

/* Appends the elements that flamegraph.css styles and flamegraph.js drives, for an svg element in
 * XML or HTML. Returns the height that it needs, in pixels. */
size_t trc_append_flame_boxes(struct trc_buffer *out, const struct trc_flame_graph *given);

/* Runs the road. The caller finishes `pieces`. */
bool trc_export_flamegraph(struct trc_road *road, struct trc_pieces *pieces,
                           struct trc_error *error);

#endif
