#ifndef TRC_FORMAT_BOOT_H
#define TRC_FORMAT_BOOT_H

#include <stdint.h>

/* The kernel's id of this boot of this host, or zeros. Monotonic times compare only within one. */
void trc_read_boot_id(uint8_t id[16]);

#endif
