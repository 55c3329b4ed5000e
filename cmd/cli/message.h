/* Messages and progress, on standard error. */
#ifndef TRC_CMD_CLI_MESSAGE_H
#define TRC_CMD_CLI_MESSAGE_H

#include <stdint.h>

/* One line that starts with "trc: ", made safe for a terminal. */
void trc_print_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Shows how far the work is once it has taken a second, and clears the line when it is all done.
 * For one thread at a time, and only if standard error is a terminal. */
void trc_show_progress(uint64_t done, uint64_t total);

#endif
