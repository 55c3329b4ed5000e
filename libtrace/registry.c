#include "libtrace/registry.h"

#include "format/hash.h"
#include "libtrace/event.h"
#include "libtrace/live_file.h"
#include "libtrace/lock.h"

enum {
    OWN_ROOM = 1024,                   /* in bytes, and so in labels too */
    MOST_ENTITIES_AND_LINKS = 1000000, /* which keeps them within what a reader takes */
};

static struct {
    uint8_t *log;
    uint32_t size;
    uint32_t usable_size; /* atomic; the live file has the entries before it */
    uint32_t label_count;
    uint32_t attachment_count;
    size_t text_size;
    struct trc_live_file *live;
    uint32_t label_entries[TRC_MAX_LABELS];
    uint32_t buckets[1 << 18]; /* the id of the newest entry with each hash */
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
    registry.log = trc_map_memory(NULL, TRC_MAX_LOG_SIZE);
    registry.size = TRC_FIRST_SITE * TRC_LOG_ALIGNMENT;
    return registry.log;
}

static struct trc_log_entry *entry_of(uint32_t id)
{
    return (struct trc_log_entry *)(registry.log + (size_t)id * TRC_LOG_ALIGNMENT);
}

/* The part of a body that tells entries apart. An entity is found by its GUID alone. */
static struct trc_text identifying_part(uint32_t kind, struct trc_text body)
{
    return (struct trc_text){body.bytes, kind == TRC_ENTRY_ENTITY ? sizeof(uint64_t) : body.size};
}

static struct trc_text body_of(const struct trc_log_entry *entry)
{
    return (struct trc_text){(const char *)(entry + 1), entry->size};
}

TRC_HOT uint32_t *bucket_of(const struct query *query)
{
    struct trc_text part = identifying_part(query->kind, query->body);
    uint64_t hash = part.size ? trc_hash(part.bytes, part.size) : 0;
    return &registry
                .buckets[(hash + query->label * 4 + query->kind) % TRC_COUNT_OF(registry.buckets)];
}

TRC_HOT uint32_t find(const uint32_t *bucket, const struct query *query)
{
    for (uint32_t id = __atomic_load_n(bucket, __ATOMIC_ACQUIRE); id;
         id = entry_of(id)->next_in_bucket) {
        const struct trc_log_entry *entry = entry_of(id);
        if (entry->kind == query->kind &&
            (entry->kind == TRC_ENTRY_LABEL || entry->label == query->label) &&
            trc_text_equal(identifying_part(entry->kind, body_of(entry)),
                           identifying_part(query->kind, query->body)))
            return id;
    }
    return 0;
}

static bool is_attachment(const struct query *query)
{
    return query->kind == TRC_ENTRY_ENTITY || query->kind == TRC_ENTRY_LINK;
}

static bool has_room(const struct query *query, size_t spare)
{
    if (query->kind == TRC_ENTRY_LABEL &&
        (registry.label_count + spare >= TRC_MAX_LABELS ||
         registry.text_size + query->body.size + spare > TRC_MAX_LABEL_TEXT))
        return false;
    if (is_attachment(query) && registry.attachment_count == MOST_ENTITIES_AND_LINKS)
        return false;
    return registry.size + trc_log_entry_size(query->body.size) + spare <= TRC_MAX_LOG_SIZE;
}

static __attribute__((noinline)) uint32_t add(uint32_t *bucket, const struct query *query,
                                              size_t spare)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    uint32_t id = find(bucket, query);
    if (id || !trc_registry_open() || !has_room(query, spare))
        return id;
    bool is_label = query->kind == TRC_ENTRY_LABEL;
    id = registry.size / TRC_LOG_ALIGNMENT;
    *entry_of(id) =
        (struct trc_log_entry){query->kind, is_label ? registry.label_count++ : query->label,
                               (uint32_t)query->body.size, *bucket};
    trc_copy_bytes(entry_of(id) + 1, query->body.bytes, query->body.size);
    if (is_label)
        registry.label_entries[entry_of(id)->label] = id;
    registry.attachment_count += is_attachment(query);
    registry.text_size += is_label ? query->body.size : 0;
    uint32_t size = registry.size + (uint32_t)trc_log_entry_size(query->body.size);
    __atomic_store_n(&registry.size, size, __ATOMIC_RELEASE);
    if (registry.live)
        trc_live_copy_log(registry.live, registry.log, size);
    /* Last, so that no event uses the entry before the live file has it. */
    __atomic_store_n(bucket, id, __ATOMIC_RELEASE);
    __atomic_store_n(&registry.usable_size, size, __ATOMIC_RELEASE);
    return id;
}

