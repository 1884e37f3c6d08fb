#include "report/order.h"

#include <stdlib.h>

static int compare_nodes(const struct fm_node *a, const struct fm_node *b)
{
    int order = COMPARE(a->type != FM_NODE_SWITCH, b->type != FM_NODE_SWITCH);
    if (!order && a != b)
        order = fm_name_compare(a->name, b->name);
    if (!order)
        order = COMPARE(a->guid, b->guid);
    return order ? order : COMPARE(a->index, b->index);
}

int compare_ports_by_name(const struct fm_port *a, const struct fm_port *b)
{
    int order = compare_nodes(a->node, b->node);
    return order ? order : COMPARE(a->number, b->number);
}

static int compare_listed_nodes(const void *a, const void *b)
{
    return compare_nodes(*(const struct fm_node *const *)a, *(const struct fm_node *const *)b);
}

int compare_listed_ports(const void *a, const void *b)
{
    return compare_ports_by_name(*(const struct fm_port *const *)a,
                                 *(const struct fm_port *const *)b);
}

bool list_nodes(struct node_list *list, const struct fm_fabric *fabric, struct fm_error *error)
{
    for (size_t i = 0; i < fm_fabric_node_count(fabric); i++)
        if (!ARRAY_PUSH(list->nodes, fm_fabric_node(fabric, i)))
            return fm_fail_memory(error);
    ARRAY_SORT(list->nodes, compare_listed_nodes);
    return true;
}

bool list_links(struct link_list *list, const struct fm_fabric *fabric, fm_link_selector *select,
                void *user, struct fm_error *error)
{
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_link(fabric, port));) {
        const struct fm_port *end =
            compare_ports_by_name(port, port->peer) <= 0 ? port : port->peer;
        if (select)
            end = select(end, user);
        if (end && !ARRAY_PUSH(list->ends, end))
            return fm_fail_memory(error);
    }
    ARRAY_SORT(list->ends, compare_listed_ports);
    return true;
}
