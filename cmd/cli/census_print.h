/* A census as trc-info(1) shows it. */
#ifndef TRC_CMD_CLI_CENSUS_PRINT_H
#define TRC_CMD_CLI_CENSUS_PRINT_H

#include "cmd/analysis/census.h"
#include "cmd/cli/spellings.h"
#include "cmd/cli/table.h"

void trc_census_append_json(struct trc_buffer *buffer, const struct trc_census *census,
                            const struct trc_spellings *names);

void trc_census_append_text(struct trc_buffer *buffer, const struct trc_census *census,
                            const struct trc_spellings *names, struct trc_screen screen);

static inline const char *trc_clock_name(uint32_t clock)
{
    static const char *const names[] = {
        [TRC_CLOCK_SYSTEM] = "system",
        [TRC_CLOCK_TSC] = "tsc",
        [TRC_CLOCK_GENERIC_TIMER] = "generic timer",
    };
    return clock < TRC_COUNT_OF(names) ? names[clock] : "unknown";
}

static inline const char *trc_ending_name(enum trc_ending ending)
{
    static const char *const names[] = {
        [TRC_ENDING_UNKNOWN] = "cut short", [TRC_ENDING_RUNNING] = "running",
        [TRC_ENDING_DIED] = "died",         [TRC_ENDING_FAILED] = "failed",
        [TRC_ENDING_STOPPED] = "stopped",
    };
    return names[(size_t)ending < TRC_COUNT_OF(names) ? ending : TRC_ENDING_UNKNOWN];
}

#endif
