#include "tests/unit/unit.h"

#include "cmd/analysis/noise.h"

#include <math.h>

/* With one degree of freedom t is Cauchy's, and with two it has a closed form too. */
TRC_TEST(critical_values_match_the_closed_forms)
{
    for (int power = 2; power < 24; power++) {
        double tail = ldexp(1, -power);
        CU_ASSERT_DOUBLE_EQUAL(trc_critical_t(tail, 1) * tan(M_PI * tail), 1, 1e-6);
        CU_ASSERT_DOUBLE_EQUAL(
            trc_critical_t(tail, 2) * sqrt(2 * tail * (1 - tail)) / (1 - 2 * tail), 1, 1e-6);
    }
}

TRC_TEST(critical_values_match_the_usual_table)
{
    CU_ASSERT_DOUBLE_EQUAL(trc_critical_t(0.025, 8), 2.306, 0.001);
    CU_ASSERT_DOUBLE_EQUAL(trc_critical_t(0.0005, 8), 5.041, 0.001);
    CU_ASSERT_DOUBLE_EQUAL(trc_critical_t(0.0005, 40), 3.551, 0.001);
    CU_ASSERT_DOUBLE_EQUAL(trc_critical_t(0.025, 1000), 1.962, 0.001);
}

TRC_TEST(timers_lend_each_other_freedom_only_as_far_as_they_are_alike)
{
    const double alike[] = {9, 10, 11, 10, 9, 11}, apart[] = {1e-4, 1, 1e4, 1e-2, 1e2, 1e6};
    CU_ASSERT_DOUBLE_EQUAL(trc_typical_variance(alike, 6, 8).freedom, 32, 0.01);
    CU_ASSERT(trc_typical_variance(apart, 6, 8).freedom < 0.5);
    CU_ASSERT(trc_typical_variance(alike, 3, 8).freedom == 0);
}

TRC_TEST(a_noisy_timer_keeps_its_own_variance)
{
    struct trc_variance typical = {10, 24};
    CU_ASSERT(trc_moderate_variance((struct trc_variance){90, 8}, typical).value == 90);
    CU_ASSERT(trc_moderate_variance((struct trc_variance){2, 8}, typical).value == 8);
}
