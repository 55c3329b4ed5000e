/* A program whose calls are its words: `script begin:a annotate:7 end`. */

/* The ceiling lies between the levels of "fine" and "finest" below. */
#define TRC_MAX_LEVEL 3

#include "scenario.h"

#include <string.h>

static int evaluations;

static int evaluated(void)
{
    return ++evaluations;
}

static void begin_fine(const char *name)
{
    TRC_BEGIN_AT(3, name);
}

static void begin_finest(const char *name)
{
    TRC_BEGIN_AT(4, name);
}

static void begin_literal(const char *)
{
    TRC_BEGIN("literal");
}

static void begin_handle(const char *name)
{
    trc_begin_handle(trc_handle_of(name));
}

static void end(const char *)
{
    TRC_END();
}

/* Reports a call's result under the names result1, result2, ... */
static void report_result(int result)
{
    static int count;
    char name[32];
    snprintf(name, sizeof name, "result%d", ++count);
    report(name, result);
}

static void end_named(const char *name)
{
    report_result(trc_end_named(name));
}

static void end_handle(const char *name)
{
    report_result(trc_end_handle(trc_handle_of(name)));
}

static void begin_raw_handle(const char *handle)
{
    trc_begin_handle((trc_handle)number(handle));
}

static void end_raw_handle(const char *handle)
{
    report_result(trc_end_handle((trc_handle)number(handle)));
}

static void annotate(const char *value)
{
    TRC_ANNOTATE(TRC_ARG("note", number(value)));
}

static void instant(const char *name)
{
    TRC_INSTANT(name);
}

static void whole_activity(const char *name)
{
    report_result(trc_activity_end(trc_activity_begin(name)));
}

static void add_span(const char *duration_ns)
{
    report_result(trc_add_span("added", number(duration_ns)));
}

static void frame(const char *)
{
    TRC_FRAME();
}

static void flow_out(const char *id)
{
    trc_flow_out(strtoull(id, NULL, 10));
}

static void flow_in(const char *id)
{
    trc_flow_in(strtoull(id, NULL, 10));
}

static void pause_recording(const char *)
{
    trc_pause();
}

static void resume_recording(const char *)
{
    trc_resume();
}

static void flush(const char *)
{
    REQUIRE(trc_flush() == 0);
}

static void restart(const char *path)
{
    stop();
    REQUIRE(trc_start(path, NULL) == 0);
}

static void *record_one_span(void *)
{
    TRC_SCOPE("elsewhere");
    return NULL;
}

static void other_thread(const char *)
{
    start_threads(1, record_one_span);
    join_threads();
}

static const struct {
    const char *name;
    void (*call)(const char *operand);
} calls[] = {
    {"begin", trc_begin},
    {"begin_fine", begin_fine},
    {"begin_finest", begin_finest},
    {"begin_literal", begin_literal},
    {"begin_handle", begin_handle},
    {"begin_raw_handle", begin_raw_handle},
    {"end", end},
    {"end_named", end_named},
    {"end_handle", end_handle},
    {"end_raw_handle", end_raw_handle},
    {"annotate", annotate},
    {"instant", instant},
    {"activity", whole_activity},
    {"add_span", add_span},
    {"frame", frame},
    {"flow_out", flow_out},
    {"flow_in", flow_in},
    {"pause", pause_recording},
    {"resume", resume_recording},
    {"flush", flush},
    {"restart", restart},
    {"other_thread", other_thread},
};

static void make_call(char *word)
{
    const char *name = strsep(&word, ":");
    size_t i = 0;
    while (strcmp(calls[i].name, name) != 0)
        REQUIRE(++i < sizeof calls / sizeof calls[0]);
    calls[i].call(word);
}

static void script(char **words)
{
    start();
    for (; *words; words++)
        make_call(*words);
    stop();
}

#define EVERY_EVENT_AT(level)                                                                      \
    do {                                                                                           \
        TRC_SCOPE_AT(level, "scope " #level, TRC_ARG("n", evaluated()));                           \
        TRC_BEGIN_AT(level, "begin " #level, TRC_ARG("n", evaluated()));                           \
        TRC_ANNOTATE_AT(level, TRC_ARG("note", evaluated()));                                      \
        TRC_END();                                                                                 \
        TRC_INSTANT_AT(level, "instant " #level, TRC_ARG("n", evaluated()));                       \
        trc_activity_end(                                                                          \
            TRC_ACTIVITY_BEGIN_AT(level, "activity " #level, TRC_ARG("n", evaluated())));          \
        report("on" #level, TRC_LEVEL_IS_ON(level));                                               \
    } while (0)

/* Takes the level for the options. */
static void levels(char **words)
{
    report("on_before", TRC_LEVEL_IS_ON(1));
    REQUIRE(trc_start("app.trc", &(struct trc_options){.level = (int)number(words[0])}) == 0);
    EVERY_EVENT_AT(1);
    EVERY_EVENT_AT(2);
    EVERY_EVENT_AT(3);
    EVERY_EVENT_AT(4);
    stop();
    report("evaluations", evaluations);
}

static void annotation_in_skipped_scope(char **)
{
    start();
    TRC_BEGIN("outer");
    {
        TRC_SCOPE_AT(3, "skipped");
        TRC_ANNOTATE(TRC_ARG("for_skipped", 1));
    }
    TRC_ANNOTATE(TRC_ARG("for_outer", 2));
    TRC_END();
    stop();
}

static void selection_from_options(char **)
{
    struct trc_options options = {.include = "a*", .exclude = "ab", .max_depth = 2};
    REQUIRE(trc_start("app.trc", &options) == 0);
    TRC_SCOPE("a1");
    TRC_SCOPE("ab");
    TRC_SCOPE("b");
    TRC_SCOPE("a2");
    TRC_SCOPE("a3");
}

const struct scenario script_scenarios[] = {
    {"script", script},
    {"levels", levels},
    {"annotation_in_skipped_scope", annotation_in_skipped_scope},
    {"selection_from_options", selection_from_options},
    {NULL, NULL},
};
