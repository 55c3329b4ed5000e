/* Programs that ask who a thread is, take GUIDs and define entities. */
#include "scenario.h"

#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>

enum {
    WORKERS = 3,
    GUIDS_EACH = 1000
};

static pthread_barrier_t barrier;
static struct trc_thread_entry workers[WORKERS];
static uint64_t guids[WORKERS][GUIDS_EACH];

static bool is_same_entry(const struct trc_thread_entry *a, const struct trc_thread_entry *b)
{
    return a->index == b->index && a->tid == b->tid && a->pthread == b->pthread &&
           a->cupti_id == b->cupti_id && strcmp(a->name, b->name) == 0;
}

static void require_found_by_every_id(const struct trc_thread_entry *entry)
{
    const uint64_t ids[] = {[TRC_THREAD_INDEX] = entry->index,
                            [TRC_THREAD_TID] = entry->tid,
                            [TRC_THREAD_PTHREAD] = entry->pthread,
                            [TRC_THREAD_CUPTI_ID] = entry->cupti_id};
    for (unsigned key = 0; key < sizeof ids / sizeof ids[0]; key++) {
        struct trc_thread_entry found;
        REQUIRE(trc_thread_find((enum trc_thread_key)key, ids[key], &found) == 0);
        REQUIRE(is_same_entry(&found, entry));
    }
}

static struct trc_thread_entry checked_self(const char *name)
{
    struct trc_thread_entry self = trc_thread_self();
    REQUIRE(self.tid == (uint32_t)syscall(SYS_gettid));
    REQUIRE(self.pthread == (uint64_t)pthread_self());
    REQUIRE(self.cupti_id == (uint32_t)self.pthread);
    REQUIRE(strcmp(self.name, name) == 0);
    return self;
}

/* The first keeps the system's name for it. */
static void *introduce(void *argument)
{
    int worker = *(int *)argument;
    char name[16];
    snprintf(name, sizeof name, "worker%d", worker);
    if (worker == 0)
        prctl(PR_SET_NAME, name);
    else
        trc_thread_set_name(name);
    TRC_INSTANT("hello");
    workers[worker] = checked_self(name);
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return NULL;
}

static void report_entry(const struct trc_thread_entry *entry)
{
    char name[160];
    snprintf(name, sizeof name, "%s.index", entry->name);
    report(name, entry->index);
    snprintf(name, sizeof name, "%s.tid", entry->name);
    report(name, entry->tid);
    snprintf(name, sizeof name, "%s.pthread", entry->name);
    report(name, (int64_t)entry->pthread);
}

static void report_listed_threads(void)
{
    struct trc_thread_entry listed[WORKERS + 1] = {[1].index = UINT32_MAX};
    REQUIRE(trc_thread_list(NULL, 0) == WORKERS + 1);
    REQUIRE(trc_thread_list(listed, 1) == WORKERS + 1 && listed[1].index == UINT32_MAX);
    REQUIRE(trc_thread_list(listed, WORKERS + 1) == WORKERS + 1);
    for (int i = 0; i <= WORKERS; i++)
        report_entry(&listed[i]);
}

/* Takes "recording", or any other word to ask without one. */
static void thread_entries(char **words)
{
    if (strcmp(words[0], "recording") == 0)
        start();
    trc_thread_set_name("first");
    TRC_INSTANT("hello");
    struct trc_thread_entry self = checked_self("first");
    pthread_barrier_init(&barrier, NULL, WORKERS + 1);
    start_threads(WORKERS, introduce);
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < WORKERS; i++)
        require_found_by_every_id(&workers[i]);
    report_listed_threads();
    pthread_barrier_wait(&barrier);
    join_threads();
    require_found_by_every_id(&self);
    report("left", (int64_t)trc_thread_list(NULL, 0));
    report("find_ended", trc_thread_find(TRC_THREAD_INDEX, workers[0].index, &self));
}

