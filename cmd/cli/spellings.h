/* A trace's names and keys, escaped once instead of at every event. */
#ifndef TRC_CMD_CLI_SPELLINGS_H
#define TRC_CMD_CLI_SPELLINGS_H

#include "format/block.h"
#include "format/buffer.h"
#include "format/intern.h"

enum {
    TRC_SPELLING_SLACK = 32 /* bytes that may be read from the start of any spelling */
};

struct trc_spellings {
    bool is_json; /* otherwise for the terminal */
    struct trc_buffer text;
    TRC_ARRAY(size_t) offsets; /* by name, and one for the end */
};

/* False without memory. */
bool trc_spellings_prepare(struct trc_spellings *spellings, const struct trc_intern *names,
                           bool is_json);

/* The same for another destination, whose spellings are not for trc_append_metadata(). */
bool trc_spellings_prepare_with(struct trc_spellings *spellings, const struct trc_intern *names,
                                void (*append)(struct trc_buffer *buffer, struct trc_text text));

/* In JSON, with its quotes. */
static inline struct trc_text trc_spelling(const struct trc_spellings *spellings, uint32_t name)
{
    const size_t *offset = &spellings->offsets.items[name];
    return (struct trc_text){(const char *)spellings->text.items + *offset, offset[1] - *offset};
}

static inline void trc_append_name(struct trc_buffer *buffer, const struct trc_spellings *spellings,
                                   uint32_t name)
{
    struct trc_text spelling = trc_spelling(spellings, name);
    trc_buffer_append(buffer, spelling.bytes, spelling.size);
}

/* A JSON object, or for the terminal ` key=value` for each value. */
void trc_append_metadata(struct trc_buffer *buffer, const struct trc_spellings *spellings,
                         const struct trc_block *block, const struct trc_span *span);

void trc_spellings_free(struct trc_spellings *spellings);

#endif
