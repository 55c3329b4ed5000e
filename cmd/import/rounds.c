#include "cmd/import/rounds.h"

#include "cmd/analysis/workers.h"
#include "cmd/import/event.h"

enum {
    SMALLEST_PIECE = 256,
    SMALLEST_SHARED_WINDOW = 128 << 10, /* less is read before a thread could start */
};

/* The longest jobs go first, so that the workers finish together. */
enum {
    READ_AHEAD,
    UNPACK,
    FIRST_PIECE_JOB,
};

static uint64_t offset_of(const struct trc_rounds *rounds, const char *at)
{
    return rounds->source->window_offset + (uint64_t)(at - rounds->source->window.bytes);
}

/* Reads the first event that starts before `stop`, and returns its start; or NULL. It gives up once
 * false starts have cost as much as the piece itself would. */
static const char *read_first_event(struct trc_parcel *parcel, struct trc_json *json,
                                    const char *stop)
{
    for (ptrdiff_t patience = stop - json->at; json->at < stop && patience > 0;) {
        const char *start = memchr(json->at, '{', (size_t)(stop - json->at));
        if (!start)
            break;
        *json = (struct trc_json){.at = start, .end = json->end};
        if (trc_read_event(parcel, json))
            return start;
        patience -= json->at - start;
        if (json->failed)
            json->at = start + 1;
    }
    return NULL;
}

static void read_piece(const struct trc_rounds *rounds, size_t number)
{
    struct trc_piece *piece = &rounds->pieces.items[number + 1];
    const char *text = rounds->text.bytes;
    size_t size = rounds->text.size, count = rounds->pieces.count - 1;
    struct trc_json json = {.at = text + size * number / count, .end = text + size};
    const char *stop = text + size * (number + 1) / count;
    trc_parcel_reset(&piece->parcel);
    const char *start = read_first_event(&piece->parcel, &json, stop), *end = json.at;
    while (start && trc_json_peek_past_commas(&json) == '{' && json.at < stop &&
           trc_read_event(&piece->parcel, &json))
        end = json.at;
    piece->start = start ? offset_of(rounds, start) : 0;
    piece->end = start ? offset_of(rounds, end) : 0;
    piece->is_taken = false;
}

static bool unpack_earlier(struct trc_rounds *rounds, struct trc_error *error)
{
    TRC_EACH(piece, &rounds->earlier_pieces)
        if (piece->is_taken && !trc_import_parcel(rounds->importer, &piece->parcel, error))
            return false;
    return true;
}

static bool do_job(void *context, struct trc_job *job, struct trc_error *error)
{
    struct trc_rounds *rounds = context;
    if (job->number == READ_AHEAD)
        return trc_source_read_ahead(rounds->source, error);
    if (job->number == UNPACK)
        return unpack_earlier(rounds, error);
    read_piece(rounds, job->number - FIRST_PIECE_JOB);
    return true;
}

static void end_round(struct trc_rounds *rounds)
{
    typeof(rounds->pieces) spent = rounds->earlier_pieces;
    rounds->earlier_pieces = rounds->pieces;
    rounds->pieces = spent;
}

bool trc_rounds_start(struct trc_rounds *rounds, const char *at, struct trc_error *error)
{
    struct trc_text window = rounds->source->window;
    rounds->text = (struct trc_text){at, (size_t)(window.bytes + window.size - at)};
    size_t count = TRC_MIN(rounds->text.size / SMALLEST_PIECE + 1, TRC_PIECE_COUNT);
    end_round(rounds);
    count = TRC_MAX(count + 1, rounds->pieces.count) - 1; /* those that exist hold memory */
    if (!trc_array_resize(&rounds->pieces, count + 1))
        return trc_out_of_memory(error);
    rounds->pieces.items->is_taken = true;
    rounds->last_taken = &rounds->pieces.items->parcel;
    rounds->next_piece = 1;
    trc_parcel_reset(rounds->last_taken);
    unsigned workers =
        rounds->text.size < SMALLEST_SHARED_WINDOW ? 1 : rounds->importer->trace->convert_workers;
    return trc_run_jobs(FIRST_PIECE_JOB + count, workers, false, do_job, rounds, error);
}

size_t trc_rounds_take(struct trc_rounds *rounds, uint64_t offset)
{
    for (; rounds->next_piece < rounds->pieces.count; rounds->next_piece++) {
        struct trc_piece *piece = &rounds->pieces.items[rounds->next_piece];
        if (piece->start > offset)
            break;
        if (piece->start == offset && piece->end > offset) {
            piece->is_taken = true;
            rounds->last_taken = &piece->parcel;
            return (size_t)(piece->end - offset);
        }
    }
    return 0;
}

bool trc_rounds_finish(struct trc_rounds *rounds, struct trc_error *error)
{
    end_round(rounds);
    return unpack_earlier(rounds, error);
}

void trc_rounds_free(struct trc_rounds *rounds)
{
    TRC_EACH(piece, &rounds->pieces)
        trc_parcel_free(&piece->parcel);
    TRC_EACH(piece, &rounds->earlier_pieces)
        trc_parcel_free(&piece->parcel);
    trc_array_free(&rounds->pieces);
    trc_array_free(&rounds->earlier_pieces);
}
