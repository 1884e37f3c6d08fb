/* How a link's rate stands to the rates of the links like it. */
#ifndef CHECK_RULES_RATE_PEERS_H
#define CHECK_RULES_RATE_PEERS_H

#include "check/check.h"

struct rate_peers {
    struct check *check;
    ARRAY(struct fm_rate) rates; /* each that any link has */
    struct fm_rate *best;        /* by node: that of its fastest link */
    uint64_t class_rates;        /* a bit for each rate that a class of hosts has */
};

enum rate_standing {
    RATE_ALONE,  /* too few links are like it to say */
    RATE_USUAL,  /* it belongs to a class that runs at this rate */
    RATE_MIXED,  /* other links between such models are faster, but its class is not */
    RATE_OUTRUN, /* its twins are faster, but too many are as slow for one cable to be the cause */
    RATE_ODD,
};

struct rate_comparison {
    enum rate_standing standing;
    struct fm_rate usual; /* of the faster links */
    size_t at_usual;
};

/* A small number for each rate that is wholly known; 0 for the others. */
unsigned rate_number(struct fm_rate rate);

/* Uses the check's counts until it is freed. */
bool rate_peers_count(struct rate_peers *peers, struct check *check);
void rate_peers_free(struct rate_peers *peers);

struct rate_comparison rate_peers_compare(const struct rate_peers *peers,
                                          const struct fm_port *port);

#endif
