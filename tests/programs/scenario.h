/* Small programs for the recorder's tests in tests/cli/, run as `scenarios NAME WORD...`. */
#ifndef TRC_TESTS_PROGRAMS_SCENARIO_H
#define TRC_TESTS_PROGRAMS_SCENARIO_H

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <trc.h>
#include <unistd.h>

/* `words` ends with NULL, and so does each table with a NULL name. */
struct scenario {
    const char *name;
    void (*run)(char **words);
};

extern const struct scenario basic_scenarios[], death_scenarios[], fork_scenarios[],
    signal_scenarios[], thread_scenarios[], volume_scenarios[], activity_scenarios[],
    identity_scenarios[], script_scenarios[];

#define REQUIRE(condition) ((condition) ? (void)0 : fail(#condition, __FILE__, __LINE__))
[[noreturn]] void fail(const char *condition, const char *file, int line);

/* Record to app.trc, and require success. */
void start(void);
void stop(void);

/* Prints a line that the test reads as a named number. */
void report(const char *name, int64_t value);
void report_peak_memory(void);
/* Prints "ready", and returns when standard input is closed. */
void wait_for_test(void);

int64_t number(const char *word);
int64_t monotonic_ns(void);
void sleep_ms(int ms);
void record_spans(const char *name, int64_t count);

/* The function's argument points to the thread's number, an int, counted from 0. */
void start_threads(int count, void *(*function)(void *));
void join_threads(void);

#endif
