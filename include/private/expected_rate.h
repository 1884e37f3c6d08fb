/* The rates that a user expects, each given as "RATE" or "NAMES=RATE". */
#ifndef PRIVATE_EXPECTED_RATE_H
#define PRIVATE_EXPECTED_RATE_H

#include <fabricmap/rate.h>

/* A whole rate is met by any that carries as much; a width or a speed alone, by that or more. */
static inline bool rate_meets(struct fm_rate rate, struct fm_rate expected)
{
    if (expected.lanes && expected.speed)
        return fm_rate_data_gbps(rate) >= fm_rate_data_gbps(expected);
    return rate.lanes >= expected.lanes && rate.speed >= expected.speed;
}

#endif
