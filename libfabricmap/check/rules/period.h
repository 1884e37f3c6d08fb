/* What a port's counters say: their totals or, with a baseline, their growth. */
#ifndef CHECK_RULES_PERIOD_H
#define CHECK_RULES_PERIOD_H

#include "check/check.h"
#include "model/match.h"

#include <private/symptoms.h>

struct period {
    struct check *now;
    struct check before; /* the baseline's facts; its fabric is NULL if there is none */
    struct match match;
    double seconds; /* between the two; 0 if unknown */
};

/* Fails if the baseline is later than the fabric, or of another one. Free it even then. */
bool period_start(struct period *period, struct check *check, struct fm_error *error);
void period_free(struct period *period);

/* The port of the baseline whose counters this one carries on, or NULL. */
const struct fm_port *earlier_port(const struct period *period, const struct fm_port *port);

/* The port of the baseline that this one was linked to, or NULL. */
const struct fm_port *former_peer(const struct period *period, const struct fm_port *port);

/* Whether any of a port's counters is lower than in the baseline. */
bool was_reset(const struct period *period, const struct fm_port *port);

struct amount amount_of(const struct period *period, const struct fm_port *port,
                        enum fm_counter counter);

/* Bit errors per bit before correction, from the growth of the FEC counters; 0 if unknown. */
double raw_error_rate(const struct period *period, const struct fm_port *port);

#endif
