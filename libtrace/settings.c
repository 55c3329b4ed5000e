#include "libtrace/settings.h"

#include "libtrace/meters.h"
#include "libtrace/policy.h"

#include <ctype.h>
#include <strings.h>

enum {
    DEFAULT_LEVEL = 2,
    DEFAULT_FRAME_HISTORY = 60,
};

static bool parse_output(const char *text, struct trc_options *options)
{
    options->output = text;
    return true;
}

/* By hand, because strtod() follows the program's locale. */
static const char *parse_decimal(const char *text, double *number)
{
    double scale = 1;
    for (*number = 0; isdigit((unsigned char)*text); text++)
        *number = *number * 10 + (*text - '0');
    for (text += *text == '.'; isdigit((unsigned char)*text); text++)
        *number += (*text - '0') * (scale /= 10);
    return text;
}

static bool parse_keep(const char *text, struct trc_options *options)
{
    static const char units[] = "kmgt";
    double bytes;
    const char *unit = parse_decimal(text, &bytes);
    if (!strpbrk(text, "0123456789") || unit == text)
        return false;
    unit += strspn(unit, " ");
    const char *power = *unit ? strchr(units, tolower((unsigned char)*unit)) : NULL;
    if (power) {
        bytes *= (double)((uint64_t)1024 << 10 * (power - units));
        unit += 1 + (tolower((unsigned char)unit[1]) == 'i');
    }
    if ((*unit && strcasecmp(unit, "b") != 0) || bytes >= 0x1p62)
        return false;
    options->keep = (uint64_t)bytes;
    return bytes == 0 || options->keep >= TRC_LEAST_KEEP;
}

static bool parse_on_full(const char *text, struct trc_options *options)
{
    options->on_full = strcasecmp(text, "drop") == 0 ? TRC_ON_FULL_DROP : TRC_ON_FULL_WAIT;
    return options->on_full == TRC_ON_FULL_DROP || strcasecmp(text, "wait") == 0;
}

static bool parse_mode(const char *text, struct trc_options *options)
{
    options->mode = strcasecmp(text, "summary") == 0 ? TRC_MODE_SUMMARY : TRC_MODE_TRACE;
    return options->mode == TRC_MODE_SUMMARY || strcasecmp(text, "trace") == 0;
}

/* -1 unless the text is a whole number. */
static int whole_number(const char *text)
{
    char *end = NULL;
    long number = text && isdigit((unsigned char)*text) ? strtol(text, &end, 10) : -1;
    return end && !*end && number < INT32_MAX ? (int)number : -1;
}

static bool parse_level(const char *text, struct trc_options *options)
{
    int level = whole_number(text);
    options->level = level ? level : -1;
    return level >= 0;
}

static bool parse_max_depth(const char *text, struct trc_options *options)
{
    options->max_depth = (unsigned)whole_number(text);
    return whole_number(text) >= 0;
}

static bool is_short_list(const char *text)
{
    return !text || strlen(text) <= TRC_MAX_PATTERN_LIST;
}

static bool parse_include(const char *text, struct trc_options *options)
{
    return is_short_list(options->include = text);
}

static bool parse_exclude(const char *text, struct trc_options *options)
{
    return is_short_list(options->exclude = text);
}

static bool parse_meters(const char *text, struct trc_options *options)
{
    options->meters = text;
    return true;
}

const struct trc_recorder_setting trc_recorder_settings[] = {
    {"TRC_OUTPUT", parse_output, "a path", "output", "output", "OUT",
     "write to OUT; the default is the program's name with .trc", false},
    {"TRC_KEEP", parse_keep, "a size of at least 1M, such as 256M", "keep", "keep", "SIZE",
     "keep only the newest events of each process, in SIZE bytes", false},
    {"TRC_ON_FULL", parse_on_full, "wait or drop", "on_full", "on-full", "WHAT",
     "wait or drop, when a thread's buffer is full", false},
    {"TRC_MODE", parse_mode, "trace or summary", "mode", "mode", "MODE",
     "trace for every event, or summary for each timer's figures", false},
    {"TRC_LEVEL", parse_level, "a whole number, such as 3", "level", "level", "N",
     "record events up to this level; the default is 2", false},
    {"TRC_MAX_DEPTH", parse_max_depth, "a whole number, such as 8", "max_depth", "max-depth", "N",
     "record spans down to this depth", false},
    {"TRC_INCLUDE", parse_include, "globs with commas between, in 4,095 bytes", "include",
     "include", "GLOBS", "record only these names", true},
    {"TRC_EXCLUDE", parse_exclude, "globs with commas between, in 4,095 bytes", "exclude",
     "exclude", "GLOBS", "do not record these names", true},
    {"TRC_METERS", parse_meters, "meters with commas between", "meters", "meters", "LIST",
     "add readings to each span: cpu,faults", true},
};

bool trc_recorder_setting_check(const struct trc_recorder_setting *setting, const char *text,
                                struct trc_error *error)
{
    struct trc_options options = {};
    if (!*text || !setting->parse(text, &options))
        return trc_fail(error, "expected %s, not \"%.200s\"", setting->expected, text);
    return !options.meters || trc_meters_check(options.meters, error);
}

bool trc_settings_from_environment(struct trc_options *options, struct trc_error *error)
{
    const struct trc_recorder_setting *settings = trc_recorder_settings;
    for (size_t i = 0; i < TRC_RECORDER_SETTING_COUNT; i++) {
        const char *text = secure_getenv(settings[i].variable);
        if (text && *text && !settings[i].parse(text, options))
            return trc_fail(error, "%s is \"%s\"; expected %s", settings[i].variable, text,
                            settings[i].expected);
    }
    options->level = options->level ? options->level : DEFAULT_LEVEL;
    options->frame_history =
        options->frame_history ? options->frame_history : DEFAULT_FRAME_HISTORY;
    const char *meters = secure_getenv("TRC_METERS");
    return !meters || trc_meters_check(meters, error) || trc_fail_within(error, "TRC_METERS: ");
}

bool trc_settings_are_valid(const struct trc_options *options)
{
    return is_short_list(options->include) && is_short_list(options->exclude) &&
           (unsigned)options->mode <= TRC_MODE_SUMMARY &&
           (!options->meters || trc_meters_check(options->meters, &(struct trc_error){})) &&
           *options->output && (!options->keep || options->keep >= TRC_LEAST_KEEP) &&
           (options->on_full == TRC_ON_FULL_WAIT || options->on_full == TRC_ON_FULL_DROP);
}

/* Launchers come before Slurm, whose variables they inherit. RANK is a common word, and every Slurm
 * job has a SLURM_PROCID, so those two count only beside a size. */
static const struct {
    const char *rank;
    const char *size;
    long least_size;
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", NULL, 0},
    {"RANK", "WORLD_SIZE", 1},
    {"PMIX_RANK", NULL, 0},
    {"PMI_RANK", NULL, 0},
    {"SLURM_PROCID", "SLURM_NTASKS", 2},
};

uint32_t trc_rank_plus_one(void)
{
    for (size_t i = 0; i < TRC_COUNT_OF(launchers); i++) {
        long rank = whole_number(secure_getenv(launchers[i].rank));
        if (rank >= 0 && (!launchers[i].size || whole_number(secure_getenv(launchers[i].size)) >=
                                                    launchers[i].least_size))
            return (uint32_t)rank + 1;
    }
    return 0;
}
