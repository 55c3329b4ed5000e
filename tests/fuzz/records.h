/* Inputs that are what `zstd -dc` makes of a trace. A fuzzer that calls these also gets a mutator
 * that knows the schema, since changing bytes blindly mostly breaks a length. */
#ifndef TRC_TESTS_FUZZ_RECORDS_H
#define TRC_TESTS_FUZZ_RECORDS_H

#include "format/arena.h"
#include "format/array.h"
#include "schemas/trc.pb-c.h"

struct fuzz_records {
    TRC_ARRAY(Trc__Record *) list;
    struct trc_arena arena;
};

/* Leaves out those that do not unpack. */
void fuzz_records_unpack(struct fuzz_records *records, const uint8_t *data, size_t size);

void fuzz_records_free(struct fuzz_records *records);

#endif
