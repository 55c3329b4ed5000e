/* XXH3, inlined so that nothing links libxxhash. */
#ifndef TRC_FORMAT_HASH_H
#define TRC_FORMAT_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t trc_hash(const void *bytes, size_t size);

#endif
