/* libdw and libelf keep their last error in thread-local storage, which the loader would allocate
 * with the program's malloc() at each thread's first use. But they run on one thread at a time, so
 * all threads can share one copy. AArch64 needs none of this: there the loader sets such small
 * storage aside as it loads a library. */
#include "format/array.h"

#include <link.h>
#include <stdint.h>

#ifdef __x86_64__

struct variable {
    uint64_t module;
    uint64_t offset;
};

typedef void *finder(const struct variable *variable);

typedef TRC_ARRAY(char *) copy_list; /* by module */

static copy_list copies;

static int copy_storage(struct dl_phdr_info *file, size_t, void *context)
{
    copy_list *list = context;
    for (size_t i = 0; i < file->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &file->dlpi_phdr[i];
        size_t count = TRC_MAX(list->count, file->dlpi_tls_modid + 1);
        char *copy = segment->p_type == PT_TLS && trc_array_resize(list, count)
                         ? aligned_alloc(TRC_MAX(segment->p_align, 1), segment->p_memsz)
                         : NULL;
        if (!copy)
            continue;
        memset(copy, 0, segment->p_memsz);
        memcpy(copy, (const void *)(file->dlpi_addr + segment->p_vaddr), segment->p_filesz);
        list->items[file->dlpi_tls_modid] = copy;
    }
    return 0;
}

/* dl_iterate_phdr() lists the namespace of its return address, so it must be no tail call. */
__attribute__((constructor)) static void copy_all_storage(void)
{
    copy_list list = {};
    dl_iterate_phdr(copy_storage, &list);
    copies = list;
}

/* Only the libraries of this namespace get this one, in place of the loader's. */
__attribute__((visibility("default"))) finder __tls_get_addr;

void *__tls_get_addr(const struct variable *variable)
{
    if (variable->module < copies.count && copies.items[variable->module])
        return copies.items[variable->module] + variable->offset;
    return ((finder *)dlsym(RTLD_NEXT, "__tls_get_addr"))(variable);
}

#endif
