/* A live file is megabytes of zeros, so the input of its fuzzer is a run of pieces, each of them
 * this head and then its bytes. */
#ifndef TRC_TESTS_FUZZ_PIECES_H
#define TRC_TESTS_FUZZ_PIECES_H

#include "format/live.h"

struct __attribute__((packed)) fuzz_piece {
    uint32_t offset; /* modulo FUZZ_LIVE_SIZE */
    uint16_t size;
    uint8_t is_of_trace; /* and not of the live file */
};

enum {
    FUZZ_LIVE_SIZE = 8 * TRC_UNIT_SIZE
};

#endif
