/* Whose traffic passes a port or a switch, in the present step of a flow. */
#ifndef CHECK_PATHS_CROSSING_H
#define CHECK_PATHS_CROSSING_H

#include "check/paths/flow.h"

/* Members, by their places in the party. The senders last until the flow is next used. */
struct crossing {
    const uint32_t *senders;
    size_t sender_count, first_target, target_count;
};

/* Whose traffic leaves by a port in this step. Port 0 has what its switch drops. */
struct crossing flow_through_port(struct flow *flow, const struct fm_port *port);
struct crossing flow_through_switch(struct flow *flow, const struct fm_node *node);

/* Adds a bit to the role of each sender's host, and another to that of each target's. */
void crossing_mark(const struct flow *flow, struct crossing crossing, uint8_t *roles, unsigned from,
                   unsigned to);

#endif
