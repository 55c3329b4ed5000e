#include "libtrace/meter_table.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>

#define KEY(name) TRC_METER_PREFIX name
#define HARDWARE(event) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##event
#define SOFTWARE(event) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##event
#define CACHE(cache, operation, result)                                                            \
    PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 |    \
                            PERF_COUNT_HW_CACHE_RESULT_##result << 16

/* The two sides of a ratio are neighbours, so that they tend to share a group of counters. */
struct trc_meter trc_meter_table[64] = {
    [TRC_METER_CPU] = {KEY("cpu_ns"), "cpu", 0, 0},
    [TRC_METER_USER] = {KEY("user_ns"), "cpu", 0, 0},
    [TRC_METER_SYSTEM] = {KEY("system_ns"), "cpu", 0, 0},
    [TRC_METER_FAULTS] = {KEY("faults"), NULL, 0, 0},
    [TRC_METER_MAJOR_FAULTS] = {KEY("major_faults"), "faults", 0, 0},
    [TRC_METER_SWITCHES] = {KEY("switches"), NULL, 0, 0},
    [TRC_METER_INVOLUNTARY_SWITCHES] = {KEY("involuntary_switches"), "switches", 0, 0},
    [TRC_METER_RSS] = {KEY("rss_bytes"), "rss", 0, 0},
    {KEY("cycles"), NULL, HARDWARE(CPU_CYCLES)},
    {KEY("instructions"), NULL, HARDWARE(INSTRUCTIONS)},
    {KEY("branches"), NULL, HARDWARE(BRANCH_INSTRUCTIONS)},
    {KEY("branch_misses"), NULL, HARDWARE(BRANCH_MISSES)},
    {KEY("l1d_loads"), "l1d", CACHE(L1D, READ, ACCESS)},
    {KEY("l1d_load_misses"), "l1d", CACHE(L1D, READ, MISS)},
    {KEY("l1d_stores"), "l1d", CACHE(L1D, WRITE, ACCESS)},
    {KEY("l1d_store_misses"), "l1d", CACHE(L1D, WRITE, MISS)},
    {KEY("llc_loads"), "llc", CACHE(LL, READ, ACCESS)},
    {KEY("llc_load_misses"), "llc", CACHE(LL, READ, MISS)},
    {KEY("llc_stores"), "llc", CACHE(LL, WRITE, ACCESS)},
    {KEY("llc_store_misses"), "llc", CACHE(LL, WRITE, MISS)},
    {KEY("stalls_frontend"), "stalls", HARDWARE(STALLED_CYCLES_FRONTEND)},
    {KEY("stalls_backend"), "stalls", HARDWARE(STALLED_CYCLES_BACKEND)},
    {KEY("ref_cycles"), NULL, HARDWARE(REF_CPU_CYCLES)},
    {KEY("task_clock_ns"), "task_clock", SOFTWARE(TASK_CLOCK)},
    {KEY("page_faults"), NULL, SOFTWARE(PAGE_FAULTS)},
};

struct word {
    struct trc_text typed;
    char name[32]; /* in lower case with underscores; empty if it is too long */
};

static bool next_word(const char **list, struct word *word)
{
    static const char separators[] = ", \t\n";
    if (!*list)
        return false;
    const char *start = *list + strspn(*list, separators);
    *word = (struct word){.typed = {start, strcspn(start, separators)}};
    *list = start + word->typed.size;
    for (size_t i = 0; i < word->typed.size && word->typed.size < sizeof word->name; i++) {
        int byte = (unsigned char)start[i];
        word->name[i] = (char)(byte == '-' ? '_' : byte >= 'A' && byte <= 'Z' ? byte | ' ' : byte);
    }
    return word->typed.size > 0;
}

static bool read_raw_code(const char *name, uint64_t *code)
{
    size_t digits = *name == 'r' ? strspn(name + 1, "0123456789abcdef") : 0;
    if (!digits || digits > 16 || name[1 + digits])
        return false;
    *code = strtoull(name + 1, NULL, 16);
    return true;
}

static trc_meter_set meters_named(const char *name)
{
    trc_meter_set set = 0;
    for (unsigned i = 0; i < TRC_NAMED_METERS; i++) {
        const char *family = trc_meter_table[i].family;
        if (!strcmp(name, trc_meter_name(i)) || (family && !strcmp(name, family)))
            set |= TRC_METER_BIT(i);
    }
    return set;
}

static trc_meter_set raw_meter(uint64_t code)
{
    for (unsigned i = TRC_NAMED_METERS; i < TRC_COUNT_OF(trc_meter_table); i++) {
        struct trc_meter *meter = &trc_meter_table[i];
        if (!*meter->key) {
            *meter = (struct trc_meter){.perf_type = PERF_TYPE_RAW, .perf_config = code};
            snprintf(meter->key, sizeof meter->key, KEY("r%04" PRIx64), code);
        }
        if (meter->perf_config == code)
            return TRC_METER_BIT(i);
    }
    return 0;
}

bool trc_meters_check(const char *list, struct trc_error *error)
{
    trc_meter_set named = 0;
    int raw_count = 0;
    for (struct word word; next_word(&list, &word);) {
        uint64_t code;
        if (read_raw_code(word.name, &code))
            raw_count++;
        else if (meters_named(word.name))
            named |= meters_named(word.name);
        else
            return trc_fail(error,
                            "no meter is named \"%.*s\"; use cpu, faults, switches, rss, cycles, "
                            "ref_cycles, instructions, stalls, branches, branch_misses, l1d, llc, "
                            "task_clock, page_faults, or a raw code such as r01c7",
                            (int)TRC_MIN(word.typed.size, 80), word.typed.bytes);
    }
    int count = __builtin_popcountll(named) + raw_count;
    return count <= TRC_MAX_CHOSEN_METERS ||
           trc_fail(error, "that is %d meters, and the limit is %d", count, TRC_MAX_CHOSEN_METERS);
}

trc_meter_set trc_meter_set_of(const char *list, char *unavailable, size_t unavailable_size)
{
    trc_meter_set set = 0;
    for (struct word word; next_word(&list, &word);) {
        uint64_t code;
        trc_meter_set found =
            read_raw_code(word.name, &code) ? raw_meter(code) : meters_named(word.name);
        if (!found)
            trc_meter_list_append(unavailable, unavailable_size, word.name);
        set |= found;
    }
    return set;
}

void trc_meter_list_append(char *list, size_t size, const char *name)
{
    size_t used = size ? strlen(list) : 0;
    if (used + (used > 0) + strlen(name) < size)
        snprintf(list + used, size - used, "%s%s", used ? "," : "", name);
}
