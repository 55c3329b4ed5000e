/* What a program that died leaves behind: a live file, and the start of a trace beside it. */
#include "format/array.h"
#include "format/io.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/pieces.h"

#include <unistd.h>

static void write_files(struct trc_cursor input)
{
    TRC_AUTO(trc_close) int trace = fuzz_create(FUZZ_TRACE);
    TRC_AUTO(trc_close) int live = fuzz_create(FUZZ_TRACE TRC_LIVE_SUFFIX);
    for (struct fuzz_piece piece; input.left >= sizeof piece;) {
        trc_cursor_copy(&input, &piece, sizeof piece);
        size_t size = TRC_MIN(piece.size, input.left);
        const void *bytes = trc_cursor_take(&input, size);
        REQUIRE(piece.is_of_trace
                    ? trc_write_all(trace, bytes, size)
                    : pwrite(live, bytes, size, piece.offset % FUZZ_LIVE_SIZE) == (ssize_t)size);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_clear_folder();
    write_files(trc_cursor_of(data, size));
    fuzz_exercise(data, size);
    return 0;
}