/* Inlined, so that the search for a name keeps only the steps that a label needs. */
TRC_HOT uint32_t find_or_add(const struct query *query, size_t spare)
{
    uint32_t *bucket = bucket_of(query);
    uint32_t id = find(bucket, query);
    return id ? id : add(bucket, query, spare);
}

uint32_t trc_registry_label(struct trc_text text)
{
    uint32_t id = find_or_add(&(struct query){TRC_ENTRY_LABEL, 0, text}, OWN_ROOM);
    return id ? entry_of(id)->label : TRC_NO_LABEL;
}

uint32_t trc_registry_site(enum trc_kind kind, uint32_t label, const uint32_t *keys, size_t count)
{
    return find_or_add(&(struct query){kind, label, {(const char *)keys, count * sizeof *keys}},
                       OWN_ROOM);
}

/* A name's plain site most often follows its label, which saves the second look-up. */
uint32_t trc_registry_span_site(struct trc_text name)
{
    uint32_t id = find_or_add(&(struct query){TRC_ENTRY_LABEL, 0, name}, OWN_ROOM);
    if (!id)
        return 0;
    uint32_t label = entry_of(id)->label;
    uint32_t next = id + (uint32_t)(trc_log_entry_size(name.size) / TRC_LOG_ALIGNMENT);
    const struct trc_log_entry *entry = entry_of(next);
    if (next * TRC_LOG_ALIGNMENT < __atomic_load_n(&registry.usable_size, __ATOMIC_ACQUIRE) &&
        entry->kind == TRC_KIND_SPAN && entry->label == label && !entry->size)
        return next;
    return trc_registry_site(TRC_KIND_SPAN, label, NULL, 0);
}

uint32_t trc_registry_own_site(enum trc_kind kind, const char *name)
{
    uint32_t id = find_or_add(&(struct query){TRC_ENTRY_LABEL, 0, trc_text_of(name)}, 0);
    uint32_t label = id ? entry_of(id)->label : 0;
    uint32_t keys[] = {label << 8 | TRC_TYPE_SIGNED, label << 8 | TRC_TYPE_UNSIGNED};
    return find_or_add(
        &(struct query){
            kind, label, {(const char *)keys, kind == TRC_KIND_ACTIVITY ? sizeof keys : 0}},
        0);
}

uint32_t trc_registry_label_of_site(uint32_t site)
{
    return entry_of(site)->label;
}

struct trc_text trc_registry_text(uint32_t label)
{
    return body_of(entry_of(registry.label_entries[label]));
}

bool trc_registry_add(uint32_t kind, struct trc_text body)
{
    return find_or_add(&(struct query){kind, 0, body}, OWN_ROOM);
}

bool trc_registry_has_entity(uint64_t guid)
{
    struct query query = {TRC_ENTRY_ENTITY, 0, {(const char *)&guid, sizeof guid}};
    return find(bucket_of(&query), &query);
}

void trc_registry_recount(void)
{
    registry.size = TRC_MAX(registry.size, TRC_FIRST_SITE * TRC_LOG_ALIGNMENT);
    registry.label_count = 0;
    for (uint32_t id = TRC_FIRST_SITE; id < registry.size / TRC_LOG_ALIGNMENT;
         id += (uint32_t)(trc_log_entry_size(entry_of(id)->size) / TRC_LOG_ALIGNMENT))
        registry.label_count += entry_of(id)->kind == TRC_ENTRY_LABEL;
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
