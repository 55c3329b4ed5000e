/* Chrome JSON. Whatever the importer accepts must make a trace that every command reads. */
#include "tests/fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size || (*data != '[' && *data != '{'))
        return 0;
    fuzz_clear_folder();
    fuzz_write_file(FUZZ_TRACE, data, size);
    fuzz_exercise(data, size);
    return 0;
}
