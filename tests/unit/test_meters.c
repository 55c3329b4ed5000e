#include "libtrace/counters.h"
#include "libtrace/meters.h"
#include "tests/unit/unit.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define NO_VALUE UINT64_MAX

enum {
    PAGES = 500
};

struct span {
    size_t count;
    struct trc_arg values[TRC_MAX_METER_VALUES];
};

static char unavailable[512];
static struct trc_thread_meters *meters;

static bool choose(const char *list)
{
    trc_meters_release(&meters);
    return trc_meters_choose(list, unavailable, sizeof unavailable);
}

static struct span end(uint32_t level)
{
    struct span span;
    span.count = trc_meters_end(&meters, level, span.values);
    return span;
}

static uint64_t value(const struct span *span, const char *name)
{
    for (size_t i = 0; i < span->count; i++)
        if (!strcmp(span->values[i].key + strlen(TRC_METER_PREFIX), name))
            return span->values[i].bits;
    return NO_VALUE;
}

static void touch_new_pages(void)
{
    size_t page_size = (size_t)getpagesize(), size = PAGES * page_size;
    volatile char *bytes =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)bytes, size, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < size; at += page_size)
        bytes[at] = 1;
}

static int count_descriptors(int flags)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 1024; descriptor++)
        count += fcntl(descriptor, F_GETFD) == flags;
    return count;
}

TRC_TEST(names_may_have_any_case_hyphens_and_spaces)
{
    struct trc_error error;
    CU_ASSERT(trc_meters_check(" CPU, Branch-Misses ,l1d llc_loads,,R01C7", &error));
    CU_ASSERT(trc_meters_check("", &error) && !choose("") && !choose(NULL));
    CU_ASSERT(trc_meter_set_of("Major-Faults, rss", NULL, 0) ==
              (TRC_METER_BIT(TRC_METER_MAJOR_FAULTS) | TRC_METER_BIT(TRC_METER_RSS)));
    CU_ASSERT(*trc_meter_table[TRC_NAMED_METERS - 1].key);
}

TRC_TEST(an_unknown_name_and_too_many_meters_are_refused)
{
    struct trc_error error;
    CU_ASSERT(!trc_meters_check("cpu,Cylces", &error) && strstr(error.message, "\"Cylces\""));
    CU_ASSERT(!trc_meters_check("r", &error) && !trc_meters_check("r0x1", &error));
    CU_ASSERT(!trc_meters_check("r12345678901234567", &error));
    char list[256] = "";
    for (int count = 1; count <= 32; count++) {
        sprintf(list + strlen(list), "r%x,", count);
        CU_ASSERT(trc_meters_check(list, &error) == (count <= 31));
    }
}

TRC_TEST(two_spellings_of_a_raw_code_are_one_meter)
{
    trc_meter_set set = trc_meter_set_of("r1C7,r0001c7", NULL, 0);
    unsigned meter = trc_meter_set_take_first(&set);
    CU_ASSERT(!set && trc_meter_table[meter].perf_config == 0x1c7);
    CU_ASSERT_STRING_EQUAL(trc_meter_table[meter].key, "trc.meter.r01c7");
}

TRC_TEST(an_outer_span_includes_the_faults_of_an_inner_one)
{
    CU_ASSERT(choose("cpu,faults,switches,rss") && !*unavailable);
    trc_meters_begin(&meters, 1);
    touch_new_pages();
    trc_meters_begin(&meters, 2);
    touch_new_pages();
    struct span inner = end(2);
    touch_new_pages();
    struct span outer = end(1);
    CU_ASSERT(inner.count == 8 && outer.count == 8 && value(&inner, "faults") >= PAGES);
    CU_ASSERT(value(&outer, "faults") >= value(&inner, "faults") + 2 * PAGES);
    CU_ASSERT(value(&outer, "cpu_ns") > value(&inner, "cpu_ns"));
    CU_ASSERT(value(&outer, "rss_bytes") >= (uint64_t)getpagesize() * 2 * PAGES);
}

/* Containers often forbid perf_event_open(), and then these must be named as unavailable. */
TRC_TEST(software_events_are_counted_through_perf_or_named_as_unavailable)
{
    if (!choose("task_clock,page_faults")) {
        CU_ASSERT_STRING_EQUAL(unavailable, "task_clock_ns,page_faults");
        printf("(perf is unavailable) ");
        return;
    }
    trc_meters_begin(&meters, 1);
    touch_new_pages();
    struct span span = end(1);
    CU_ASSERT(span.count == 2 && value(&span, "task_clock_ns") > 0);
    CU_ASSERT(value(&span, "page_faults") >= PAGES && value(&span, "page_faults") < 20 * PAGES);

    struct trc_counters counters;
    trc_counters_open(&counters, trc_meter_set_of("task_clock,page_faults", NULL, 0));
    CU_ASSERT(counters.count == 2 && counters.items[0].group_size == 2);
    trc_counters_close(&counters);
}

TRC_TEST(an_unavailable_meter_has_no_value)
{
    const char *names[] = {"instructions", "stalls_backend", "llc_stores", "page_faults"};
    CU_ASSERT(choose("cpu_ns,instructions,stalls_backend,llc_stores,page_faults"));
    trc_meters_begin(&meters, 1);
    struct span span = end(1);
    CU_ASSERT(value(&span, "cpu_ns") != NO_VALUE && value(&span, "user_ns") == NO_VALUE);
    for (size_t i = 0; i < TRC_COUNT_OF(names); i++)
        CU_ASSERT(!strstr(unavailable, names[i]) || value(&span, names[i]) == NO_VALUE);
}

TRC_TEST(a_multiplexed_count_is_scaled_and_one_that_never_ran_has_no_value)
{
    struct trc_sample begin = {100, 1000, 500};
    uint64_t advance;
    bool scaled = false;
    CU_ASSERT(trc_sample_advance(&begin, &(struct trc_sample){130, 1400, 900}, &advance, &scaled));
    CU_ASSERT(advance == 30 && !scaled);
    CU_ASSERT(!trc_sample_advance(&begin, &(struct trc_sample){100, 1400, 500}, &advance, &scaled));
    CU_ASSERT(trc_sample_advance(&begin, &(struct trc_sample){130, 1400, 600}, &advance, &scaled));
    CU_ASSERT(advance == 120 && scaled);
}

TRC_TEST(a_span_too_deep_or_without_a_begin_has_no_values)
{
    CU_ASSERT(choose("faults") && end(1).count == 0);
    trc_meters_begin(&meters, TRC_MAX_METERED_DEPTH);
    trc_meters_begin(&meters, TRC_MAX_METERED_DEPTH + 1);
    CU_ASSERT(end(TRC_MAX_METERED_DEPTH + 1).count == 0 && end(0).count == 0);
    CU_ASSERT(end(TRC_MAX_METERED_DEPTH).count == 2);
    CU_ASSERT(end(TRC_MAX_METERED_DEPTH).count == 0);
}

TRC_TEST(descriptors_close_on_exec_and_on_release_and_errno_is_kept)
{
    choose("rss,cycles,task_clock,page_faults");
    int inherited = count_descriptors(0), private = count_descriptors(FD_CLOEXEC);
    errno = EDOM;
    trc_meters_begin(&meters, 1);
    end(1);
    CU_ASSERT(errno == EDOM);
    CU_ASSERT(count_descriptors(0) == inherited && count_descriptors(FD_CLOEXEC) > private);
    trc_meters_release(&meters);
    CU_ASSERT(!meters && count_descriptors(FD_CLOEXEC) == private);
}
