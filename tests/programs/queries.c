/* Programs for the tests of summary mode and <trc_query.h>, run as `queries NAME WORD...`. Those
 * that query write what they were told to queried.json. */
#include "scenario.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <trc_query.h>

enum {
    CAPACITY = 128
};

static void start_with_queries(unsigned frame_history)
{
    struct trc_options options = {.queries = 1, .frame_history = frame_history};
    REQUIRE(trc_start("app.trc", &options) == 0);
}

static void recurse(int depth) /* NOLINT(misc-no-recursion) */
{
    TRC_SCOPE("recurse", TRC_ARG("depth", depth), TRC_ARG("text", "some words"));
    TRC_ANNOTATE(TRC_ARG("more", "words"));
    if (depth)
        recurse(depth - 1);
}

static void work(int rounds)
{
    TRC_SCOPE("work");
    for (int i = 0; i < rounds; i++) {
        TRC_SCOPE("round");
        recurse(i % 4);
        record_spans("leaf", 3);
        TRC_INSTANT("tick");
        TRC_COUNTER("level", i - 5);
        TRC_COUNTER("ratio", i / 4.0);
    }
}

static void *work_and_leave_open(void *index)
{
    char name[32];
    snprintf(name, sizeof name, "worker%d", *(int *)index);
    trc_thread_set_name(name);
    work(20000);
    TRC_BEGIN("abandoned");
    return NULL;
}

static void mixture(void)
{
    trc_thread_set_name("main");
    trc_activity activity = TRC_ACTIVITY_BEGIN("request");
    start_threads(3, work_and_leave_open);
    work(20000);
    join_threads();
    REQUIRE(trc_activity_end(activity) == 0);
    REQUIRE(trc_add_span("given", 12345) == 0);
    trc_begin("named");
    trc_begin("left inside");
    trc_end_named("named");
}

static void write_timers(FILE *out, uint32_t thread)
{
    struct trc_timer_figures timers[CAPACITY], alone;
    int count = trc_query_list(thread, timers, CAPACITY);
    REQUIRE(count > 0 && count <= CAPACITY);
    for (struct trc_timer_figures *timer = timers; timer < timers + count; timer++) {
        REQUIRE(trc_query(timer->name, thread, &alone) == 0);
        REQUIRE(memcmp(&alone, timer, sizeof alone) == 0);
        fprintf(out,
                "%c{\"name\":\"%s\",\"count\":%" PRIu64 ",\"partial\":%" PRIu64
                ",\"total_ns\":%" PRIu64 ",\"self_ns\":%" PRIu64 ",\"min_ns\":%" PRIu64
                ",\"max_ns\":%" PRIu64 ",\"mean_ns\":%" PRIu64 ",\"stddev_ns\":%" PRIu64
                ",\"p50_ns\":%" PRIu64 ",\"p90_ns\":%" PRIu64 ",\"p99_ns\":%" PRIu64 "}",
                timer == timers ? '[' : ',', timer->name, timer->count, timer->partial,
                timer->total_ns, timer->self_ns, timer->min_ns, timer->max_ns, timer->mean_ns,
                timer->stddev_ns, timer->p50_ns, timer->p90_ns, timer->p99_ns);
    }
    fputs("]\n", out);
}

static void figures(char **words)
{
    start_with_queries(0);
    mixture();
    if (words[0]) {
        TRC_BEGIN("open at the stop");
        REQUIRE(TRC_ACTIVITY_BEGIN("never ended") != 0);
        stop();
    }
    FILE *out = fopen("queried.json", "w"), *table = fopen("table.txt", "w");
    REQUIRE(out && table);
    write_timers(out, TRC_ALL_THREADS);
    write_timers(out, trc_thread_self().index);
    REQUIRE(trc_query_print(table, TRC_ALL_THREADS) == 0);
    REQUIRE(fclose(out) == 0 && fclose(table) == 0);
}

static int64_t count_of(const char *name, uint32_t thread)
{
    struct trc_timer_figures timer;
    int failure = trc_query(name, thread, &timer);
    return failure ? failure : (int64_t)timer.count;
}

static void refusals(char **)
{
    report("before", count_of("a", TRC_ALL_THREADS));
    start();
    record_spans("a", 1);
    report("unasked", count_of("a", TRC_ALL_THREADS));
    stop();
    start_with_queries(0);
    report("earlier", count_of("a", TRC_ALL_THREADS));
    record_spans("a", 1);
    report("unknown_name", count_of("b", TRC_ALL_THREADS));
    report("unknown_thread", count_of("a", 77));
    report("no_name", count_of(NULL, TRC_ALL_THREADS));
}

