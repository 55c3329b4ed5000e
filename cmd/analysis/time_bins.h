/* The road's window, cut into equal bins. Only the last can be shorter. */
#ifndef TRC_CMD_ANALYSIS_TIME_BINS_H
#define TRC_CMD_ANALYSIS_TIME_BINS_H

#include "cmd/analysis/road.h"

struct trc_time_bins {
    int64_t start_ns;
    int64_t end_ns;
    int64_t width_ns;
    uint32_t count; /* at least 1 */
};

static inline struct trc_time_bins trc_time_bins_of(const struct trc_road *road, uint32_t most)
{
    int64_t start_ns = trc_road_start_ns(road), end_ns = trc_road_end_ns(road);
    int64_t length_ns = TRC_MAX(end_ns - start_ns, 1), width_ns = (length_ns - 1) / most + 1;
    return (struct trc_time_bins){start_ns, start_ns + length_ns, width_ns,
                                  (uint32_t)((length_ns - 1) / width_ns + 1)};
}

/* A time outside the window goes to the nearest bin. */
static inline uint32_t trc_bin_at(const struct trc_time_bins *bins, int64_t time_ns)
{
    int64_t inside_ns = TRC_MIN(TRC_MAX(time_ns, bins->start_ns), bins->end_ns - 1);
    return (uint32_t)((inside_ns - bins->start_ns) / bins->width_ns);
}

/* `bin` may be `count`. */
static inline int64_t trc_bin_start_ns(const struct trc_time_bins *bins, uint32_t bin)
{
    return TRC_MIN(bins->start_ns + bin * bins->width_ns, bins->end_ns);
}

#endif
