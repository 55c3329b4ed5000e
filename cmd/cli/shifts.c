#include "cmd/cli/shifts.h"

#include "cmd/cli/units.h"

#include <inttypes.h>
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
    WAYS,
};

static bool is_named(const struct trc_trace *trace, const struct trc_recording *recording,
                     enum way way, struct trc_text who)
{
    const struct trc_header *header = &recording->header;
    const char *path = trace->files.items[recording->file].path;
    char rank[32] = "", pid[32];
    if (header->rank_plus_one)
        snprintf(rank, sizeof rank, "rank:%" PRIu32, header->rank_plus_one - 1);
    snprintf(pid, sizeof pid, "pid:%" PRIu32, header->pid);
    const char *names[] = {[BY_PATH] = path,
                           [BY_RANK] = rank,
                           [BY_FILE_NAME] = basename(path),
                           [BY_PID] = pid,
                           [BY_PROGRAM] = header->name};
    return trc_text_equal(who, trc_text_of(names[way]));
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
            if (__builtin_add_overflow(shifts_ns[i], shift->ns, &shifts_ns[i]))
                return trc_fail(error, "the shifts add up to more than 73 years");
        }
    return named ||
           trc_fail(error, "\"%.*s\" is no input file, rank:N, pid:N or program's name here",
                    (int)TRC_MIN(shift->who.size, 200), shift->who.bytes);
}
