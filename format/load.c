#include "format/load.h"

#include "format/index.h"
#include "format/io.h"
#include "format/recovery.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* These stay open, so that a rename meanwhile does no harm. Later ones spare the descriptors. */
enum {
    FILES_KEPT_OPEN = 32
};

static bool report_ragged_end(const struct trc_loader *loader, const struct trc_scan_result *result,
                              struct trc_error *error)
{
    const struct trc_file *file = &loader->trace->files.items[loader->file];
    const char *suffix = strrchr(file->path, '.');
    if (!loader->is_trace && suffix && strcmp(suffix, TRC_LIVE_SUFFIX) == 0)
        return trc_fail(error, "a live file is read with its trace; name that instead");
    if (!loader->is_trace)
        return trc_fail(error, file->size ? "not a trc file" : "the file is empty");
    if (result->good_end == file->size && !result->expects_more)
        return true;
    return trc_trace_add_finding(loader->trace, true,
                                 "%s: damaged or cut short at byte %" PRIu64
                                 "; whatever followed is missing",
                                 file->path, result->good_end) ||
           trc_out_of_memory(error);
}

/* Takes the descriptor. */
static bool add_file_entry(struct trc_trace *trace, int descriptor, const char *path,
                           struct trc_error *error)
{
    struct trc_file file = {.path = trc_arena_copy(&trace->strings, trc_text_of(path)),
                            .descriptor = descriptor};
    if (!file.path || !trc_array_push(&trace->files, file)) {
        trc_close(&descriptor);
        return trc_out_of_memory(error);
    }
    return true;
}

static bool start_loader(struct trc_loader *loader, struct trc_trace *trace, size_t index,
                         struct trc_error *error)
{
    struct trc_file *file = &trace->files.items[index];
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return trc_fail_errno(error, errno, "cannot read");
    file->size = (uint64_t)status.st_size;
    file->inode = status.st_ino;
    *loader = (struct trc_loader){
        .trace = trace, .file = (uint32_t)index, .descriptor = file->descriptor};
    return true;
}

/* Turns what the live file holds into a recording in memory, with the same id as its first part,
 * and catalogs that like any other. */
static bool add_recovered(struct trc_loader *loader, struct trc_recovery *recovery,
                          size_t first_chunk, struct trc_error *error)
{
    struct trc_trace *trace = loader->trace;
    if (!trace->recovered_file_plus_one) {
        int descriptor = trc_memory_file();
        if (descriptor < 0)
            return trc_fail_errno(error, errno, "cannot read its live file");
        if (!add_file_entry(trace, descriptor, "the live file", error))
            return false;
        trace->recovered_file_plus_one = (uint32_t)trace->files.count;
    }
    size_t index = trace->recovered_file_plus_one - 1;
    uint64_t start = trace->files.items[index].size;
    TRC_AUTO(trc_loader_free) struct trc_loader recovered = {};
    struct trc_scan_result result;
    if (!trc_recovery_write(recovery, trace, loader->file, first_chunk,
                            trace->files.items[index].descriptor, error) ||
        !start_loader(&recovered, trace, index, error))
        return false;
    recovered.is_known = true;
    if (!trc_read_recordings(&recovered, start, false, &result, error))
        return false;
    struct trc_recording *recording =
        trc_catalog_find_recording(trace, recovery->live.header.recording);
    if (recording && recording->file == index)
        recording->file = loader->file;
    return true;
}

/* A live file left beside another trace is not that trace's. */
static bool live_file_applies(const struct trc_recovery *recovery, const struct trc_loader *loader,
                              const struct trc_scan_result *result)
{
    if (!recovery->is_present)
        return false;
    const struct trc_recording *recording =
        trc_catalog_find_recording(loader->trace, recovery->live.header.recording);
    if (recording)
        return recording->end.ending != TRC_ENDING_STOPPED || result->expects_more ||
               result->good_end < loader->trace->files.items[loader->file].size;
    return result->good_end == recovery->live.recording_offset &&
           loader->trace->files.items[loader->file].size - result->good_end < 4096;
}

/* A scan that found nothing has not tested the index's offsets and hashes. */
static bool prefer_index(struct trc_loader *loader, size_t first_chunk, size_t first_finding,
                         struct trc_error *error)
{
    if (loader->trace->findings.count > first_finding)
        return true;
    loader->trace->chunks.count = first_chunk;
    loader->is_known = true;
    return trc_read_recordings(loader, 0, false, &(struct trc_scan_result){}, error);
}

static bool load_last_file(struct trc_trace *trace, struct trc_recovery *recovery,
                           bool distrust_index, struct trc_error *error)
{
    TRC_AUTO(trc_loader_free) struct trc_loader loader = {};
    struct trc_scan_result result;
    size_t first_chunk = trace->chunks.count, first_finding = trace->findings.count;
    if (!start_loader(&loader, trace, trace->files.count - 1, error))
        return false;
    if (!trc_read_recordings(&loader, 0, distrust_index, &result, error))
        return loader.is_trace || error->number ? false : trc_fail(error, "not a trc file");
    if (!live_file_applies(recovery, &loader, &result))
        return report_ragged_end(&loader, &result, error) &&
               (!distrust_index || prefer_index(&loader, first_chunk, first_finding, error));
    /* Half a frame is normal here: its events are still in the live file. Less than the recorder
     * has counted as written is not. */
    loader.is_trace = true;
    result.expects_more = true;
    return (result.good_end >= recovery->live.written_size ||
            report_ragged_end(&loader, &result, error)) &&
           add_recovered(&loader, recovery, first_chunk, error);
}

