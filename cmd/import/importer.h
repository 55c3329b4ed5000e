/* The state of one import, and its steps: read the document, pair halves, and write the trace. */
#ifndef TRC_CMD_IMPORT_IMPORTER_H
#define TRC_CMD_IMPORT_IMPORTER_H

#include "cmd/import/json.h"
#include "cmd/import/sorter.h"
#include "cmd/import/source.h"
#include "format/trace.h"

enum trc_item_kind {
    TRC_ITEM_SPAN = TRC_KIND_SPAN,
    TRC_ITEM_INSTANT = TRC_KIND_INSTANT,
    TRC_ITEM_COUNTER = TRC_KIND_COUNTER,
    TRC_ITEM_ACTIVITY = TRC_KIND_ACTIVITY, /* its `time_ns` is its end, and `end_ns` its begin */
    TRC_ITEM_FOREIGN_FLOW,                 /* an instant whose id means nothing outside its file */
    TRC_ITEM_BEGIN,
    TRC_ITEM_END,
    TRC_ITEM_ASYNC_BEGIN,
    TRC_ITEM_ASYNC_END,
};

#define TRC_NEVER INT64_MAX /* the end of what has none */

/* A process or a thread. */
struct trc_party {
    uint32_t id;      /* 0 if the file's is no number that fits */
    uint32_t name;    /* in `names` */
    uint32_t process; /* of a thread */
    uint64_t unmatched_ends;
};

struct trc_importer {
    struct trc_trace *trace; /* for findings */
    const char *path;
    struct trc_intern names;
    uint32_t category_key;
    struct trc_intern process_keys, track_keys;
    TRC_ARRAY(struct trc_party) processes, tracks;
    struct trc_sorter halves; /* begins and ends */
    struct trc_sorter wholes;

    int64_t base_ns, first_ns, last_ns;
    uint32_t rank_plus_one;
    uint64_t fingerprint;
    uint64_t event_count;
    uint64_t skipped[256]; /* by phase */
    uint64_t skipped_untimed;

    /* An async begin waits here for an end that follows it at once. */
    struct trc_item last_async;
    struct trc_buffer last_async_values;
    bool has_last_async;
    struct trc_buffer values, scratch;
    struct trc_arena unescaped;
};

bool trc_import_document(struct trc_importer *importer, struct trc_source *source,
                         struct trc_error *error);

/* Reads the event at `json`, and takes it unless `json` fails. Says whether it had a phase. */
bool trc_import_event(struct trc_importer *importer, struct trc_json *json, bool *has_phase,
                      struct trc_error *error);

/* Takes a span, instant or counter, or either half of a span or activity. */
bool trc_import_item(struct trc_importer *importer, struct trc_item item,
                     const struct trc_buffer *values, struct trc_error *error);

/* Turns all halves into wholes. */
bool trc_import_pair(struct trc_importer *importer, struct trc_error *error);

/* A group of wholes: a thread's, or with TRC_NONE the activities of the process. */
static inline uint64_t trc_import_group(uint32_t process, uint32_t track)
{
    return (uint64_t)process << 32 | track;
}

bool trc_import_write(struct trc_importer *importer, int descriptor, struct trc_error *error);

#endif
