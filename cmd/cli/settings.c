#include "cmd/cli/settings.h"

#include "cmd/cli/units.h"

static bool parse_glob(const char *text, void *globs, struct trc_error *error)
{
    return trc_globs_add(globs, text, error);
}

static bool parse_condition(const char *text, void *filter, struct trc_error *error)
{
    return trc_filter_add_condition(filter, text, error);
}

static bool parse_duration(const char *text, void *duration_ns, struct trc_error *error)
{
    return trc_parse_duration(text, duration_ns, error);
}

static bool parse_depth(const char *text, void *field, struct trc_error *error)
{
    uint64_t depth;
    if (!trc_parse_count(text, 1, UINT32_MAX, &depth, error))
        return false;
    *(uint32_t *)field = (uint32_t)depth;
    return true;
}

static bool parse_moment(const char *text, void *field, struct trc_error *error)
{
    struct trc_moment *moment = field;
    moment->given = trc_parse_signed_duration(text, &moment->before_end, &moment->ns, error);
    return moment->given;
}

static bool parse_frames(const char *text, void *field, struct trc_error *error)
{
    struct trc_frame_range *range = field;
    const char *dots = strstr(text, "..");
    char *first = dots ? strndup(text, (size_t)(dots - text)) : strdup(text);
    if (!first)
        return trc_out_of_memory(error);
    bool parsed =
        trc_parse_count(first, 1, INT64_MAX, &range->first, error) &&
        trc_parse_count(dots ? dots + 2 : text, range->first, INT64_MAX, &range->last, error);
    free(first);
    return parsed ||
           trc_fail(
               error,
               "\"%.200s\" is not a frame such as 7 or a range such as 7..9; the first frame is 1",
               text);
}

static bool parse_rename(const char *text, void *filter, struct trc_error *error)
{
    const char *equals = strrchr(text, '=');
    if (!equals)
        return trc_fail(error, "expected REGEX=NAME, not \"%.200s\"", text);
    char *pattern = strndup(text, (size_t)(equals - text));
    if (!pattern)
        return trc_out_of_memory(error);
    bool added = trc_filter_add_rename(filter, pattern, equals + 1, error);
    free(pattern);
    return added;
}

static bool parse_rename_parts(char *const *texts, void *filter, struct trc_error *error)
{
    return trc_filter_add_rename(filter, texts[0], texts[1], error);
}

#define FIELD(name) .offset = offsetof(struct trc_filter, name)

const struct trc_setting trc_settings[] = {
    {{"include", 0, "GLOB", "keep events with any of these names"},
     "filter",
     "include",
     .is_list = true,
     FIELD(include),
     .parse = parse_glob},
    {{"exclude", 0, "GLOB", "leave out events with any of these names"},
     "filter",
     "exclude",
     .is_list = true,
     FIELD(exclude),
     .parse = parse_glob},
    {{"thread", 0, "GLOB", "keep these threads, by name or kernel id"},
     "filter",
     "threads",
     .is_list = true,
     FIELD(threads),
     .parse = parse_glob},
    {{"process", 0, "GLOB", "keep these processes, by program name or pid"},
     "filter",
     "processes",
     .is_list = true,
     FIELD(processes),
     .parse = parse_glob},
    {{"under", 0, "GLOB", "keep these spans and what is inside them"},
     "filter",
     "under",
     .is_list = true,
     FIELD(under),
     .parse = parse_glob},
    {{"where", 0, "EXPR", "test metadata: 'bytes >= 4096', 'path ~ *.png'"},
     "filter",
     "where",
     .is_list = true,
     .parse = parse_condition},
    {{"min-duration", 0, "TIME", "leave out shorter spans: 10us, 1.5ms"},
     "filter",
     "min_duration",
     FIELD(min_duration_ns),
     .parse = parse_duration},
    {{"max-depth", 0, "N", "keep N levels; 1 is the outermost spans"},
     "filter",
     "max_depth",
     FIELD(max_depth),
     .parse = parse_depth},
    {{"from", 0, "TIME", "start 2s into the trace, or -2s before its end"},
     "filter",
     "from",
     FIELD(from),
     .parse = parse_moment},
    {{"to", 0, "TIME", "stop at this time, counted in the same way"},
     "filter",
     "to",
     FIELD(to),
     .parse = parse_moment},
    {{"frame", 0, "N[..M]", "keep the time of this frame, or of these"},
     "filter",
     "frame",
     FIELD(frames),
     .parse = parse_frames},
    {{"rename", 0, "REGEX=NAME", "replace the matched part of names, before all else"},
     NULL,
     "rename",
     .is_list = true,
     .parse = parse_rename,
     .parts = {"match", "to"},
     .parse_parts = parse_rename_parts},
    {{"redact", 0, "GLOB", "leave out metadata with these keys"},
     NULL,
     "redact",
     .is_list = true,
     FIELD(redact),
     .parse = parse_glob},
};

bool trc_settings_check(const struct trc_filter *filter, struct trc_error *error)
{
    struct trc_moment from = filter->from, to = filter->to;
    if (filter->frames.first && (from.given || to.given))
        return trc_fail(error,
                        "\"frame\" is a time window, so it can't go with \"from\" or \"to\"");
    /* With different signs, the order depends on the trace's length. */
    if (!from.given || !to.given || from.before_end != to.before_end)
        return true;
    if (from.before_end ? from.ns > to.ns : from.ns < to.ns)
        return true;
    return trc_fail(error, "the time window is empty: \"from\" must be earlier than \"to\"");
}
