#include "format/catalog.h"

#include "format/hash.h"
#include "format/records.h"

enum {
    SMALLEST_CHUNK = 16,
    ATTACHMENT_OVERHEAD = 80,
    MAX_ATTACHMENT_SIZE = 128 << 20,
    /* No file has more threads than this and one for every two of its bytes, but a bomb does. */
    FREE_THREADS = 65536,
};

struct stream_key {
    uint64_t recording;
    uint64_t thread;
};

struct trc_recording *trc_catalog_find_recording(const struct trc_trace *trace, uint64_t id)
{
    uint32_t index = trc_intern_find(&trace->recording_ids, TRC_KEY(id));
    return index == TRC_NONE ? NULL : &trace->recordings.items[index];
}

struct trc_stream *trc_catalog_find_stream(const struct trc_trace *trace, uint64_t id,
                                           uint32_t thread)
{
    struct stream_key key = {id, thread};
    uint32_t index = trc_intern_find(&trace->stream_ids, TRC_KEY(key));
    return index == TRC_NONE ? NULL : &trace->streams.items[index];
}

static struct trc_recording *add_recording(struct trc_loader *loader, uint64_t id)
{
    struct trc_trace *trace = loader->trace;
    uint32_t index = trc_intern_add(&trace->recording_ids, TRC_KEY(id));
    struct trc_recording recording = {.header = {.recording = id, .run = id}, .file = loader->file};
    if (index == TRC_NONE ||
        (index == trace->recordings.count && !trc_array_push(&trace->recordings, recording)))
        return NULL;
    return &trace->recordings.items[index];
}

static bool add_stream(struct trc_loader *loader, struct trc_recording *recording, uint32_t thread,
                       struct trc_stream **stream, struct trc_error *error)
{
    struct trc_trace *trace = loader->trace;
    struct stream_key key = {recording->header.recording, thread};
    uint32_t index = trc_intern_add(&trace->stream_ids, TRC_KEY(key));
    if (index == trace->streams.count) {
        if (++recording->stream_count > FREE_THREADS + trace->files.items[loader->file].size / 2)
            return trc_fail(error, "it is past the limit on threads for a file of its size");
        struct trc_stream new_stream = {.thread = {.index = thread, .name = {"", 0}},
                                        .recording =
                                            (uint32_t)(recording - trace->recordings.items)};
        if (!trc_array_push(&trace->streams, new_stream))
            index = TRC_NONE;
    }
    if (index == TRC_NONE)
        return trc_out_of_memory(error);
    *stream = &trace->streams.items[index];
    return true;
}

static bool add_name(struct trc_trace *trace, struct trc_text text, uint32_t *name,
                     struct trc_error *error)
{
    if (text.size > TRC_MAX_LABEL_SIZE)
        return trc_fail(error, "a name is past the limit of 1 MiB");
    if (trace->names.storage.total > TRC_MAX_TRACE_TEXT)
        return trc_fail(error, "the inputs are past the limit of 128 MiB of names");
    *name = trc_intern_add(&trace->names, text);
    return *name != TRC_NONE || trc_out_of_memory(error);
}

static bool read_header(const Trc__Header *message, struct trc_recording *recording,
                        struct trc_error *error)
{
    if (message->major_version > TRC_FORMAT_VERSION)
        return trc_fail(error,
                        "it has format version %u, and this trc reads version %d; "
                        "use a newer trc",
                        message->major_version, TRC_FORMAT_VERSION);
    recording->has_header = true;
    return trc_header_read(message, &recording->header) ||
           trc_fail(error, "its start is past the limit of 2^61 ns");
}

bool trc_catalog_extend_labels(struct trc_trace *trace, struct trc_recording *recording,
                               size_t count, struct trc_error *error)
{
    if (count <= recording->labels.count)
        return true;
    trace->unnamed_labels += count - recording->labels.count;
    if (count > TRC_MAX_LABELS || trace->unnamed_labels > (size_t)2 * TRC_MAX_LABELS)
        return trc_fail(error, "it is past the limit of 1,048,576 labels");
    if (!trc_array_reserve(&recording->labels, count))
        return trc_out_of_memory(error);
    while (recording->labels.count < count)
        recording->labels.items[recording->labels.count++] = TRC_NONE;
    return true;
}

