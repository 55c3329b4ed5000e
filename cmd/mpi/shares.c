#include "cmd/mpi/shares.h"

#include "cmd/mpi/packing.h"
#include "format/hash.h"
#include "format/load.h"

#include <sys/stat.h>

enum {
    /* Cataloging and checking a file takes about this part of the time of reading it. */
    CATALOG_SHARE = 20,
    /* Each rank gets chunks from all over the plan, since a run may be of only a part of that. */
    STRIPES = 64,
};

struct file {
    uint64_t size;
    uint32_t index;
};

struct dealing {
    TRC_ARRAY(struct file) files; /* largest first */
    TRC_ARRAY(uint64_t) loads;    /* by rank */
    TRC_ARRAY(uint32_t) ranks;    /* by file */
    uint64_t total, heaviest;
};

static void dealing_free(struct dealing *dealing)
{
    trc_array_free(&dealing->files);
    trc_array_free(&dealing->loads);
    trc_array_free(&dealing->ranks);
}

static int compare_sizes(const void *left, const void *right)
{
    const struct file *a = left, *b = right;
    return a->size != b->size ? TRC_COMPARE(b->size, a->size) : TRC_COMPARE(a->index, b->index);
}

/* A file that is not there goes to a rank all the same, which then says so. */
static bool weigh(struct dealing *dealing, const struct trc_inputs *inputs)
{
    for (uint32_t i = 0; i < inputs->paths.count; i++) {
        struct stat status = {.st_mode = S_IFREG};
        const char *path = inputs->paths.items[i];
        stat(path, &status);
        if (strcmp(path, "-") == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
            strcmp(path, "/dev/stdin") == 0 || !S_ISREG(status.st_mode))
            return false;
        dealing->files.items[i] = (struct file){(uint64_t)status.st_size + 1, i};
    }
    return true;
}

static void deal(struct dealing *dealing)
{
    trc_array_sort(&dealing->files, compare_sizes);
    TRC_EACH(file, &dealing->files) {
        uint64_t *lightest = dealing->loads.items;
        TRC_EACH(load, &dealing->loads)
            lightest = *load < *lightest ? load : lightest;
        *lightest += file->size;
        dealing->ranks.items[file->index] = (uint32_t)(lightest - dealing->loads.items);
        dealing->total += file->size;
        dealing->heaviest = TRC_MAX(dealing->heaviest, *lightest);
    }
}

bool trc_share_files(const struct trc_inputs *inputs, unsigned ranks, struct trc_buffer *bytes)
{
    TRC_AUTO(dealing_free) struct dealing dealing = {};
    if (!trc_array_resize(&dealing.files, inputs->paths.count) ||
        !trc_array_resize(&dealing.ranks, inputs->paths.count) ||
        !trc_array_resize(&dealing.loads, ranks) || !weigh(&dealing, inputs))
        return false;
    deal(&dealing);
    /* JSON would have to be converted by every rank, which is most of the work. */
    bool shares_chunks =
        dealing.heaviest > dealing.total / ranks + dealing.total / CATALOG_SHARE + 1 &&
        trc_starts_as_trace(inputs->paths.items[dealing.files.items[0].index]);
    for (size_t i = 0; i < inputs->paths.count; i++) {
        trc_buffer_append_varint(bytes, shares_chunks ? TRC_EVERY_RANK : dealing.ranks.items[i]);
        trc_pack_text(bytes, trc_text_of(inputs->paths.items[i]));
    }
    return !bytes->failed;
}

void trc_share_chunks(struct trc_road *road, unsigned rank, unsigned ranks)
{
    const struct trc_located_chunk *chunks = road->trace.chunks.items;
    uint64_t total = 0, before = 0;
    TRC_EACH(chunk, &road->plan)
        total += chunks[*chunk].chunk.size;
    /* A stripe of less than a few chunks would be hit or missed by chance. */
    uint64_t stripes = TRC_MIN(road->plan.count / ranks / STRIPES + 1, STRIPES) * ranks;
    size_t kept = 0;
    TRC_EACH(chunk, &road->plan) {
        if (before / (total / stripes + 1) % ranks == rank)
            road->plan.items[kept++] = *chunk;
        before += chunks[*chunk].chunk.size;
    }
    road->plan.count = kept;
}

uint64_t trc_plan_fingerprint(const struct trc_road *road)
{
    uint64_t parts[] = {(uint64_t)road->trace.duration_ns, road->trace.streams.count};
    TRC_EACH(chunk, &road->plan) {
        parts[0] = trc_hash(parts, sizeof parts);
        parts[1] = road->trace.chunks.items[*chunk].chunk.hash;
    }
    return trc_hash(parts, sizeof parts);
}
