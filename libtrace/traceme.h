/* Names that carry metadata, as in "load#file=a,n=7#". trc(3) gives the grammar. */
#ifndef TRC_LIBTRACE_TRACEME_H
#define TRC_LIBTRACE_TRACEME_H

#include "format/text.h"

#include <trc.h>

/* What is left to read of a name's metadata. These calls are safe in signal handlers. */
struct trc_traceme {
    struct trc_text rest;
};

static inline bool trc_traceme_has_metadata(struct trc_text text)
{
    return text.size && text.bytes[text.size - 1] == '#';
}

/* Returns the name alone, of a text that has metadata. */
struct trc_text trc_traceme_open(struct trc_traceme *reader, struct trc_text text);

/* Gives the next item, with `value->key` left alone and a string's size in `bits`. False at the
 * end. */
bool trc_traceme_next(struct trc_traceme *reader, struct trc_text *key, struct trc_arg *value);

/* Sets the value's type and bits, if `text` is just what trc prints for some number. */
bool trc_traceme_read_number(struct trc_text text, struct trc_arg *value);

#endif
