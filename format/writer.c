#include "format/writer.h"

#include "format/hash.h"
#include "format/io.h"
#include "format/records.h"

#include <errno.h>

enum {
    WRITE_SIZE = 256 << 10,
    LABELS_FIELD = 2, /* of a LabelTable */
    ATTACHMENT_FIELD = TRC__RECORD__BODY_ATTACHMENT,
    IMPORTED_TABLE_LEVEL = 9, /* names can be half of an import, and no program waits for it */
    INDEX_PART_ENTRIES = 1024,
    INDEX_PART_TEXT = 256 << 10,
};

static bool write_out(struct trc_writer *writer, struct trc_error *error)
{
    size_t size = writer->unwritten.count;
    writer->unwritten.count = 0;
    if (!trc_write_all(writer->descriptor, writer->unwritten.items, size))
        return trc_fail_errno(error, errno, "cannot write");
    return true;
}

static bool append(struct trc_writer *writer, const void *bytes, size_t size,
                   struct trc_error *error)
{
    if (writer->unwritten.count >= WRITE_SIZE && !write_out(writer, error))
        return false;
    trc_buffer_append(&writer->unwritten, bytes, size);
    writer->size += size;
    return !writer->unwritten.failed || trc_out_of_memory(error);
}

static bool append_frame(struct trc_writer *writer, struct trc_error *error)
{
    return trc_frame_finish(&writer->frames, error) &&
           append(writer, writer->frames.frame.items, writer->frames.frame.count, error);
}

static void add_process_record(struct trc_writer *writer)
{
    Trc__Process process = trc_process_message(&writer->header);
    trc_frame_add(&writer->frames,
                  TRC_RECORD(writer->header.recording, PROCESS, process, &process));
    writer->written_revision = writer->header.revision;
}

static void add_header_records(struct trc_writer *writer)
{
    Trc__Header header = trc_header_message(&writer->header);
    trc_frame_add(&writer->frames, TRC_RECORD(writer->header.recording, HEADER, header, &header));
    add_process_record(writer);
}

/* protobuf-c takes repeated messages as pointers. Returns `count` of them, to messages that follow
 * in the same allocation, or NULL after failing the frame. */
static void *allocate_messages(struct trc_writer *writer, size_t count, size_t message_size)
{
    void **pointers = malloc((count + 1) * (sizeof *pointers + message_size));
    if (!pointers)
        writer->frames.plain.failed = true;
    for (size_t i = 0; pointers && i < count; i++)
        pointers[i] = (char *)(pointers + count) + i * message_size;
    return pointers;
}

static void add_label_record(struct trc_writer *writer, size_t first)
{
    Trc__LabelTable table = TRC__LABEL_TABLE__INIT;
    table.base.n_unknown_fields = (unsigned)(writer->labels.count - first);
    if (!table.base.n_unknown_fields)
        return;
    table.base.unknown_fields = writer->labels.items + first;
    table.first_index = writer->label_count - table.base.n_unknown_fields;
    trc_frame_add(&writer->frames, TRC_RECORD(writer->header.recording, LABELS, labels, &table));
}

static void add_thread_record(struct trc_writer *writer, size_t first)
{
    Trc__ThreadTable table = TRC__THREAD_TABLE__INIT;
    table.n_threads = writer->threads.count - first;
    if (!table.n_threads)
        return;
    table.threads = allocate_messages(writer, table.n_threads, sizeof **table.threads);
    if (!table.threads)
        return;
    for (size_t i = 0; i < table.n_threads; i++)
        *table.threads[i] = trc_thread_message(&writer->threads.items[first + i]);
    trc_frame_add(&writer->frames, TRC_RECORD(writer->header.recording, THREADS, threads, &table));
    free(table.threads);
}

