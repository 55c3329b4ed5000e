/* Starting, stopping, names and the clock, on one thread. */
#include "scenario.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

/* PATH NAME: three spans, and no trc_stop(). */
static void three_spans(char **words)
{
    report("pid", getpid());
    report("start", trc_start(words[0], NULL));
    record_spans(words[1], 3);
}

static void output_option(char **)
{
    struct trc_options options = {.output = "option.trc"};
    REQUIRE(trc_start(NULL, &options) == 0);
    record_spans("work", 3);
    stop();
}

static void start_twice(char **)
{
    start();
    report("second", trc_start("other.trc", NULL));
    record_spans("work", 3);
    stop();
}

static void restart(char **)
{
    REQUIRE(trc_start("first.trc", NULL) == 0);
    trc_thread_set_name("named once");
    {
        TRC_SCOPE("across");
        stop();
        record_spans("between", 1);
        REQUIRE(trc_start("second.trc", NULL) == 0);
        TRC_BEGIN("new");
    }
    record_spans("inside", 1);
    TRC_END();
    stop();
}

/* [flush]: stays inside two spans until the test lets it go on. */
static void hang(char **words)
{
    start();
    TRC_SCOPE("main");
    record_spans("before", 5);
    TRC_BEGIN("stuck", TRC_ARG("lock", "db"));
    if (words[0])
        REQUIRE(trc_flush() == 0);
    wait_for_test();
    TRC_END();
    record_spans("after", 5);
}

static void unmatched_ends(char **)
{
    start();
    TRC_END();
    record_spans("work", 1);
    trc_end();
    record_spans("work", 1);
    stop();
}

static void timed_sleep(char **)
{
    start();
    report("before_begin", monotonic_ns());
    TRC_BEGIN("sleep");
    int64_t after_begin = monotonic_ns();
    sleep_ms(50);
    int64_t before_end = monotonic_ns();
    TRC_END();
    report("after_end", monotonic_ns());
    report("after_begin", after_begin);
    report("before_end", before_end);
    stop();
}

static void odd_names(char **)
{
    static char text[300 * 1024];
    const char *volatile null = NULL;
    start();
    memset(text, 't', 200);
    trc_thread_set_name(text);
    trc_begin(null);
    TRC_ANNOTATE(TRC_ARG("string", null), TRC_ARG(null, 1));
    trc_end();
    record_spans("", 1);
    memset(text, 'n', 100000);
    record_spans(text, 1);
    memset(text, 'v', sizeof text - 1);
    TRC_INSTANT("long value", TRC_ARG("string", text));
    stop();
}

static void deep_recursion(char **words)
{
    start();
    for (int64_t depth = number(words[0]); depth > 0; depth--)
        TRC_BEGIN("recurse");
    REQUIRE(trc_flush() == 0);
    for (int64_t depth = number(words[0]); depth > 0; depth--)
        TRC_END();
    stop();
}

static void change_folder(char **)
{
    start();
    record_spans("work", 1);
    REQUIRE(mkdir("elsewhere", 0700) == 0 && chdir("elsewhere") == 0);
    record_spans("work", 1);
    stop();
}

/* As a daemon does. The files that it then opens take the numbers that were the recorder's. */
static void close_descriptors(char **)
{
    int own[16];
    start();
    record_spans("work", 1);
    for (int descriptor = 3; descriptor < 4096; descriptor++)
        close(descriptor);
    for (int i = 0; i < 16; i++)
        own[i] = open("own.txt", O_WRONLY | O_CREAT | O_APPEND, 0600);
    record_spans("work", 200000);
    stop();
    for (int i = 0; i < 16; i++)
        REQUIRE(write(own[i], "x", 1) == 1);
}

/* Enough events to fill the buffer, so that the slow paths run too. */
static void keep_errno(char **)
{
    char name[32];
    start();
    for (int i = 0; i < 100000; i++) {
        snprintf(name, sizeof name, "name %d", i % 500);
        errno = EDOM;
        {
            TRC_SCOPE("literal", TRC_ARG("text", name));
            trc_begin(name);
            TRC_ANNOTATE(TRC_ARG(name, i));
            TRC_INSTANT("instant");
            TRC_COUNTER("counter", i);
            trc_end();
        }
        REQUIRE(errno == EDOM);
    }
    stop();
}

/* stop|die: with stop, enough spans follow for a flight recording to be trimmed. */
static void set_rank(char **words)
{
    start();
    record_spans("before", 3);
    REQUIRE(trc_set_rank(-1) == -EINVAL && trc_set_rank(9) == 0 && trc_flush() == 0);
    REQUIRE(trc_set_rank(5) == 0);
    record_spans("after", 3);
    REQUIRE(trc_flush() == 0);
    if (strcmp(words[0], "die") == 0)
        raise(SIGKILL);
    record_spans("flood", 500000);
    stop();
    REQUIRE(trc_start("later.trc", NULL) == 0);
}

const struct scenario basic_scenarios[] = {
    {"set_rank", set_rank},
    {"three_spans", three_spans},
    {"output_option", output_option},
    {"start_twice", start_twice},
    {"restart", restart},
    {"hang", hang},
    {"unmatched_ends", unmatched_ends},
    {"timed_sleep", timed_sleep},
    {"odd_names", odd_names},
    {"deep_recursion", deep_recursion},
    {"change_folder", change_folder},
    {"close_descriptors", close_descriptors},
    {"keep_errno", keep_errno},
    {NULL, NULL},
};
