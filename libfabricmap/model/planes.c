#include "model/planes.h"

#include "model/build.h"

const struct node_planes *planes_of(const struct fm_node *node)
{
    return ((const struct node *)node)->planes;
}

const struct fm_node *node_beneath(const struct fm_node *node)
{
    const struct node_planes *planes = planes_of(node);
    for (unsigned plane = 0; planes && plane < FM_PLANES; plane++)
        if (planes->nodes[plane])
            return planes->nodes[plane];
    return node;
}

static unsigned merit(const struct fm_port *port)
{
    if (!port->number)
        return fm_port_has_sm(port);
    return 4U * (port->peer != NULL) + 2U * fm_port_is_up(port) + (port->physical_state != 0);
}

const struct fm_port *port_beneath(const struct fm_port *port)
{
    const struct fm_port *best = NULL;
    for (unsigned plane = 0; plane < FM_PLANES; plane++) {
        const struct fm_port *each = fm_port_plane(port, plane);
        if (each && (!best || merit(each) > merit(best)))
            best = each;
    }
    return best;
}

bool is_joined_view(const struct fm_fabric *fabric)
{
    return fabric->joined_nodes != NULL;
}

const struct fm_node *node_by_index_beneath(const struct fm_fabric *fabric, size_t index)
{
    if (!is_joined_view(fabric))
        return fm_fabric_node(fabric, index);
    return index < fabric->nodes_beneath ? fabric->joined_nodes[index] : NULL;
}

const struct fm_port *port_by_number_beneath(const struct fm_node *node, unsigned number)
{
    return fm_node_port(node, planes_of(node) && is_planar_adapter(node) ? 1 : number);
}

const struct fm_node *node_in_view(const struct fm_fabric *view, const struct fm_node *node)
{
    return view ? view->joined_nodes[node->index] : node;
}

const struct fm_port *port_in_view(const struct fm_fabric *view, const struct fm_port *port)
{
    const struct fm_node *node = node_in_view(view, port->node);
    if (!view || !node)
        return view ? NULL : port;
    return port_by_number_beneath(node, port->number);
}

unsigned lacking_planes(const struct fm_port *port)
{
    return planes_of(port->node) ? planes_of(port->node)->lacking[port->number] : 0;
}

struct fm_label planes_label(unsigned planes)
{
    struct fm_label label = fm_label_format("plane%s", planes & (planes - 1) ? "s" : "");
    const char *separator = " ";
    for (unsigned plane = 0; plane < FM_PLANES; plane++) {
        if (!(planes >> plane & 1))
            continue;
        label = fm_label_format("%s%s%u", label.text, separator, plane + 1);
        unsigned rest = planes >> (plane + 1);
        separator = rest & (rest - 1) ? ", " : " and ";
    }
    return label;
}
