/* How much bandwidth each tier has upward, and how evenly routes spread over it. */
#ifndef CHECK_PATHS_BALANCE_H
#define CHECK_PATHS_BALANCE_H

#include "check/paths/flow.h"
#include "model/tiers.h"

struct capacity {
    double down, up; /* in Gb/s, or in links if some rates are unknown */
};

struct switch_balance {
    const struct fm_node *node;
    uint8_t tier;
    struct capacity capacity;
    unsigned uplinks;
    /* LIDs of hosts that the routes of other hosts take up through it; by port, and in all. */
    uint32_t *destinations;
    uint32_t total, fewest, most;
    uint32_t share; /* the most that an uplink would have if they were spread evenly */
    const struct fm_port *busiest; /* NULL if no route goes up */
};

struct tier_balance {
    size_t switches;
    struct capacity capacity;
    const struct switch_balance *worst; /* the most oversubscribed; NULL if none has uplinks */
};

struct balance {
    struct arena arena;
    uint8_t *tier_of; /* by node index */
    bool in_links;
    size_t count;
    struct switch_balance *switches; /* the least even first */
    struct tier_balance tiers[TIER_TOP + 1];
};

/* False when memory runs out. Free the balance in either case. */
bool balance_measure(struct balance *balance, const struct fm_fabric *fabric);
void balance_free(struct balance *balance);

bool balance_is_uplink(const struct balance *balance, const struct fm_port *port);

static inline double oversubscription(struct capacity capacity)
{
    return capacity.down / capacity.up;
}

#endif
