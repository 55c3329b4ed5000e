#include "tests/fuzz/survey.h"

#include "cmd/cli/program.h"
#include "tests/fuzz/harness.h"

#include <stdio.h>

static struct fuzz_survey found;

void fuzz_command_line_make(struct fuzz_command_line *line, const char *command, const char *path,
                            const char *filter)
{
    *line = (struct fuzz_command_line){};
    snprintf(line->text, sizeof line->text, "trc %s -j 1 %s %s", command, path, filter);
    fprintf(stderr, "%s\n", line->text); /* for whoever runs a finding again */
    for (char *word = strtok(line->text, " "); word; word = strtok(NULL, " "))
        line->words[line->count++] = word;
}

static void check_events(const struct trc_block *block)
{
    int64_t last_ns = block->start_ns;
    for (size_t i = 0; i < block->events.count; i++) {
        int64_t time_ns = block->times_ns.items[i];
        int64_t hidden_ns = block->hidden_ns.count ? block->hidden_ns.items[i] : 0;
        REQUIRE(trc_event_span(block->events.items[i]) < block->spans.count);
        REQUIRE(last_ns <= time_ns && time_ns <= block->end_ns);
        REQUIRE(0 <= hidden_ns && hidden_ns <= time_ns - last_ns);
        last_ns = found.times_ns[found.time_count++ % TRC_COUNT_OF(found.times_ns)] = time_ns;
    }
}

static void check_span(const struct trc_road *road, const struct trc_block *block,
                       const struct trc_span *span)
{
    REQUIRE(span->name < road->trace.names.keys.count);
    TRC_EACH_VALUE(value, block, span)
        REQUIRE(value->key < road->trace.names.keys.count && value->next < block->values.count);
    if (span->flags & (TRC_SPAN_LEFT_OUT | TRC_SPAN_ENDS_LATER))
        return;
    REQUIRE(road->from_ns <= span->begin_ns && span->end_ns <= road->to_ns);
    REQUIRE(0 <= span->self_ns && span->self_ns <= span->end_ns - span->begin_ns);
    found.events++;
    found.duration_ns += (uint64_t)(span->end_ns - span->begin_ns);
    found.self_ns += (uint64_t)span->self_ns;
}

static bool check_block(void *road, const struct trc_block *block, struct trc_job *,
                        struct trc_error *)
{
    check_events(block);
    TRC_EACH(span, &block->spans)
        check_span(road, block, span);
    return true;
}

static enum trc_exit run(struct trc_invocation *invocation, struct trc_error *error)
{
    TRC_AUTO(trc_road_free) struct trc_road road = {};
    struct trc_sink sink = {.context = &road, .take = check_block, .wants_all_metadata = true};
    if (!trc_road_open(&road, &invocation->request, error) || !trc_road_run(&road, &sink, error))
        return TRC_EXIT_FAILED;
    TRC_EACH(located, &road.trace.chunks)
        found.shares_spans |= located->inherited != 0;
    return TRC_EXIT_DONE;
}

bool fuzz_survey_take(struct fuzz_survey *survey, const char *path, const char *filter)
{
    static const struct trc_flag flags[] = {{0}};
    static const struct trc_command command = {.name = "survey", .flags = flags, .run = run};
    struct fuzz_command_line line;
    fuzz_command_line_make(&line, command.name, path, filter);
    found = (struct fuzz_survey){};
    const struct trc_command *commands[] = {&command, NULL};
    const struct trc_program program = {.name = "survey", .commands = commands};
    enum trc_exit status = trc_program_run(&program, line.words + 1);
    REQUIRE(status != TRC_EXIT_USAGE);
    *survey = found;
    return status == TRC_EXIT_DONE;
}
