/* A command of the fuzzers' own, which checks every block that the road delivers. */
#ifndef TRC_TESTS_FUZZ_SURVEY_H
#define TRC_TESTS_FUZZ_SURVEY_H

#include "cmd/cli/command.h"

/* Of what the filter keeps. The sums may wrap. */
struct fuzz_survey {
    uint64_t events;
    uint64_t duration_ns;
    uint64_t self_ns;
    bool shares_spans;    /* between chunks */
    int64_t times_ns[64]; /* of some events */
    size_t time_count;
};

/* False if the file is refused. `filter` is flags, separated by spaces. */
bool fuzz_survey_take(struct fuzz_survey *survey, const char *path, const char *filter);

struct fuzz_command_line {
    char text[256];
    char *words[32];
    int count;
};

/* Splits at spaces, and asks for one thread, so that an input always takes the same path. */
void fuzz_command_line_make(struct fuzz_command_line *line, const char *command, const char *path,
                            const char *filter);

#endif
