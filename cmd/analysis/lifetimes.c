#include "cmd/analysis/lifetimes.h"

#include "format/hash.h"

struct trc_lifetime {
    const char *path;
    uint64_t boot, timers;    /* hashes of the boot's id, and of the names in the whole run */
    int64_t start_ns, end_ns; /* on the monotonic clock */
};

static uint64_t hash_timers(const struct trc_road *road, const struct trc_tally *tally)
{
    uint64_t sum = 0;
    for (uint32_t row = 0; row < tally->rows.count; row++) {
        const struct trc_row_key *key = trc_tally_key(tally, row);
        struct trc_text name = trc_road_name(road, key->name);
        sum += key->kind == TRC_KIND_SPAN ? trc_hash(name.bytes, name.size) : 0;
    }
    return sum;
}

bool trc_lifetimes_add(struct trc_lifetimes *lifetimes, const struct trc_road *road,
                       const struct trc_tally *tally)
{
    uint64_t timers = hash_timers(road, tally);
    TRC_EACH(recording, &road->trace.recordings) {
        const struct trc_header *header = &recording->header;
        if (!trc_header_has_boot_id(header))
            continue;
        const char *path = road->trace.files.items[recording->file].path;
        struct trc_lifetime lifetime = {trc_arena_copy(&lifetimes->paths, trc_text_of(path)),
                                        trc_hash(header->boot_id, sizeof header->boot_id), timers,
                                        header->monotonic_ns + header->start_ns,
                                        header->monotonic_ns + recording->end.end_ns};
        if (!lifetime.path || !trc_array_push(&lifetimes->all, lifetime))
            return false;
    }
    return true;
}

static int compare_starts(const void *left, const void *right)
{
    const struct trc_lifetime *a = left, *b = right;
    int order = TRC_COMPARE(a->boot, b->boot);
    order = order ? order : TRC_COMPARE(a->start_ns, b->start_ns);
    return order ? order : strcmp(a->path, b->path);
}

bool trc_lifetimes_check(struct trc_lifetimes *lifetimes, struct trc_error *error)
{
    trc_array_sort(&lifetimes->all, compare_starts);
    const struct trc_lifetime *last_to_end = lifetimes->all.items;
    TRC_EACH(next, &lifetimes->all) {
        bool overlaps = next->boot == last_to_end->boot && next->start_ns < last_to_end->end_ns;
        if (overlaps && next->timers != last_to_end->timers)
            return trc_fail(error,
                            "%s and %s ran at the same time, with different timers, so they seem "
                            "to be one run; give each run a folder of its own within that one, or "
                            "merge it into one file",
                            last_to_end->path, next->path);
        if (!overlaps || next->end_ns > last_to_end->end_ns)
            last_to_end = next;
    }
    return true;
}

void trc_lifetimes_free(struct trc_lifetimes *lifetimes)
{
    trc_array_free(&lifetimes->all);
    trc_arena_free(&lifetimes->paths);
}
