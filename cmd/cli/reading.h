/* What every command that reads traces does first and last. */
#ifndef TRC_CMD_CLI_READING_H
#define TRC_CMD_CLI_READING_H

#include "cmd/cli/command.h"

/* Opens the road, with progress on a terminal. Free the road even after a failure. */
bool trc_reading_start(struct trc_road *road, const struct trc_invocation *invocation,
                       struct trc_error *error);

/* Finds the filter's window anew, after recordings have moved. */
bool trc_reading_set_window(struct trc_road *road, struct trc_error *error);

/* Why a run's figures may be too low, which a gate must tell. */
struct trc_shortfall {
    bool is_incomplete; /* events were dropped, overwritten or lost to damage: no gate may pass */
    bool is_unfinished; /* the window reaches where a recording ends that was never stopped */
};

struct trc_shortfall trc_reading_shortfall(const struct trc_road *road);

/* Once the output is complete: tells the user on standard error of damage, losses, programs that
 * died or still run, and a filter that matched nothing. Returns DONE or DAMAGED. */
enum trc_exit trc_reading_finish(const struct trc_road *road);

/* Appends what trc_reading_finish() would tell, each message ended by a NUL. */
void trc_reading_notes(struct trc_buffer *notes, const struct trc_road *road);

#endif
