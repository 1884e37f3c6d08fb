/* Ways through a fabric that check, diff and cabling share. */
#ifndef CHECK_WALKS_H
#define CHECK_WALKS_H

#include "base/memory.h"

#include <fabricmap/fabric.h>
#include <private/each.h>

#define FOR_EACH_NODE(node, fabric)                                                                \
    for (const struct fm_node *node = fm_fabric_node(fabric, 0); node;                             \
         node = fm_fabric_node(fabric, node->index + 1))

#define FOR_EACH_PORT(port, fabric)                                                                \
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));)

/* Without a switch's port 0. */
#define FOR_EACH_PORT_OF(port, node)                                                               \
    for (const struct fm_port *port = fm_node_port(node, 1); port;                                 \
         port = fm_node_port(node, port->number + 1U))

static inline bool is_switch(const struct fm_node *node)
{
    return node->type == FM_NODE_SWITCH;
}

static inline bool is_host(const struct fm_node *node)
{
    return !is_switch(node) && !fm_node_is_aggregation(node);
}

/* A link to an aggregation node is inside a switch. */
static inline bool carries_data(const struct fm_port *port)
{
    return port->peer && !fm_node_is_aggregation(port->node) &&
           !fm_node_is_aggregation(port->peer->node);
}

static inline int nodes_by_name(const struct fm_node *a, const struct fm_node *b)
{
    int order = fm_name_compare(a->name, b->name);
    return order ? order : COMPARE(a->index, b->index);
}

static inline int ports_by_name(const struct fm_port *a, const struct fm_port *b)
{
    return a->node == b->node ? COMPARE(a->number, b->number) : nodes_by_name(a->node, b->node);
}

#endif
