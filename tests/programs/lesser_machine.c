/* For LD_PRELOAD: a machine whose kernel does not say what clock it trusts, whose file system has
 * no shared mappings, or whose disk stalls. LACKS names which. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool lacks(const char *what)
{
    const char *lacking = getenv("LACKS");
    return lacking && strcmp(lacking, what) == 0;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (lacks("clock") && strstr(path, "clocksource")) {
        errno = ENOENT;
        return -1;
    }
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
void *mmap(void *at, size_t size, int protection, int flags, int descriptor, off_t offset)
{
    if (lacks("mappings") && flags & MAP_SHARED && descriptor >= 0) {
        errno = ENODEV;
        return MAP_FAILED;
    }
    return (void *)syscall(SYS_mmap, at, size, protection, flags, descriptor, offset);
}

/* The disk stalls once, for the thread named "latecomer". */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
int posix_fallocate(int descriptor, off_t offset, off_t size)
{
    static bool has_stalled;
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    if (lacks("speed") && strcmp(name, "latecomer") == 0 && !has_stalled) {
        has_stalled = true;
        sleep(5);
    }
    return syscall(SYS_fallocate, descriptor, 0, offset, size) == 0 ? 0 : errno;
}
