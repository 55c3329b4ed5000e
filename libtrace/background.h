/* The threads that encode the rings and write the .trc file. They do every write, with all signals
 * blocked, so SIGPIPE and SIGXFSZ never reach the program. */
#ifndef TRC_LIBTRACE_BACKGROUND_H
#define TRC_LIBTRACE_BACKGROUND_H

/* For an open session. Returns 0 or an errno. Only a forked child may call it under the locks of
 * malloc() or the C library, with the shield raised. */
int trc_background_start(bool may_hold_locks);

/* Returns once all that was recorded before the call is written, or the recording has failed. */
void trc_background_flush(void);
/* The same, but it gives up after a second. */
void trc_background_try_flush(void);

/* trc_flush() for a query, which needs the ledger up to date but no new copy of a summary. */
int trc_background_catch_up(void);

/* Finishes the file, and returns when no writer runs. */
void trc_background_stop(void);

#endif
