/* Loaded at a process's first instrumented call. Its constructor does the setting up, so that the
 * loader's lock is the only one that threads then wait for: one of them may hold it already. */
#include "libtrace/functions/tracer.h"

#include "format/array.h"
#include "format/hash.h"
#include "libtrace/functions/locate.h"
#include "libtrace/functions/neighbour.h"
#include "libtrace/functions/symbols.h"
#include "libtrace/lock.h"

#include <link.h>

enum {
    MOST_USED_SLOTS = TRC_FUNCTION_SLOTS / 4 * 3
};

struct trc_tracer trc_tracer;

/* The lock guards these, and all writing to the functions. */
static struct trc_function functions[TRC_FUNCTION_SLOTS];
static uint32_t used_slots[MOST_USED_SLOTS];
static size_t used_count;
static const struct trc_symbols *symbols;
static unsigned long long known_unloads; /* atomic */
static uint64_t checked_files[1021];     /* atomic; files that have replaced no known functions */

/* The program may replace a function of libc with an instrumented one. */
static thread_local __attribute__((tls_model("initial-exec"))) volatile bool is_inside;

static void remember(struct trc_function function)
{
    struct trc_function *slot = trc_function_slot(functions, function.address);
    if (!slot->address) {
        if (used_count == MOST_USED_SLOTS)
            return;
        used_slots[used_count++] = (uint32_t)(slot - functions);
    }
    __atomic_store_n(&slot->code_size, function.code_size, __ATOMIC_RELAXED);
    __atomic_store_n(&slot->site, function.site, __ATOMIC_RELEASE);
    __atomic_store_n(&slot->address, function.address, __ATOMIC_RELEASE);
}

static struct trc_function look_up(uintptr_t address)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    if (!symbols)
        return (struct trc_function){};
    is_inside = true;
    struct trc_symbol symbol = symbols->find(address);
    struct trc_function function = {address, trc_tracer.recorder.site_of(symbol.name),
                                    symbol.code_size};
    remember(function);
    is_inside = false;
    return function;
}

static struct trc_function identify(uintptr_t address)
{
    const struct trc_function *slot = trc_function_slot(functions, address);
    uint32_t site = trc_function_site(slot, address);
    if (site)
        return (struct trc_function){address, site,
                                     __atomic_load_n(&slot->code_size, __ATOMIC_RELAXED)};
    return !is_inside && trc_tracer.recorder.is_listening() ? look_up(address)
                                                            : (struct trc_function){};
}

static void forget_between(uintptr_t start, uintptr_t end)
{
    for (size_t i = 0; i < used_count; i++) {
        struct trc_function *function = &functions[used_slots[i]];
        if (start <= function->address && function->address < end)
            __atomic_store_n(&function->site, 0, __ATOMIC_RELAXED);
    }
    for (size_t i = 0; i < TRC_COUNT_OF(checked_files); i++)
        __atomic_store_n(&checked_files[i], 0, __ATOMIC_RELAXED);
}

/* With the lock held. */
static void forget_unmapped(void)
{
    is_inside = true;
    if (symbols)
        symbols->forget_unloaded(forget_between);
    is_inside = false;
}

static int read_unloads(struct dl_phdr_info *file, size_t, void *unloads)
{
    *(unsigned long long *)unloads = file->dlpi_subs;
    return 1;
}

static void forget_unloaded(void)
{
    unsigned long long unloads = 0;
    if (is_inside || !dl_iterate_phdr(read_unloads, &unloads) ||
        unloads == __atomic_load_n(&known_unloads, __ATOMIC_ACQUIRE))
        return;
    TRC_LOCK_TO_END_OF_BLOCK;
    forget_unmapped();
    __atomic_store_n(&known_unloads, unloads, __ATOMIC_RELEASE);
}

#if __GLIBC_PREREQ(2, 35)

/* Stands for the path and the place of the file that holds `address`. 0 if there is none. */
static uint64_t file_at(uintptr_t address)
{
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0)
        return 0;
    const char *path = found.dlfo_link_map->l_name;
    size_t size = 0;
    /* Not strlen(): the program's own could lead back here. */
    while (((const volatile char *)path)[size])
        size++;
    return trc_hash(path, size) + (uintptr_t)found.dlfo_map_start;
}

static void forget_replaced(uintptr_t address)
{
    uint64_t file = file_at(address), *checked = &checked_files[file % TRC_COUNT_OF(checked_files)];
    if (is_inside || (file && __atomic_load_n(checked, __ATOMIC_ACQUIRE) == file))
        return;
    TRC_LOCK_TO_END_OF_BLOCK;
    forget_unmapped();
    __atomic_store_n(checked, file, __ATOMIC_RELEASE);
}

#else

static void forget_replaced(uintptr_t)
{
    forget_unloaded();
}

#endif

static void load_symbols(void)
{
    is_inside = true;
    symbols = trc_load_neighbour(LM_ID_NEWLM, "libtrc-symbols.so", "trc_symbols");
    is_inside = false;
}

/* A look-up that another thread was in the middle of has left that library and its heap unusable.
 * A new one knows no file, and so could not tell which functions to forget. */
static void after_fork_in_child(void)
{
    if (!trc_lock_reset())
        return;
    TRC_SHIELD_TO_END_OF_BLOCK;
    forget_between(0, UINTPTR_MAX);
    load_symbols();
}

__attribute__((constructor)) static void set_up(void)
{
    TRC_SHIELD_TO_END_OF_BLOCK;
    const struct trc_function_recorder *recorder = trc_locate_recorder();
    if (!recorder)
        return;
    load_symbols();
    if (symbols && pthread_atfork(NULL, NULL, after_fork_in_child) == 0)
        trc_tracer =
            (struct trc_tracer){functions, *recorder, identify, forget_unloaded, forget_replaced};
}
