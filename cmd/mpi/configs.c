#include "cmd/mpi/configs.h"

#include "cmd/mpi/packing.h"
#include "cmd/mpi/team.h"

static struct trc_buffer texts;
static struct trc_cursor unread;

static bool read_and_keep(const char *path, struct trc_buffer *bytes, struct trc_error *error)
{
    if (!trc_yaml_read_bytes(path, bytes, error))
        return false;
    trc_pack_text(&texts, (struct trc_text){(char *)bytes->items, bytes->count});
    return !texts.failed || trc_out_of_memory(error);
}

bool trc_configs_read(const char *path, struct trc_buffer *bytes, struct trc_error *error)
{
    if (!trc_team.rank)
        return read_and_keep(path, bytes, error);
    struct trc_text text = trc_unpack_text(&unread);
    if (!text.bytes)
        return trc_fail(error, "%s: rank 0 was not given this file", path);
    /* With its NUL, so that an empty file has an address too. */
    trc_buffer_append(bytes, text.bytes, text.size + 1);
    if (bytes->failed)
        return trc_out_of_memory(error);
    bytes->count = text.size;
    return true;
}

void trc_configs_broadcast(void)
{
    trc_team_broadcast(&texts);
    unread = trc_cursor_of(texts.items, texts.count);
}

void trc_configs_free(void)
{
    trc_buffer_free(&texts);
}