static void reset(char **)
{
    start_with_queries(0);
    TRC_BEGIN("around");
    record_spans("a", 5);
    report("before", count_of("a", TRC_ALL_THREADS));
    REQUIRE(trc_query_reset() == 0);
    report("listed", trc_query_list(TRC_ALL_THREADS, NULL, 0));
    record_spans("a", 2);
    TRC_END();
    report("after", count_of("a", TRC_ALL_THREADS));
    report("around", count_of("around", TRC_ALL_THREADS));
}

static void write_history(FILE *out)
{
    struct trc_frame_timer timers[CAPACITY];
    struct trc_frame_figures frames[CAPACITY];
    int count = trc_query_frame_tree(timers, CAPACITY);
    REQUIRE(count > 0 && count <= CAPACITY);
    for (struct trc_frame_timer *timer = timers; timer < timers + count; timer++) {
        fprintf(out,
                "%c{\"name\":\"%s\",\"parent\":\"%s\",\"depth\":%u,\"last\":%" PRIu64
                ",\"means\":[%f,%f,%f],\"frames\":[",
                timer == timers ? '[' : ',', timer->name, timer->parent ? timer->parent : "",
                timer->depth, timer->last.frame, timer->mean_total_ns, timer->mean_self_ns,
                timer->mean_calls);
        for (int i = 0, known = trc_query_frames(timer->name, frames, CAPACITY); i < known; i++)
            fprintf(out, "%s[%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]",
                    i ? "," : "", frames[i].frame, frames[i].frame_ns, frames[i].total_ns,
                    frames[i].self_ns, frames[i].calls);
        fputs("]}", out);
    }
    fputs("]\n", out);
}

static void *mark_frame(void *)
{
    TRC_SCOPE("present");
    TRC_FRAME();
    return NULL;
}

/* Each is ended by another thread, in the middle of this one's spans. */
static void play_frames(int count)
{
    for (int i = 0; i < count; i++) {
        trc_activity activity = TRC_ACTIVITY_BEGIN("load");
        recurse(0);
        work(3 + i);
        TRC_SCOPE("swap");
        start_threads(1, mark_frame);
        join_threads();
        REQUIRE(trc_activity_end(activity) == 0);
    }
}

static void frames(char **)
{
    FILE *out = fopen("queried.json", "w");
    REQUIRE(out);
    start_with_queries(4);
    TRC_BEGIN("game");
    play_frames(7);
    write_history(out);
    REQUIRE(trc_query_frames_pause(1) == 0);
    play_frames(2);
    REQUIRE(trc_query_frames_pause(0) == 0);
    play_frames(1);
    write_history(out);
    REQUIRE(trc_query_frames_reset() == 0);
    play_frames(1);
    write_history(out);
    TRC_END();
    REQUIRE(fclose(out) == 0);
}

static void paused_frames(char **)
{
    FILE *out = fopen("queried.json", "w");
    REQUIRE(out);
    start_with_queries(0);
    play_frames(2);
    trc_pause();
    TRC_FRAME();
    TRC_FRAME();
    trc_resume();
    play_frames(3);
    write_history(out);
    REQUIRE(fclose(out) == 0);
}

static trc_activity handed_over;

static void *end_handed_over(void *)
{
    REQUIRE(trc_activity_end(handed_over) == 0);
    return NULL;
}

/* It starts after the writer's first look at every thread, and long before the second. */
static void thread_per_request(char **words)
{
    start_with_queries(0);
    sleep_ms(20);
    for (int64_t i = number(words[0]); i > 0; i--) {
        handed_over = TRC_ACTIVITY_BEGIN("request");
        start_threads(1, end_handed_over);
        join_threads();
    }
    report("requests", count_of("request", trc_thread_self().index));
}

static bool is_always_pid_1;

/* A container's first process and its child in a new PID namespace both have pid 1. This stands in
 * for that, which takes privileges. */
__attribute__((visibility("default"))) pid_t getpid(void)
{
    return is_always_pid_1 ? 1 : (pid_t)syscall(SYS_getpid);
}

static void forked_with_same_pid(char **)
{
    is_always_pid_1 = true;
    start_with_queries(0);
    record_spans("a", 5);
    stop();
    if (fork()) {
        REQUIRE(wait(NULL) > 0);
        return;
    }
    report("in_child", count_of("a", TRC_ALL_THREADS));
    _exit(0);
}

static void forked(char **)
{
    start_with_queries(0);
    record_spans("a", 5);
    if (fork()) {
        REQUIRE(wait(NULL) > 0);
        return;
    }
    report("at_first", count_of("a", TRC_ALL_THREADS));
    record_spans("a", 2);
    report("later", count_of("a", TRC_ALL_THREADS));
    stop();
    _exit(0);
}

