/* GUIDs, entities and their links. They stand in the registry, and so in every later recording. */
#include "format/hash.h"
#include "format/intern.h"
#include "libtrace/event.h"
#include "libtrace/registry.h"

#include <errno.h>

uint64_t trc_guid_static(const char *text)
{
    return trc_guid_of(trc_or_null(text), strlen(trc_or_null(text)));
}

uint64_t trc_guid_next(void)
{
    static uint64_t next;
    return __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED) & INT64_MAX;
}

static uint32_t label_of(const char *text)
{
    text = trc_or_null(text);
    return trc_registry_label((struct trc_text){text, strnlen(text, TRC_MAX_LABEL_SIZE)});
}

/* Past the registry's limits the entity has a GUID alone, which readers show as a number. */
uint64_t trc_entity(const char *name, const char *type)
{
    struct trc_log_entity entity = {trc_guid_next(), label_of(name), label_of(type)};
    if (entity.name != TRC_NO_LABEL && entity.type != TRC_NO_LABEL)
        trc_registry_add(TRC_ENTRY_ENTITY, TRC_KEY(entity));
    return entity.guid;
}

int trc_entity_link(uint64_t from, enum trc_link link, uint64_t to)
{
    if ((unsigned)link > TRC_LINK_IS_LABELLED || !trc_registry_has_entity(from) ||
        !trc_registry_has_entity(to))
        return -EINVAL;
    struct trc_log_link entry = {from, to, link, 0};
    return trc_registry_add(TRC_ENTRY_LINK, TRC_KEY(entry)) ? 0 : -ENOSPC;
}

int trc_entity_label(uint64_t entity, const char *text)
{
    if (!trc_registry_has_entity(entity))
        return -EINVAL;
    struct trc_log_link entry = {entity, 0, TRC_LINK_IS_LABELLED, label_of(text) + 1};
    return entry.label_plus_one && trc_registry_add(TRC_ENTRY_LINK, TRC_KEY(entry)) ? 0 : -ENOSPC;
}
