/* From the names and keys of an event to its site in the registry. */
#ifndef TRC_LIBTRACE_SITE_H
#define TRC_LIBTRACE_SITE_H

#include "libtrace/event.h"

/* At most `limit` + 1, so that a text past the limit shows. */
TRC_HOT size_t trc_size_of(const char *text, size_t stated, size_t limit)
{
    return stated == TRC_UNTIL_NUL_ ? strnlen(trc_or_null(text), limit + 1) : text ? stated : 0;
}

static inline struct trc_text trc_name_text(const char *text, size_t stated)
{
    return (struct trc_text){trc_or_null(text), trc_size_of(text, stated, TRC_MAX_LABEL_SIZE)};
}

/* Sets the event's size, and returns a hash of its keys' addresses and types: 0 if a key's text
 * could change. */
TRC_HOT uint64_t trc_event_measure(struct trc_event *event, uint32_t *text_sizes)
{
    uint64_t signature = 0, is_literal = 1;
    size_t room = TRC_MAX_EVENT_TEXT;
    for (size_t i = 0; i < event->count; i++) {
        const struct trc_arg *arg = &event->args[i];
        signature = (signature ^ signature >> 32 ^ ((uintptr_t)arg->key << 3 | arg->type)) *
                    0x9e3779b97f4a7c15;
        is_literal &= arg->key_is_literal;
        if (arg->type != TRC_STRING_) {
            event->size += sizeof arg->bits;
            continue;
        }
        size_t size = trc_size_of(arg->text, arg->bits, room);
        event->shortened += size > room;
        text_sizes[i] = (uint32_t)TRC_MIN(size, room);
        room -= text_sizes[i];
        event->size += sizeof *text_sizes + text_sizes[i];
    }
    return is_literal ? signature | 1 : 0;
}

/* Sets `event->site`. `keys` has the text of the first `key_count` keys, and the arguments have the
 * rest. Past the limit on labels, an event keeps its place and time but loses its name and
 * metadata. */
void trc_site_identify(struct trc_event *event, struct trc_text name, const struct trc_text *keys,
                       size_t key_count);

/* Has a place in the program remember the site. Only the first signature stays: a place whose keys
 * or types vary looks the others up each time. */
void trc_site_remember(struct trc_site_ *site, uint64_t signature, uint32_t id);

/* The name without any metadata that it carries. */
struct trc_text trc_bare_name(struct trc_text name);

/* Never 0, which stands for a scope: that is not ended by name. */
uint32_t trc_name_hash(struct trc_text bare_name);

#endif
