/* What the outside projects build. With an argument, it dies before it can finish its trace. */
#include <trc.h>

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum {
    STEPS = 100000, /* enough to go round a thread's buffer */
    NAP_US = 50000,
};

static void *work(void *unused)
{
    for (int step = 0; step < STEPS; step++) {
        TRC_SCOPE("step", TRC_ARG("parity", step % 2 ? "odd" : "even"), TRC_ARG("less", -step));
    }
    return unused;
}

int main(int count, char **words)
{
    (void)words;
    pthread_t worker;
    if (pthread_create(&worker, NULL, work, NULL) != 0)
        return 1;
    work(NULL);
    pthread_join(worker, NULL);
    TRC_BEGIN("nap");
    usleep(NAP_US);
    TRC_END();
    return count > 1 ? raise(SIGKILL) : 0;
}
