#include "cmd/record/parts.h"

#include "format/io.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool trc_parts_create(struct trc_parts *parts, const char *output, struct trc_error *error)
{
    const char *variable = getenv("TMPDIR"), *parent = variable && *variable ? variable : "/tmp";
    char absolute[PATH_MAX], folder[PATH_MAX + 128];
    if (!realpath(parent, absolute) ||
        snprintf(folder, sizeof folder, "%s/trc-record-%.100s-XXXXXX", absolute, basename(output)) <
            0 ||
        !mkdtemp(folder))
        return trc_fail_errno(error, errno, "cannot make a folder in %s (TMPDIR)", parent);
    parts->folder = strdup(folder);
    for (const char *at = folder; *at; at++)
        trc_buffer_append(&parts->pattern, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
    /* The pid is not enough: exec() keeps it, and the kernel uses it again. */
    trc_buffer_printf(&parts->pattern, "%s", "/%p-%u.trc");
    return (parts->folder && !parts->pattern.failed) || trc_out_of_memory(error);
}

static void close_folder(DIR **folder)
{
    if (*folder)
        closedir(*folder);
}

static void forget_paths(struct trc_parts *parts)
{
    TRC_EACH(path, &parts->paths)
        free(*path);
    trc_array_free(&parts->paths);
}

static bool is_trace(DIR *folder, const char *name)
{
    struct stat status;
    /* NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): an open folder has a descriptor */
    return fnmatch("*.trc", name, 0) == 0 && fstatat(dirfd(folder), name, &status, 0) == 0 &&
           status.st_size;
}

bool trc_parts_list(struct trc_parts *parts, struct trc_error *error)
{
    forget_paths(parts);
    TRC_AUTO(close_folder) DIR *folder = opendir(parts->folder);
    if (!folder)
        return trc_fail_errno(error, errno, "%s: cannot read", parts->folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!is_trace(folder, entry->d_name))
            continue;
        char *path;
        if (asprintf(&path, "%s/%s", parts->folder, entry->d_name) < 0)
            return trc_out_of_memory(error);
        if (!trc_array_push(&parts->paths, path)) {
            free(path);
            return trc_out_of_memory(error);
        }
    }
    return true;
}

static bool is_locked(const char *path)
{
    TRC_AUTO(trc_close) int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor >= 0 && trc_is_locked(descriptor);
}

bool trc_parts_are_growing(struct trc_parts *parts)
{
    if (trc_parts_list(parts, &(struct trc_error){}))
        TRC_EACH(path, &parts->paths)
            if (is_locked(*path))
                return true;
    return false;
}

static void remove_folder(const char *path)
{
    TRC_AUTO(close_folder) DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        /* NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): as in is_trace() */
        unlinkat(dirfd(folder), entry->d_name, 0);
    rmdir(path);
}

void trc_parts_free(struct trc_parts *parts)
{
    if (parts->folder && !parts->must_stay)
        remove_folder(parts->folder);
    forget_paths(parts);
    trc_buffer_free(&parts->pattern);
    free(parts->folder);
    parts->folder = NULL;
}
