/* trc merge: many traces on one timeline. */
#include "cmd/cli/alignment_print.h"
#include "cmd/cli/message.h"
#include "cmd/cli/output.h"
#include "cmd/cli/reading.h"
#include "cmd/cli/rewrite.h"
#include "cmd/cli/shifts.h"
#include "cmd/commands.h"
#include "format/finish.h"

#include <unistd.h>

enum {
    OUTPUT,
    ALIGN,
    SHIFT,
    JSON,
};

static const struct trc_flag flags[] = {
    [OUTPUT] = TRC_REWRITE_OUTPUT_FLAG,
    [ALIGN] = {"align", 0, "NAME", "take the k-th end of NAME as simultaneous in all processes"},
    [SHIFT] = {"shift", 0, "WHO=TIME", "move a file, rank:N, pid:N or program, such as by -1.5ms"},
    [JSON] = {"json", 0, NULL, "print the offsets of --align as JSON"},
    {0},
};

struct moves {
    TRC_ARRAY(struct trc_shift) by_hand;
    struct trc_alignment alignment;
    TRC_ARRAY(int64_t) shifts_ns; /* by recording */
};

static void moves_free(struct moves *moves)
{
    trc_array_free(&moves->by_hand);
    trc_alignment_free(&moves->alignment);
    trc_array_free(&moves->shifts_ns);
}

static bool parse_flags(const struct trc_invocation *invocation, struct moves *moves,
                        struct trc_error *error)
{
    TRC_EACH(flag, &invocation->given) {
        struct trc_shift shift;
        if (flag->place != SHIFT)
            continue;
        if (!trc_shift_parse(flag->value, &shift, error))
            return trc_fail_within(error, "--shift: ");
        if (!trc_array_push(&moves->by_hand, shift))
            return trc_out_of_memory(error);
    }
    if (invocation->flags[JSON] && !invocation->flags[ALIGN])
        return trc_fail(error, "--json prints the offsets of --align, which is not given");
    return trc_rewrite_check(invocation, error);
}

static bool move(struct trc_road *road, const char *name, struct moves *moves,
                 struct trc_error *error)
{
    if (!name && !moves->by_hand.count)
        return true;
    if (!trc_array_resize(&moves->shifts_ns, road->trace.recordings.count))
        return trc_out_of_memory(error);
    if (name && !trc_alignment_find(&moves->alignment, road, name, moves->shifts_ns.items, error))
        return false;
    TRC_EACH(shift, &moves->by_hand)
        if (!trc_shift_add(shift, &road->trace, moves->shifts_ns.items, error))
            return trc_fail_within(error, "--shift: ");
    return trc_trace_shift(&road->trace, moves->shifts_ns.items, error) &&
           trc_reading_set_window(road, error);
}

static bool print_offsets(const char *const *given, const struct trc_alignment *alignment,
                          const struct trc_trace *trace, struct trc_error *error)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {};
    struct trc_output output = {"standard output", .descriptor = STDOUT_FILENO};
    if (strcmp(given[OUTPUT], "-") == 0)
        output = (struct trc_output){"standard error", .descriptor = STDERR_FILENO};
    if (given[JSON])
        trc_append_alignment_json(&text, alignment, trace);
    else
        trc_append_alignment_table(&text, alignment, trace, trc_screen_of(output.descriptor));
    TRC_EACH(party, &alignment->parties)
        if (party->marks != alignment->parties.items[0].marks) {
            trc_print_message("not all have \"%s\" equally often; the marks were paired from the "
                              "first, which is wrong if some began later",
                              given[ALIGN]);
            break;
        }
    return trc_output_drain(&output, &text, error);
}

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    TRC_AUTO(moves_free) struct moves moves = {};
    TRC_AUTO(trc_road_free) struct trc_road road = {};
    const char *const *given = invocation->flags;
    invocation->request.copies_chunks = true;
    if (!parse_flags(invocation, &moves, error))
        return TRC_EXIT_USAGE;
    if (!trc_reading_start(&road, invocation, error) || !move(&road, given[ALIGN], &moves, error) ||
        !trc_rewrite_write(&road, invocation, true, error) ||
        (given[ALIGN] && !print_offsets(given, &moves.alignment, &road.trace, error)))
        return TRC_EXIT_FAILED;
    return trc_reading_finish(&road);
}

const struct trc_command trc_command_merge = {
    .name = "merge",
    .summary = "put traces on one timeline, in one file",
    .usage = "FILE... -o OUT [--align NAME] [--shift WHO=TIME]",
    .example = "trc merge client.trc server.trc -o both.trc\n"
               "trc merge client.trc server.trc --align solve -o both.trc",
    .flags = flags,
    .run = run,
};
