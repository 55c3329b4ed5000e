#include "cmd/analysis/inputs.h"

#include "cmd/cli/message.h"
#include "cmd/cli/numbers.h"
#include "format/buffer.h"
#include "format/intern.h"
#include "format/live.h"
#include "format/load.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>

enum sort {
    OTHER,
    CHROME_JSON,
    TRACE,
    FOLDER,
};

static const struct {
    const char *pattern;
    enum sort sort;
} names[] = {
    {".*", OTHER},
    {"*.old", OTHER},
    {"*" TRC_LIVE_SUFFIX, OTHER},
    {"*.tmp", OTHER},
    {"*.trc", TRACE},
    {"*.json", CHROME_JSON},
    {"*.json.gz", CHROME_JSON},
    {"*.json.zst", CHROME_JSON},
};

bool trc_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static enum sort sort_of(const char *path, const struct dirent *entry)
{
    if (*entry->d_name != '.' && entry->d_type != DT_REG && trc_is_folder(path))
        return FOLDER;
    for (size_t i = 0; i < TRC_COUNT_OF(names); i++)
        if (fnmatch(names[i].pattern, entry->d_name, FNM_CASEFOLD) == 0)
            return names[i].sort;
    return trc_starts_as_trace(path) ? TRACE : OTHER;
}

struct listing {
    struct dirent **entries;
    int count;
    TRC_ARRAY(char *) by_sort[FOLDER + 1];
    struct trc_buffer path;
};

static void listing_free(struct listing *listing)
{
    for (int i = 0; i < listing->count; i++)
        free(listing->entries[i]);
    free(listing->entries);
    for (size_t sort = 0; sort < TRC_COUNT_OF(listing->by_sort); sort++)
        trc_array_free(&listing->by_sort[sort]);
    trc_buffer_free(&listing->path);
}

static bool add_entry(struct listing *listing, struct trc_arena *strings, const char *folder,
                      const struct dirent *entry)
{
    listing->path.count = 0;
    trc_buffer_printf(&listing->path, "%s%s%s", folder,
                      folder[strlen(folder) - 1] == '/' ? "" : "/", entry->d_name);
    char *path = listing->path.failed
                     ? NULL
                     : trc_arena_copy(strings, trc_text_of((char *)listing->path.items));
    enum sort sort = path ? sort_of(path, entry) : OTHER;
    return path && trc_array_push(&listing->by_sort[sort], path);
}

/* JSON beside a trace may be its export, which would count twice, or no trace at all. */
static enum sort choose_files(const struct listing *listing)
{
    if (!listing->by_sort[TRACE].count)
        return CHROME_JSON;
    size_t count = listing->by_sort[CHROME_JSON].count;
    if (count == 1)
        trc_print_message("%s is left out, since it may be an export of a trace in its folder; "
                          "name the files to read it too",
                          listing->by_sort[CHROME_JSON].items[0]);
    else if (count)
        trc_print_message("%s JSON files such as %s are left out, since they may be exports of the "
                          "traces in their folder; name the files to read them too",
                          trc_count_phrase(count).text, listing->by_sort[CHROME_JSON].items[0]);
    return TRACE;
}

bool trc_inputs_add_folder(struct trc_inputs *inputs, const char *folder, bool takes_folders,
                           struct trc_error *error)
{
    TRC_AUTO(listing_free) struct listing listing = {};
    listing.count = scandir(folder, &listing.entries, NULL, versionsort);
    if (listing.count < 0)
        return trc_fail_errno(error, errno, "%s: cannot list the folder", folder);
    for (int i = 0; i < listing.count; i++)
        if (!add_entry(&listing, &inputs->strings, folder, listing.entries[i]))
            return trc_out_of_memory(error);
    enum sort wanted[] = {choose_files(&listing), FOLDER};
    for (size_t i = 0; i <= takes_folders; i++)
        TRC_EACH(path, &listing.by_sort[wanted[i]])
            if (!trc_array_push(&inputs->paths, *path))
                return trc_out_of_memory(error);
    return true;
}

/* As in `app.trc*`. It is read with its trace. */
static bool is_live_file_of(const struct trc_intern *given, const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && strcmp(suffix, TRC_LIVE_SUFFIX) == 0 &&
           trc_intern_find(given, (struct trc_text){path, (size_t)(suffix - path)}) != TRC_NONE;
}

static bool add_path(struct trc_inputs *inputs, char *path, struct trc_error *error)
{
    if (strcmp(path, "-") == 0 || !trc_is_folder(path))
        return trc_array_push(&inputs->paths, path) || trc_out_of_memory(error);
    size_t count = inputs->paths.count;
    return trc_inputs_add_folder(inputs, path, false, error) &&
           (inputs->paths.count > count ||
            trc_fail(error, "%s: this folder has no trace; folders in it are not searched", path));
}

bool trc_inputs_list(struct trc_inputs *inputs, char *const *paths, size_t count,
                     struct trc_error *error)
{
    TRC_AUTO(trc_intern_free) struct trc_intern given = {};
    for (size_t i = 0; i < count; i++)
        if (trc_intern_add(&given, trc_text_of(paths[i])) == TRC_NONE)
            return trc_out_of_memory(error);
    for (size_t i = 0; i < count; i++)
        if (!is_live_file_of(&given, paths[i]) && !add_path(inputs, paths[i], error))
            return false;
    return true;
}

void trc_inputs_free(struct trc_inputs *inputs)
{
    trc_array_free(&inputs->paths);
    trc_arena_free(&inputs->strings);
}
