/* Values on their way between ranks. All run the same program, so structs travel as they are. */
#ifndef TRC_CMD_MPI_PACKING_H
#define TRC_CMD_MPI_PACKING_H

#include "format/buffer.h"
#include "format/cursor.h"
#include "format/text.h"

/* With a NUL after it, so that it can be used as a string where it arrives. */
static inline void trc_pack_text(struct trc_buffer *bytes, struct trc_text text)
{
    trc_buffer_append_varint(bytes, text.size);
    trc_buffer_append(bytes, text.bytes, text.size);
    trc_buffer_append(bytes, "", 1);
}

static inline struct trc_text trc_unpack_text(struct trc_cursor *cursor)
{
    size_t size = trc_cursor_varint(cursor);
    return (struct trc_text){(const char *)trc_cursor_take(cursor, size + 1), size};
}

#define TRC_PACK(bytes, object) trc_buffer_append(bytes, &(object), sizeof(object))
#define TRC_UNPACK(cursor, object) trc_cursor_copy(cursor, &(object), sizeof(object))

#endif
