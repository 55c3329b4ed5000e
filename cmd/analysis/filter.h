/* What the user asked to select, rename and redact, from flags and the YAML file alike. */
#ifndef TRC_CMD_ANALYSIS_FILTER_H
#define TRC_CMD_ANALYSIS_FILTER_H

#include "cmd/analysis/where.h"
#include "format/buffer.h"
#include "format/error.h"

#include <regex.h>

struct trc_globs {
    TRC_ARRAY(char *) patterns;
};

struct trc_rename {
    regex_t match;
    char *pattern;
    char *to;
};

/* One end of the time window. */
struct trc_moment {
    bool given;
    bool before_end; /* `ns` counts back from the trace's end, not on from its start */
    int64_t ns;      /* never negative */
};

/* Frames, counted from 1, as the time window. Both ends are part of it. */
struct trc_frame_range {
    uint64_t first; /* 0 if none is given */
    uint64_t last;
};

/* A zeroed filter keeps everything. An empty list is the same as none. */
struct trc_filter {
    struct trc_globs include, exclude, under, threads, processes, redact;
    TRC_ARRAY(struct trc_condition) where;
    TRC_ARRAY(struct trc_rename) renames;
    int64_t min_duration_ns;
    uint32_t max_depth; /* 1 keeps the outermost spans; 0 is no limit */
    struct trc_moment from, to;
    struct trc_frame_range frames;
};

/* These copy their text. A failure leaves the filter as it was. */
bool trc_globs_add(struct trc_globs *globs, const char *pattern, struct trc_error *error);
bool trc_filter_add_condition(struct trc_filter *filter, const char *text, struct trc_error *error);
/* `pattern` is a POSIX extended regular expression. In `to`, \0 is its match, \1 to \9 are its
 * groups, and \\ is a backslash. */
bool trc_filter_add_rename(struct trc_filter *filter, const char *pattern, const char *to,
                           struct trc_error *error);

/* Whether any pattern matches the whole of `text`. */
bool trc_globs_match(const struct trc_globs *globs, struct trc_text text);

/* Whether `include` and `exclude` let a name through. */
bool trc_filter_keeps_name(const struct trc_filter *filter, struct trc_text name);

/* If a rule matches `name`, puts the new name in `renamed`, emptied first, and returns true.
 * The first rule that matches replaces its first match. The caller checks `renamed->failed`. */
bool trc_filter_rename(const struct trc_filter *filter, struct trc_text name,
                       struct trc_buffer *renamed);

/* Whether the filter can leave an event out, and whether it can change a trace at all. */
bool trc_filter_selects(const struct trc_filter *filter);
bool trc_filter_changes(const struct trc_filter *filter);

/* Equal for filters that say the same, so that the same slice made twice counts once. It leaves
 * out the time window, whose meaning depends on the trace. */
uint64_t trc_filter_fingerprint(const struct trc_filter *filter);

void trc_filter_free(struct trc_filter *filter);

#endif
