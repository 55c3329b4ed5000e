#include "cmd/analysis/filter.h"
#include "tests/unit/unit.h"

#include <fnmatch.h>
#include <stdio.h>

#define TEXT(literal) ((struct trc_text){literal, sizeof literal - 1})

static bool matches_text(const char *pattern, struct trc_text text)
{
    struct trc_glob glob = trc_glob_of(pattern);
    return trc_glob_matches(&glob, text);
}

#define MATCHES(pattern, literal) matches_text(pattern, TEXT(literal))

TRC_TEST(a_glob_must_match_the_whole_text)
{
    CU_ASSERT(MATCHES("net.*", "net.read") && !MATCHES("net.*", "my.net.read"));
    CU_ASSERT(MATCHES("*.png", "a/b.png") && !MATCHES("*.png", "b.png~") &&
              !MATCHES("*.png", "png"));
    CU_ASSERT(MATCHES("*et*", "net.read") && !MATCHES("et", "net"));
    CU_ASSERT(MATCHES("", "") && !MATCHES("", "a") && MATCHES("*", ""));
}

TRC_TEST(a_question_mark_is_one_character_of_any_size)
{
    CU_ASSERT(MATCHES("caf?", "caf\u00e9") && !MATCHES("caf??", "caf\u00e9"));
    CU_ASSERT(MATCHES("?", "\U0001f600") && !MATCHES("*??", "\U0001f600"));
    CU_ASSERT(MATCHES("[\u03b1-\u03c9]", "\u03bb") && !MATCHES("[\u03b1-\u03c9]", "\u00e9"));
}

TRC_TEST(nul_and_stray_bytes_are_characters)
{
    CU_ASSERT(MATCHES("a?b", "a\0b") && MATCHES("*b", "a\0b") && !MATCHES("a", "a\0b"));
    CU_ASSERT(MATCHES("???", "\xff\xe2\x82") && MATCHES("*\xff", "a\xff"));
    CU_ASSERT(!MATCHES("[\u00e9]", "\xe9") && !MATCHES("*\xa9", "\u00e9"));
}

TRC_TEST(a_name_pasted_as_it_is_matches_itself)
{
    CU_ASSERT(MATCHES("operator[]", "operator[]") && MATCHES("vector<int*>", "vector<int*>"));
    CU_ASSERT(MATCHES("grid[3]", "grid[3]") && MATCHES("grid[3]", "grid3"));
    CU_ASSERT(MATCHES("C:\\temp\\", "C:\\temp\\") && MATCHES("*::operator[]", "map::operator[]"));
}

TRC_TEST(brackets_hold_classes)
{
    CU_ASSERT(MATCHES("[[:digit:]_]", "7") && MATCHES("[[:digit:]_]", "_"));
    CU_ASSERT(!MATCHES("[[:digit:]_]", "d") && MATCHES("[^[:upper:]]", "\u00e9"));
}

TRC_TEST(many_stars_do_not_take_exponential_time)
{
    char pattern[202] = "", text[5000];
    for (size_t i = 0; i < 200; i++)
        pattern[i] = "*a"[i % 2];
    pattern[200] = 'b';
    memset(text, 'a', sizeof text);
    CU_ASSERT(!matches_text(pattern, (struct trc_text){text, sizeof text}));
    text[sizeof text - 1] = 'b';
    CU_ASSERT(matches_text(pattern, (struct trc_text){text, sizeof text}));
}

TRC_TEST(random_globs_agree_with_fnmatch)
{
    const char *pieces[] = {"a",    "b",    "*",     "*",    "?",    "\\*",
                            "[ab]", "[!a]", "[a-c]", "[]-]", "[\\]]"};
    unsigned seed = 1, matched = 0, wrong = 0;
    for (int round = 0; round < 200000; round++) {
        char pattern[64] = "", text[8] = "";
        char *end = pattern;
        for (int count = rand_r(&seed) % 6; count > 0; count--)
            end = stpcpy(end, pieces[rand_r(&seed) % TRC_COUNT_OF(pieces)]);
        for (int size = rand_r(&seed) % 7; size > 0; size--)
            text[size - 1] = "aaabbc*]-"[rand_r(&seed) % 9];
        bool expected = fnmatch(pattern, text, 0) == 0;
        matched += expected;
        if (matches_text(pattern, trc_text_of(text)) != expected && !wrong++)
            printf("\"%s\" on \"%s\"\n", pattern, text);
    }
    CU_ASSERT(wrong == 0 && matched > 10000);
}

static bool renames(const char *pattern, const char *to, struct trc_text name,
                    struct trc_text expected)
{
    TRC_AUTO(trc_filter_free) struct trc_filter filter = {};
    TRC_AUTO(trc_buffer_free) struct trc_buffer renamed = {};
    struct trc_error error;
    trc_buffer_append_string(&renamed, "left over");
    return trc_filter_add_rename(&filter, pattern, to, &error) &&
           trc_filter_add_rename(&filter, "^.*$", "fallback", &error) &&
           trc_filter_rename(&filter, name, &renamed) &&
           trc_text_equal((struct trc_text){(char *)renamed.items, renamed.count}, expected);
}

TRC_TEST(the_first_matching_rule_replaces_its_first_match)
{
    CU_ASSERT(renames("[0-9]+", "N", TEXT("step 12 of 30"), TEXT("step N of 30")));
    CU_ASSERT(renames("[0-9]+", "N", TEXT("step"), TEXT("fallback")));
    CU_ASSERT(renames("#[0-9]+$", "", TEXT("a\0b#1"), TEXT("a\0b")));
    CU_ASSERT(renames("(a)|(b)(c)", "\\3\\2\\1\\\\\\0", TEXT("<bc>"), TEXT("<cb\\bc>")));
}

static uint64_t fingerprint(const char *first, const char *second, const char *excluded)
{
    TRC_AUTO(trc_filter_free) struct trc_filter filter = {};
    struct trc_error error;
    CU_ASSERT(trc_globs_add(&filter.include, first, &error) &&
              trc_globs_add(&filter.include, second, &error) &&
              trc_globs_add(&filter.exclude, excluded, &error));
    return trc_filter_fingerprint(&filter);
}

TRC_TEST(a_fingerprint_ignores_the_order_of_globs_but_not_their_list)
{
    CU_ASSERT(fingerprint("a", "b", "c") == fingerprint("b", "a", "c"));
    CU_ASSERT(fingerprint("a", "b", "c") != fingerprint("a", "c", "b"));
    CU_ASSERT(fingerprint("a", "a", "c") != fingerprint("b", "b", "c"));
}
