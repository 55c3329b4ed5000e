/* Enters the records of a frame into a trace, whether an index or a scan led to the frame. */
#ifndef TRC_FORMAT_CATALOG_H
#define TRC_FORMAT_CATALOG_H

#include "format/frame.h"
#include "format/trace.h"

/* The work on one file. Errors do not name it. */
struct trc_loader {
    struct trc_trace *trace;
    uint32_t file;
    int descriptor;
    struct trc_frame_reader frames;
    struct trc_buffer bytes;
    bool is_trace; /* something in the file is certainly trc's */
    bool is_known; /* its recordings were met before, and are not duplicates */

    /* While an index is followed, where its recording lies. During a scan both are 0. */
    uint64_t recording_start;
    uint64_t recording_size;
    uint64_t indexed_size; /* of the chunks listed so far */
};

/* What a frame held. */
struct trc_frame_facts {
    uint64_t recording;
    bool has_header;
    bool has_index;
    bool has_end;
    uint64_t previous_index_offset;
    uint32_t previous_index_size;
};

enum trc_read_status trc_catalog_frame(struct trc_loader *loader, const void *frame, size_t size,
                                       uint64_t offset, struct trc_frame_facts *facts,
                                       struct trc_error *error);

/* These return NULL if there is none. */
struct trc_recording *trc_catalog_find_recording(const struct trc_trace *trace, uint64_t id);
struct trc_stream *trc_catalog_find_stream(const struct trc_trace *trace, uint64_t id,
                                           uint32_t thread);

/* Gives the recording at least `count` labels; the new ones are TRC_NONE. */
bool trc_catalog_extend_labels(struct trc_trace *trace, struct trc_recording *recording,
                               size_t count, struct trc_error *error);

void trc_loader_free(struct trc_loader *loader);

#endif
