#include "cmd/export/packets.h"

#include "cmd/cli/escape.h"

enum {
    ANNOTATION_TAG = TRC_MESSAGE_TAG(4),
    ANNOTATION_ROOM = 48, /* for all but a string value */
    EVENT_ROOM = 96,      /* with no annotation, and one flow at most */
};

static Perfetto__TracePacket new_packet(uint32_t sequence_flags)
{
    Perfetto__TracePacket packet = PERFETTO__TRACE_PACKET__INIT;
    packet.has_trusted_packet_sequence_id = true;
    packet.trusted_packet_sequence_id = TRC_SEQUENCE_ID;
    packet.has_sequence_flags = sequence_flags != 0;
    packet.sequence_flags = sequence_flags;
    return packet;
}

/* Finishes a message of `size` bytes that stands two bytes into the buffer's room, which is where
 * it stays unless it is long. */
static void enclose(struct trc_buffer *buffer, uint8_t tag, size_t size)
{
    uint8_t *start = buffer->items + buffer->count, prefix[TRC_MAX_VARINT_SIZE];
    size_t prefix_size = (size_t)(trc_put_varint(prefix, size) - prefix);
    if (prefix_size > 1)
        memmove(start + 1 + prefix_size, start + 2, size);
    *start = tag;
    trc_put_varint(start + 1, size);
    buffer->count += 1 + prefix_size + size;
}

static void append_packet(struct trc_buffer *buffer, const Perfetto__TracePacket *packet)
{
    size_t size = perfetto__trace_packet__get_packed_size(packet);
    uint8_t *at = trc_buffer_room(buffer, TRC_ENVELOPE_ROOM + size);
    if (at)
        enclose(buffer, TRC_PACKET_TAG, perfetto__trace_packet__pack(packet, at + 2));
}

struct trc_stencil trc_stencil_make(Perfetto__TrackEvent__Type type, uint32_t name)
{
    Perfetto__TrackEvent event = PERFETTO__TRACK_EVENT__INIT;
    event.has_type = true;
    event.type = type;
    event.has_name_iid = type != PERFETTO__TRACK_EVENT__TYPE__END;
    event.name_iid = (uint64_t)name + 1;
    struct trc_stencil stencil = {};
    stencil.size = (uint8_t)perfetto__track_event__pack(&event, stencil.bytes);
    return stencil;
}

void trc_packet_add_event(struct trc_buffer *fields, const Perfetto__TrackEvent *event)
{
    uint8_t *at = trc_buffer_room(fields, EVENT_ROOM);
    if (at)
        fields->count += perfetto__track_event__pack(event, at);
}

static void add_annotation(struct trc_buffer *fields, const Perfetto__DebugAnnotation *annotation,
                           size_t text_size)
{
    uint8_t *at = trc_buffer_room(fields, ANNOTATION_ROOM + text_size);
    if (at)
        enclose(fields, ANNOTATION_TAG, perfetto__debug_annotation__pack(annotation, at + 2));
}

void trc_packet_add_value(struct trc_buffer *fields, const struct trc_value *value,
                          struct trc_buffer *scratch)
{
    Perfetto__DebugAnnotation annotation = PERFETTO__DEBUG_ANNOTATION__INIT;
    annotation.has_name_iid = true;
    annotation.name_iid = (uint64_t)value->key + 1;
    scratch->count = 0;
    switch (value->type) {
    case TRC_TYPE_SIGNED:
        annotation.value_case = PERFETTO__DEBUG_ANNOTATION__VALUE_INT_VALUE;
        annotation.int_value = value->integer;
        break;
    case TRC_TYPE_UNSIGNED:
    case TRC_TYPE_ENTITY:
        annotation.value_case = PERFETTO__DEBUG_ANNOTATION__VALUE_UINT_VALUE;
        annotation.uint_value = value->bits;
        break;
    case TRC_TYPE_DOUBLE:
        annotation.value_case = PERFETTO__DEBUG_ANNOTATION__VALUE_DOUBLE_VALUE;
        annotation.double_value = value->real;
        break;
    case TRC_TYPE_BOOL:
        annotation.value_case = PERFETTO__DEBUG_ANNOTATION__VALUE_BOOL_VALUE;
        annotation.bool_value = value->bits != 0;
        break;
    default:
        trc_append_valid_text(scratch, trc_value_text(value));
        fields->failed |= !trc_buffer_room(scratch, 0) || scratch->failed;
        annotation.value_case = PERFETTO__DEBUG_ANNOTATION__VALUE_STRING_VALUE;
        annotation.string_value = (ProtobufCBinaryData){scratch->count, scratch->items};
    }
    add_annotation(fields, &annotation, scratch->count);
}

void trc_packet_add_partial_mark(struct trc_buffer *fields)
{
    Perfetto__DebugAnnotation annotation = PERFETTO__DEBUG_ANNOTATION__INIT;
    annotation.has_name = true;
    annotation.name = trc_packet_bytes(trc_text_of(TRC_PARTIAL_KEY));
    annotation.value_case = PERFETTO__DEBUG_ANNOTATION__VALUE_BOOL_VALUE;
    annotation.bool_value = true;
    add_annotation(fields, &annotation, annotation.name.len);
}

void trc_packet_event(struct trc_buffer *buffer, struct trc_buffer *fields, uint64_t timestamp_ns)
{
    uint8_t *start = trc_buffer_room(buffer, TRC_ENVELOPE_ROOM + fields->count);
    buffer->failed |= fields->failed;
    if (start && fields->count) {
        uint8_t *at = trc_put_varint(trc_packet_put_head(start + 2, timestamp_ns), fields->count);
        memcpy(at, fields->items, fields->count);
        enclose(buffer, TRC_PACKET_TAG, (size_t)(at - start) - 2 + fields->count);
    }
    fields->count = 0;
}

void trc_packet_track(struct trc_buffer *buffer, Perfetto__TrackDescriptor *track)
{
    Perfetto__TracePacket packet = new_packet(0);
    packet.track_descriptor = track;
    append_packet(buffer, &packet);
}

void trc_packet_restart(struct trc_buffer *buffer, uint64_t track_uuid)
{
    Perfetto__TrackEventDefaults event_defaults = PERFETTO__TRACK_EVENT_DEFAULTS__INIT;
    event_defaults.has_track_uuid = true;
    event_defaults.track_uuid = track_uuid;
    Perfetto__TracePacketDefaults defaults = PERFETTO__TRACE_PACKET_DEFAULTS__INIT;
    defaults.track_event_defaults = &event_defaults;
    Perfetto__TracePacket packet = new_packet(TRC_CLEARS_STATE);
    packet.trace_packet_defaults = &defaults;
    append_packet(buffer, &packet);
}

void trc_packet_intern(struct trc_buffer *buffer, uint32_t name, struct trc_text text, bool is_key)
{
    Perfetto__InternedName entry = PERFETTO__INTERNED_NAME__INIT, *entries = &entry;
    entry.has_iid = entry.has_name = true;
    entry.iid = (uint64_t)name + 1;
    entry.name = trc_packet_bytes(text);
    Perfetto__InternedData data = PERFETTO__INTERNED_DATA__INIT;
    data.event_names = data.debug_annotation_names = &entries;
    data.n_event_names = !is_key;
    data.n_debug_annotation_names = is_key;
    Perfetto__TracePacket packet = new_packet(TRC_NEEDS_STATE);
    packet.interned_data = &data;
    append_packet(buffer, &packet);
}
