/* A rate as people write it: in a plan, in what they expect, and in a choice of links. */
#ifndef PRIVATE_STATED_RATE_H
#define PRIVATE_STATED_RATE_H

#include <fabricmap/rate.h>

#define STATED_RATE_EXAMPLES "4xHDR, 4x, HDR, HDR100 or 200G"

/* Any part can be left open, as 0. */
struct stated_rate {
    struct fm_rate rate;
    uint32_t mbps;
};

/* Those of the examples, "200 Gb/s", "NDR 400G" or, in Mb/s, "200000". */
bool stated_rate_parse(const char *text, struct stated_rate *stated);
struct fm_label stated_rate_label(struct stated_rate stated);

static inline bool stated_rate_is_given(struct stated_rate stated)
{
    return stated.rate.lanes || stated.rate.speed || stated.mbps;
}

/* Gb/s, or 0 for a width or a speed alone. */
double stated_rate_gbps(struct stated_rate stated);

/* Whether a rate has every part that is stated. */
bool stated_rate_is(struct stated_rate stated, struct fm_rate rate);

/* A whole rate is met by any that carries as much; a width or a speed alone, by that or more. */
bool stated_rate_is_met(struct stated_rate stated, struct fm_rate rate);

#endif
