#include "cmd/export/pieces.h"

bool trc_pieces_open(struct trc_pieces *pieces, const char *path, bool is_binary, unsigned workers,
                     struct trc_error *error)
{
    pieces->is_gzip = pieces->is_gzip || trc_gzip_is_wanted(path);
    if (!trc_array_resize(&pieces->by_worker, TRC_MAX(workers, 1)))
        return trc_out_of_memory(error);
    if (!trc_output_open(&pieces->output, path, is_binary || pieces->is_gzip, error))
        return false;
    struct trc_buffer *buffer = trc_pieces_buffer(pieces, NULL);
    if (pieces->is_gzip)
        trc_gzip_append_header(buffer);
    return trc_output_drain(&pieces->output, buffer, error);
}

bool trc_pieces_flush(struct trc_pieces *pieces, struct trc_job *job, struct trc_error *error)
{
    struct trc_piece *piece = &pieces->by_worker.items[job ? job->worker : 0];
    if (!piece->plain.count && !piece->plain.failed)
        return true;
    if (pieces->is_gzip)
        trc_gzip_compress(&piece->compressed, &piece->plain);
    if (job && !job->has_turn && !trc_job_wait_turn(job))
        return false;
    pieces->plain_size += piece->plain.count;
    if (!pieces->is_gzip)
        return trc_output_drain(&pieces->output, &piece->plain, error);
    piece->plain.count = 0;
    trc_gzip_count(&pieces->member, &piece->compressed);
    return trc_output_drain(&pieces->output, &piece->compressed.bytes, error);
}

bool trc_pieces_finish(struct trc_pieces *pieces, struct trc_error *error)
{
    if (!trc_pieces_flush(pieces, NULL, error))
        return false;
    struct trc_buffer *buffer = trc_pieces_buffer(pieces, NULL);
    if (pieces->is_gzip)
        trc_gzip_append_trailer(buffer, &pieces->member);
    return trc_output_drain(&pieces->output, buffer, error) &&
           trc_output_finish(&pieces->output, error);
}

void trc_pieces_free(struct trc_pieces *pieces)
{
    TRC_EACH(piece, &pieces->by_worker) {
        trc_buffer_free(&piece->plain);
        trc_gzip_piece_free(&piece->compressed);
    }
    trc_array_free(&pieces->by_worker);
    trc_output_free(&pieces->output);
}
