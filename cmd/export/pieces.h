/* An export's bytes: made in pieces by all workers at once, gzipped if the path asks for it, and
 * written in the order of their jobs. */
#ifndef TRC_CMD_EXPORT_PIECES_H
#define TRC_CMD_EXPORT_PIECES_H

#include "cmd/analysis/workers.h"
#include "cmd/cli/output.h"
#include "cmd/export/gzip.h"

enum {
    TRC_FULL_PIECE_SIZE = 6 << 20 /* a job flushes at this size, so that memory stays flat */
};

struct trc_piece {
    struct trc_buffer plain;
    struct trc_gzip_piece compressed;
    char apart[64]; /* keeps two workers' counts out of one cache line */
};

/* A zeroed one may be freed. */
struct trc_pieces {
    struct trc_output output;
    bool is_gzip;        /* set it before opening to compress whatever the path is */
    uint64_t plain_size; /* of what is written so far */
    struct trc_gzip_member member;
    TRC_ARRAY(struct trc_piece) by_worker;
};

/* `path` and `is_binary` are as for trc_output_open(). Free it even after a failure. */
bool trc_pieces_open(struct trc_pieces *pieces, const char *path, bool is_binary, unsigned workers,
                     struct trc_error *error);

/* Where a job appends its bytes. Here and below, `job` is NULL before and after the run. */
static inline struct trc_buffer *trc_pieces_buffer(struct trc_pieces *pieces,
                                                   const struct trc_job *job)
{
    return &pieces->by_worker.items[job ? job->worker : 0].plain;
}

/* Writes and empties the job's buffer, in its turn. A job must end with this. */
bool trc_pieces_flush(struct trc_pieces *pieces, struct trc_job *job, struct trc_error *error);

bool trc_pieces_finish(struct trc_pieces *pieces, struct trc_error *error);
void trc_pieces_free(struct trc_pieces *pieces);

#endif
