/* Shell-style patterns: `*`, `?`, `[a-z]`, `[!a-z]`, `[[:digit:]]` and backslash. Unlike fnmatch(),
 * they take text with NUL or invalid UTF-8, where each stray byte is one character. */
#ifndef TRC_FORMAT_GLOB_H
#define TRC_FORMAT_GLOB_H

#include "format/text.h"

/* The usual shapes need no more than a comparison of bytes. */
enum trc_glob_shape {
    TRC_GLOB_GENERAL,
    TRC_GLOB_EXACT,
    TRC_GLOB_PREFIX,
    TRC_GLOB_SUFFIX,
    TRC_GLOB_INFIX,
};

struct trc_glob {
    struct trc_text pattern;
    struct trc_text literal; /* the pattern without the stars at its ends */
    enum trc_glob_shape shape;
};

/* Every string is a pattern: a `[` that never closes stands for itself. The glob borrows it. */
struct trc_glob trc_glob_of(const char *pattern);

/* Whether it matches the whole text, in time at most the product of their sizes. A pattern also
 * matches its own spelling, so that a name such as `grid[3]` can be pasted as it is. */
bool trc_glob_matches(const struct trc_glob *glob, struct trc_text text);

#endif
