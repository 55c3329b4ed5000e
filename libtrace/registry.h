/* The labels and sites that the process has used, as the log that format/live.h describes. It
 * outlasts recordings and unloaded plugins, and is inherited by a forked child.
 *
 * It is not a trc_intern, because look-ups take no lock and additions come from signal handlers. */
#ifndef TRC_LIBTRACE_REGISTRY_H
#define TRC_LIBTRACE_REGISTRY_H

#include "format/live.h"

/* Callers hold the lock. False without memory. */
bool trc_registry_open(void);

/* Returns the label's index, or TRC_NO_LABEL past the limits. */
uint32_t trc_registry_label(struct trc_text text);
constexpr uint32_t TRC_NO_LABEL = UINT32_MAX;

/* Returns the site's id, or 0 past the limits. Each key is `label << 8 | type`. */
uint32_t trc_registry_site(enum trc_kind kind, uint32_t label, const uint32_t *keys, size_t count);
/* Both of those in one, for a span with no metadata. */
uint32_t trc_registry_span_site(struct trc_text name);

/* A site with one of the library's own names and no keys. These have room past the limits. */
uint32_t trc_registry_own_site(enum trc_kind kind, const char *name);

uint32_t trc_registry_label_of_site(uint32_t site);
struct trc_text trc_registry_text(uint32_t label);

/* Adds an entity or a link, unless it is there. False past the limits. */
bool trc_registry_add(uint32_t kind, struct trc_text body);
bool trc_registry_has_entity(uint64_t guid);

/* In a child that was forked in the middle of an addition. */
void trc_registry_recount(void);

/* The bytes below `*size` never change. */
const uint8_t *trc_registry_log(uint32_t *size);

/* From now on, until it is given NULL, every entry is copied to `live`. Callers hold the lock. */
struct trc_live_file;
void trc_registry_copy_to(struct trc_live_file *live);

#endif
