/* The rates that the user expects, each "RATE" or "NODES=RATE". */
#ifndef CHECK_EXPECTATIONS_H
#define CHECK_EXPECTATIONS_H

#include "check/check.h"

#include <private/expected_rate.h>

struct expectation {
    struct stated_rate rate;
    unsigned rank; /* 0 if there is none; the highest counts */
    bool named;    /* it was given for this node, and not for all */
};

bool expectations_validate(const char *const *texts, struct fm_error *error);

/* One for each node, by index, in the check's arena. Fails if one fits no node at all;
 * the absent members of a host list get a finding. */
const struct expectation *expectations_resolve(struct check *check, struct fm_error *error);

struct expectation expectation_of_link(const struct expectation *by_node,
                                       const struct fm_port *port);

#endif
