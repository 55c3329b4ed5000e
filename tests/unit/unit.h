/* Unit tests on CUnit. A test file includes this, defines its tests with TRC_TEST, and is named in
 * meson.build. It becomes a program that runs them all, or those whose names contain its argument.
 *
 *     TRC_TEST(an_empty_glob_matches_only_empty_text)
 *     {
 *         CU_ASSERT(...);
 *     }
 */
#ifndef TRC_TESTS_UNIT_UNIT_H
#define TRC_TESTS_UNIT_UNIT_H

#include <CUnit/CUnit.h>

struct trc_test {
    const char *name;
    void (*run)(void);
    struct trc_test *next;
};

void trc_test_register(struct trc_test *test);

/* A test registers itself, so that none can be written and then left out of a list. */
#define TRC_TEST(name)                                                                             \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static struct trc_test test = {#name, name, NULL};                                         \
        trc_test_register(&test);                                                                  \
    }                                                                                              \
    static void name(void)

#endif
