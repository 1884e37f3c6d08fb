/* The switches of a tree that have uplinks, and how many each should have. */
#ifndef CHECK_RULES_LOWER_SWITCHES_H
#define CHECK_RULES_LOWER_SWITCHES_H

#include "check/check.h"

struct lower_switch {
    const struct fm_node *node;
    uint64_t kind;      /* its model and tier */
    uint32_t pod;       /* the same for switches of one family */
    unsigned uplinks;   /* with those to a switch that is silent */
    unsigned downlinks; /* to hosts or switches */
    double up_gbps, down_gbps;
    /* One of its model and tier with the usual number of uplinks, in this pod and in the fabric;
     * NULL if no number is usual. */
    const struct lower_switch *pod_example, *model_example;
    size_t pod_peers, model_peers; /* how many have that number */
    unsigned pod_most_downlinks, pod_most_uplinks;
};

struct lower_switches {
    ARRAY(struct lower_switch) list;
};

/* The caller frees the items, also after a failure. */
bool lower_switches_find(struct lower_switches *switches, const struct check *check);

static inline bool is_uplink(const struct check *check, const struct fm_port *port)
{
    return port && port->peer && lead_of(check, port) == LEADS_UP;
}

#endif
