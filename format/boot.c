#include "format/boot.h"

#include "format/error.h"
#include "format/io.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

void trc_read_boot_id(uint8_t id[16])
{
    memset(id, 0, 16);
    char text[36];
    TRC_AUTO(trc_close)
    int descriptor = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 || !trc_read_at(descriptor, text, sizeof text, 0))
        return;
    for (size_t at = 0, count = 0; at + 2 < sizeof text + 1 && count < 16; at += 2) {
        at += text[at] == '-';
        id[count++] = (uint8_t)strtoul((char[]){text[at], text[at + 1], '\0'}, NULL, 16);
    }
}