bool trc_trace_add_descriptor(struct trc_trace *trace, int descriptor, const char *path,
                              struct trc_error *error)
{
    struct trc_recovery none = {};
    return add_file_entry(trace, descriptor, path, error) &&
           load_last_file(trace, &none, false, error);
}

/* Reading goes back and forth, so a pipe is copied to a temporary file first. */
static bool spool(int *descriptor, struct trc_error *error)
{
    TRC_AUTO(trc_close) int source = *descriptor;
    *descriptor = trc_temporary_file();
    if (*descriptor < 0)
        return trc_fail_errno(error, errno, "cannot make a temporary file");
    char bytes[65536];
    for (ssize_t count; (count = read(source, bytes, sizeof bytes)) != 0;) {
        if (count < 0 && errno != EINTR)
            return trc_fail_errno(error, errno, "cannot read");
        if (count > 0 && !trc_write_all(*descriptor, bytes, (size_t)count))
            return trc_fail_errno(error, errno, "cannot copy it to a temporary file");
    }
    return true;
}

static bool open_input(struct trc_file *file, bool is_standard_input, struct trc_error *error)
{
    file->descriptor = is_standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                                         : open(file->path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0)
        return trc_fail_errno(error, errno, "cannot open");
    if (S_ISDIR(status.st_mode))
        return trc_fail(error, "it is a folder, not a trace");
    if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode))
        return trc_fail(error, "it is a terminal or another device, not a trace");
    file->is_temporary = !S_ISREG(status.st_mode) || is_standard_input;
    return S_ISREG(status.st_mode) || spool(&file->descriptor, error);
}

/* A temporary file has no path to be opened by again, so it moves into one that many share. */
static bool move_to_overflow(struct trc_trace *trace, size_t index, size_t first_chunk,
                             struct trc_error *error)
{
    struct trc_file *file = &trace->files.items[index];
    if (!trace->overflow_plus_one)
        trace->overflow_plus_one = trc_temporary_file() + 1;
    int overflow = trace->overflow_plus_one - 1;
    off_t start = overflow < 0 ? -1 : lseek(overflow, 0, SEEK_END);
    for (off_t done = 0; start >= 0 && done < (off_t)file->size;)
        if (sendfile(overflow, file->descriptor, &done, file->size - (size_t)done) <= 0)
            start = -1;
    if (start < 0)
        return trc_fail_errno(error, errno, "%s: cannot copy it to a temporary file", file->path);
    for (size_t i = first_chunk; i < trace->chunks.count; i++)
        if (trace->chunks.items[i].file == index)
            trace->chunks.items[i].chunk.offset += (uint64_t)start;
    trc_close(&file->descriptor);
    file->descriptor = overflow;
    file->is_borrowed = true;
    return true;
}

bool trc_starts_as_trace(const char *path)
{
    TRC_AUTO(trc_trace_free) struct trc_trace trace = {};
    TRC_AUTO(trc_loader_free) struct trc_loader loader = {};
    struct trc_error error;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return descriptor >= 0 && add_file_entry(&trace, descriptor, path, &error) &&
           start_loader(&loader, &trace, 0, &error) && trc_starts_with_header(&loader);
}

bool trc_trace_add_file(struct trc_trace *trace, const char *path, bool distrust_index,
                        struct trc_error *error)
{
    bool is_standard_input = strcmp(path, "-") == 0;
    const char *name = is_standard_input ? "standard input" : path;
    size_t index = trace->files.count, first_chunk = trace->chunks.count;
    /* The live file comes first: whatever leaves it afterwards is in the .trc by then. */
    TRC_AUTO(trc_recovery_free) struct trc_recovery recovery = {};
    if ((!is_standard_input && !trc_recovery_read(&recovery, path, error)) ||
        !add_file_entry(trace, -1, name, error) ||
        !open_input(&trace->files.items[index], is_standard_input, error) ||
        (trace->convert && !trace->convert(trace, &trace->files.items[index], error)) ||
        !load_last_file(trace, &recovery, distrust_index, error))
        return trc_fail_within(error, "%s: ", name);
    if (recovery.is_unreadable &&
        !trc_trace_add_finding(trace, true,
                               "%s: its live file is damaged, or from another "
                               "version of trc",
                               name))
        return trc_out_of_memory(error);
    bool may_be_replaced = recovery.is_running && recovery.live.header.keeps_newest;
    if (index < FILES_KEPT_OPEN)
        return true;
    if (trace->files.items[index].is_temporary || may_be_replaced)
        return move_to_overflow(trace, index, first_chunk, error);
    trc_close(&trace->files.items[index].descriptor);
    return true;
}
