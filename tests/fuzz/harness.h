/* What every fuzzer shares. A target is a file fuzz_NAME.c and its name in meson.build. */
#ifndef TRC_TESTS_FUZZ_HARNESS_H
#define TRC_TESTS_FUZZ_HARNESS_H

#include "format/cursor.h"
#include "format/error.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Makes a finding of a broken invariant. Unlike assert(), it is heard with stderr closed. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
[[noreturn]] void fuzz_fail(const char *condition, const char *file, int line);

/* The first call moves the process to an empty folder of its own under TMPDIR, so that fuzzers use
 * plain file names. Each call removes the files of the input before. */
void fuzz_clear_folder(void);

/* Creates a file in that folder. */
int fuzz_create(const char *name);
void fuzz_write_file(const char *name, const void *bytes, size_t size);

/* Takes the input up to a newline, or all that is left, as a string for fuzz_free_string(). */
char *fuzz_take_line(struct trc_cursor *input);

static inline void fuzz_free_string(char **string)
{
    free(*string);
}

#endif
