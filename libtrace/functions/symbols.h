/* What libtrc-symbols.so offers: the names of functions, from the files that the process has
 * mapped.
 *
 * It is loaded into a namespace of its own, and so has its own libc and heap, and it runs on its
 * own stack. A look-up is therefore safe in a signal handler and inside the program's malloc(), and
 * never meets the program's own zlib or libelf. It is for one thread at a time, with signals
 * blocked. */
#ifndef TRC_LIBTRACE_FUNCTIONS_SYMBOLS_H
#define TRC_LIBTRACE_FUNCTIONS_SYMBOLS_H

#include <stdint.h>

struct trc_symbol {
    const char *name;   /* demangled, or FILE+0xOFFSET; valid until the next call */
    uint32_t code_size; /* or 0 */
};

typedef void trc_range_visitor(uintptr_t start, uintptr_t end);

struct trc_symbols {
    struct trc_symbol (*find)(uintptr_t address);
    /* Tells `visit` of each file in which it has found an address, and that is mapped no more. */
    void (*forget_unloaded)(trc_range_visitor *visit);
};

extern __attribute__((visibility("default"))) const struct trc_symbols trc_symbols;

#endif
