/* The entities of a trace, and the links between them. */
#ifndef TRC_CMD_ANALYSIS_ENTITIES_H
#define TRC_CMD_ANALYSIS_ENTITIES_H

#include "format/block.h"
#include "format/trace.h"

/* Each run counts out its own GUIDs, so equal ones from different processes are different entities.
 */
struct trc_entity {
    uint64_t guid;
    uint32_t process; /* as in struct trc_recording */
    uint32_t name;    /* numbers in the trace's `names` */
    uint32_t type;
};

struct trc_entity_link {
    uint32_t from;  /* indexes in `items` */
    uint32_t to;    /* TRC_NONE if the link leads to a label, */
    uint32_t label; /* which is this name */
    uint32_t kind;  /* a LinkKind of trc.proto */
};

struct trc_entities {
    TRC_ARRAY(struct trc_entity) items;
    TRC_ARRAY(struct trc_entity_link) links; /* without repeats, or ends that are not known */
    struct trc_intern numbers;
};

/* False without memory. */
bool trc_entities_read(struct trc_entities *entities, const struct trc_trace *trace);

/* Returns an index in `items`, or TRC_NONE. */
uint32_t trc_entities_find(const struct trc_entities *entities, uint32_t process, uint64_t guid);

/* A value that is an entity as its name, or as a number if it has none. Others stay as they are. */
struct trc_value trc_entities_name(const struct trc_entities *entities,
                                   const struct trc_trace *trace, uint32_t process,
                                   struct trc_value value);

void trc_entities_free(struct trc_entities *entities);

#endif
