/* A file's bytes as they are: frames that are damaged, cut, repeated or out of order. */
#include "tests/fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_clear_folder();
    fuzz_write_file(FUZZ_TRACE, data, size);
    fuzz_exercise(data, size);
    return 0;
}
