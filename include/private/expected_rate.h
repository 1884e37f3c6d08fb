/* What a user expects: "RATE" or "NODES=RATE", and "N" or "HOSTS=N" ports. */
#ifndef PRIVATE_EXPECTED_RATE_H
#define PRIVATE_EXPECTED_RATE_H

#include <fabricmap/error.h>
#include <fabricmap/rate.h>

/* Each reads what follows the last '=', since names may have one too. */
bool expected_rate_parse(const char *text, struct fm_rate *rate, struct fm_error *error);
bool expected_ports_parse(const char *text, unsigned *count, struct fm_error *error);

/* A whole rate is met by any that carries as much; a width or a speed alone, by that or more. */
static inline bool rate_meets(struct fm_rate rate, struct fm_rate expected)
{
    if (expected.lanes && expected.speed)
        return fm_rate_data_gbps(rate) >= fm_rate_data_gbps(expected);
    return rate.lanes >= expected.lanes && rate.speed >= expected.speed;
}

#endif
