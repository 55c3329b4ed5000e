/* Runs the workload under one recorder, and prints its times as JSON. */
#include <err.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"
#include "workload.h"

enum {
    MAX_THREADS = 1024
};

struct runner {
    pthread_t thread;
    uint64_t span_count;
    uint64_t seed;
    uint64_t elapsed_ns;
};

static enum shape parse_shape(const char *text)
{
    static const char *const shapes[] = {
        [SHAPE_TREE] = "tree", [SHAPE_TANGLE] = "tangle", [SHAPE_FLAT] = "flat"};
    for (unsigned shape = 0; shape < sizeof shapes / sizeof *shapes; shape++)
        if (strcmp(text, shapes[shape]) == 0)
            return (enum shape)shape;
    errx(2, "no shape is named \"%s\"", text);
}

static uint64_t parse_number(const char *text, uint64_t least, uint64_t most)
{
    char *end;
    uint64_t number = strtoull(text, &end, 10);
    if (end == text || *end || number < least || number > most)
        errx(2, "\"%s\" is no number from %" PRIu64 " to %" PRIu64, text, least, most);
    return number;
}

/* The fastest of many short trials is one that nothing interrupted. */
static uint32_t work_steps_in(uint64_t duration_ns)
{
    const uint32_t trial_steps = 100000;
    uint64_t best_ns = UINT64_MAX;
    for (int trial = 0; trial < 50; trial++) {
        uint64_t begin_ns = monotonic_ns();
        work_for(trial_steps);
        uint64_t elapsed_ns = monotonic_ns() - begin_ns;
        best_ns = elapsed_ns < best_ns ? elapsed_ns : best_ns;
    }
    return (uint32_t)((duration_ns * trial_steps + best_ns / 2) / best_ns);
}

static void *run(void *argument)
{
    struct runner *runner = argument;
    uint64_t begin_ns = monotonic_ns();
    workload_run(runner->span_count, runner->seed);
    runner->elapsed_ns = monotonic_ns() - begin_ns;
    return NULL;
}

/* Shares the spans out, with the calling thread first. Returns the sum of the threads' times. */
static uint64_t run_threads(uint64_t span_count, uint64_t thread_count)
{
    static struct runner runners[MAX_THREADS];
    for (uint64_t index = 0; index < thread_count; index++) {
        runners[index].span_count = (span_count + index) / thread_count;
        runners[index].seed = index + 1;
        if (index > 0 && pthread_create(&runners[index].thread, NULL, run, &runners[index]))
            errx(1, "cannot start a thread");
    }
    run(&runners[0]);
    uint64_t elapsed_ns = runners[0].elapsed_ns;
    for (uint64_t index = 1; index < thread_count; index++) {
        pthread_join(runners[index].thread, NULL);
        elapsed_ns += runners[index].elapsed_ns;
    }
    return elapsed_ns;
}

int main(int argc, char **argv)
{
    if (argc != 5 && argc != 6)
        errx(2, "usage: tree|tangle|flat SPANS THREADS MAX_WORK_NS [OUTPUT]");
    uint64_t span_count = parse_number(argv[2], 1, INT64_MAX);
    uint64_t thread_count = parse_number(argv[3], 1, MAX_THREADS);
    uint64_t max_work_ns = parse_number(argv[4], 0, 1000000);
    const char *output = argv[5]; /* With none, the recorder is never started. */
    workload_prepare(parse_shape(argv[1]), max_work_ns ? work_steps_in(max_work_ns) : 0);

    uint64_t begin_ns = monotonic_ns();
    if (output && !workload_start(output))
        errx(1, "%s: cannot start recording", output);
    uint64_t start_ns = monotonic_ns() - begin_ns;

    uint64_t caller_ns = run_threads(span_count, thread_count);

    begin_ns = monotonic_ns();
    if (output && !workload_stop())
        errx(1, "%s: cannot finish the recording", output);
    uint64_t stop_ns = monotonic_ns() - begin_ns;

    printf("{\"caller_ns\": %" PRIu64 ", \"start_stop_ns\": %" PRIu64 "}\n", caller_ns,
           start_ns + stop_ns);
    return 0;
}
