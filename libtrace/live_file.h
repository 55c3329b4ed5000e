/* The recorder's side of the live file. Where the file or its disk fails, plain memory takes its
 * place, so nothing here can raise SIGBUS or SIGXFSZ. Callers hold the lock. */
#ifndef TRC_LIBTRACE_LIVE_FILE_H
#define TRC_LIBTRACE_LIVE_FILE_H

#include "format/live.h"
#include "libtrace/held_file.h"

struct trc_live_file {
    struct trc_held_file file;
    struct trc_live_header *header; /* NULL while there is no recording */
    uint64_t disk_size;
    uint8_t *log_window; /* the mapped part of the log in which its end is; or NULL */
};

/* A slot's mapping. */
struct trc_unit {
    struct trc_live_slot *slot;
    uint32_t number; /* 0 if it is in plain memory */
};

/* Zeroed pages that cost nothing until they are touched, at `at` unless that is NULL; or NULL. */
void *trc_map_memory(void *at, size_t size);

/* Maps the header, beside `trace` if there is one and it can. The header has no magic until the
 * caller has filled it in. False without memory. */
bool trc_live_open(struct trc_live_file *live, const struct trc_held_file *trace);

/* Copies what is new in the registry's log. */
void trc_live_copy_log(struct trc_live_file *live, const uint8_t *log, uint32_t size);

/* False without memory. */
bool trc_live_add_unit(struct trc_live_file *live, struct trc_unit *unit);

/* Makes the ring safe to write up to `end`, and its pages ready. */
void trc_live_prepare(struct trc_live_file *live, struct trc_unit *unit, uint32_t end);

/* Puts plain memory in a unit's place, for a thread that may still be writing to it. */
void trc_live_abandon_unit(const struct trc_unit *unit);

enum trc_live_ending {
    TRC_LIVE_REMOVE,
    TRC_LIVE_KEEP,
    TRC_LIVE_LEAVE_TO_PARENT,
};

void trc_live_close(struct trc_live_file *live, enum trc_live_ending ending);

#endif
