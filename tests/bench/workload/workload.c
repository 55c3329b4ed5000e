#include "workload.h"

#include RECORDER

/* Two octal digits make both a function's name and its index. */
/* clang-format off */
#define EIGHT_NAMES(each, high)                                                                    \
    each(high, 0) each(high, 1) each(high, 2) each(high, 3)                                        \
    each(high, 4) each(high, 5) each(high, 6) each(high, 7)
#define ALL_NAMES(each)                                                                            \
    EIGHT_NAMES(each, 0) EIGHT_NAMES(each, 1) EIGHT_NAMES(each, 2) EIGHT_NAMES(each, 3)            \
    EIGHT_NAMES(each, 4) EIGHT_NAMES(each, 5) EIGHT_NAMES(each, 6) EIGHT_NAMES(each, 7)
/* clang-format on */

#ifdef WITH_ARGUMENTS
#define OPEN_SPAN(index, name, random)                                                             \
    SPAN_WITH(index, name, (int64_t)((random) >> 52), ((random) >> 49) % WORD_COUNT)
#else
#define OPEN_SPAN(index, name, random) SPAN(index, name)
#endif

/* The first layer holds the roots, and the other five share the remaining names. */
enum {
    ROOT_COUNT = 4,
    LAYER_WIDTH = (NAME_COUNT - ROOT_COUNT) / (TREE_DEPTH - 1),
    CALLEE_COUNT = 4
};

/* Passed and returned by value, so that the walk stays in two registers. */
struct walk {
    uint64_t random;
    uint64_t spans_left;
};

typedef struct walk traced_function(struct walk walk, unsigned depth);

static struct {
    enum shape shape;
    uint32_t max_work_steps;
    uint64_t choice_mask; /* how much of a row below is in use */
    traced_function *roots[NAME_COUNT];
    traced_function *callees[NAME_COUNT][NAME_COUNT];
} plan;

/* Knuth's 64-bit congruential generator: one multiplication. Only its high bits are used. */
INLINE uint64_t next_random(uint64_t random)
{
    return random * 6364136223846793005U + 1442695040888963407U;
}

INLINE struct walk work(struct walk walk)
{
    if (__builtin_expect(plan.max_work_steps != 0, 0)) {
        walk.random = next_random(walk.random);
        work_for((uint32_t)((walk.random >> 32) * (plan.max_work_steps + 1) >> 32));
    }
    return walk;
}

INLINE struct walk call_one_of(traced_function *const *choices, struct walk walk, unsigned depth)
{
    walk.random = next_random(walk.random);
    walk.spans_left--;
    return work(choices[(walk.random >> 58) & plan.choice_mask](walk, depth));
}

/* Makes from none to three calls. */
INLINE struct walk call_children(unsigned index, struct walk walk, unsigned depth)
{
    uint64_t calls = depth < TREE_DEPTH ? (walk.random >> 46) % 4 : 0;
    walk = work(walk);
    for (; calls > 0 && walk.spans_left > 0; calls--)
        walk = call_one_of(plan.callees[index], walk, depth + 1);
    return walk;
}

#define NAME_OF(high, low) "function_" #high #low
#define DEFINE_FUNCTION(high, low)                                                                 \
    static struct walk function_##high##low(struct walk walk, unsigned depth)                      \
    {                                                                                              \
        OPEN_SPAN(0##high##low, NAME_OF(high, low), walk.random);                                  \
        return call_children(0##high##low, walk, depth);                                           \
    }
#define LIST_FUNCTION(high, low) function_##high##low,
#define LIST_NAME(high, low) NAME_OF(high, low),

ALL_NAMES(DEFINE_FUNCTION)

static traced_function *const functions[NAME_COUNT] = {ALL_NAMES(LIST_FUNCTION)};
const char *const names[NAME_COUNT] = {ALL_NAMES(LIST_NAME)};
const char *const words[WORD_COUNT] = {"index.html", "logo.png", "app.js",   "style.css",
                                       "font.woff2", "api/user", "feed.xml", "favicon.ico"};

/* Gives each function a few neighbouring callees in the next layer, so that all are reached. */
UNTRACED static void connect_layers(void)
{
    plan.choice_mask = CALLEE_COUNT - 1;
    for (unsigned caller = 0; caller < NAME_COUNT - LAYER_WIDTH; caller++) {
        unsigned layer = (caller + LAYER_WIDTH - ROOT_COUNT) / LAYER_WIDTH;
        unsigned next_layer = ROOT_COUNT + layer * LAYER_WIDTH;
        unsigned first = layer == 0 ? caller * (LAYER_WIDTH / ROOT_COUNT) : caller;
        for (unsigned choice = 0; choice < CALLEE_COUNT; choice++)
            plan.callees[caller][choice] = functions[next_layer + (first + choice) % LAYER_WIDTH];
    }
}

UNTRACED static void connect_everything(void)
{
    plan.choice_mask = NAME_COUNT - 1;
    for (unsigned caller = 0; caller < NAME_COUNT; caller++)
        for (unsigned choice = 0; choice < NAME_COUNT; choice++)
            plan.callees[caller][choice] = functions[choice];
}

UNTRACED void workload_prepare(enum shape shape, uint32_t max_work_steps)
{
    plan.shape = shape;
    plan.max_work_steps = max_work_steps;
    for (unsigned index = 0; index < NAME_COUNT; index++)
        plan.roots[index] = functions[index];
    if (shape == SHAPE_TANGLE)
        connect_everything();
    else
        connect_layers();
}

UNTRACED static void run_flat(uint64_t span_count)
{
    for (uint64_t span = 0; span < span_count; span++) {
        OPEN_SPAN(0, NAME_OF(0, 0), next_random(span));
        /* Stands for the user's code, across which the compiler can keep nothing in registers. */
        __asm__ volatile("" ::: "memory");
    }
}

UNTRACED void workload_run(uint64_t span_count, uint64_t seed)
{
    if (plan.shape == SHAPE_FLAT) {
        run_flat(span_count);
        return;
    }
    struct walk walk = {.random = seed, .spans_left = span_count};
    while (walk.spans_left > 0)
        walk = call_one_of(plan.roots, walk, 1);
}

UNTRACED bool workload_start(const char *path)
{
    return recorder_start(path);
}

UNTRACED bool workload_stop(void)
{
    return recorder_stop();
}
