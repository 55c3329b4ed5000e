/* Finds a function's unwind table for libgcc's unwinder. This replaces libgcc's own search, which
 * in some builds of GCC takes the loader's lock: a signal handler would then wait for a dlclose()
 * that waits for the allocator that the handler has interrupted. */
#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

#if __GLIBC_PREREQ(2, 35)

/* The start of .eh_frame_hdr, whose places are counted from its own address. */
struct table_index {
    uint32_t version_and_encodings;
    int32_t tables;
    uint32_t count;
    struct {
        int32_t function, table;
    } entries[]; /* by function */
};

/* Version 1 with fields as above, which is what every linker writes. */
constexpr uint32_t USUAL_ENCODINGS = 0x3b'03'1b'01;

/* The start of a frame description entry. */
struct table {
    uint32_t size;
    uint32_t common_part;
    int32_t function; /* counted from this field */
    int32_t function_size;
};

struct bases {
    const void *text, *data, *function;
};

/* How many of the index's functions start at or before `place`. */
static size_t count_up_to(const struct table_index *index, ptrdiff_t place)
{
    size_t low = 0;
    for (size_t high = index->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (index->entries[middle].function <= place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct table *_Unwind_Find_FDE(void *address, struct bases *bases);

/* A table in an unusual encoding counts as none. */
const struct table *_Unwind_Find_FDE(void *address, struct bases *bases)
{
    struct dl_find_object file;
    if (_dl_find_object(address, &file) != 0 || !file.dlfo_eh_frame)
        return NULL;
    const struct table_index *index = file.dlfo_eh_frame;
    const char *origin = file.dlfo_eh_frame;
    size_t count = index->version_and_encodings == USUAL_ENCODINGS
                       ? count_up_to(index, (char *)address - origin)
                       : 0;
    if (!count)
        return NULL;
    const char *function = origin + index->entries[count - 1].function;
    const struct table *table = (const void *)(origin + index->entries[count - 1].table);
    if ((const char *)&table->function + table->function != function ||
        (char *)address - function >= table->function_size)
        return NULL;
    *bases = (struct bases){.function = function};
    return table;
}

#endif
