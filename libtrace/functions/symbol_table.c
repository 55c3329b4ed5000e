#include "libtrace/functions/symbol_table.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/auxv.h>

/* Not /proc/self, which is empty once the first thread has ended. */
#define PROCESS "/proc/thread-self"

/* The program can be read even after its file is deleted or replaced. */
static int open_file(Dwfl_Module *file, void **, const char *path, Dwarf_Addr start,
                     char **opened_path, Elf **)
{
    Dwarf_Addr end = 0;
    dwfl_module_info(file, NULL, NULL, &end, NULL, NULL, NULL, NULL);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 && getauxval(AT_ENTRY) - start < end - start)
        descriptor = open(PROCESS "/exe", O_RDONLY | O_CLOEXEC);
    *opened_path = descriptor < 0 ? NULL : strdup(path);
    return descriptor;
}

Dwfl *trc_mapped_files(void)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = open_file,
                                             .find_debuginfo = dwfl_standard_find_debuginfo};
    FILE *maps = fopen(PROCESS "/maps", "re");
    if (!maps)
        return NULL;
    Dwfl *files = dwfl_begin(&callbacks);
    dwfl_linux_proc_maps_report(files, maps);
    fclose(maps);
    return files;
}

static const char *path_of(Dwfl_Module *file, Dwarf_Addr *start, Dwarf_Addr *end, size_t *size)
{
    const char *path = dwfl_module_info(file, NULL, start, end, NULL, NULL, NULL, NULL);
    const char *note = strstr(path, " (deleted)");
    *size = note ? (size_t)(note - path) : strlen(path);
    return path;
}

static size_t add_name(struct trc_symbol_table *table, const char *name, size_t size)
{
    size_t place = table->names.count;
    trc_buffer_append(&table->names, name, size);
    trc_buffer_append(&table->names, "", 1);
    return place;
}

/* Of several names for one function, the shortest is seldom an internal one. */
static int compare_entries(const void *left, const void *right, void *names)
{
    const struct trc_table_entry *a = left, *b = right;
    if (a->address != b->address)
        return TRC_COMPARE(a->address, b->address);
    const char *a_name = (char *)names + a->name, *b_name = (char *)names + b->name;
    int order = TRC_COMPARE(strlen(a_name), strlen(b_name));
    return order ? order : strcmp(a_name, b_name);
}

/* An undefined symbol has an address where a program that is not PIE stands in for the function. */
static bool add_functions(struct trc_symbol_table *table, Dwfl_Module *file)
{
    for (int i = 0, count = dwfl_module_getsymtab(file); i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address;
        const char *name = dwfl_module_getsym_info(file, i, &symbol, &address, NULL, NULL, NULL);
        if (!name || !*name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC || !symbol.st_value)
            continue;
        struct trc_table_entry entry = {address, add_name(table, name, strcspn(name, "@")),
                                        (uint32_t)symbol.st_size};
        if (!trc_array_push(&table->entries, entry))
            return false;
    }
    return !table->names.failed;
}

bool trc_symbol_table_read(struct trc_symbol_table *table, Dwfl_Module *file)
{
    Dwarf_Addr start, end, bias;
    size_t path_size;
    const char *path = path_of(file, &start, &end, &path_size);
    *table = (struct trc_symbol_table){
        .start = start, .end = end, .bias = dwfl_module_getelf(file, &bias) ? bias : start};
    add_name(table, path, path_size);
    if (!add_functions(table, file))
        return false;
    if (table->entries.count)
        qsort_r(table->entries.items, table->entries.count, sizeof *table->entries.items,
                compare_entries, table->names.items);
    return true;
}

void trc_symbol_table_free(struct trc_symbol_table *table)
{
    trc_buffer_free(&table->names);
    trc_array_free(&table->entries);
}

const struct trc_table_entry *trc_symbol_table_find(const struct trc_symbol_table *table,
                                                    uintptr_t address)
{
    const struct trc_table_entry *entries = table->entries.items;
    size_t low = 0, high = table->entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (entries[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < table->entries.count && entries[low].address == address ? &entries[low] : NULL;
}

bool trc_symbol_table_is_mapped(const struct trc_symbol_table *table, Dwfl *files)
{
    Dwfl_Module *file = dwfl_addrmodule(files, table->start);
    if (!file)
        return false;
    Dwarf_Addr start;
    size_t size;
    const char *path = path_of(file, &start, NULL, &size), *own = (char *)table->names.items;
    return start == table->start && size == strlen(own) && memcmp(path, own, size) == 0;
}
