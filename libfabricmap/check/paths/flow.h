/*
 * Where the traffic among a party's members can go. Switches forward by destination, so a flow
 * takes one destination at a time, and spreads from every sender towards it.
 */
#ifndef CHECK_PATHS_FLOW_H
#define CHECK_PATHS_FLOW_H

#include "check/paths/party.h"
#include "check/rules/route_graph.h"

enum { UNREACHED = UINT16_MAX, NO_SWITCH = INT32_MAX };

enum flow_options {
    /* Also all equally short paths, at switches that may route adaptively or have no table. */
    FLOW_ADAPTIVE = 1 << 0,
    FLOW_WITHIN_HOSTS = 1 << 1, /* a host's adapters also send to each other */
};

/* What a flow knows of a switch. */
struct junction {
    uint32_t first_member, member_count;
    uint32_t island;          /* the same for switches that can reach each other */
    uint32_t reached, traced; /* the last step, and the last trace, that came here */
    uint8_t exit;             /* by its table: FM_NO_ROUTE if it has none, 0 if it drops them */
    bool fans_out;            /* any port that leads closer will do */
};

/* Switches go by their places in the graph. */
struct flow {
    const struct party *party;
    unsigned options;
    struct route_graph graph;
    struct junction *junctions;
    ARRAY(uint32_t) leaves; /* the switches that have members */
    uint16_t *distances;    /* in hops from the switch `measured` */
    uint32_t measured;

    /* The present step: members on one switch to which traffic takes the same ways. */
    size_t first_target, target_count;
    uint16_t lid; /* of the first; 0 if it has none */
    uint32_t home;
    uint32_t *reached;
    size_t reached_count;

    uint32_t steps, traces;
    uint32_t *pending, *senders;
};

/* False when memory runs out. Close the flow in either case. */
bool flow_open(struct flow *flow, const struct fm_fabric *fabric, const struct party *party,
               unsigned options);
void flow_close(struct flow *flow);

/* Goes to the next destination, or the next LID of this one. After the last it starts over. */
bool flow_step(struct flow *flow);

static inline uint32_t flow_place(const struct flow *flow, const struct fm_node *node)
{
    return (uint32_t)(flow->graph.by_node[node->index] - flow->graph.switches);
}

static inline const struct fm_node *flow_switch(const struct flow *flow, uint32_t place)
{
    return flow->graph.switches[place].channels->port->node;
}

/* NO_SWITCH unless the port has an active link to a switch. */
static inline uint32_t flow_beyond(const struct flow *flow, uint32_t place, unsigned number)
{
    const struct route_switch *next = flow->graph.switches[place].channels[number].next;
    return next ? (uint32_t)(next - flow->graph.switches) : NO_SWITCH;
}

/* Whether one member has traffic for another. */
bool flow_sends_to(const struct flow *flow, size_t from, size_t to);

/* Whether this step's traffic can leave a switch that it reaches by this port. */
bool flow_leaves_by(const struct flow *flow, uint32_t place, unsigned number);

/* Turns distances that are 0 at some switches, and UNREACHED elsewhere, into hops from those. */
void flow_measure(struct flow *flow, uint16_t *distances);

/* Hops from one switch to each. They last until the flow is next used. */
const uint16_t *flow_distances_from(struct flow *flow, uint32_t place);

#endif
