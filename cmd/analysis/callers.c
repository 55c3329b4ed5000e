#include "cmd/analysis/callers.h"

static bool is_outermost_call(const struct trc_tally *tree, const struct trc_row_key *call)
{
    for (uint32_t row = call->parent; row != TRC_NONE; row = trc_tally_key(tree, row)->parent) {
        const struct trc_row_key *caller = trc_tally_key(tree, row);
        if (caller->name == call->name && caller->group == call->group)
            return false;
    }
    return true;
}

static bool add_path(struct trc_tally *inverted, const struct trc_tally *tree, uint32_t called)
{
    const struct trc_row_key *call = trc_tally_key(tree, called);
    bool is_outermost = is_outermost_call(tree, call);
    struct trc_row_key key = {.parent = TRC_NONE, .group = call->group};
    for (uint32_t row = called; row != TRC_NONE; row = trc_tally_key(tree, row)->parent) {
        key.name = trc_tally_key(tree, row)->name;
        key.parent = trc_tally_add_row(inverted, key);
        if (key.parent == TRC_NONE ||
            !trc_tally_add_to_row(inverted, key.parent, tree->rows.items[called], is_outermost))
            return false;
        /* Going on would make the rows grow with the square of the recursion's depth. */
        if (row != called && key.name == call->name)
            break;
    }
    return true;
}

bool trc_tally_invert(struct trc_tally *tally, const struct trc_road *road, const char *timer,
                      struct trc_error *error)
{
    TRC_AUTO(trc_tally_free) struct trc_tally tree = *tally;
    *tally = (struct trc_tally){
        .options = tree.options, .meters = tree.meters, .args = tree.args, .is_inverted = true};
    tree.args = (struct trc_intern){};
    uint32_t name = trc_intern_find(&road->trace.names, trc_text_of(timer));
    for (uint32_t row = 0; row < tree.rows.count; row++) {
        const struct trc_row_key *key = trc_tally_key(&tree, row);
        if (key->name == name && key->kind == TRC_KIND_SPAN && tree.rows.items[row].summary.count &&
            !add_path(tally, &tree, row))
            return trc_out_of_memory(error);
    }
    return tally->rows.count ||
           trc_fail(error, "--callers: no selected span is named \"%.200s\"", timer);
}
