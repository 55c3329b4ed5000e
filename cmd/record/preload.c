#include "cmd/record/preload.h"

#include "format/buffer.h"
#include "libtrace/functions/paths.h"

#include <limits.h>
#include <stdio.h>

#define HOOKS "libtrc-hooks.so"

/* In a build folder, in an installation that may have been moved, and where it was installed. */
static bool find_hooks(char path[PATH_MAX])
{
    static const char *const beside_command[] = {"libtrace/functions", "../" TRC_MODULE_FOLDER};
    char command[PATH_MAX], candidate[2 * PATH_MAX];
    const char *slash = realpath("/proc/self/exe", command) ? strrchr(command, '/') : NULL;
    for (size_t i = 0; slash && i < TRC_COUNT_OF(beside_command); i++) {
        snprintf(candidate, sizeof candidate, "%.*s/%s/" HOOKS, (int)(slash - command), command,
                 beside_command[i]);
        if (realpath(candidate, path))
            return true;
    }
    return realpath(TRC_INSTALLED_MODULE_FOLDER "/" HOOKS, path);
}

static bool append_to_variable(const char *name, const char *item, struct trc_error *error)
{
    const char *old = getenv(name);
    TRC_AUTO(trc_buffer_free) struct trc_buffer value = {};
    trc_buffer_printf(&value, "%s%s%s", old ? old : "", old && *old ? ":" : "", item);
    return (!value.failed && setenv(name, (const char *)value.items, true) == 0) ||
           trc_out_of_memory(error);
}

bool trc_preload_hooks(struct trc_error *error)
{
    char path[PATH_MAX];
    if (!find_hooks(path))
        return trc_fail(error, "%s is missing from %s", HOOKS, TRC_INSTALLED_MODULE_FOLDER);
    if (strpbrk(path, ":;"))
        return trc_fail(error, "the loader takes no colon or semicolon, as in %s", path);
    /* AddressSanitizer would refuse to start behind any preloaded library. */
    if (!append_to_variable("ASAN_OPTIONS", "verify_asan_link_order=0", error))
        return false;
    if (!strchr(path, ' '))
        return append_to_variable("LD_PRELOAD", path, error);
    /* A space parts the items of LD_PRELOAD, but not those of LD_LIBRARY_PATH. */
    *strrchr(path, '/') = '\0';
    return append_to_variable("LD_LIBRARY_PATH", path, error) &&
           append_to_variable("LD_PRELOAD", HOOKS, error);
}
