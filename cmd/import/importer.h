/* The state of one import, and its steps: read the document, pair halves, and write the trace. */
#ifndef TRC_CMD_IMPORT_IMPORTER_H
#define TRC_CMD_IMPORT_IMPORTER_H

#include "cmd/import/parcel.h"
#include "cmd/import/sorter.h"
#include "cmd/import/source.h"
#include "format/trace.h"

enum {
    TRC_EMPTY_NAME /* the first of an importer's `names` */
};

/* A process or a thread. */
struct trc_party {
    uint32_t id;   /* 0 if the file's is no number that fits */
    uint32_t name; /* in `names` */
    int32_t sort_index;
    uint32_t tags;          /* of a process, in `names` */
    uint32_t rank_plus_one; /* of a process, if it has its own */
    uint32_t process;       /* of a thread */
    uint64_t unmatched_ends;
};

struct trc_importer {
    struct trc_trace *trace; /* for findings and settings */
    const char *path;
    struct trc_intern names;
    struct trc_intern process_keys, track_keys;
    TRC_ARRAY(struct trc_party) processes, tracks;
    TRC_ARRAY(uint32_t) name_map, track_map; /* from the numbers of the parcel at hand, plus 1 */
    bool lacks_memory;
    struct trc_sorter halves; /* begins and ends */
    struct trc_sorter wholes;

    int64_t base_ns, first_ns, last_ns;
    uint32_t rank_plus_one;
    uint64_t fingerprint;
    uint64_t text_size;
    uint64_t item_count;
    struct trc_skipped skipped;

    struct trc_buffer last_async; /* an item that waits here for an end that follows it at once */
};

bool trc_import_document(struct trc_importer *importer, struct trc_source *source,
                         struct trc_error *error);

/* Takes the items of the next parcel, and spoils them. */
bool trc_import_parcel(struct trc_importer *importer, struct trc_parcel *parcel,
                       struct trc_error *error);

/* Takes a span, instant or counter, or either half of a span or activity, and sets its group. */
bool trc_import_item(struct trc_importer *importer, struct trc_item *item, struct trc_error *error);

/* Turns all halves into wholes. */
bool trc_import_pair(struct trc_importer *importer, struct trc_error *error);

/* A group of wholes: a thread's, or with TRC_NONE the activities of the process. */
static inline uint64_t trc_import_group(uint32_t process, uint32_t track)
{
    return (uint64_t)process << 32 | track;
}

bool trc_import_write(struct trc_importer *importer, int descriptor, struct trc_error *error);

#endif
