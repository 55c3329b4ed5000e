/* Writes recordings: the header, tables, chunks made elsewhere, the index and the footer.
 * Its memory does not grow with a recording's length. */
#ifndef TRC_FORMAT_WRITER_H
#define TRC_FORMAT_WRITER_H

#include "format/frame.h"
#include "format/model.h"

/* Set `descriptor`, and zero the rest. Errors do not name the file. */
struct trc_writer {
    int descriptor;
    struct trc_buffer unwritten;
    struct trc_frame_writer frames;
    struct trc_header header; /* its rank may change, along with its revision */
    uint32_t written_revision;
    uint64_t size; /* of this recording so far */
    uint32_t label_count;

    /* What the next part of the index will hold. Labels and attachments are written twice, so they
     * are packed once, as fields that protobuf-c passes on as they are. */
    TRC_ARRAY(ProtobufCMessageUnknownField) labels;
    TRC_ARRAY(struct trc_thread) threads;
    TRC_ARRAY(struct trc_chunk) chunks;
    TRC_ARRAY(ProtobufCMessageUnknownField) attachments;
    struct trc_arena texts;
    size_t labels_in_tables; /* how many of those have their first copy in the file */
    size_t threads_in_tables;
    size_t attachments_in_tables;
    uint64_t previous_index_offset;
    uint32_t previous_index_size;
};

bool trc_writer_start(struct trc_writer *writer, const struct trc_header *header,
                      struct trc_error *error);

/* The label's index is the `label_count` before the call. */
bool trc_writer_add_label(struct trc_writer *writer, struct trc_text text, struct trc_error *error);
bool trc_writer_add_thread(struct trc_writer *writer, const struct trc_thread *thread,
                           struct trc_error *error);

bool trc_writer_add_attachment(struct trc_writer *writer, const Trc__Attachment *attachment,
                               struct trc_error *error);
bool trc_writer_add_packed_attachment(struct trc_writer *writer, struct trc_text packed,
                                      struct trc_error *error);

/* `frame` has `chunk->size` bytes. */
bool trc_writer_add_chunk(struct trc_writer *writer, const struct trc_chunk *chunk,
                          const void *frame, struct trc_error *error);

/* Hands everything added so far to the kernel. */
bool trc_writer_flush(struct trc_writer *writer, struct trc_error *error);

/* Ends the recording and flushes. Another may be started after it. */
bool trc_writer_finish(struct trc_writer *writer, const struct trc_end *end, bool more_follow,
                       struct trc_error *error);

/* Leaves the descriptor open. */
void trc_writer_free(struct trc_writer *writer);

#endif
