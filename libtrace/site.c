#include "libtrace/site.h"

#include "format/hash.h"
#include "libtrace/registry.h"
#include "libtrace/traceme.h"

static uint32_t label_of(struct trc_text text, struct trc_event *event)
{
    event->shortened += text.size > TRC_MAX_LABEL_SIZE;
    return trc_registry_label(
        (struct trc_text){text.bytes, TRC_MIN(text.size, TRC_MAX_LABEL_SIZE)});
}

/* The values that a counter or an activity has by its kind take its name as their key, which gives
 * each name columns of its own. Returns 0 past the limits. */
static uint32_t site_of(struct trc_event *event, uint32_t label, const struct trc_text *key_texts,
                        size_t key_count)
{
    uint32_t keys[event->count + 2];
    size_t count = 0;
    if (event->kind == TRC_KIND_ACTIVITY) {
        keys[count++] = label << 8 | TRC_TYPE_SIGNED;
        keys[count++] = label << 8 | TRC_TYPE_UNSIGNED;
    }
    for (size_t i = 0; i < event->count; i++) {
        uint32_t key =
            event->kind == TRC_KIND_COUNTER
                ? label
                : label_of(i < key_count ? key_texts[i]
                                         : trc_name_text(event->args[i].key, TRC_UNTIL_NUL_),
                           event);
        if (key == TRC_NO_LABEL)
            return 0;
        keys[count++] = key << 8 | event->args[i].type;
    }
    return trc_registry_site((enum trc_kind)event->kind, label, keys, count);
}

void trc_site_identify(struct trc_event *event, struct trc_text name, const struct trc_text *keys,
                       size_t key_count)
{
    uint32_t label = event->kind == TRC_KIND_ANNOTATE ? 0 : label_of(name, event);
    event->site = label == TRC_NO_LABEL ? 0 : site_of(event, label, keys, key_count);
    if (event->site)
        return;
    int kind = event->kind == TRC_KIND_COUNTER ? TRC_KIND_INSTANT : event->kind;
    *event = trc_plain_event(kind, trc_registry_own_site((enum trc_kind)kind, "trc.unnamed"), 0);
    event->shortened = 1;
}

void trc_site_remember(struct trc_site_ *site, uint64_t signature, uint32_t id)
{
    uint64_t none = 0;
    if (__atomic_compare_exchange_n(&site->signature, &none, signature, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED))
        __atomic_store_n(&site->id, id, __ATOMIC_RELEASE);
}

struct trc_text trc_bare_name(struct trc_text name)
{
    return trc_traceme_has_metadata(name) ? trc_traceme_open(&(struct trc_traceme){}, name) : name;
}

uint32_t trc_name_hash(struct trc_text bare_name)
{
    return (uint32_t)trc_hash(bare_name.bytes, TRC_MIN(bare_name.size, TRC_MAX_LABEL_SIZE)) | 1;
}
