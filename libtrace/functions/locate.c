#include "libtrace/functions/locate.h"

#include "libtrace/functions/neighbour.h"

#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct holder {
    const struct trc_function_recorder *recorder;
    const char *path; /* empty for the program */
};

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static const void *search_notes(const char *at, size_t size, size_t alignment)
{
    for (const char *end = at + size; at + sizeof(ElfW(Nhdr)) < end;) {
        const ElfW(Nhdr) *note = (const void *)at;
        const char *data = at + round_up(sizeof *note + note->n_namesz, alignment);
        if (note->n_type == TRC_RECORDER_NOTE_TYPE &&
            note->n_namesz == sizeof TRC_RECORDER_NOTE_NAME &&
            memcmp(note + 1, TRC_RECORDER_NOTE_NAME, note->n_namesz) == 0)
            return data + *(const int32_t *)data;
        at = data + round_up(note->n_descsz, alignment);
    }
    return NULL;
}

static int search_file(struct dl_phdr_info *file, size_t, void *context)
{
    struct holder *holder = context;
    holder->path = file->dlpi_name;
    for (size_t i = 0; i < file->dlpi_phnum && !holder->recorder; i++) {
        const ElfW(Phdr) *segment = &file->dlpi_phdr[i];
        if (segment->p_type == PT_NOTE)
            holder->recorder = search_notes((const char *)(file->dlpi_addr + segment->p_vaddr),
                                            segment->p_memsz, segment->p_align == 8 ? 8 : 4);
    }
    return holder->recorder != NULL;
}

const struct trc_function_recorder *trc_locate_recorder(void)
{
    struct holder holder = {};
    if (dl_iterate_phdr(search_file, &holder)) {
        if (*holder.path) /* it may be a plugin, which must now stay */
            dlopen(holder.path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    } else if (trc_load_neighbour(LM_ID_BASE, "../libtrc.so.0", "trc_start") &&
               !dl_iterate_phdr(search_file, &holder)) {
        dprintf(STDERR_FILENO, "trc: cannot trace functions: libtrc is of another version\n");
    }
    return holder.recorder;
}
