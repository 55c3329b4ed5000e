/* The functions of one mapped file, copied out of it, so that no descriptor or mapping stays. */
#ifndef TRC_LIBTRACE_FUNCTIONS_SYMBOL_TABLE_H
#define TRC_LIBTRACE_FUNCTIONS_SYMBOL_TABLE_H

#include "format/buffer.h"

#include <elfutils/libdwfl.h>

struct trc_table_entry {
    uintptr_t address;
    size_t name; /* its place in `names` */
    uint32_t code_size;
};

struct trc_symbol_table {
    uintptr_t start, end;
    uintptr_t bias;          /* what the loader has added to the file's addresses */
    struct trc_buffer names; /* the file's path comes first */
    TRC_ARRAY(struct trc_table_entry) entries; /* by address */
};

/* The files that are mapped now, or NULL. */
Dwfl *trc_mapped_files(void);

/* A file that cannot be read has no entries. False without memory; free the table even then. */
bool trc_symbol_table_read(struct trc_symbol_table *table, Dwfl_Module *file);
void trc_symbol_table_free(struct trc_symbol_table *table);

/* The function that starts at `address`, or NULL. */
const struct trc_table_entry *trc_symbol_table_find(const struct trc_symbol_table *table,
                                                    uintptr_t address);

bool trc_symbol_table_is_mapped(const struct trc_symbol_table *table, Dwfl *files);

#endif
