#include "cmd/analysis/noise.h"

#include "format/array.h"

#include <math.h>

constexpr int SIMPSON_STEPS = 256;

enum {
    BISECTIONS = 50,
    FEWEST_TIMERS = 4,
    /* Noise that all timers of a run share makes them look alike, though they tell only one thing.
     */
    MOST_BORROWED_FREEDOM = 4,
};

/* With t = sqrt(freedom) / tan(angle), the tail is an integral of a sine's power from 0. */
static double tail_at(double angle, double freedom)
{
    double step = angle / SIMPSON_STEPS, sum = 0;
    for (int i = 0; i <= SIMPSON_STEPS; i++)
        sum += (i % SIMPSON_STEPS ? 2 + i % 2 * 2 : 1) * pow(sin(i * step), freedom - 1);
    double scale = exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2)) / sqrt(M_PI);
    return scale * sum * step / 3;
}

double trc_critical_t(double tail, double freedom)
{
    double low = 0, high = M_PI / 2;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(tail_at(middle, freedom) < tail ? &low : &high) = middle;
    }
    return sqrt(freedom) / tan(high);
}

/* The mean and the variance of log(estimate / truth) are the first two derivatives of lgamma. */
static const double STEP = 1e-3;

static double bias_of_log(double freedom)
{
    double half = freedom / 2, step = half * STEP;
    return (lgamma(half + step) - lgamma(half - step)) / (2 * step) - log(half);
}

static double scatter_of_log(double freedom)
{
    double half = freedom / 2, step = half * STEP;
    return (lgamma(half + step) - 2 * lgamma(half) + lgamma(half - step)) / (step * step);
}

/* Empirical Bayes by moments: what the logarithms scatter beyond sampling is the timers' own. */
struct trc_variance trc_typical_variance(const double *variances, size_t count, double freedom)
{
    if (count < FEWEST_TIMERS)
        return (struct trc_variance){0, 0};
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += log(variances[i]) / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += pow(log(variances[i]) - mean, 2);
    double excess = squares / (double)(count - 1) - scatter_of_log(freedom);
    double low = 0.01, high = freedom * (double)TRC_MIN(count - 1, MOST_BORROWED_FREEDOM);
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(scatter_of_log(middle) > excess ? &low : &high) = middle;
    }
    return (struct trc_variance){exp(mean - bias_of_log(freedom) + bias_of_log(low)), low};
}

struct trc_variance trc_moderate_variance(struct trc_variance own, struct trc_variance typical)
{
    double freedom = own.freedom + typical.freedom;
    double pooled = (own.value * own.freedom + typical.value * typical.freedom) / freedom;
    return (struct trc_variance){fmax(own.value, pooled), freedom};
}