static bool read_labels(struct trc_trace *trace, const Trc__LabelTable *table,
                        struct trc_recording *recording, struct trc_error *error)
{
    if (!trc_catalog_extend_labels(trace, recording, table->first_index + table->n_labels, error))
        return false;
    for (size_t i = 0; i < table->n_labels; i++) {
        uint32_t *name = &recording->labels.items[table->first_index + i];
        if (*name != TRC_NONE)
            continue;
        trace->unnamed_labels--;
        recording->label_text_size += table->labels[i]->text.len;
        if (recording->label_text_size > TRC_MAX_LABEL_TEXT)
            return trc_fail(error, "its labels are past the limit of 64 MiB");
        if (!add_name(trace, trc_field_text(table->labels[i]->text), name, error))
            return false;
    }
    return true;
}

static bool read_threads(struct trc_loader *loader, const Trc__ThreadTable *table,
                         struct trc_recording *recording, struct trc_error *error)
{
    for (size_t i = 0; i < table->n_threads; i++) {
        struct trc_thread thread;
        struct trc_stream *stream;
        uint32_t name;
        if (!trc_thread_read(table->threads[i], &thread))
            return trc_fail(error, "a thread's time or name is past its limit");
        if (!add_stream(loader, recording, thread.index, &stream, error))
            return false;
        if (stream->has_thread && stream->thread.revision > thread.revision)
            continue;
        if (!add_name(loader->trace, thread.name, &name, error))
            return false;
        thread.name = loader->trace->names.keys.items[name];
        stream->thread = thread;
        stream->has_thread = true;
    }
    return true;
}

/* Reads a chunk's description. Even if the chunk itself is lost, that shows what its thread had. */
static bool locate_chunk(struct trc_loader *loader, const Trc__Chunk *message,
                         struct trc_recording *recording, struct trc_located_chunk *located,
                         struct trc_error *error)
{
    *located = (struct trc_located_chunk){.file = loader->file};
    const char *problem = trc_chunk_read(message, &located->chunk);
    if (problem)
        return trc_fail(error, "a chunk %s", problem);
    struct trc_stream *stream;
    if (!add_stream(loader, recording, located->chunk.thread, &stream, error))
        return false;
    located->stream = (uint32_t)(stream - loader->trace->streams.items);
    stream->has_reach_back |= located->chunk.reach_back_ns != 0;
    stream->event_span =
        TRC_MAX(stream->event_span, located->chunk.first_event + located->chunk.events);
    return true;
}

static bool read_index(struct trc_loader *loader, const Trc__Index *index,
                       struct trc_recording *recording, struct trc_error *error)
{
    for (size_t i = 0; i < index->n_chunks; i++) {
        struct trc_located_chunk located;
        if (!locate_chunk(loader, index->chunks[i], recording, &located, error))
            return false;
        if (!loader->recording_size)
            continue;
        loader->indexed_size += TRC_MAX(located.chunk.size, SMALLEST_CHUNK);
        if (located.chunk.offset + located.chunk.size > loader->recording_size ||
            loader->indexed_size > loader->recording_size)
            return trc_fail(error, "its index lists chunks that do not fit in it");
        located.chunk.offset += loader->recording_start;
        if (!trc_array_push(&loader->trace->chunks, located))
            return trc_out_of_memory(error);
    }
    return true;
}

static bool read_end(const Trc__End *message, struct trc_recording *recording,
                     struct trc_error *error)
{
    struct trc_end end;
    if (!trc_end_read(message, &end))
        return trc_fail(error, "its end is past the limit of 2^61 ns");
    const struct trc_end *old = &recording->end;
    if (!recording->has_end || end.ending > old->ending ||
        (end.ending == old->ending && end.end_ns > old->end_ns))
        recording->end = end;
    recording->has_end = true;
    return true;
}

