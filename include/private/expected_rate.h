/* What a user expects: "RATE" or "NODES=RATE", and "N" or "HOSTS=N" ports. */
#ifndef PRIVATE_EXPECTED_RATE_H
#define PRIVATE_EXPECTED_RATE_H

#include <fabricmap/error.h>
#include <private/stated_rate.h>

/* What follows the last '=', since names may have one too. */
const char *expected_value(const char *text);

bool expected_rate_parse(const char *text, struct stated_rate *rate, struct fm_error *error);
bool expected_ports_parse(const char *text, unsigned *count, struct fm_error *error);

static inline bool rate_meets(struct fm_rate rate, struct fm_rate expected)
{
    return stated_rate_is_met((struct stated_rate){.rate = expected}, rate);
}

#endif
