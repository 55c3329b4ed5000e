/* The YAML file of `-c`, and the filter that comes of it. */
#include "cmd/cli/config.h"
#include "tests/fuzz/harness.h"

#define CONFIG "trc.yaml"

int __real_regcomp(regex_t *regex, const char *pattern, int flags);

/* glibc's regcomp() and regexec() overflow the stack or take gigabytes on back-references and on
 * repeats of repeats. They are not what is tested here, so the linker sends calls through this. */
int __wrap_regcomp(regex_t *regex, const char *pattern, int flags)
{
    size_t repeats = 0;
    for (const char *at = pattern; *at; at++)
        repeats += strchr("+*?", *at) != NULL;
    bool is_tame = strlen(pattern) <= 32 && repeats <= 2 && !strpbrk(pattern, "{\\");
    return is_tame ? __real_regcomp(regex, pattern, flags) : REG_ESIZE;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    TRC_AUTO(trc_filter_free) struct trc_filter filter = {};
    TRC_AUTO(trc_buffer_free) struct trc_buffer renamed = {};
    TRC_AUTO(trc_budgets_free) struct trc_budgets budgets = {};
    struct trc_error error;
    fuzz_clear_folder();
    fuzz_write_file(CONFIG, data, size);
    if (!trc_config_load(CONFIG, trc_yaml_read_bytes, &filter, &budgets, &error)) {
        /* A message without a line is libcyaml's, about something that the outline let through. */
        REQUIRE(strncmp(error.message, CONFIG ":", strlen(CONFIG ":")) == 0);
        REQUIRE(strtol(error.message + strlen(CONFIG ":"), NULL, 10) > 0);
        return 0;
    }
    trc_filter_fingerprint(&filter);
    trc_filter_rename(&filter, trc_text_of("request 17"), &renamed);
    return 0;
}
