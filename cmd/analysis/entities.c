#include "cmd/analysis/entities.h"

#include "schemas/trc.pb-c.h"

static void attachment_free(Trc__Attachment **attachment)
{
    trc__attachment__free_unpacked(*attachment, NULL);
}

uint32_t trc_entities_find(const struct trc_entities *entities, uint32_t process, uint64_t guid)
{
    uint64_t key[] = {process, guid};
    return trc_intern_find(&entities->numbers, TRC_KEY(key));
}

static bool add_entity(struct trc_entities *entities, const struct trc_recording *recording,
                       const Trc__Entity *message)
{
    if (TRC_MAX(message->name, message->type) >= recording->labels.count)
        return true;
    uint64_t key[] = {recording->process, message->guid};
    uint32_t index = trc_intern_add(&entities->numbers, TRC_KEY(key));
    struct trc_entity entity = {message->guid, recording->process,
                                recording->labels.items[message->name],
                                recording->labels.items[message->type]};
    return index < entities->items.count ||
           (index != TRC_NONE && trc_array_push(&entities->items, entity));
}

static bool add_link(struct trc_entities *entities, const struct trc_recording *recording,
                     const Trc__Link *message, struct trc_intern *seen)
{
    struct trc_entity_link link = {
        trc_entities_find(entities, recording->process, message->from_guid), TRC_NONE, TRC_NONE,
        (uint32_t)message->kind};
    if (!message->label_plus_one)
        link.to = trc_entities_find(entities, recording->process, message->to_guid);
    else if (message->label_plus_one <= recording->labels.count)
        link.label = recording->labels.items[message->label_plus_one - 1];
    if (link.from == TRC_NONE || (link.to == TRC_NONE && link.label == TRC_NONE) ||
        link.kind > TRC__LINK_KIND__LINK_IS_LABELLED)
        return true;
    uint32_t index = trc_intern_add(seen, TRC_KEY(link));
    return index < entities->links.count ||
           (index != TRC_NONE && trc_array_push(&entities->links, link));
}

/* Entities first, since a link may come before one of its ends. */
bool trc_entities_read(struct trc_entities *entities, const struct trc_trace *trace)
{
    TRC_AUTO(trc_intern_free) struct trc_intern seen = {};
    for (int reads_links = 0; reads_links <= 1; reads_links++)
        TRC_EACH(attachment, &trace->attachments) {
            const struct trc_recording *recording = &trace->recordings.items[attachment->recording];
            if (recording->header.is_summary)
                continue;
            TRC_AUTO(attachment_free)
            Trc__Attachment *message = trc__attachment__unpack(
                NULL, attachment->packed.size, (const uint8_t *)attachment->packed.bytes);
            if (!message ||
                (!reads_links && message->body_case == TRC__ATTACHMENT__BODY_ENTITY &&
                 !add_entity(entities, recording, message->entity)) ||
                (reads_links && message->body_case == TRC__ATTACHMENT__BODY_LINK &&
                 !add_link(entities, recording, message->link, &seen)))
                return false;
        }
    return true;
}

struct trc_value trc_entities_name(const struct trc_entities *entities,
                                   const struct trc_trace *trace, uint32_t process,
                                   struct trc_value value)
{
    if (value.type != TRC_TYPE_ENTITY)
        return value;
    uint32_t index = trc_entities_find(entities, process, value.bits);
    value.type = index == TRC_NONE ? TRC_TYPE_UNSIGNED : TRC_TYPE_STRING;
    if (index != TRC_NONE) {
        struct trc_text name = trace->names.keys.items[entities->items.items[index].name];
        value.text = name.bytes;
        value.size = (uint32_t)name.size;
    }
    return value;
}

void trc_entities_free(struct trc_entities *entities)
{
    trc_array_free(&entities->items);
    trc_array_free(&entities->links);
    trc_intern_free(&entities->numbers);
}