static void add_attachment_records(struct trc_writer *writer, size_t first)
{
    for (size_t i = first; i < writer->attachments.count; i++) {
        Trc__Record record = TRC__RECORD__INIT;
        record.recording = writer->header.recording;
        record.base.n_unknown_fields = 1;
        record.base.unknown_fields = &writer->attachments.items[i];
        trc_frame_add(&writer->frames, &record);
    }
}

static void add_index_record(struct trc_writer *writer)
{
    Trc__Index index = TRC__INDEX__INIT;
    index.previous_offset = writer->previous_index_offset;
    index.previous_size = writer->previous_index_size;
    index.n_chunks = writer->chunks.count;
    index.chunks = allocate_messages(writer, index.n_chunks, sizeof **index.chunks);
    if (!index.chunks)
        return;
    for (size_t i = 0; i < index.n_chunks; i++)
        *index.chunks[i] = trc_chunk_message(&writer->chunks.items[i]);
    trc_frame_add(&writer->frames, TRC_RECORD(writer->header.recording, INDEX, index, &index));
    free(index.chunks);
}

static bool append_new_tables(struct trc_writer *writer, struct trc_error *error)
{
    bool has_new_rank = writer->written_revision != writer->header.revision;
    if (has_new_rank)
        add_process_record(writer);
    if (!has_new_rank && writer->labels_in_tables == writer->labels.count &&
        writer->threads_in_tables == writer->threads.count &&
        writer->attachments_in_tables == writer->attachments.count)
        return true;
    add_label_record(writer, writer->labels_in_tables);
    add_thread_record(writer, writer->threads_in_tables);
    add_attachment_records(writer, writer->attachments_in_tables);
    writer->attachments_in_tables = writer->attachments.count;
    writer->labels_in_tables = writer->labels.count;
    writer->threads_in_tables = writer->threads.count;
    return append_frame(writer, error);
}

/* `end` is NULL for all parts but the last. */
static bool append_index_part(struct trc_writer *writer, const struct trc_end *end,
                              struct trc_error *error)
{
    if (!append_new_tables(writer, error))
        return false;
    add_header_records(writer);
    add_label_record(writer, 0);
    add_thread_record(writer, 0);
    add_attachment_records(writer, 0);
    add_index_record(writer);
    if (end) {
        Trc__End message = trc_end_message(end);
        trc_frame_add(&writer->frames, TRC_RECORD(writer->header.recording, END, end, &message));
    }
    writer->labels.count = writer->threads.count = writer->chunks.count = 0;
    writer->labels_in_tables = writer->threads_in_tables = 0;
    writer->attachments.count = writer->attachments_in_tables = 0;
    trc_arena_reset(&writer->texts);
    writer->previous_index_offset = writer->size;
    if (!append_frame(writer, error))
        return false;
    writer->previous_index_size = (uint32_t)writer->frames.frame.count;
    return true;
}

static bool append_index_part_if_due(struct trc_writer *writer, struct trc_error *error)
{
    size_t entries = writer->labels.count + writer->threads.count + writer->chunks.count;
    return (entries < INDEX_PART_ENTRIES && writer->texts.total < INDEX_PART_TEXT) ||
           append_index_part(writer, NULL, error);
}

bool trc_writer_start(struct trc_writer *writer, const struct trc_header *header,
                      struct trc_error *error)
{
    writer->header = *header;
    writer->frames.level = header->imported_from ? IMPORTED_TABLE_LEVEL : 0;
    writer->size = writer->previous_index_offset = 0;
    writer->label_count = writer->previous_index_size = 0;
    add_header_records(writer);
    return append_frame(writer, error);
}

/* Makes a field for a packed message of `size` bytes, and returns where those go; or NULL. */
static uint8_t *make_field(struct trc_writer *writer, uint32_t number, size_t size,
                           ProtobufCMessageUnknownField *field)
{
    uint8_t *start = trc_arena_allocate(&writer->texts, TRC_MAX_VARINT_SIZE + size);
    if (!start)
        return NULL;
    uint8_t *body = trc_put_varint(start, size);
    *field = (ProtobufCMessageUnknownField){number, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
                                            (size_t)(body - start) + size, start};
    return body;
}

