/* The recorder's settings. One table gives each its variable, key, flag, help and parser. */
#ifndef TRC_LIBTRACE_SETTINGS_H
#define TRC_LIBTRACE_SETTINGS_H

#include "format/error.h"

#include <trc.h>

enum {
    TRC_LEAST_KEEP = 1 << 20,
    TRC_RECORDER_OUTPUT = 0, /* its place in the table */
    TRC_RECORDER_SETTING_COUNT = 9,
};

struct trc_recorder_setting {
    const char *variable;
    bool (*parse)(const char *text, struct trc_options *options);
    const char *expected;
    const char *key;   /* under `record:` in YAML */
    const char *flag;  /* of `trc record` */
    const char *value; /* what help calls the flag's value */
    const char *help;
    bool is_list; /* with commas between */
};

extern const struct trc_recorder_setting trc_recorder_settings[TRC_RECORDER_SETTING_COUNT];

/* Whether the setting's variable may hold `text`. */
bool trc_recorder_setting_check(const struct trc_recorder_setting *setting, const char *text,
                                struct trc_error *error);

/* Lets the environment override `options`, and fills in the defaults. An empty variable is not set,
 * and a setuid program has none. Strings point into the environment. */
bool trc_settings_from_environment(struct trc_options *options, struct trc_error *error);

/* For options that have an output. */
bool trc_settings_are_valid(const struct trc_options *options);

/* From the variables of Open MPI, MPICH, torchrun and Slurm; 0 if the process has no rank. */
uint32_t trc_rank_plus_one(void);

#endif
