/* Reads the events of a window on several threads.
 *
 * Only a reader that comes from the start can know where an event begins. So in a round, each piece
 * of the window is read from the first object in it that looks like an event. The walk through the
 * document then takes a piece's parcel if it arrives exactly there, and reads the events itself if
 * not. A wrong guess costs time, and changes no result. */
#ifndef TRC_CMD_IMPORT_ROUNDS_H
#define TRC_CMD_IMPORT_ROUNDS_H

#include "cmd/import/importer.h"

enum {
    TRC_PIECE_COUNT = 24
};

struct trc_piece {
    struct trc_parcel parcel;
    uint64_t start, end; /* in the text, of its events; equal if it has none */
    bool is_taken;
};

/* Set `importer` and `source`, and zero the rest. */
struct trc_rounds {
    struct trc_importer *importer;
    struct trc_source *source;
    /* A round's pieces are unpacked during the next. The first holds only what the walk read. */
    TRC_ARRAY(struct trc_piece) pieces, earlier_pieces;
    struct trc_text text;
    size_t next_piece;
    struct trc_parcel *last_taken; /* the walk adds its own events to this */
};

/* Starts a round from `at` to the window's end. */
bool trc_rounds_start(struct trc_rounds *rounds, const char *at, struct trc_error *error);

/* Takes the piece whose events start at `offset`, and returns their size; or 0 if there is none. */
size_t trc_rounds_take(struct trc_rounds *rounds, uint64_t offset);

/* Gives the importer what it still lacks. */
bool trc_rounds_finish(struct trc_rounds *rounds, struct trc_error *error);

void trc_rounds_free(struct trc_rounds *rounds);

#endif
