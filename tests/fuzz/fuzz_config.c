/* The YAML file of `-c`, and the filter that comes of it. */
#include "cmd/cli/config.h"
#include "tests/fuzz/harness.h"

#define CONFIG "trc.yaml"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    TRC_AUTO(trc_filter_free) struct trc_filter filter = {0};
    TRC_AUTO(trc_buffer_free) struct trc_buffer renamed = {0};
    struct trc_error error;
    fuzz_clear_folder();
    fuzz_write_file(CONFIG, data, size);
    if (!trc_config_load(CONFIG, &filter, &error)) {
        /* A message without a line is libcyaml's, about something that the outline let through. */
        REQUIRE(strncmp(error.message, CONFIG ":", strlen(CONFIG ":")) == 0);
        REQUIRE(strtol(error.message + strlen(CONFIG ":"), NULL, 10) > 0);
        return 0;
    }
    trc_filter_fingerprint(&filter);
    trc_filter_rename(&filter, trc_text_of("request 17"), &renamed);
    return 0;
}