static void print_table(void)
{
    FILE *table = fopen("table.txt", "w");
    REQUIRE(table && trc_query_print(table, TRC_ALL_THREADS) == 0 && fclose(table) == 0);
}

static void odd_names(char **)
{
    start_with_queries(0);
    REQUIRE(trc_add_span("two\nlines\033[31m\xff", 2) == 0 && trc_add_span("größe", 1) == 0);
    print_table();
}

static void too_deep(char **words)
{
    start_with_queries(0);
    for (int64_t i = number(words[0]); i > 0; i--)
        TRC_BEGIN("deep");
    print_table();
}

static void touch_pages(size_t count)
{
    size_t page_size = (size_t)getpagesize();
    volatile char *bytes =
        mmap(NULL, count * page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(bytes != MAP_FAILED);
    madvise((void *)bytes, count * page_size, MADV_NOHUGEPAGE);
    for (size_t page = 0; page < count; page++)
        bytes[page * page_size] = 1;
}

static void *touch_in_recursion(void *)
{
    trc_begin("outer");
    for (int i = 0; i < 3; i++)
        trc_begin("touch");
    touch_pages(1000);
    for (int i = 0; i < 3; i++)
        trc_end();
    trc_begin("left inside");
    trc_end_named("outer");
    return NULL;
}

static void metered(char **)
{
    start();
    start_threads(2, touch_in_recursion);
    join_threads();
}

static pthread_barrier_t barrier;

static void *record_and_stay(void *)
{
    record_spans("stay", 1);
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return NULL;
}

static void more_threads_than_descriptors(char **)
{
    struct rlimit limit;
    REQUIRE(getrlimit(RLIMIT_NOFILE, &limit) == 0);
    limit.rlim_cur = 520;
    REQUIRE(setrlimit(RLIMIT_NOFILE, &limit) == 0);
    start();
    pthread_barrier_init(&barrier, NULL, 530 + 1);
    start_threads(530, record_and_stay);
    pthread_barrier_wait(&barrier);
    report("can_open", open("/dev/null", O_RDONLY) >= 0);
    pthread_barrier_wait(&barrier);
    join_threads();
}

static void plain(char **)
{
    start();
    mixture();
}

static void killed(char **words)
{
    start();
    TRC_BEGIN("open");
    record_spans("kept", 1000);
    if (words[0]) {
        struct stat first, now;
        REQUIRE(stat("app.trc", &first) == 0);
        do
            sleep_ms(20);
        while (stat("app.trc", &now) == 0 && now.st_size == first.st_size);
    } else {
        REQUIRE(trc_flush() == 0);
    }
    raise(SIGKILL);
}

static void flushed(char **)
{
    start();
    TRC_SCOPE("open");
    REQUIRE(trc_snapshot("early.trc") == 0);
    record_spans("later", 3);
}

static void twice(char **)
{
    record_spans("first", 2);
    stop();
    REQUIRE(trc_start(NULL, NULL) == 0);
    record_spans("second", 3);
}

static void *be_short(void *)
{
    record_spans("short", 2);
    REQUIRE(trc_add_span("given", 5) == 0);
    return NULL;
}

static void short_threads(char **words)
{
    start();
    for (int64_t i = number(words[0]); i > 0; i -= 4) {
        start_threads(4, be_short);
        join_threads();
    }
    stop();
    report_peak_memory();
}

static void many_timers(char **words)
{
    char name[32];
    start();
    for (int i = 0; i < 64; i++) {
        snprintf(name, sizeof name, "timer%d", i);
        trc_handle handle = trc_handle_of(name);
        for (int64_t left = number(words[0]); left > 0; left--) {
            trc_begin_handle(handle);
            trc_end();
        }
    }
}

int main(int count, char **words)
{
    static const struct scenario table[] = {
        {"figures", figures},
        {"refusals", refusals},
        {"reset", reset},
        {"frames", frames},
        {"plain", plain},
        {"killed", killed},
        {"flushed", flushed},
        {"twice", twice},
        {"short_threads", short_threads},
        {"many_timers", many_timers},
        {"paused_frames", paused_frames},
        {"thread_per_request", thread_per_request},
        {"forked", forked},
        {"forked_with_same_pid", forked_with_same_pid},
        {"odd_names", odd_names},
        {"too_deep", too_deep},
        {"metered", metered},
        {"more_threads_than_descriptors", more_threads_than_descriptors},
        {NULL, NULL},
    };
    const struct scenario *scenario = table;
    while (scenario->name && (count < 2 || strcmp(scenario->name, words[1]) != 0))
        scenario++;
    REQUIRE(scenario->name);
    scenario->run(words + 2);
    return 0;
}
