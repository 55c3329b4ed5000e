/* File calls that do the whole job or fail with errno set. */
#ifndef TRC_FORMAT_IO_H
#define TRC_FORMAT_IO_H

#include <stddef.h>
#include <stdint.h>

/* Meeting the end of the file is ENODATA. */
bool trc_read_at(int descriptor, void *bytes, size_t size, uint64_t offset);

bool trc_write_all(int descriptor, const void *bytes, size_t size);

/* Returns a descriptor of a new file with no name, under TMPDIR, or -1. */
int trc_temporary_file(void);

/* The same in memory, for small files that must not depend on a disk with room. */
int trc_memory_file(void);

/* A recorder holds a lock on its files, which the kernel drops however the program ends. */
bool trc_is_locked(int descriptor);

/* For TRC_AUTO. Sets the descriptor to -1, and leaves errno alone. */
void trc_close(int *descriptor);

#endif
