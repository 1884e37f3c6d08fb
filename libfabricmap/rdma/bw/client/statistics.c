#include "base/memory.h"
#include "rdma/bw/client/client.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b)
{
    return COMPARE(*(const float *)a, *(const float *)b);
}

/* By nearest rank, so that it is a time that was measured. */
static double quantile(const float *sorted, size_t count, size_t per_mille)
{
    return sorted[(count * per_mille + 999) / 1000 - 1];
}

void latency_summarize(float *round_trips, size_t count, unsigned legs,
                       struct fm_bw_measurement *measurement)
{
    qsort(round_trips, count, sizeof *round_trips, ascending);
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += round_trips[i];
    double mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (round_trips[i] - mean) * (round_trips[i] - mean);

    double ns_per_us = 1e3 * legs;
    measurement->min_us = round_trips[0] / ns_per_us;
    measurement->median_us = quantile(round_trips, count, 500) / ns_per_us;
    measurement->p99_us = quantile(round_trips, count, 990) / ns_per_us;
    measurement->p999_us = quantile(round_trips, count, 999) / ns_per_us;
    measurement->max_us = round_trips[count - 1] / ns_per_us;
    measurement->mean_us = mean / ns_per_us;
    measurement->deviation_us = sqrt(squares / (double)count) / ns_per_us;
}
