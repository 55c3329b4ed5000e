/* The recorder's variables. Each line of the input is an entry of the environment. */
#include "format/array.h"
#include "libtrace/settings.h"
#include "tests/fuzz/harness.h"

#include <unistd.h>

static void read_variables(void)
{
    struct trc_options options = {.output = "app.trc"};
    if (trc_settings_from_environment(&options, &(struct trc_error){}))
        REQUIRE(trc_settings_are_valid(&options));
    REQUIRE(trc_rank_plus_one() <= INT32_MAX);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *entries[8] = {}, **own_environment = environ;
    struct trc_cursor input = trc_cursor_of(data, size);
    for (size_t i = 0; input.left && i + 1 < TRC_COUNT_OF(entries); i++)
        entries[i] = fuzz_take_line(&input);
    environ = entries;
    read_variables();
    environ = own_environment;
    for (size_t i = 0; entries[i]; i++)
        free(entries[i]);
    return 0;
}
