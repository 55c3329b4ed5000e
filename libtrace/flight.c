#include "libtrace/flight.h"

#include "format/copy.h"
#include "format/finish.h"
#include "format/load.h"
#include "libtrace/destination.h"
#include "libtrace/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum {
    ENTRY_SIZE = 128 /* at most, for a chunk in the index and its thread in the tables */
};

static uint64_t size_after(const struct trc_trace *trace, int64_t time_ns)
{
    uint64_t size = 0;
    TRC_EACH(located, &trace->chunks)
        size += located->chunk.end_ns > time_ns ? located->chunk.size + ENTRY_SIZE : 0;
    return size;
}

/* The earliest time after which the chunks fit in `size`. */
static int64_t find_cutoff(const struct trc_trace *trace, int64_t end_ns, uint64_t size)
{
    size -= TRC_MIN(2 * trace->names.storage.total, size / 2);
    int64_t early = -1, late = end_ns;
    while (early < late) {
        int64_t middle = early + (late - early) / 2;
        if (size_after(trace, middle) > size)
            early = middle + 1;
        else
            late = middle;
    }
    return late;
}

/* With an index, the file's catalog is read without decoding it. */
static bool read_own_file(struct trc_trace *trace, const struct trc_held_file *file,
                          struct trc_writer *writer, struct trc_error *error)
{
    if (!trc_writer_finish(writer, &(struct trc_end){.ending = TRC_ENDING_RUNNING}, false, error))
        return false;
    int descriptor = fcntl(file->descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (descriptor < 0)
        return trc_fail_errno(error, errno, "cannot read the trace");
    return trc_trace_add_descriptor(trace, descriptor, file->path, error) &&
           trc_trace_finish(trace, error);
}

bool trc_flight_trim(struct trc_held_file *file, struct trc_writer *writer, uint64_t size,
                     struct trc_error *error)
{
    TRC_AUTO(trc_trace_free) struct trc_trace trace = {};
    TRC_AUTO(trc_replacement_discard) struct trc_held_file copy = {};
    if (!read_own_file(&trace, file, writer, error) || !trc_replacement_open(&copy, file, error))
        return false;
    writer->descriptor = copy.descriptor;
    struct trc_recording *recording = trc_array_last(&trace.recordings);
    if (!trace.recordings.count || recording->header.recording != writer->header.recording)
        return trc_fail(error, "the trace was changed by another program");
    int64_t cutoff_ns = find_cutoff(&trace, recording->end.end_ns, size);
    /* Earlier recordings in the file go too, and that must show even if all of this one stays. */
    int64_t whole_from_ns = TRC_MAX(cutoff_ns + 1, trace.recordings.count > 1);
    recording->header.whole_from_ns = TRC_MAX(recording->header.whole_from_ns, whole_from_ns);
    if (!trc_copy_recording(&trace, recording, cutoff_ns, writer, copy.path, error) ||
        !trc_writer_flush(writer, error))
        return false;
    return trc_replacement_install(&copy, file, error);
}

bool trc_flight_snapshot(const char *source, const char *path, struct trc_error *error)
{
    TRC_AUTO(trc_trace_free) struct trc_trace trace = {};
    TRC_AUTO(trc_replacement_discard) struct trc_held_file copy = {};
    struct stat own, status;
    char suffix[32];
    snprintf(suffix, sizeof suffix, ".%d" TRC_TEMPORARY_SUFFIX, gettid());
    if (!trc_trace_add_file(&trace, source, false, error) || !trc_trace_finish(&trace, error))
        return false;
    if (fstat(trace.files.items[0].descriptor, &own) != 0)
        return trc_fail_errno(error, errno, "cannot read the trace");
    if (stat(path, &status) == 0 &&
        (!S_ISREG(status.st_mode) || (status.st_ino == own.st_ino && status.st_dev == own.st_dev)))
        return trc_fail_errno(error, S_ISDIR(status.st_mode) ? EISDIR : EINVAL, "%s", path);
    /* Without a live file, nothing tells a reader that the program runs. */
    TRC_EACH(recording, &trace.recordings)
        if (!recording->has_end)
            recording->end.ending = TRC_ENDING_RUNNING;
    if (!trc_replacement_create(&copy, path, suffix, error))
        return false;
    /* It holds the same data, so it is no more readable than the trace. */
    fchmod(copy.descriptor, copy.status.st_mode & own.st_mode & 0666);
    if (!trc_copy_trace(&trace, false, copy.descriptor, path, error))
        return false;
    if (rename(copy.path, path) != 0)
        return trc_fail_errno(error, errno, "cannot rename a file");
    trc_held_close(&copy, false);
    return true;
}
