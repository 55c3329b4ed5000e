/* The rows of `trc stats --tree`, for the formats that show call paths. */
#ifndef TRC_CMD_EXPORT_CALL_TREE_H
#define TRC_CMD_EXPORT_CALL_TREE_H

#include "cmd/analysis/tally.h"

struct trc_call_path {
    unsigned __int128 total_ns;
    unsigned __int128 self_ns;
    uint64_t count;
    uint32_t name;  /* of its innermost span */
    uint32_t depth; /* 0 for a root */
};

struct trc_call_tree {
    TRC_ARRAY(struct trc_call_path) paths; /* depth first, with siblings in the order of names */
    unsigned __int128 whole_ns;            /* the total of the roots */
};

/* Fills a zeroed tree from a tally that was counted as one. False without memory. */
bool trc_call_tree_list(struct trc_call_tree *tree, const struct trc_road *road,
                        struct trc_tally *tally);

/* Runs the road into a zeroed tree. */
bool trc_call_tree_take(struct trc_call_tree *tree, struct trc_road *road, struct trc_error *error);

/* A path's name, or a stand-in for the empty one, which viewers would drop. */
struct trc_text trc_call_path_name(const struct trc_road *road, const struct trc_call_path *path);

void trc_call_tree_free(struct trc_call_tree *tree);

#endif
