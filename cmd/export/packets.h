/* The packets of a Perfetto trace, appended to a buffer, whose `failed` tells of a lack of memory.
 * Names are numbers in the trace's `names`, and each is interned as its number plus one.
 *
 * protobuf-c takes longer over nested messages than an event may cost. So it packs an event's parts
 * one by one, and they are joined here, which works since fields may come in any order. */
#ifndef TRC_CMD_EXPORT_PACKETS_H
#define TRC_CMD_EXPORT_PACKETS_H

#include "format/buffer.h"
#include "format/model.h"
#include "schemas/perfetto.pb-c.h"

#define TRC_NUMBER_TAG(field) ((field) << 3 | PROTOBUF_C_WIRE_TYPE_VARINT)
#define TRC_MESSAGE_TAG(field) ((field) << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)

enum {
    TRC_PACKET_TAG = TRC_MESSAGE_TAG(1),
    TRC_SEQUENCE_ID = 2, /* 1 is the tracing service's own */
    TRC_CLEARS_STATE = 1,
    TRC_NEEDS_STATE = 2,
    TRC_ENVELOPE_ROOM = 48, /* for all of a packet but its event's fields */
};

/* The type and name of an event, packed once. */
struct trc_stencil {
    uint8_t bytes[15];
    uint8_t size;
};

/* An end has no name. */
struct trc_stencil trc_stencil_make(Perfetto__TrackEvent__Type type, uint32_t name);

/* Writes a packet's time, its sequence, and the tag of its event. */
static inline uint8_t *trc_packet_put_head(uint8_t *at, uint64_t timestamp_ns)
{
    static const uint8_t fields[] = {TRC_NUMBER_TAG(10), TRC_SEQUENCE_ID, TRC_NUMBER_TAG(13),
                                     TRC_NEEDS_STATE, TRC_MESSAGE_TAG(11)};
    *at = TRC_NUMBER_TAG(8);
    return mempcpy(trc_put_varint(at + 1, timestamp_ns), fields, sizeof fields);
}

/* An event on the default track with no metadata, whose sizes take one byte each. */
static inline void trc_packet_stamp(struct trc_buffer *buffer, const struct trc_stencil *stencil,
                                    uint64_t timestamp_ns)
{
    uint8_t *start = trc_buffer_room(buffer, TRC_ENVELOPE_ROOM + sizeof *stencil);
    if (!start)
        return;
    uint8_t *at = trc_packet_put_head(start + 2, timestamp_ns);
    *at++ = stencil->size;
    memcpy(at, stencil, sizeof *stencil);
    size_t size = (size_t)(at - start) + stencil->size;
    start[0] = TRC_PACKET_TAG;
    start[1] = (uint8_t)(size - 2);
    buffer->count += size;
}

/* Any other event is gathered in `fields`. */
static inline void trc_packet_add_stencil(struct trc_buffer *fields,
                                          const struct trc_stencil *stencil)
{
    trc_buffer_append(fields, stencil->bytes, stencil->size);
}

static inline void trc_packet_add_track(struct trc_buffer *fields, uint64_t uuid)
{
    trc_buffer_append_varint(fields, TRC_NUMBER_TAG(11));
    trc_buffer_append_varint(fields, uuid);
}

void trc_packet_add_event(struct trc_buffer *fields, const Perfetto__TrackEvent *event);
void trc_packet_add_value(struct trc_buffer *fields, const struct trc_value *value,
                          struct trc_buffer *scratch);
void trc_packet_add_partial_mark(struct trc_buffer *fields);
/* Empties `fields`. */
void trc_packet_event(struct trc_buffer *buffer, struct trc_buffer *fields, uint64_t timestamp_ns);

void trc_packet_track(struct trc_buffer *buffer, Perfetto__TrackDescriptor *track);

/* Forgets the interned names, and sets the track of the events that name none. */
void trc_packet_restart(struct trc_buffer *buffer, uint64_t track_uuid);

/* The keys of metadata are interned apart from the names of events. */
void trc_packet_intern(struct trc_buffer *buffer, uint32_t name, struct trc_text text, bool is_key);

static inline ProtobufCBinaryData trc_packet_bytes(struct trc_text text)
{
    return (ProtobufCBinaryData){text.size, (uint8_t *)text.bytes};
}

#endif
