/* Any batches, names and threads, in a file whose frames, index and footers are right. */
#include "format/hash.h"
#include "format/io.h"
#include "format/records.h"
#include "format/writer.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/records.h"

static bool add_batch(struct trc_writer *writer, Trc__Record *record, struct trc_error *error)
{
    struct trc_chunk chunk;
    if (trc_chunk_read(record->batch->chunk, &chunk))
        return true;
    record->recording = writer->header.recording;
    trc_frame_add(&writer->frames, record);
    if (!trc_frame_finish(&writer->frames, error))
        return false;
    TRC_AUTO(trc_buffer_free) struct trc_buffer frame = writer->frames.frame;
    writer->frames.frame = (struct trc_buffer){};
    chunk.size = (uint32_t)frame.count;
    chunk.hash = (uint32_t)trc_hash(frame.items, frame.count);
    return trc_writer_add_chunk(writer, &chunk, frame.items, error);
}

static void add_record(struct trc_writer *writer, Trc__Record *record, struct trc_end *end)
{
    struct trc_error error;
    struct trc_thread thread;
    if (record->body_case == TRC__RECORD__BODY_BATCH)
        REQUIRE(add_batch(writer, record, &error));
    if (record->body_case == TRC__RECORD__BODY_ATTACHMENT)
        REQUIRE(trc_writer_add_attachment(writer, record->attachment, &error));
    if (record->body_case == TRC__RECORD__BODY_END)
        trc_end_read(record->end, end);
    if (record->body_case == TRC__RECORD__BODY_LABELS &&
        record->labels->first_index == writer->label_count)
        for (size_t i = 0; i < record->labels->n_labels; i++)
            REQUIRE(trc_writer_add_label(writer, trc_field_text(record->labels->labels[i]->text),
                                         &error));
    if (record->body_case == TRC__RECORD__BODY_THREADS)
        for (size_t i = 0; i < record->threads->n_threads; i++)
            if (trc_thread_read(record->threads->threads[i], &thread))
                REQUIRE(trc_writer_add_thread(writer, &thread, &error));
}

static void write_trace(const struct fuzz_records *records)
{
    TRC_AUTO(trc_close) int descriptor = fuzz_create(FUZZ_TRACE);
    TRC_AUTO(trc_writer_free) struct trc_writer writer = {.descriptor = descriptor};
    struct trc_header header = {.recording = 1};
    struct trc_end end = {};
    struct trc_error error;
    TRC_EACH(record, &records->list)
        if ((*record)->body_case == TRC__RECORD__BODY_HEADER)
            trc_header_read((*record)->header, &header);
    REQUIRE(trc_writer_start(&writer, &header, &error));
    TRC_EACH(record, &records->list)
        add_record(&writer, *record, &end);
    REQUIRE(trc_writer_finish(&writer, &end, false, &error));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    TRC_AUTO(fuzz_records_free) struct fuzz_records records = {};
    fuzz_records_unpack(&records, data, size);
    fuzz_clear_folder();
    write_trace(&records);
    fuzz_exercise(data, size);
    return 0;
}
