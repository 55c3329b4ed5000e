#include "cmd/analysis/workers.h"

#include "format/array.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

struct trc_crew {
    size_t count;
    bool take_turns;
    trc_job_function *function;
    void *context;
    size_t next_job;
    unsigned next_worker;
    bool has_failed;

    pthread_mutex_t mutex; /* for the rest */
    pthread_cond_t turn_passed;
    size_t turn;
    struct trc_error *error;
};

static bool has_failed(const struct trc_crew *crew)
{
    return __atomic_load_n(&crew->has_failed, __ATOMIC_RELAXED);
}

static bool wait_until_next(const struct trc_job *job, const size_t *next_job)
{
    struct trc_crew *crew = job->crew;
    pthread_mutex_lock(&crew->mutex);
    while (*next_job != job->number && !has_failed(crew))
        pthread_cond_wait(&crew->turn_passed, &crew->mutex);
    bool is_next = !has_failed(crew);
    pthread_mutex_unlock(&crew->mutex);
    return is_next;
}

bool trc_job_wait_turn(struct trc_job *job)
{
    if (!job->has_turn)
        job->has_turn = wait_until_next(job, &job->crew->turn);
    return job->has_turn;
}

bool trc_job_wait_relay(struct trc_job *job, const struct trc_relay *relay)
{
    return wait_until_next(job, &relay->next_job);
}

void trc_job_pass_relay(struct trc_job *job, struct trc_relay *relay)
{
    pthread_mutex_lock(&job->crew->mutex);
    relay->next_job++;
    pthread_cond_broadcast(&job->crew->turn_passed);
    pthread_mutex_unlock(&job->crew->mutex);
}

/* `error` is NULL after success. */
static void end_job(struct trc_crew *crew, const struct trc_error *error)
{
    pthread_mutex_lock(&crew->mutex);
    if (error && !has_failed(crew)) {
        *crew->error = *error;
        __atomic_store_n(&crew->has_failed, true, __ATOMIC_RELAXED);
    }
    crew->turn++;
    pthread_cond_broadcast(&crew->turn_passed);
    pthread_mutex_unlock(&crew->mutex);
}

static void *work(void *argument)
{
    struct trc_crew *crew = argument;
    unsigned worker = __atomic_fetch_add(&crew->next_worker, 1, __ATOMIC_RELAXED);
    struct trc_error error = {};
    while (!has_failed(crew)) {
        size_t number = __atomic_fetch_add(&crew->next_job, 1, __ATOMIC_RELAXED);
        if (number >= crew->count)
            break;
        struct trc_job job = {number, worker, crew, false};
        if (!crew->function(crew->context, &job, &error))
            end_job(crew, &error);
        else if (crew->take_turns && trc_job_wait_turn(&job))
            end_job(crew, NULL);
    }
    return NULL;
}

bool trc_run_jobs(size_t count, unsigned workers, bool take_turns, trc_job_function *function,
                  void *context, struct trc_error *error)
{
    struct trc_crew crew = {.count = count,
                            .take_turns = take_turns,
                            .function = function,
                            .context = context,
                            .mutex = PTHREAD_MUTEX_INITIALIZER,
                            .turn_passed = PTHREAD_COND_INITIALIZER,
                            .error = error};
    /* If threads can't be had, fewer do the same work. */
    TRC_ARRAY(pthread_t) threads = {};
    while (threads.count + 1 < TRC_MIN(workers, count) &&
           trc_array_reserve(&threads, threads.count + 1) &&
           pthread_create(&threads.items[threads.count], NULL, work, &crew) == 0)
        threads.count++;
    work(&crew);
    TRC_EACH(thread, &threads)
        pthread_join(*thread, NULL);
    trc_array_free(&threads);
    return !crew.has_failed;
}

unsigned trc_core_count(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
    return (unsigned)TRC_MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
}
