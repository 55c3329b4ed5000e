#include "libtrace/functions/symbols.h"

#include "libtrace/functions/symbol_table.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <locale.h>
#include <ucontext.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

enum {
    /* The demangler takes under 300 bytes of stack for each byte of a name. */
    LONGEST_MANGLED_NAME = 16 << 10,
    STACK_SIZE = 8 << 20,
};

static TRC_ARRAY(struct trc_symbol_table) tables;

/* The arguments and results of what runs on the other stack. */
static struct {
    uintptr_t address;
    struct trc_buffer name;
    uint32_t code_size;
    trc_range_visitor *visit;
} job;

/* Only the libraries of this namespace get this one. libdw would load a debuginfod client with it,
 * and so thirty libraries more, and ask a server while the program waits. */
__attribute__((visibility("default"))) void *dlopen(const char *, int)
{
    return NULL;
}

static void run_on_own_stack(void (*function)(void))
{
    static char stack[STACK_SIZE];
    static ucontext_t caller, callee;
    uselocale(LC_GLOBAL_LOCALE); /* this libc has not seen the thread start, and lacks its tables */
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    callee.uc_link = &caller;
    makecontext(&callee, function, 0);
    swapcontext(&caller, &callee);
}

static const struct trc_symbol_table *table_of(uintptr_t address)
{
    TRC_EACH(table, &tables)
        if (table->start <= address && address < table->end)
            return table;
    Dwfl *files = trc_mapped_files();
    Dwfl_Module *file = dwfl_addrmodule(files, address);
    struct trc_symbol_table table = {};
    bool is_added = file && trc_symbol_table_read(&table, file) && address < table.end &&
                    trc_array_push(&tables, table);
    if (!is_added)
        trc_symbol_table_free(&table);
    dwfl_end(files);
    return is_added ? trc_array_last(&tables) : NULL;
}

static void append_piece(const char *text, size_t size, void *name)
{
    trc_buffer_append(name, text, size);
}

static void append_demangled(struct trc_buffer *name, const char *symbol)
{
    int options = DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP | DMGL_NO_RECURSE_LIMIT;
    if (strlen(symbol) > LONGEST_MANGLED_NAME ||
        !cplus_demangle_v3_callback(symbol, options, append_piece, name)) {
        name->count = 0;
        trc_buffer_append_string(name, symbol);
    }
    trc_buffer_append(name, "", 1);
}

static void find_job(void)
{
    const struct trc_symbol_table *table = table_of(job.address);
    const struct trc_table_entry *entry = table ? trc_symbol_table_find(table, job.address) : NULL;
    const char *names = table ? (const char *)table->names.items : NULL;
    job.name.count = 0;
    job.name.failed = false;
    job.code_size = entry ? entry->code_size : 0;
    if (entry)
        append_demangled(&job.name, names + entry->name);
    else if (table)
        trc_buffer_printf(&job.name, "%s+0x%" PRIxPTR, basename(names), job.address - table->bias);
    else
        trc_buffer_printf(&job.name, "0x%" PRIxPTR, job.address);
}

static struct trc_symbol find(uintptr_t address)
{
    job.address = address;
    run_on_own_stack(find_job);
    return (struct trc_symbol){job.name.failed ? "trc.unnamed" : (const char *)job.name.items,
                               job.code_size};
}

static void forget_job(void)
{
    Dwfl *files = trc_mapped_files();
    size_t kept = 0;
    TRC_EACH(table, &tables) {
        if (trc_symbol_table_is_mapped(table, files)) {
            tables.items[kept++] = *table;
        } else {
            job.visit(table->start, table->end);
            trc_symbol_table_free(table);
        }
    }
    tables.count = kept;
    dwfl_end(files);
}

static void forget_unloaded(trc_range_visitor *visit)
{
    job.visit = visit;
    run_on_own_stack(forget_job);
}

const struct trc_symbols trc_symbols = {find, forget_unloaded};
