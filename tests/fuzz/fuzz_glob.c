/* A pattern, a newline, and any bytes to match. */
#include "format/glob.h"
#include "tests/fuzz/harness.h"

#include <fnmatch.h>

/* fnmatch() differs by design on bytes past ASCII, and on sets and escapes that are not whole. */
static bool is_plain(struct trc_text text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.bytes[i] & 0x80 || strchr("[\\", text.bytes[i]))
            return false;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trc_cursor input = trc_cursor_of(data, size);
    TRC_AUTO(fuzz_free_string) char *pattern = fuzz_take_line(&input);
    struct trc_text text = {(const char *)input.at, input.left};
    struct trc_glob glob = trc_glob_of(pattern);
    bool matches = trc_glob_matches(&glob, text);
    if (is_plain(glob.pattern) && is_plain(text)) {
        char *string = strndup(text.bytes, text.size);
        REQUIRE(matches == (fnmatch(pattern, string, 0) == 0));
        free(string);
    }
    glob.shape = TRC_GLOB_GENERAL;
    REQUIRE(matches == trc_glob_matches(&glob, text));
    return 0;
}
