#include "tests/fuzz/exercise.h"

#include "format/hash.h"
#include "tests/fuzz/survey.h"

#include <inttypes.h>

#define SLICE "slice.trc"

/* cmd/main.c's main(), renamed by the build. */
int trc_main(int count, char **words);

static const char *const commands[] = {
    "stats",
    "stats --tree",
    "stats --tree --by arg:path --json",
    "stats --by arg:bytes --sort p99",
    "stats --by thread --sort name --csv",
    "stats --by process --top 2 --json",
    "export --dot",
    "export --chrome",
    "export --chrome -o export.json.gz",
    "dump",
    "dump --json",
    "info",
    "info --json",
};

/* The names are those of seeds.c. */
static const char *const selections[] = {
    "",
    "--exclude read",
    "--include r* --include queue",
    "--under read",
    "--min-duration 100ns",
    "--max-depth 2",
    "--where bytes>=100",
    "--where path~*.png",
    "--thread worker",
    "--rename ^re(.)=\\1 --redact path",
};

/* Uses up a part of `choices`. */
static size_t choose(uint64_t *choices, size_t count)
{
    size_t choice = *choices % count;
    *choices /= count;
    return choice;
}

/* At an event or next to it, which is where a window goes wrong. */
static int64_t choose_moment(uint64_t *choices, const struct fuzz_survey *survey)
{
    int64_t time_ns = survey->times_ns[choose(choices, TRC_COUNT_OF(survey->times_ns))];
    time_ns += (int64_t)choose(choices, 3) - 1;
    return TRC_MIN(TRC_MAX(time_ns, 0), TRC_MAX_TIME_NS);
}

static void choose_filter(uint64_t *choices, const struct fuzz_survey *survey,
                          struct trc_buffer *filter)
{
    int64_t one_ns = choose_moment(choices, survey), other_ns = choose_moment(choices, survey);
    trc_buffer_printf(filter, "%s", selections[choose(choices, TRC_COUNT_OF(selections))]);
    if (choose(choices, 2))
        trc_buffer_printf(filter, " --from %" PRId64 "ns", TRC_MIN(one_ns, other_ns));
    if (choose(choices, 2) && one_ns != other_ns)
        trc_buffer_printf(filter, " --to %" PRId64 "ns", TRC_MAX(one_ns, other_ns));
}

static bool succeeds(const char *command, const char *path, const char *filter)
{
    struct fuzz_command_line line;
    fuzz_command_line_make(&line, command, path, filter);
    int status = trc_main(line.count, line.words);
    return status == TRC_EXIT_DONE || status == TRC_EXIT_DAMAGED;
}

static void check_slice(const char *filter, const struct fuzz_survey *filtered)
{
    struct fuzz_survey slice;
    REQUIRE(succeeds("filter -o " SLICE, FUZZ_TRACE, filter));
    REQUIRE(fuzz_survey_take(&slice, SLICE, ""));
    /* Nothing tests that neighbouring chunks tell the same story of the spans that they share. */
    if (filtered->shares_spans)
        return;
    REQUIRE(slice.events == filtered->events);
    REQUIRE(slice.duration_ns == filtered->duration_ns);
    REQUIRE(slice.self_ns == filtered->self_ns);
}

void fuzz_exercise(const uint8_t *data, size_t size)
{
    uint64_t choices = trc_hash(data, size);
    struct fuzz_survey whole, filtered;
    if (!choose(&choices, 4))
        succeeds("verify", FUZZ_TRACE, "");
    /* These may refuse a trace that the survey takes, or take one that it refuses. */
    static const char *const choosy[] = {"stats", "stats --frames", "stats --callers parse",
                                         "info --frame 1"};
    if (!choose(&choices, 4))
        succeeds(choosy[choose(&choices, TRC_COUNT_OF(choosy))], FUZZ_TRACE, "");
    if (!fuzz_survey_take(&whole, FUZZ_TRACE, ""))
        return;
    TRC_AUTO(trc_buffer_free) struct trc_buffer text = {};
    choose_filter(&choices, &whole, &text);
    const char *filter = (const char *)text.items;
    if (choose(&choices, 2)) {
        REQUIRE(succeeds(commands[choose(&choices, TRC_COUNT_OF(commands))], FUZZ_TRACE, filter));
    } else {
        REQUIRE(fuzz_survey_take(&filtered, FUZZ_TRACE, filter));
        check_slice(filter, &filtered);
    }
}
