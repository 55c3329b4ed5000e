/* Puts back what an import kept of an event among its values: its phase, its other fields, and the
 * shape of its arguments. import/keys.h says how they are kept. */
#ifndef TRC_CMD_EXPORT_RESTORE_H
#define TRC_CMD_EXPORT_RESTORE_H

#include "cmd/export/nesting.h"
#include "cmd/import/keys.h"
#include "format/block.h"
#include "format/trace.h"

/* What each of a trace's names means as a key. */
struct trc_key_roles {
    const struct trc_intern *names;
    TRC_ARRAY(struct trc_key_role {
        uint8_t role;
        uint32_t subject; /* of a companion */
    }) by_name;
};

/* False without memory. */
bool trc_key_roles_prepare(struct trc_key_roles *roles, const struct trc_trace *trace);

/* Set the first three, and zero the rest. */
struct trc_restorer {
    const struct trc_key_roles *roles;
    struct trc_buffer *buffer;
    uint64_t id_salt; /* if not 0, it keeps ids apart from those of the trace's other files */

    /* Of the event at hand. */
    const struct trc_value *kept[TRC_KEY_COUNT]; /* NULL for those that it lacks */
    TRC_ARRAY(struct trc_member) args, fields;
};

/* Makes the span the event at hand. `own` is NULL, or a value that the caller writes itself. */
void trc_restorer_load(struct trc_restorer *restorer, const struct trc_block *block,
                       const struct trc_span *span, const struct trc_value *own);

/* The text of one of `kept`, or an empty one. */
struct trc_text trc_restored_text(const struct trc_restorer *restorer, enum trc_key key);

/* The event's phase if that is one of `phases`, and otherwise the first of those. */
char trc_restored_phase(const struct trc_restorer *restorer, const char *phases);

/* The name of a counter, less the id and the series that the import added to it. */
struct trc_text trc_restored_counter_name(const struct trc_restorer *restorer, uint32_t name);

/* Each of these appends members to an open object, with a comma before each. */
void trc_restore_category(struct trc_restorer *restorer);
void trc_restore_id(struct trc_restorer *restorer, bool is_salted);
void trc_restore_begin(struct trc_restorer *restorer, char phase); /* all fields but those two */
void trc_restore_end(struct trc_restorer *restorer);
void trc_restore_args(struct trc_restorer *restorer);

void trc_restorer_free(struct trc_restorer *restorer);

#endif
