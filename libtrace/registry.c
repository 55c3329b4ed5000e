#include "libtrace/registry.h"

#include "format/hash.h"
#include "libtrace/live_file.h"
#include "libtrace/lock.h"

#include <sys/mman.h>

enum {
    OWN_ROOM = 1024, /* in bytes, and so in labels too */
};

static struct {
    uint8_t *log;
    uint32_t size;
    uint32_t label_count;
    size_t text_size;
    struct trc_live_file *live;
    uint32_t buckets[1 << 17]; /* the id of the newest entry with each hash */
} registry;

struct query {
    uint32_t kind;
    uint32_t label; /* 0 when the entry is a label */
    struct trc_text body;
};

bool trc_registry_open(void)
{
    if (registry.log)
        return true;
    void *log = mmap(NULL, TRC_MAX_LOG_SIZE, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (log == MAP_FAILED)
        return false;
    registry.log = log;
    registry.size = TRC_FIRST_SITE * TRC_LOG_ALIGNMENT;
    return true;
}

static struct trc_log_entry *entry_of(uint32_t id)
{
    return (struct trc_log_entry *)(void *)(registry.log + (size_t)id * TRC_LOG_ALIGNMENT);
}

static uint32_t *bucket_of(const struct query *query)
{
    uint64_t hash = query->body.size ? trc_hash(query->body.bytes, query->body.size) : 0;
    return &registry
                .buckets[(hash + query->label * 4 + query->kind) % TRC_COUNT_OF(registry.buckets)];
}

static uint32_t find(const uint32_t *bucket, const struct query *query)
{
    for (uint32_t id = __atomic_load_n(bucket, __ATOMIC_ACQUIRE); id;
         id = entry_of(id)->next_in_bucket) {
        const struct trc_log_entry *entry = entry_of(id);
        if (entry->kind == query->kind &&
            (entry->kind == TRC_ENTRY_LABEL || entry->label == query->label) &&
            trc_text_equal((struct trc_text){(const char *)(entry + 1), entry->size}, query->body))
            return id;
    }
    return 0;
}

static bool has_room(const struct query *query, size_t spare)
{
    if (query->kind == TRC_ENTRY_LABEL &&
        (registry.label_count + spare >= TRC_MAX_LABELS ||
         registry.text_size + query->body.size + spare > TRC_MAX_LABEL_TEXT))
        return false;
    return registry.size + trc_log_entry_size(query->body.size) + spare <= TRC_MAX_LOG_SIZE;
}

static __attribute__((noinline)) uint32_t add(uint32_t *bucket, const struct query *query,
                                              size_t spare)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    uint32_t id = find(bucket, query);
    if (id || !has_room(query, spare))
        return id;
    bool is_label = query->kind == TRC_ENTRY_LABEL;
    id = registry.size / TRC_LOG_ALIGNMENT;
    *entry_of(id) =
        (struct trc_log_entry){query->kind, is_label ? registry.label_count++ : query->label,
                               (uint32_t)query->body.size, *bucket};
    if (query->body.size)
        memcpy(entry_of(id) + 1, query->body.bytes, query->body.size);
    registry.text_size += is_label ? query->body.size : 0;
    uint32_t size = registry.size + (uint32_t)trc_log_entry_size(query->body.size);
    __atomic_store_n(&registry.size, size, __ATOMIC_RELEASE);
    if (registry.live)
        trc_live_copy_log(registry.live, registry.log, size);
    /* Last, so that no event uses the entry before the live file has it. */
    __atomic_store_n(bucket, id, __ATOMIC_RELEASE);
    return id;
}

static uint32_t find_or_add(struct query query, size_t spare)
{
    uint32_t *bucket = bucket_of(&query);
    uint32_t id = find(bucket, &query);
    return id ? id : add(bucket, &query, spare);
}

uint32_t trc_registry_label(struct trc_text text)
{
    uint32_t id = find_or_add((struct query){TRC_ENTRY_LABEL, 0, text}, OWN_ROOM);
    return id ? entry_of(id)->label : TRC_NO_LABEL;
}

uint32_t trc_registry_site(enum trc_kind kind, uint32_t label, const uint32_t *keys, size_t count)
{
    return find_or_add((struct query){kind, label, {(const char *)keys, count * sizeof *keys}},
                       OWN_ROOM);
}

uint32_t trc_registry_own_site(enum trc_kind kind, const char *name)
{
    uint32_t label =
        entry_of(find_or_add((struct query){TRC_ENTRY_LABEL, 0, trc_text_of(name)}, 0))->label;
    return find_or_add((struct query){kind, label, {"", 0}}, 0);
}

const uint8_t *trc_registry_log(uint32_t *size)
{
    *size = __atomic_load_n(&registry.size, __ATOMIC_ACQUIRE);
    return registry.log;
}

void trc_registry_copy_to(struct trc_live_file *live)
{
    registry.live = live;
    if (live)
        trc_live_copy_log(live, registry.log, registry.size);
}
