/* The recorder's variables, a line for each. */
#include "format/array.h"
#include "libtrace/settings.h"
#include "tests/fuzz/harness.h"

#include <stdio.h>

static const char *const variables[] = {"TRC_KEEP", "TRC_ON_FULL", "RANK", "WORLD_SIZE"};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* setenv() would keep every value for ever. */
    static char entries[TRC_COUNT_OF(variables)][512];
    struct trc_cursor input = trc_cursor_of(data, size);
    for (size_t i = 0; i < TRC_COUNT_OF(variables); i++) {
        TRC_AUTO(fuzz_free_string) char *value = fuzz_take_line(&input);
        snprintf(entries[i], sizeof entries[i], "%s=%s", variables[i], value);
        putenv(entries[i]);
    }
    struct trc_options options = {.output = "app.trc"};
    if (trc_settings_from_environment(&options, &(struct trc_error){0}))
        REQUIRE(trc_settings_are_valid(&options));
    REQUIRE(trc_rank_plus_one() <= INT32_MAX);
    return 0;
}
