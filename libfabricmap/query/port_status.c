/* Reading one port, its peer, and the way there. */
#include <fabricmap/port_control.h>

#include "transport/submit.h"

#include <fabricmap/smp.h>
#include <string.h>

enum { LFT_BLOCK_SIZE = 64 };

static bool is_switch(const uint8_t *node_info)
{
    return fm_field_get(node_info, FM_NODE_INFO_TYPE) == FM_NODE_SWITCH;
}

static bool read_mellanox(struct fm_context *context, struct fm_port_status *status,
                          struct fm_error *error)
{
    status->has_mellanox = false;
    if (!may_ask_for_fdr10(context,
                           (int32_t)fm_field_get(status->node_info, FM_NODE_INFO_VENDOR_ID),
                           (int32_t)fm_field_get(status->node_info, FM_NODE_INFO_DEVICE_ID)))
        return true;
    struct fm_error why;
    status->has_mellanox = fm_smp_get(context, &status->to, FM_ATTR_MELLANOX_PORT_INFO,
                                      status->port, status->mellanox, &why);
    if (!status->has_mellanox && error)
        *error = why;
    return status->has_mellanox || why.kind == FM_ERROR_REFUSED;
}

bool fm_port_status_read(struct fm_context *context, struct fm_port_status *status,
                         struct fm_error *error)
{
    return fm_smp_get_node(context, &status->to, status->port, status->node_info, error) &&
           fm_smp_get(context, &status->to, FM_ATTR_PORT_INFO,
                      is_switch(status->node_info) ? 0 : status->port, status->capabilities,
                      error) &&
           fm_smp_get(context, &status->to, FM_ATTR_PORT_INFO,
                      fm_smp_port_modifier(status->port, status->capabilities), status->info,
                      error) &&
           read_mellanox(context, status, error);
}

static bool extend(struct fm_address *address, unsigned port, struct fm_error *error)
{
    if (address->route.hops == FM_MAX_HOPS)
        return fm_fail(error, FM_ERROR_BAD_REPLY, "the route is longer than %d hops", FM_MAX_HOPS);
    address->directed = true;
    address->route.ports[address->route.hops++] = (uint8_t)port;
    return true;
}

static bool forwarding_port(struct fm_context *context, const struct fm_address *at, unsigned lid,
                            unsigned *port, struct fm_error *error)
{
    uint8_t block[FM_SMP_DATA_SIZE];
    if (!fm_smp_get(context, at, FM_ATTR_LINEAR_FORWARDING, lid / LFT_BLOCK_SIZE, block, error))
        return false;
    *port = block[lid % LFT_BLOCK_SIZE];
    return true;
}

static bool is_target(const struct fm_port_status *status, const uint8_t *node_info)
{
    return fm_field_get(node_info, FM_NODE_INFO_PORT_GUID) ==
           fm_field_get(status->node_info, FM_NODE_INFO_PORT_GUID);
}

/* The directed route that MADs to status->to take. For a LID, the switches' tables tell. */
static bool route_taken(struct fm_context *context, const struct fm_port_status *status,
                        struct fm_address *at, struct fm_error *error)
{
    *at = (struct fm_address){.directed = true};
    uint8_t node[FM_SMP_DATA_SIZE];
    while (status->to.lid) {
        if (!fm_smp_get_node(context, at, 0, node, error))
            return false;
        if (is_target(status, node))
            break;
        unsigned exit = fm_context_port(context)->number;
        if (is_switch(node) && !forwarding_port(context, at, status->to.lid, &exit, error))
            return false;
        if (!is_switch(node) && at->route.hops)
            return fm_fail(error, FM_ERROR_BAD_REPLY, "the route to LID %u ends at another node",
                           status->to.lid);
        if (!extend(at, exit, error))
            return false;
    }
    if (!status->to.lid)
        *at = status->to;
    return true;
}

bool fm_port_status_read_peer(struct fm_context *context, const struct fm_port_status *status,
                              struct fm_port_status *peer, struct fm_error *error)
{
    /* A route that is part LID and part directed would do, but not every fabric forwards one. */
    uint8_t node[FM_SMP_DATA_SIZE];
    if (!route_taken(context, status, &peer->to, error) ||
        !extend(&peer->to, status->port, error) ||
        !fm_smp_get_node(context, &peer->to, 0, node, error))
        return false;
    peer->port = (unsigned)fm_field_get(node, FM_NODE_INFO_LOCAL_PORT);
    return fm_port_status_read(context, peer, error);
}

bool fm_port_carries_queries(struct fm_context *context, const struct fm_port_status *status,
                             bool *carries, struct fm_error *error)
{
    struct fm_address whole;
    if (!route_taken(context, status, &whole, error))
        return false;
    *carries = false;
    /* A directed route can pass the node more than once. */
    for (struct fm_address at = whole; !*carries; at.route.hops--) {
        uint8_t node[FM_SMP_DATA_SIZE];
        if (!fm_smp_get_node(context, &at, 0, node, error))
            return false;
        uint64_t entry = fm_field_get(node, FM_NODE_INFO_LOCAL_PORT);
        bool leaves_by_it =
            at.route.hops < whole.route.hops && whole.route.ports[at.route.hops] == status->port;
        /* To an adapter, port 0 means the port that was asked. */
        bool enters_by_it = entry == status->port || (!status->port && !is_switch(node));
        *carries = (enters_by_it || leaves_by_it) &&
                   fm_field_get(node, FM_NODE_INFO_GUID) ==
                       fm_field_get(status->node_info, FM_NODE_INFO_GUID);
        if (!at.route.hops)
            break;
    }
    if (*carries || !status->to.lid || !is_switch(status->node_info))
        return true;
    unsigned way_back;
    if (!forwarding_port(context, &whole, fm_context_port(context)->lid, &way_back, error))
        return false;
    *carries = way_back == status->port;
    return true;
}
