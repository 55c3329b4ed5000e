/* XXH3, inlined so that nothing links libxxhash. */
#ifndef TRC_FORMAT_HASH_H
#define TRC_FORMAT_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t trc_hash(const void *bytes, size_t size);

/* A label's GUID. The top bit sets it apart from ids that are counted out at run time. */
static inline uint64_t trc_guid_of(const void *text, size_t size)
{
    return trc_hash(text, size) | (uint64_t)1 << 63;
}

#endif
