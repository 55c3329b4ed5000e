/* Durations and counts, against the C library's reading of their numbers. */
#include "cmd/cli/units.h"
#include "format/array.h"
#include "format/model.h"
#include "tests/fuzz/harness.h"

#include <math.h>

static bool is_in_some_unit(long double number, int64_t duration_ns)
{
    static const long double units_ns[] = {1, 1e3, 1e6, 1e9, 60e9, 3600e9};
    for (size_t i = 0; i < TRC_COUNT_OF(units_ns); i++)
        if (fabsl(number * units_ns[i] - duration_ns) <= 1e-15 * (double)duration_ns)
            return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trc_cursor input = trc_cursor_of(data, size);
    TRC_AUTO(fuzz_free_string) char *text = fuzz_take_line(&input);
    struct trc_error error;
    uint64_t count;
    int64_t duration_ns;
    bool negative;
    if (trc_parse_count(text, 1, UINT32_MAX, &count, &error))
        REQUIRE(count == strtoull(text, NULL, 10) && 1 <= count && count <= UINT32_MAX);
    if (trc_parse_duration(text, &duration_ns, &error))
        REQUIRE(is_in_some_unit(strtold(text, NULL), duration_ns));
    if (trc_parse_signed_duration(text, &negative, &duration_ns, &error))
        REQUIRE(0 <= duration_ns && duration_ns <= TRC_MAX_TIME_NS);
    return 0;
}
