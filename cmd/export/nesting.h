/* Writes an imported event's values as the JSON that they were, by the rules of import/keys.h. */
#ifndef TRC_CMD_EXPORT_NESTING_H
#define TRC_CMD_EXPORT_NESTING_H

#include "format/buffer.h"
#include "format/model.h"

struct trc_member {
    struct trc_text key;
    const char *path; /* as long as the key, with a dot wherever that nests; or NULL if nowhere */
    const struct trc_value *value;
    bool is_string; /* whatever it looks like */
};

/* Whatever the value holds, the result is strict JSON. */
void trc_append_member_value(struct trc_buffer *buffer, const struct trc_member *member);

/* Appends an object, and spoils the members. */
void trc_append_nested(struct trc_buffer *buffer, struct trc_member *members, size_t count);

#endif
