/* A condition, a newline, and a value to test: as text, and its first bytes as each number. */
#include "cmd/analysis/where.h"
#include "tests/fuzz/harness.h"

static bool holds(const struct trc_condition *condition, enum trc_type type, uint64_t bits)
{
    return trc_condition_holds(condition, &(struct trc_value){.type = type, .bits = bits});
}

static void test_values(const struct trc_condition *condition, struct trc_cursor input)
{
    struct trc_value text = {
        .type = TRC_TYPE_STRING, .size = (uint32_t)input.left, .text = (const char *)input.at};
    uint64_t bits;
    trc_cursor_copy(&input, &bits, sizeof bits);
    bool holds_for_text = trc_condition_holds(condition, &text);
    bool holds_for_bool = holds(condition, TRC_TYPE_BOOL, bits & 1);
    REQUIRE(!condition->is_ordering || (!holds_for_text && !holds_for_bool));
    bool holds_if_signed = holds(condition, TRC_TYPE_SIGNED, bits);
    REQUIRE(holds_if_signed == holds(condition, TRC_TYPE_UNSIGNED, bits) || bits > INT64_MAX);
    holds(condition, TRC_TYPE_DOUBLE, bits);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trc_cursor input = trc_cursor_of(data, size);
    TRC_AUTO(fuzz_free_string) char *text = fuzz_take_line(&input);
    struct trc_condition condition;
    struct trc_error error = {};
    if (trc_condition_parse(text, &condition, &error)) {
        test_values(&condition, input);
        trc_condition_free(&condition);
    } else {
        REQUIRE(*error.message);
    }
    return 0;
}
