/* trc verify: reads every byte, and lists all that is wrong. */
#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"
#include "cmd/cli/output.h"
#include "cmd/cli/reading.h"
#include "cmd/commands.h"

static const struct trc_flag flags[] = {{0}};

static bool discard(void *, const struct trc_block *, struct trc_job *, struct trc_error *)
{
    return true;
}

static void describe(struct trc_buffer *text, const struct trc_trace *trace)
{
    TRC_EACH(finding, &trace->findings) {
        trc_append_terminal_text(text, trc_text_of(finding->message));
        trc_buffer_append_string(text, "\n");
    }
    trc_buffer_printf(text, "%s; whole chunks: %s\n",
                      trc_trace_is_damaged(trace) ? "damaged" : "ok",
                      trc_count_phrase(trace->chunks.count).text);
}

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    TRC_AUTO(trc_road_free) struct trc_road road = {};
    TRC_AUTO(trc_output_free) struct trc_output output = {};
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {};
    struct trc_sink sink = {.take = discard,
                            .wants_all_metadata = true,
                            .takes_summaries = true,
                            .needs_no_turns = true};
    invocation->request.distrust_index = true;
    if (!trc_reading_start(&road, invocation, error) || !trc_road_run(&road, &sink, error))
        return TRC_EXIT_FAILED;
    describe(&text, &road.trace);
    if (!trc_output_open(&output, NULL, false, error) || !trc_output_drain(&output, &text, error) ||
        !trc_output_finish(&output, error))
        return TRC_EXIT_FAILED;
    return trc_trace_is_damaged(&road.trace) ? TRC_EXIT_DAMAGED : TRC_EXIT_DONE;
}

const struct trc_command trc_command_verify = {
    .name = "verify",
    .summary = "check every byte of a trace, and list what is wrong",
    .usage = "FILE...",
    .example = "trc verify app.trc",
    .flags = flags,
    .takes_no_filter = true,
    .run = run,
};
