/* Spans whose use of the machine is known, under TRC_OUTPUT. */
#include <pthread.h>
#include <sys/mman.h>
#include <time.h>
#include <trc.h>
#include <unistd.h>

static void touch_pages(size_t count)
{
    size_t page_size = (size_t)getpagesize(), size = count * page_size;
    volatile char *bytes =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)bytes, size, MADV_NOHUGEPAGE);
    TRC_SCOPE("touch", TRC_ARG("pages", count), TRC_ARG("bytes", size));
    for (size_t at = 0; at < size; at += page_size)
        bytes[at] = 1;
}

static int64_t cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void *work(void *unused)
{
    TRC_SCOPE("work");
    touch_pages(2000);
    TRC_SCOPE("spin");
    int64_t begin = cpu_ns(), used = 0;
    while (used < 20000000)
        used = cpu_ns() - begin;
    TRC_ANNOTATE(TRC_ARG("used_ns", used));
    return unused;
}

int main(void)
{
    pthread_t thread;
    TRC_SCOPE("join");
    return pthread_create(&thread, NULL, work, NULL) || pthread_join(thread, NULL);
}
