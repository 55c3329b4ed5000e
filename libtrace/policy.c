#include "libtrace/policy.h"

#include "format/glob.h"
#include "libtrace/clock.h"
#include "libtrace/lock.h"
#include "libtrace/meters.h"
#include "libtrace/registry.h"

enum verdict {
    UNDECIDED,
    KEPT,
    SKIPPED,
};

struct trc_policy trc_policy = {.plain_gate = UINT64_MAX, .function_gate = UINT64_MAX};
int trc_level_;

/* Under the lock. Each list is its patterns with a NUL after each, and then an empty one. */
static char include[TRC_MAX_PATTERN_LIST + 2], exclude[TRC_MAX_PATTERN_LIST + 2];
static int level;
static bool is_paused;
static uint32_t verdict_count;

static uint8_t verdicts[TRC_MAX_LABELS]; /* atomic; by label */

static void split(char *patterns, const char *list)
{
    for (list = list ? list : ""; *(list += strspn(list, ", "));) {
        size_t size = strcspn(list, ","), kept = size;
        while (list[kept - 1] == ' ')
            kept--;
        patterns = mempcpy(patterns, list, kept);
        *patterns++ = '\0';
        list += size;
    }
    *patterns = '\0';
}

static void publish_level(void)
{
    __atomic_store_n(&trc_level_, is_paused ? 0 : level, __ATOMIC_RELAXED);
}

static void publish_gates(uint32_t generation)
{
    bool is_quick = generation && trc_clock_kind != TRC_CLOCK_SYSTEM && !TRC_POLICY(has_meters);
    bool is_plain = is_quick && !TRC_POLICY(filters_names) && !TRC_POLICY(has_functions) &&
                    TRC_POLICY(max_depth) == UINT32_MAX;
    __atomic_store_n(&trc_policy.is_plain, is_plain, __ATOMIC_RELAXED);
    __atomic_store_n(&trc_policy.plain_gate, is_plain ? generation : UINT64_MAX, __ATOMIC_RELAXED);
    __atomic_store_n(&trc_policy.function_gate, is_quick ? generation : UINT64_MAX,
                     __ATOMIC_RELAXED);
}

void trc_policy_set(const struct trc_options *options, char *unavailable, size_t unavailable_size)
{
    bool has_meters = trc_meters_choose(options->meters, unavailable, unavailable_size);
    TRC_LOCK_TO_END_OF_BLOCK;
    split(include, options->include);
    split(exclude, options->exclude);
    while (verdict_count)
        __atomic_store_n(&verdicts[--verdict_count], UNDECIDED, __ATOMIC_RELAXED);
    bool filters_names = *include || *exclude;
    __atomic_store_n(&trc_policy.filters_names, filters_names, __ATOMIC_RELAXED);
    __atomic_store_n(&trc_policy.has_meters, has_meters, __ATOMIC_RELAXED);
    __atomic_store_n(&trc_policy.max_depth, options->max_depth ? options->max_depth : UINT32_MAX,
                     __ATOMIC_RELAXED);
    level = options->level;
    publish_level();
}

void trc_policy_expect_functions(void)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    __atomic_store_n(&trc_policy.has_functions, true, __ATOMIC_RELAXED);
    publish_gates(__atomic_load_n(&trc_generation_, __ATOMIC_RELAXED));
}

void trc_set_generation(uint32_t generation)
{
    publish_gates(generation);
    __atomic_store_n(&trc_generation_, generation, __ATOMIC_RELEASE);
}

static void set_paused(bool pauses)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    is_paused = pauses;
    publish_level();
}

void trc_pause(void)
{
    set_paused(true);
}

void trc_resume(void)
{
    set_paused(false);
}

static bool any_matches(const char *patterns, struct trc_text name)
{
    for (; *patterns; patterns += strlen(patterns) + 1) {
        struct trc_glob glob = trc_glob_of(patterns);
        if (trc_glob_matches(&glob, name))
            return true;
    }
    return false;
}

TRC_APART uint8_t decide(uint32_t label)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    struct trc_text name = trc_registry_text(label);
    uint8_t verdict =
        (*include && !any_matches(include, name)) || any_matches(exclude, name) ? SKIPPED : KEPT;
    __atomic_store_n(&verdicts[label], verdict, __ATOMIC_RELAXED);
    verdict_count = TRC_MAX(verdict_count, label + 1);
    return verdict;
}

bool trc_policy_skips_name(uint32_t site)
{
    uint32_t label = trc_registry_label_of_site(site);
    uint8_t verdict = __atomic_load_n(&verdicts[label], __ATOMIC_RELAXED);
    return (verdict == UNDECIDED ? decide(label) : verdict) == SKIPPED;
}

bool trc_policy_skips(const struct trc_event *event, uint32_t depth)
{
    return (event->kind != TRC_KIND_ACTIVITY && depth >= TRC_POLICY(max_depth)) ||
           (TRC_POLICY(filters_names) && trc_policy_skips_name(event->site));
}
