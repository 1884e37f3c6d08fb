#include "check/rules/route_graph.h"

#include <sys/param.h>

enum { VENDOR_MELLANOX = 0x2c9 };

static bool passes_data(const struct fm_port *port)
{
    enum fm_port_state state = fm_link_state(port);
    return state == FM_PORT_ACTIVE || state == FM_PORT_UNKNOWN;
}

bool route_reaches(const struct fm_port *port)
{
    if (port != fm_port_end_port(port) || !fm_port_has_lid(port))
        return false;
    return is_switch(port->node) ||
           (port->peer && is_switch(port->peer->node) && passes_data(port));
}

bool route_is_host(const struct fm_port *port)
{
    return is_host(port->node) && route_reaches(port);
}

unsigned route_last_lid(const struct fm_port *port)
{
    return MIN(port->lid + (1 << MAX(port->lmc, 0)) - 1, FM_MAX_UNICAST_LID);
}

/* Whether adaptive routing is on is in vendor attributes that have no public description. */
static bool can_route_adaptively(const struct fm_node *node)
{
    static const int32_t models[] = {0xcb20, 0xcf08, 0xd2f0, 0xd2f2, 0xd2f4};
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (node->vendor_id == VENDOR_MELLANOX && node->device_id == models[i])
            return true;
    return false;
}

static enum fate fate_beyond(const struct fm_port *port)
{
    if (port->number == 0)
        return FATE_MISDELIVERED;
    if (!port->peer)
        return port->physical_state == FM_PHYSICAL_UNKNOWN || fm_port_is_up(port) ? FATE_UNKNOWN
                                                                                  : FATE_PORT_DOWN;
    if (!passes_data(port))
        return FATE_LINK_INACTIVE;
    return is_switch(port->peer->node) ? FATE_FORWARDED : FATE_MISDELIVERED;
}

static void connect_switch(const struct fm_node *node, struct route_switch *const *by_node)
{
    struct route_switch *at = by_node[node->index];
    at->table = fm_node_attribute(node, FM_ATTR_LINEAR_FORWARDING, &at->table_length);
    at->port_count = node->port_count;
    at->may_adapt = can_route_adaptively(node);
    for (unsigned number = 0; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        struct channel *channel = &at->channels[number];
        *channel = (struct channel){.port = port, .fate = (uint8_t)fate_beyond(port)};
        if (channel->fate == FATE_FORWARDED)
            channel->next = by_node[port->peer->node->index];
        at->host_count += port->peer && route_is_host(port->peer);
    }
}

bool route_graph_build(struct route_graph *graph, const struct fm_fabric *fabric)
{
    *graph = (struct route_graph){0};
    FOR_EACH_NODE (node, fabric)
        if (is_switch(node)) {
            graph->switch_count++;
            graph->channel_count += node->port_count + 1U;
        }
    graph->switches = arena_alloc(&graph->arena, graph->switch_count * sizeof *graph->switches);
    graph->channels = arena_alloc(&graph->arena, graph->channel_count * sizeof *graph->channels);
    struct route_switch **by_node = graph->by_node =
        arena_alloc(&graph->arena, fm_fabric_node_count(fabric) * sizeof(struct route_switch *));
    if (!graph->switches || !graph->channels || !by_node)
        return false;
    size_t switches = 0;
    size_t channels = 0;
    FOR_EACH_NODE (node, fabric)
        if (is_switch(node)) {
            by_node[node->index] = &graph->switches[switches++];
            by_node[node->index]->channels = &graph->channels[channels];
            channels += node->port_count + 1U;
        }
    FOR_EACH_NODE (node, fabric)
        if (is_switch(node))
            connect_switch(node, by_node);
    return true;
}

/* Looks the LID up at one switch. */
static void take_exit(struct route_switch *at, uint16_t lid, const struct fm_port *target)
{
    unsigned number = at->table && lid < at->table_length ? at->table[lid] : FM_NO_ROUTE;
    at->lid = lid;
    at->exit = &at->channels[number <= at->port_count ? number : 0];
    enum fate fate = at->exit->fate;
    if (number > at->port_count)
        fate = at->table ? FATE_NO_ENTRY : FATE_UNKNOWN;
    else if (fate == FATE_MISDELIVERED &&
             at->exit->port == (target->number ? target->peer : target))
        fate = FATE_DELIVERED;
    at->end = (struct route_end){fate, at->exit};
}

static struct route_end close_loop(struct channel *closing)
{
    struct channel *channel = closing;
    do {
        channel->blamed_for |= 1 << FATE_LOOP;
        channel = channel->next->exit;
    } while (channel != closing);
    return (struct route_end){FATE_LOOP, closing};
}

/* Goes on until the route ends, joins one that was followed before, or meets itself. */
static struct route_end find_end(struct route_switch *at, uint16_t lid,
                                 const struct fm_port *target)
{
    struct channel *entry = NULL;
    while (at->lid != lid) {
        take_exit(at, lid, target);
        if (at->end.fate != FATE_FORWARDED)
            break;
        entry = at->exit;
        at = entry->next;
    }
    return entry && at->end.fate == FATE_FORWARDED ? close_loop(entry) : at->end;
}

struct route_end route_follow(struct route_switch *start, uint16_t lid,
                              const struct fm_port *target, bool to_host)
{
    struct route_end end = find_end(start, lid, target);
    if (end.fate < FAULTY_FATES)
        end.last->blamed_for |= (uint8_t)(1 << end.fate);
    /*
     * Management traffic may go down a tree and up again, but is too light to fill a buffer.
     * A broken route has its own finding, and would show a forwarding loop as a credit loop too.
     */
    bool holds_credits = to_host && end.fate == FATE_DELIVERED;
    for (struct route_switch *at = start; at->end.fate == FATE_FORWARDED; at = at->exit->next) {
        at->end = end;
        const struct route_switch *next = at->exit->next;
        size_t number = next->exit - next->channels;
        if (holds_credits)
            at->exit->waits_for[number / 64] |= UINT64_C(1) << number % 64;
    }
    return end;
}

void route_start_over(const struct route_graph *graph)
{
    for (size_t i = 0; i < graph->switch_count; i++)
        graph->switches[i].lid = 0;
}
