/* Sends a trace down the whole road, and through the commands at its end. */
#ifndef TRC_TESTS_FUZZ_EXERCISE_H
#define TRC_TESTS_FUZZ_EXERCISE_H

#include "tests/fuzz/harness.h"

#define FUZZ_TRACE "input.trc"

/* Reads FUZZ_TRACE, which may be refused. If it is not, every command must take it too. The
 * fuzzer's input only picks the filter and the commands, since all of them would be too slow. */
void fuzz_exercise(const uint8_t *data, size_t size);

#endif
