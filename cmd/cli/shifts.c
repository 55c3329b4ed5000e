#include "cmd/cli/shifts.h"

#include "cmd/cli/units.h"

#include <inttypes.h>
#include <stdckdint.h>
#include <stdio.h>

bool trc_shift_parse(const char *text, struct trc_shift *shift, struct trc_error *error)
{
    const char *equals = strrchr(text, '=');
    if (!equals || equals == text)
        return trc_fail(error, "expected WHO=TIME, such as rank:3=-1.5ms, not \"%.200s\"", text);
    bool is_negative;
    if (!trc_parse_signed_duration(equals + 1, &is_negative, &shift->ns, error))
        return false;
    shift->who = (struct trc_text){text, (size_t)(equals - text)};
    shift->ns = is_negative ? -shift->ns : shift->ns;
    return true;
}

/* Each way to name a recording is tried only if the one before has named none. */
enum way {
    BY_PATH,
    BY_RANK,
    BY_FILE_NAME,
    BY_PID,
    BY_PROGRAM,
    BY_FOLDER,
    WAYS,
};

static bool is_numbered(struct trc_text who, const char *kind, uint32_t number)
{
    char name[32];
    snprintf(name, sizeof name, "%s%" PRIu32, kind, number);
    return trc_text_equal(who, trc_text_of(name));
}

static bool is_in_folder(struct trc_text folder, const char *path)
{
    size_t size = (size_t)(basename(path) - path) - (folder.bytes[folder.size - 1] != '/');
    return size == folder.size && memcmp(path, folder.bytes, size) == 0;
}

static bool is_named(const struct trc_trace *trace, const struct trc_recording *recording,
                     enum way way, struct trc_text who)
{
    const struct trc_header *header = &recording->header;
    const char *path = trace->files.items[recording->file].path;
    switch (way) {
    case BY_PATH:
        return trc_text_equal(who, trc_text_of(path));
    case BY_RANK:
        return header->rank_plus_one && is_numbered(who, "rank:", header->rank_plus_one - 1);
    case BY_FILE_NAME:
        return trc_text_equal(who, trc_text_of(basename(path)));
    case BY_PID:
        return is_numbered(who, "pid:", header->pid);
    case BY_PROGRAM:
        return trc_text_equal(who, trc_text_of(header->name));
    default:
        return is_in_folder(who, path);
    }
}

bool trc_shift_add(const struct trc_shift *shift, const struct trc_trace *trace, int64_t *shifts_ns,
                   struct trc_error *error)
{
    size_t named = 0;
    for (enum way way = 0; way < WAYS && !named; way++)
        for (size_t i = 0; i < trace->recordings.count; i++) {
            if (!is_named(trace, &trace->recordings.items[i], way, shift->who))
                continue;
            named++;
            if (ckd_add(&shifts_ns[i], shifts_ns[i], shift->ns))
                return trc_fail(error, "the shifts add up to more than 73 years");
        }
    return named ||
           trc_fail(error,
                    "\"%.*s\" is no input file or folder, rank:N, pid:N or program's name here",
                    (int)TRC_MIN(shift->who.size, 200), shift->who.bytes);
}
