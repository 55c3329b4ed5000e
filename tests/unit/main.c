#include "tests/unit/unit.h"

#include <CUnit/Basic.h>
#include <stdlib.h>
#include <string.h>

static struct trc_test *tests;
static struct trc_test **end_of_tests = &tests;

void trc_test_register(struct trc_test *test)
{
    *end_of_tests = test;
    end_of_tests = &test->next;
}

static bool run_tests(const char *suite_name, const char *wanted)
{
    CU_pSuite suite = CU_add_suite(suite_name, NULL, NULL);
    if (!suite)
        return false;
    for (const struct trc_test *test = tests; test; test = test->next)
        if (strstr(test->name, wanted) && !CU_add_test(suite, test->name, test->run))
            return false;
    CU_basic_set_mode(CU_BRM_VERBOSE);
    /* CUnit reports success when assertions fail, and when nothing ran. */
    return CU_basic_run_tests() == CUE_SUCCESS && CU_get_number_of_tests_run() > 0 &&
           CU_get_number_of_failure_records() == 0;
}

int main(int count, char **words)
{
    if (CU_initialize_registry() != CUE_SUCCESS)
        return EXIT_FAILURE;
    bool passed = run_tests(words[0], count > 1 ? words[1] : "");
    CU_cleanup_registry();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