bool trc_writer_add_label(struct trc_writer *writer, struct trc_text text, struct trc_error *error)
{
    Trc__Label label = TRC__LABEL__INIT;
    /* Nothing refers to those of an import, and a hash does not compress. */
    label.guid = writer->header.imported_from ? 0 : trc_guid_of(text.bytes, text.size);
    label.text = trc_bytes_field(text.bytes, text.size);
    ProtobufCMessageUnknownField field;
    uint8_t *body = make_field(writer, LABELS_FIELD, trc__label__get_packed_size(&label), &field);
    if (!body || !trc_array_push(&writer->labels, field))
        return trc_out_of_memory(error);
    trc__label__pack(&label, body);
    writer->label_count++;
    return append_index_part_if_due(writer, error);
}

bool trc_writer_add_thread(struct trc_writer *writer, const struct trc_thread *thread,
                           struct trc_error *error)
{
    struct trc_thread copy = *thread;
    copy.name.bytes = trc_arena_copy(&writer->texts, thread->name);
    if (!copy.name.bytes || !trc_array_push(&writer->threads, copy))
        return trc_out_of_memory(error);
    return append_index_part_if_due(writer, error);
}

/* Returns where the attachment's `size` bytes go, after their length; or NULL. */
static uint8_t *new_attachment(struct trc_writer *writer, size_t size)
{
    ProtobufCMessageUnknownField field;
    uint8_t *body = make_field(writer, ATTACHMENT_FIELD, size, &field);
    return body && trc_array_push(&writer->attachments, field) ? body : NULL;
}

bool trc_writer_add_attachment(struct trc_writer *writer, const Trc__Attachment *attachment,
                               struct trc_error *error)
{
    uint8_t *body = new_attachment(writer, trc__attachment__get_packed_size(attachment));
    if (!body)
        return trc_out_of_memory(error);
    trc__attachment__pack(attachment, body);
    return append_index_part_if_due(writer, error);
}

bool trc_writer_add_packed_attachment(struct trc_writer *writer, struct trc_text packed,
                                      struct trc_error *error)
{
    uint8_t *body = new_attachment(writer, packed.size);
    if (!body)
        return trc_out_of_memory(error);
    memcpy(body, packed.bytes, packed.size);
    return append_index_part_if_due(writer, error);
}

bool trc_writer_add_chunk(struct trc_writer *writer, const struct trc_chunk *chunk,
                          const void *frame, struct trc_error *error)
{
    if (!append_new_tables(writer, error))
        return false;
    if (!trc_array_push(&writer->chunks, *chunk))
        return trc_out_of_memory(error);
    trc_array_last(&writer->chunks)->offset = writer->size;
    return append(writer, frame, chunk->size, error) && append_index_part_if_due(writer, error);
}

bool trc_writer_flush(struct trc_writer *writer, struct trc_error *error)
{
    return append_new_tables(writer, error) && write_out(writer, error);
}

bool trc_writer_finish(struct trc_writer *writer, const struct trc_end *end, bool more_follow,
                       struct trc_error *error)
{
    if (!append_index_part(writer, end, error))
        return false;
    struct trc_footer footer = {writer->size + TRC_FOOTER_SIZE, writer->previous_index_size,
                                more_follow};
    uint8_t bytes[TRC_FOOTER_SIZE];
    trc_footer_encode(&footer, bytes);
    return append(writer, bytes, sizeof bytes, error) && write_out(writer, error);
}

void trc_writer_free(struct trc_writer *writer)
{
    trc_buffer_free(&writer->unwritten);
    trc_frame_writer_free(&writer->frames);
    trc_array_free(&writer->labels);
    trc_array_free(&writer->threads);
    trc_array_free(&writer->chunks);
    trc_array_free(&writer->attachments);
    trc_arena_free(&writer->texts);
    *writer = (struct trc_writer){.descriptor = writer->descriptor};
}
