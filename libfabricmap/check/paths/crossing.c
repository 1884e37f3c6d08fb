#include "check/paths/crossing.h"

static void add_senders(struct flow *flow, uint32_t place, const struct fm_port *only,
                        struct crossing *crossing)
{
    const struct junction *junction = &flow->junctions[place];
    size_t last_target = crossing->first_target + crossing->target_count - 1;
    for (uint32_t i = junction->first_member; i < junction->first_member + junction->member_count;
         i++) {
        size_t target = crossing->first_target;
        while (target < last_target && !flow_sends_to(flow, i, target))
            target++;
        if (flow_sends_to(flow, i, target) && (!only || flow->party->members.items[i].port == only))
            flow->senders[crossing->sender_count++] = i;
    }
}

/* Goes back from a switch, against the traffic. */
static struct crossing trace(struct flow *flow, uint32_t start, struct crossing crossing)
{
    size_t count = 0;
    flow->junctions[start].traced = ++flow->traces;
    flow->pending[count++] = start;
    while (count) {
        uint32_t place = flow->pending[--count];
        const struct route_switch *at = &flow->graph.switches[place];
        add_senders(flow, place, NULL, &crossing);
        for (unsigned number = 1; number <= at->port_count; number++) {
            uint32_t before = flow_beyond(flow, place, number);
            if (before == NO_SWITCH || flow->junctions[before].reached != flow->steps ||
                flow->junctions[before].traced == flow->traces ||
                !flow_leaves_by(flow, before, at->channels[number].port->peer->number))
                continue;
            flow->junctions[before].traced = flow->traces;
            flow->pending[count++] = before;
        }
    }
    return crossing;
}

static struct crossing no_senders(const struct flow *flow)
{
    return (struct crossing){flow->senders, 0, flow->first_target, flow->target_count};
}

static bool is_reached(const struct flow *flow, const struct fm_node *node)
{
    return is_switch(node) && flow->junctions[flow_place(flow, node)].reached == flow->steps;
}

struct crossing flow_through_switch(struct flow *flow, const struct fm_node *node)
{
    return is_reached(flow, node) ? trace(flow, flow_place(flow, node), no_senders(flow))
                                  : no_senders(flow);
}

struct crossing flow_through_port(struct flow *flow, const struct fm_port *port)
{
    struct crossing crossing = no_senders(flow);
    if (!is_switch(port->node) && port->peer && is_reached(flow, port->peer->node))
        add_senders(flow, flow_place(flow, port->peer->node), port, &crossing);
    if (!is_reached(flow, port->node))
        return crossing;
    uint32_t place = flow_place(flow, port->node);
    bool is_last_hop = place == flow->home &&
                       (flow->target_count > 1 || flow->junctions[place].exit == FM_NO_ROUTE);
    if (!is_last_hop)
        return flow_leaves_by(flow, place, port->number) ? trace(flow, place, crossing) : crossing;
    for (size_t i = flow->first_target; i < flow->first_target + flow->target_count; i++)
        if (flow->party->members.items[i].port == port->peer)
            return trace(flow, place, (struct crossing){flow->senders, 0, i, 1});
    return crossing;
}

void crossing_mark(const struct flow *flow, struct crossing crossing, uint8_t *roles, unsigned from,
                   unsigned to)
{
    const struct member *members = flow->party->members.items;
    for (size_t i = 0; i < crossing.sender_count; i++)
        roles[members[crossing.senders[i]].host] |= (uint8_t)from;
    for (size_t i = crossing.first_target; i < crossing.first_target + crossing.target_count; i++) {
        size_t sender = 0;
        while (sender < crossing.sender_count && !flow_sends_to(flow, crossing.senders[sender], i))
            sender++;
        if (sender < crossing.sender_count)
            roles[members[i].host] |= (uint8_t)to;
    }
}
