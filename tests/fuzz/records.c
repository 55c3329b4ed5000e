#include "tests/fuzz/records.h"

#include "format/buffer.h"
#include "format/model.h"
#include "tests/fuzz/harness.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
    __attribute__((nonnull));

static void *allocate(void *arena, size_t size)
{
    void *bytes = trc_arena_allocate(arena, size + 1);
    REQUIRE(bytes);
    return bytes;
}

static void leave_to_arena(void *, void *)
{
}

void fuzz_records_unpack(struct fuzz_records *records, const uint8_t *data, size_t size)
{
    ProtobufCAllocator allocator = {allocate, leave_to_arena, &records->arena};
    for (struct trc_cursor input = trc_cursor_of(data, size); input.left && !input.failed;) {
        uint64_t length = trc_cursor_varint(&input);
        const uint8_t *bytes = trc_cursor_take(&input, length);
        Trc__Record *record = bytes ? trc__record__unpack(&allocator, length, bytes) : NULL;
        if (record)
            REQUIRE(trc_array_push(&records->list, record));
    }
}

void fuzz_records_free(struct fuzz_records *records)
{
    trc_array_free(&records->list);
    trc_arena_free(&records->arena);
}

struct mutation {
    struct fuzz_records records;
    unsigned seed;
};

static size_t below(struct mutation *mutation, size_t limit)
{
    return (size_t)rand_r(&mutation->seed) % limit;
}

static void *copy_with_room(struct mutation *mutation, const void *bytes, size_t size, size_t room)
{
    void *copy = memset(allocate(&mutation->records.arena, size + room), 0, size + room);
    return size ? memcpy(copy, bytes, size) : copy;
}

static void mutate_number(struct mutation *mutation, void *address, size_t size)
{
    static const int64_t edges[] = {0, 4, TRC_MAX_TIME_NS, -TRC_MAX_TIME_NS, INT64_MAX, UINT16_MAX};
    uint64_t number = 0;
    memcpy(&number, address, size);
    if (!below(mutation, 3))
        LLVMFuzzerMutate((uint8_t *)&number, size, size);
    else if (below(mutation, 2))
        number = (uint64_t)edges[below(mutation, TRC_COUNT_OF(edges))];
    number += below(mutation, 3) - 1;
    memcpy(address, &number, size);
}

/* Columns must agree in length, so it mostly stays. */
static void mutate_bytes(struct mutation *mutation, ProtobufCBinaryData *bytes)
{
    size_t room = bytes->len && below(mutation, 4) ? 0 : 16;
    bytes->data = copy_with_room(mutation, bytes->data, bytes->len, room);
    size_t size = LLVMFuzzerMutate(bytes->data, bytes->len, bytes->len + room);
    bytes->len = room ? size : bytes->len;
}

/* Of the types that trc.proto uses. */
static size_t size_of(ProtobufCType type)
{
    switch (type) {
    case PROTOBUF_C_TYPE_BYTES:
        return sizeof(ProtobufCBinaryData);
    case PROTOBUF_C_TYPE_MESSAGE:
    case PROTOBUF_C_TYPE_STRING:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_DOUBLE:
    case PROTOBUF_C_TYPE_FIXED64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_UINT64:
        return sizeof(uint64_t);
    default:
        return sizeof(uint32_t);
    }
}

/* Returns an item to change, or else removes or repeats one and returns NULL. */
static void *mutate_list(struct mutation *mutation, char **items, size_t *count, size_t item_size)
{
    size_t at = below(mutation, *count) * item_size, size = *count * item_size;
    if (below(mutation, 4))
        return *items + at;
    if (below(mutation, 2)) {
        memmove(*items + at, *items + at + item_size, size - at - item_size);
        --*count;
    } else {
        *items = copy_with_room(mutation, *items, size, item_size);
        memcpy(*items + size, *items + at, item_size);
        ++*count;
    }
    return NULL;
}

static void mutate_message(struct mutation *mutation, ProtobufCMessage *message)
{
    const ProtobufCFieldDescriptor *field =
        &message->descriptor->fields[below(mutation, message->descriptor->n_fields)];
    void *value = (char *)message + field->offset;
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        size_t *count = (size_t *)((char *)message + field->quantifier_offset);
        value = *count ? mutate_list(mutation, value, count, size_of(field->type)) : NULL;
    }
    if (!value || field->type == PROTOBUF_C_TYPE_STRING)
        return;
    if (field->type == PROTOBUF_C_TYPE_BYTES)
        mutate_bytes(mutation, value);
    else if (field->type != PROTOBUF_C_TYPE_MESSAGE)
        mutate_number(mutation, value, size_of(field->type));
    else if (*(ProtobufCMessage **)value) /* all members of a oneof are at one address */
        mutate_message(mutation, *(ProtobufCMessage **)value);
}

/* Packs as many as fit. */
static size_t pack(Trc__Record *const *records, size_t count, uint8_t *data, size_t max_size)
{
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        size_t size = trc__record__get_packed_size(records[i]);
        if (used + TRC_MAX_VARINT_SIZE + size > max_size)
            break;
        uint8_t *at = trc_put_varint(&data[used], size);
        used = (size_t)(at - data) + trc__record__pack(records[i], at);
    }
    return used;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    struct mutation mutation = {.seed = seed};
    fuzz_records_unpack(&mutation.records, data, size);
    char *items = (char *)mutation.records.list.items;
    size_t count = mutation.records.list.count;
    if (count && below(&mutation, 8)) {
        Trc__Record **record = mutate_list(&mutation, &items, &count, sizeof *record);
        if (record)
            mutate_message(&mutation, &(*record)->base);
        size = pack((Trc__Record **)items, count, data, max_size);
    } else {
        size = LLVMFuzzerMutate(data, size, max_size);
    }
    fuzz_records_free(&mutation.records);
    return size;
}
