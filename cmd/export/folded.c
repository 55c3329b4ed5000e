#include "cmd/export/folded.h"

#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"
#include "cmd/export/call_tree.h"

struct stack {
    struct trc_buffer text;
    TRC_ARRAY(size_t) starts; /* by depth: the size of the callers' part of `text` */
};

static void stack_free(struct stack *stack)
{
    trc_buffer_free(&stack->text);
    trc_array_free(&stack->starts);
}

static bool step_to(struct stack *stack, uint32_t depth, struct trc_text name)
{
    if (!trc_array_resize(&stack->starts, (size_t)depth + 2))
        return false;
    stack->text.count = stack->starts.items[depth];
    if (depth)
        trc_buffer_append_string(&stack->text, ";");
    trc_append_folded_name(&stack->text, name);
    stack->starts.items[depth + 1] = stack->text.count;
    return !stack->text.failed;
}

bool trc_export_folded(struct trc_road *road, struct trc_pieces *pieces, struct trc_error *error)
{
    TRC_AUTO(trc_call_tree_free) struct trc_call_tree tree = {};
    TRC_AUTO(stack_free) struct stack stack = {};
    struct trc_buffer *out = trc_pieces_buffer(pieces, NULL);
    if (!trc_call_tree_take(&tree, road, error))
        return false;
    TRC_EACH(path, &tree.paths) {
        if (!step_to(&stack, path->depth, trc_call_path_name(road, path)))
            return trc_out_of_memory(error);
        if (!path->self_ns)
            continue;
        trc_buffer_append(out, stack.text.items, stack.text.count);
        trc_buffer_append_string(out, " ");
        trc_append_wide(out, path->self_ns);
        trc_buffer_append_string(out, "\n");
        if (out->count >= TRC_FULL_PIECE_SIZE && !trc_pieces_flush(pieces, NULL, error))
            return false;
    }
    return true;
}
