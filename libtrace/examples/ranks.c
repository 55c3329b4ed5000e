/* An MPI program in which one rank is slow. To find it:
 *
 *     mkdir run && TRC_OUTPUT=run/ranks.trc mpiexec -n 4 ./ranks 2
 *     trc stats run --balance
 */
#include <mpi.h>
#include <stdlib.h>
#include <trc.h>
#include <unistd.h>

enum {
    STEPS = 10,
    USUAL_US = 2000,
    SLOW_US = 30000,
};

static double compute(bool is_slow)
{
    TRC_FUNCTION();
    usleep(is_slow ? SLOW_US : USUAL_US);
    return 1;
}

static double all_reduce(double part)
{
    TRC_FUNCTION();
    double sum;
    MPI_Allreduce(&part, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

int main(int count, char **words)
{
    int rank;
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    trc_set_rank(rank); /* for a launcher whose variables trc does not know */
    long slow_rank = count > 1 ? strtol(words[1], NULL, 10) : 0;
    for (int step = 0; step < STEPS; step++) {
        TRC_SCOPE("step", TRC_ARG("number", step));
        all_reduce(compute(rank == slow_rank));
    }
    MPI_Finalize();
}
