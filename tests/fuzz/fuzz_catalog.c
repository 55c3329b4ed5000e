/* Any records in any order, with an index that may say anything. Only what a fuzzer cannot guess is
 * made right: checksums, hashes, footers and, unless an entry has no hash, where its chunk is. */
#include "format/frame.h"
#include "format/hash.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/records.h"

struct place {
    size_t offset; /* in the file */
    uint32_t size;
};

struct wrapper {
    struct trc_buffer file;
    struct trc_frame_writer frames;
    size_t recording_start;
    struct place last_index;
    TRC_ARRAY(struct place) batches;
    size_t indexed_batches;
};

static void wrapper_free(struct wrapper *wrapper)
{
    trc_buffer_free(&wrapper->file);
    trc_frame_writer_free(&wrapper->frames);
    trc_array_free(&wrapper->batches);
}

static struct place end_frame(struct wrapper *wrapper)
{
    struct place place = {wrapper->file.count, 0};
    if (!wrapper->frames.plain.count)
        return place;
    REQUIRE(trc_frame_finish(&wrapper->frames, &(struct trc_error){}));
    place.size = (uint32_t)wrapper->frames.frame.count;
    trc_buffer_append(&wrapper->file, wrapper->frames.frame.items, place.size);
    return place;
}

static void mend_entry(struct wrapper *wrapper, Trc__Chunk *entry)
{
    if (wrapper->indexed_batches < wrapper->batches.count) {
        struct place place = wrapper->batches.items[wrapper->indexed_batches++];
        entry->offset = entry->hash ? place.offset - wrapper->recording_start : entry->offset;
        entry->size = entry->hash ? place.size : entry->size;
    }
    size_t size = wrapper->file.count - wrapper->recording_start;
    if (entry->offset < size && entry->size <= size - entry->offset)
        entry->hash = (uint32_t)trc_hash(
            wrapper->file.items + wrapper->recording_start + entry->offset, entry->size);
}

static void mend_index(struct wrapper *wrapper, Trc__Index *index)
{
    for (size_t i = 0; i < index->n_chunks; i++)
        mend_entry(wrapper, index->chunks[i]);
    if (wrapper->last_index.size) {
        index->previous_offset = wrapper->last_index.offset - wrapper->recording_start;
        index->previous_size = wrapper->last_index.size;
    }
}

static void end_recording(struct wrapper *wrapper, bool more_follow)
{
    uint32_t index_size = end_frame(wrapper).size;
    size_t size = wrapper->file.count + TRC_FOOTER_SIZE - wrapper->recording_start;
    uint8_t footer[TRC_FOOTER_SIZE];
    trc_footer_encode(&(struct trc_footer){size, index_size, more_follow}, footer);
    trc_buffer_append(&wrapper->file, footer, sizeof footer);
    wrapper->recording_start = wrapper->file.count;
    wrapper->last_index.size = 0;
}

/* Frames break where a writer breaks them. `next` is the kind of the record after this one. */
static void add_record(struct wrapper *wrapper, Trc__Record *record, Trc__Record__BodyCase next)
{
    Trc__Record__BodyCase kind = record->body_case;
    if (kind == TRC__RECORD__BODY_INDEX)
        mend_index(wrapper, record->index);
    trc_frame_add(&wrapper->frames, record);
    if (kind == TRC__RECORD__BODY_END) {
        end_recording(wrapper, next != TRC__RECORD__BODY__NOT_SET);
    } else if (kind == TRC__RECORD__BODY_BATCH) {
        REQUIRE(trc_array_push(&wrapper->batches, end_frame(wrapper)));
    } else if (kind == TRC__RECORD__BODY_INDEX && next != TRC__RECORD__BODY_END) {
        wrapper->last_index = end_frame(wrapper);
    } else if (next == TRC__RECORD__BODY_BATCH || next == TRC__RECORD__BODY_HEADER ||
               next == TRC__RECORD__BODY__NOT_SET) {
        end_frame(wrapper);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    TRC_AUTO(fuzz_records_free) struct fuzz_records records = {};
    TRC_AUTO(wrapper_free) struct wrapper wrapper = {};
    fuzz_records_unpack(&records, data, size);
    TRC_EACH(record, &records.list)
        add_record(&wrapper, *record,
                   record == trc_array_last(&records.list) ? TRC__RECORD__BODY__NOT_SET
                                                           : record[1]->body_case);
    fuzz_clear_folder();
    fuzz_write_file(FUZZ_TRACE, wrapper.file.items, wrapper.file.count);
    fuzz_exercise(data, size);
    return 0;
}
