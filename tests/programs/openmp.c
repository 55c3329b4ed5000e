/* Four OpenMP threads each time 1,000 rows. */
#include <stdio.h>
#include <trc.h>

int main(void)
{
    if (trc_start("app.trc", NULL) != 0)
        return 1;
    int workers = 0;
#pragma omp parallel num_threads(4)
    {
        char name[32];
        snprintf(name, sizeof name, "worker %d", __atomic_fetch_add(&workers, 1, __ATOMIC_RELAXED));
        trc_thread_set_name(name);
        TRC_SCOPE("region");
#pragma omp for schedule(static)
        for (int i = 0; i < 4000; i++) {
            TRC_SCOPE("row");
        }
    }
    return trc_stop() != 0;
}
