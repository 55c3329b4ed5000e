/* The steps of trc_decode() that have files of their own. */
#ifndef TRC_FORMAT_DECODER_STEPS_H
#define TRC_FORMAT_DECODER_STEPS_H

#include "format/decoder.h"

#define trc_malformed(error, what) trc_fail(error, "it is malformed: " what)

static inline bool trc_batch_holds_activities(const Trc__Batch *batch)
{
    return batch->n_shape_kinds && batch->shape_kinds[0] == TRC_KIND_ACTIVITY;
}

static inline bool trc_decoding_wants(const struct trc_decoding *decoding, uint32_t key)
{
    for (size_t i = 0; i < decoding->key_count; i++)
        if (decoding->keys[i] == key)
            return true;
    return decoding->wants_all_keys;
}

static inline uint32_t trc_decoding_name(const struct trc_decoding *decoding, uint32_t label)
{
    uint32_t name = decoding->labels[label];
    return decoding->renames ? decoding->renames[name] : name;
}

/* Checks the open batch's columns and shapes, and makes the decoder's tables of them. */
bool trc_prepare_shapes(struct trc_decoder *decoder, const struct trc_decoding *decoding,
                        struct trc_error *error);

/* Makes spans of the batch's events. The block has room for them, and its times from `first` on are
 * the batch's. Returns the depth at the end, or -1 if the batch is malformed. */
int64_t trc_pair_events(struct trc_decoder *decoder, struct trc_block *block, size_t first,
                        int64_t last_ns, uint32_t depth);

/* If there are any: takes hidden time out of self time, and annotations out of the event columns.
 * `hidden_ns` comes before the batch's first event. */
void trc_finish_pairing(struct trc_decoder *decoder, struct trc_block *block, size_t first,
                        uint32_t depth, int64_t hidden_ns);

#endif
