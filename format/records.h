/* Between the model's structs and protobuf-c's. Messages point into the structs that they came
 * from, and the other way round. Readers return false for values that no writer can have written.
 */
#ifndef TRC_FORMAT_RECORDS_H
#define TRC_FORMAT_RECORDS_H

#include "format/model.h"
#include "schemas/trc.pb-c.h"

#define TRC_MAGIC "trc"

/* A Record whose body is the message at `address`: TRC_RECORD(id, END, end, &message). */
#define TRC_RECORD(id, BODY, field, address)                                                       \
    (&(Trc__Record){PROTOBUF_C_MESSAGE_INIT(&trc__record__descriptor), .recording = (id),          \
                    .body_case = TRC__RECORD__BODY_##BODY, .field = (address)})

static inline ProtobufCBinaryData trc_bytes_field(const void *bytes, size_t size)
{
    return (ProtobufCBinaryData){size, (uint8_t *)bytes};
}

static inline struct trc_text trc_field_text(ProtobufCBinaryData field)
{
    return (struct trc_text){field.len ? (const char *)field.data : "", field.len};
}

static inline bool trc_time_is_valid(int64_t time_ns)
{
    return time_ns >= -TRC_MAX_TIME_NS && time_ns <= TRC_MAX_TIME_NS;
}

Trc__Header trc_header_message(const struct trc_header *header);
Trc__Process trc_process_message(const struct trc_header *header);
Trc__Thread trc_thread_message(const struct trc_thread *thread);
Trc__Chunk trc_chunk_message(const struct trc_chunk *chunk);
Trc__End trc_end_message(const struct trc_end *end);

bool trc_header_read(const Trc__Header *message, struct trc_header *header);
void trc_process_read(const Trc__Process *message, struct trc_header *header);
bool trc_thread_read(const Trc__Thread *message, struct trc_thread *thread);
bool trc_end_read(const Trc__End *message, struct trc_end *end);

/* Returns what is wrong with the chunk, such as a limit that it is past, or NULL. */
const char *trc_chunk_read(const Trc__Chunk *message, struct trc_chunk *chunk);

#endif