static void *come_and_go(void *)
{
    TRC_SCOPE("visit");
    workers[0] = trc_thread_self();
    return NULL;
}

/* The C library gives each the stack, and so the pthread_t, of the one before. */
static void successive_threads(char **)
{
    start();
    for (uint32_t i = 0; i < 5; i++) {
        uint32_t before = workers[0].index;
        start_threads(1, come_and_go);
        join_threads();
        REQUIRE(i == 0 || workers[0].index == before + 1);
    }
    stop();
}

static int64_t wall_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void wall_clock(char **)
{
    start();
    sleep_ms(20);
    report("before_ns", wall_ns());
    sleep_ms(5);
    TRC_INSTANT("now");
    sleep_ms(5);
    report("after_ns", wall_ns());
    stop();
}

/* Prints the GUID of each word, and then those of "0" to "99999". */
static void static_guids(char **words)
{
    for (; *words; words++)
        report(*words, (int64_t)trc_guid_static(*words));
    for (int i = 0; i < 100000; i++) {
        char text[16];
        snprintf(text, sizeof text, "%d", i);
        printf("%s %lld\n", text, (long long)trc_guid_static(text));
    }
}

static void *take_guids(void *argument)
{
    for (int i = 0; i < GUIDS_EACH; i++) {
        TRC_SCOPE("take");
        guids[*(int *)argument][i] = trc_guid_next();
    }
    return NULL;
}

static void dynamic_guids(char **)
{
    static bool is_taken[WORKERS * GUIDS_EACH];
    start();
    trc_activity_end(trc_activity_begin("takes no GUID"));
    start_threads(WORKERS, take_guids);
    join_threads();
    for (int worker = 0; worker < WORKERS; worker++) {
        for (int i = 0; i < GUIDS_EACH; i++) {
            uint64_t guid = guids[worker][i];
            REQUIRE(guid < sizeof is_taken && !is_taken[guid]);
            is_taken[guid] = true;
        }
    }
    stop();
    report("next", (int64_t)trc_guid_next());
}

static void run_layer(uint64_t layer, int count)
{
    for (int i = 0; i < count; i++) {
        TRC_SCOPE("run", TRC_ARG_ENTITY("layer", layer));
    }
}

/* Records to app.trc and then to later.trc, or with a word dies during the first. */
static void entities(char **words)
{
    uint64_t network = trc_entity("net", "network");
    uint64_t conv = trc_entity("conv", "layer");
    REQUIRE(trc_entity_link(network, TRC_LINK_OWNS, conv) == 0);
    start();
    uint64_t bare = trc_guid_next();
    uint64_t pool = trc_entity("pool", "layer");
    REQUIRE(trc_entity_link(pool, TRC_LINK_EXECUTES_AFTER, conv) == 0);
    REQUIRE(trc_entity_link(pool, TRC_LINK_CONSUMES_DATA_OF, conv) == 0);
    REQUIRE(trc_entity_link(pool, TRC_LINK_IS_LABELLED, network) == 0);
    REQUIRE(trc_entity_label(conv, "fast") == 0);
    /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the misuse under test */
    report("unknown_kind", trc_entity_link(network, (enum trc_link)4, conv));
    report("bare_source", trc_entity_link(bare, TRC_LINK_OWNS, conv));
    report("unknown_target", trc_entity_link(network, TRC_LINK_OWNS, 12345));
    report("unknown_labelled", trc_entity_label(12345, "slow"));
    run_layer(conv, 2);
    run_layer(pool, 3);
    if (words[0])
        _exit(7);
    stop();
    REQUIRE(trc_start("later.trc", NULL) == 0);
    run_layer(pool, 1);
    stop();
}

const struct scenario identity_scenarios[] = {
    {"thread_entries", thread_entries},
    {"successive_threads", successive_threads},
    {"wall_clock", wall_clock},
    {"static_guids", static_guids},
    {"dynamic_guids", dynamic_guids},
    {"entities", entities},
    {NULL, NULL},
};
