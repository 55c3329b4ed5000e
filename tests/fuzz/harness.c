#include "tests/fuzz/harness.h"

#include "format/io.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <unistd.h>

static char folder[PATH_MAX];

void fuzz_fail(const char *condition, const char *file, int line)
{
    char message[1024];
    snprintf(message, sizeof message, "%s:%d: required: %s", file, line, condition);
    __sanitizer_report_error_summary(message);
    abort();
}

static void remove_files(void)
{
    DIR *entries = opendir(folder);
    REQUIRE(entries);
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (entry->d_type != DT_DIR)
            /* NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): dirfd() cannot fail */
            unlinkat(dirfd(entries), entry->d_name, 0);
    closedir(entries);
}

static void remove_folder(void)
{
    remove_files();
    rmdir(folder);
}

void fuzz_clear_folder(void)
{
    if (*folder) {
        remove_files();
        return;
    }
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/trc-fuzz-XXXXXX", parent && *parent ? parent : "/tmp");
    REQUIRE(mkdtemp(folder) && chdir(folder) == 0);
    atexit(remove_folder);
}

int fuzz_create(const char *name)
{
    int descriptor = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    REQUIRE(descriptor >= 0);
    return descriptor;
}

void fuzz_write_file(const char *name, const void *bytes, size_t size)
{
    TRC_AUTO(trc_close) int descriptor = fuzz_create(name);
    REQUIRE(trc_write_all(descriptor, bytes, size));
}

char *fuzz_take_line(struct trc_cursor *input)
{
    const uint8_t *newline = memchr(input->at, '\n', input->left);
    size_t size = newline ? (size_t)(newline - input->at) : input->left;
    char *line = strndup(trc_cursor_take(input, size + (newline != NULL)), size);
    REQUIRE(line);
    return line;
}
