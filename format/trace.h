/* The catalog of a set of files: their recordings, threads and chunks, on one timeline. It holds no
 * events. A zeroed trace is empty: load.h adds files to it, and finish.h makes it ready to read. */
#ifndef TRC_FORMAT_TRACE_H
#define TRC_FORMAT_TRACE_H

#include "format/error.h"
#include "format/intern.h"
#include "format/model.h"

struct trc_file {
    const char *path; /* as messages name it */
    uint64_t size;
    uint64_t inode;
    int descriptor;    /* -1 if readers open it by its path, as most do, to spare descriptors */
    bool is_temporary; /* so its path does not lead to it */
    bool is_borrowed;  /* the descriptor is the trace's `overflow`, which holds its bytes */
};

struct trc_recording {
    struct trc_header header;
    struct trc_end end;
    TRC_ARRAY(uint32_t) labels; /* numbers in the trace's `names`, by label index */
    size_t label_text_size;
    size_t attachment_size;
    uint32_t file; /* the first that it was found in */
    uint32_t header_count;
    bool has_header;
    bool has_end;
    bool is_elsewhere; /* another process has its labels and chunks, and has found its `end_ns` */
    /* After trc_trace_finish(): */
    bool is_superseded; /* it is the summary of a recording that is there too, and so is not read */
    int64_t last_chunk_ns; /* when its last chunk ends */
    int64_t offset_ns;     /* added to its times, gives the trace's */
    uint32_t process;      /* the index of the first recording of the same run */
    uint32_t first_stream;
    uint32_t stream_count;
    uint32_t first_attachment;
    uint32_t attachment_count;
};

/* The events of one thread in one recording. */
struct trc_stream {
    struct trc_thread thread;
    uint32_t recording;
    bool has_thread;     /* its entry in the thread table was found */
    bool has_reach_back; /* so it holds activities, even if that entry is lost */
    uint64_t event_span; /* the highest count of events that any chunk or index reaches */
    /* After trc_trace_finish(): */
    uint32_t identity; /* the index of the first stream of the same thread, in any slice of a run */
    uint32_t first_chunk;
    uint32_t chunk_count;
};

/* A chunk, where it is, and how it joins its neighbours. Its times are its recording's. */
struct trc_located_chunk {
    struct trc_chunk chunk; /* with the offset in its file */
    uint32_t file;
    uint32_t stream;
    uint32_t inherited; /* how many of the spans open at its start the chunk before has too */
    uint32_t survivors; /* the next chunk's `inherited`, or 0 */
    bool checked;       /* its bytes are known to be whole */
    bool damaged;
};

struct trc_attachment {
    uint32_t recording;
    uint32_t part;
    uint32_t revision;
    struct trc_text packed; /* an Attachment message */
};

struct trc_finding {
    const char *message; /* starts with the file's path */
    bool is_damage;      /* otherwise a note, which does not change the exit status */
};

struct trc_trace {
    /* If not NULL, it sees each file before it is loaded, and may put a temporary one in its place.
     */
    bool (*convert)(struct trc_trace *trace, struct trc_file *file, struct trc_error *error);
    unsigned convert_workers;
    bool keeps_converted;    /* so its size matters more than the time it takes */
    struct trc_intern names; /* of events and keys, from all recordings */
    TRC_ARRAY(struct trc_file) files;
    /* trc_trace_finish() sorts these, so that the order of the files makes no difference. */
    TRC_ARRAY(struct trc_recording) recordings;   /* by start */
    TRC_ARRAY(struct trc_stream) streams;         /* by recording and thread index */
    TRC_ARRAY(struct trc_located_chunk) chunks;   /* by stream and time */
    TRC_ARRAY(struct trc_attachment) attachments; /* by recording and part */
    TRC_ARRAY(struct trc_finding) findings;
    int64_t wall_ns;     /* CLOCK_REALTIME at time 0, which is the trace's start */
    int64_t duration_ns; /* from its start to its end */

    struct trc_arena strings;
    int overflow_plus_one; /* a descriptor: the temporary files that are too many to keep open */
    /* These serve until trc_trace_finish(). */
    struct trc_intern recording_ids;
    struct trc_intern stream_ids;
    struct trc_intern attachment_ids;
    size_t unnamed_labels;
    uint32_t recovered_file_plus_one; /* holds what was read from live files */
};

/* False without memory. */
bool trc_trace_add_finding(struct trc_trace *trace, bool is_damage, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline const char *trc_stream_path(const struct trc_trace *trace,
                                          const struct trc_stream *stream)
{
    return trace->files.items[trace->recordings.items[stream->recording].file].path;
}

static inline uint32_t trc_trace_process_of(const struct trc_trace *trace, uint32_t stream)
{
    return trace->recordings.items[trace->streams.items[stream].recording].process;
}

/* The stream of a recording's thread in a finished trace, or TRC_NONE. */
uint32_t trc_trace_stream_of(const struct trc_trace *trace, uint32_t recording, uint32_t thread);

/* When the spans that a stream leaves open end, on its recording's clock. */
int64_t trc_stream_end_ns(const struct trc_trace *trace, const struct trc_stream *stream);

/* On the trace's clock: a time that no event of a chunk is before, and the time at which the spans
 * end that are open after it and that the next chunk does not have. */
int64_t trc_chunk_earliest_ns(const struct trc_trace *trace, uint32_t chunk);
int64_t trc_chunk_cut_ns(const struct trc_trace *trace, uint32_t chunk);

bool trc_trace_is_damaged(const struct trc_trace *trace);

void trc_trace_free(struct trc_trace *trace);

#endif