static bool read_attachment(struct trc_trace *trace, const Trc__Attachment *message,
                            struct trc_recording *recording, struct trc_error *error)
{
    struct trc_attachment attachment = {(uint32_t)(recording - trace->recordings.items),
                                        message->part,
                                        message->revision,
                                        {NULL, trc__attachment__get_packed_size(message)}};
    uint32_t key[] = {attachment.recording, attachment.part};
    uint32_t index = trc_intern_add(&trace->attachment_ids, TRC_KEY(key));
    if (index < trace->attachments.count &&
        trace->attachments.items[index].revision >= attachment.revision)
        return true;
    recording->attachment_size += attachment.packed.size + ATTACHMENT_OVERHEAD;
    if (recording->attachment_size > MAX_ATTACHMENT_SIZE)
        return trc_fail(error, "its entities are past the limit of 128 MiB");
    uint8_t *packed = trc_arena_allocate(&trace->strings, attachment.packed.size + 1);
    if (!packed || index == TRC_NONE ||
        !trc_array_resize(&trace->attachments, trace->attachment_ids.keys.count))
        return trc_out_of_memory(error);
    trc__attachment__pack(message, packed);
    attachment.packed.bytes = (const char *)packed;
    trace->attachments.items[index] = attachment;
    return true;
}

struct frame_place {
    const void *bytes;
    size_t size;
    uint64_t offset;
    bool has_batch;
};

static bool read_batch(struct trc_loader *loader, const Trc__Batch *batch,
                       struct trc_recording *recording, struct frame_place *place,
                       struct trc_error *error)
{
    struct trc_located_chunk located;
    if (place->has_batch)
        return trc_fail(error, "a frame is past the limit of one batch");
    place->has_batch = true;
    if (!locate_chunk(loader, batch->chunk, recording, &located, error))
        return false;
    located.chunk.offset = place->offset;
    located.chunk.size = (uint32_t)place->size;
    located.chunk.hash = (uint32_t)trc_hash(place->bytes, place->size);
    located.checked = true;
    return trc_array_push(&loader->trace->chunks, located) || trc_out_of_memory(error);
}

static bool read_record(struct trc_loader *loader, const Trc__Record *record,
                        struct frame_place *place, struct trc_frame_facts *facts,
                        struct trc_error *error)
{
    struct trc_recording *recording = add_recording(loader, record->recording);
    if (!recording)
        return trc_out_of_memory(error);
    switch (record->body_case) {
    case TRC__RECORD__BODY_HEADER:
        facts->has_header = true;
        return read_header(record->header, recording, error);
    case TRC__RECORD__BODY_PROCESS:
        trc_process_read(record->process, &recording->header);
        return true;
    case TRC__RECORD__BODY_THREADS:
        return read_threads(loader, record->threads, recording, error);
    case TRC__RECORD__BODY_LABELS:
        return read_labels(loader->trace, record->labels, recording, error);
    case TRC__RECORD__BODY_BATCH:
        return read_batch(loader, record->batch, recording, place, error);
    case TRC__RECORD__BODY_INDEX:
        facts->has_index = true;
        facts->previous_index_offset = record->index->previous_offset;
        facts->previous_index_size = record->index->previous_size;
        return read_index(loader, record->index, recording, error);
    case TRC__RECORD__BODY_END:
        facts->has_end = true;
        return read_end(record->end, recording, error);
    case TRC__RECORD__BODY_ATTACHMENT:
        return read_attachment(loader->trace, record->attachment, recording, error);
    default:
        return true;
    }
}

enum trc_read_status trc_catalog_frame(struct trc_loader *loader, const void *frame, size_t size,
                                       uint64_t offset, struct trc_frame_facts *facts,
                                       struct trc_error *error)
{
    *facts = (struct trc_frame_facts){};
    struct frame_place place = {frame, size, offset, false};
    enum trc_read_status status = trc_frame_open(&loader->frames, frame, size, error);
    while (status == TRC_READ_OK) {
        const Trc__Record *record;
        status = trc_frame_next(&loader->frames, &record, error);
        if (status != TRC_READ_OK || !record)
            break;
        if ((facts->recording && record->recording != facts->recording) ||
            (record->body_case == TRC__RECORD__BODY_HEADER &&
             strcmp(record->header->magic, TRC_MAGIC) != 0))
            return TRC_READ_DAMAGED;
        facts->recording = record->recording;
        if (record->body_case == TRC__RECORD__BODY__NOT_SET)
            continue;
        loader->is_trace = true;
        if (!read_record(loader, record, &place, facts, error))
            return TRC_READ_REFUSED;
    }
    return status == TRC_READ_OK && !facts->recording ? TRC_READ_DAMAGED : status;
}

void trc_loader_free(struct trc_loader *loader)
{
    trc_frame_reader_free(&loader->frames);
    trc_buffer_free(&loader->bytes);
}
