/* Builds the view of a fabric in which XDR planes are joined. It shares the fabric's attributes. */
#include "model/build.h"
#include "model/planes.h"

#include <sys/param.h>

enum { CABLE_LANES = 4 };

struct join {
    const struct fm_fabric *fabric;
    struct fm_fabric *view;
    unsigned reached; /* the planes of which any chip was found */
    /* By the index of a node of the view and a port number: planes whose far end is unknown. */
    uint8_t **unread;
};

static struct node_planes *planes_edit(const struct fm_node *node)
{
    return ((struct node *)node_edit(node))->planes;
}

/* Each chip has an aggregation node of its own, and they cannot share one port of the view. */
static bool is_inside_chip(const struct fm_node *node)
{
    const struct fm_port *port = fm_node_is_aggregation(node) ? fm_node_port(node, 1) : NULL;
    return port && port->peer && chip_plane(port->peer->node) >= 0;
}

static bool copy_names(struct fm_fabric *view, struct fm_node *node, const struct fm_node *from)
{
    const char *description = from->description;
    node->file_id = from->file_id;
    if (description && !node_set_description(view, node, description,
                                             chip_plane(from) >= 0
                                                 ? (size_t)(strrchr(description, '/') - description)
                                                 : strlen(description)))
        return false;
    return node_set_name(view, node,
                         fm_label_format("%.*s", (int)chassis_name_length(from), from->name).text);
}

static bool add_node(struct join *join, const struct fm_node *const *nodes, unsigned count)
{
    const struct fm_node *first = NULL;
    unsigned ports = 0;
    for (unsigned plane = 0; plane < count; plane++) {
        first = first ? first : nodes[plane];
        ports = MAX(ports, nodes[plane] ? nodes[plane]->port_count : 0);
    }
    if (!first)
        return true;
    ports = count > 1 && first->type != FM_NODE_SWITCH ? 1 : ports;
    struct fm_node *node = fabric_add_node(join->view, first->type, first->guid, ports, NULL);
    struct node_planes *planes = arena_alloc(&join->view->arena, sizeof *planes + ports + 1);
    uint8_t *unread = arena_alloc(&join->view->arena, ports + 1);
    if (!node || !planes || !unread)
        return false;
    join->unread[node->index] = unread;
    planes->count = (uint8_t)count;
    for (unsigned plane = 0; plane < count; plane++)
        if ((planes->nodes[plane] = nodes[plane]))
            join->view->joined_nodes[nodes[plane]->index] = node;
    ((struct node *)node)->planes = planes;
    ((struct node *)node)->attributes = ((const struct node *)first)->attributes;
    node->system_guid = first->system_guid;
    node->vendor_id = first->vendor_id;
    node->device_id = first->device_id;
    node->enhanced_port0 = first->enhanced_port0;
    return copy_names(join->view, node, first);
}

static bool add_nodes(struct join *join)
{
    size_t count = fm_fabric_node_count(join->fabric);
    const struct fm_node **first = first_chips(join->fabric);
    const struct fm_node *(*members)[FM_PLANES] = calloc(count, sizeof *members);
    bool ok = first && members;
    for (size_t i = 0; ok && i < count; i++) {
        const struct fm_node *node = fm_fabric_node(join->fabric, i);
        int plane = chip_plane(node);
        for (unsigned each = 0; plane < 0 && each < adapter_planes(node); each++)
            members[i][each] = is_inside_chip(node) ? NULL : node;
        if (plane >= 0) {
            members[first[i]->index][plane] = node;
            join->reached |= 1U << plane;
        }
    }
    for (size_t i = 0; ok && i < count; i++) {
        const struct fm_node *node = fm_fabric_node(join->fabric, i);
        ok = add_node(join, members[i], chip_plane(node) >= 0 ? FM_PLANES : adapter_planes(node));
    }
    free(first);
    free(members);
    return ok;
}

static const struct fm_port *peer_in_view(const struct join *join, const struct fm_port *plane)
{
    return plane && plane->peer ? port_in_view(join->view, plane->peer) : NULL;
}

static bool leads_inside(const struct join *join, const struct fm_port *port)
{
    const struct fm_port *plane = port_beneath(port);
    const struct fm_port *peer = peer_in_view(join, plane);
    return plane->peer && (!peer || (peer->node == port->node && port->number > FRONT_PORTS));
}

static void copy_port(struct join *join, const struct fm_port *port)
{
    struct port *copy = (struct port *)port_edit(port);
    struct fm_port own = *port;
    if (leads_inside(join, port))
        return;
    *copy = *(const struct port *)port_beneath(port);
    copy->public.node = own.node;
    copy->public.number = own.number;
    copy->public.peer = NULL;
}

static void link_port(struct join *join, const struct fm_port *port)
{
    const struct fm_port *peer = peer_in_view(join, port_beneath(port));
    if (peer && !leads_inside(join, port) && peer_in_view(join, port_beneath(peer)) == port)
        port_link(port, peer);
}

static unsigned plane_bit(const struct fm_port *port, const struct fm_port *beneath)
{
    for (unsigned plane = 0; plane < FM_PLANES; plane++)
        if (fm_port_plane(port, plane) == beneath)
            return 1U << plane;
    return 0;
}

static bool add_gap_of_planes(struct join *join, const struct fm_port *port, unsigned planes,
                              enum fm_error_kind cause)
{
    join->unread[port->node->index][port->number] |= (uint8_t)planes;
    return fabric_add_gap(join->view,
                          (struct fm_gap){port->node, port, (enum fm_attribute)GAP_OF_PLANES,
                                          .cause = cause, .selector = planes});
}

static bool copy_gap(struct join *join, struct fm_gap gap)
{
    if (!node_in_view(join->view, gap.node)) {
        gap.port = fm_node_port(gap.node, 1)->peer;
        gap.node = gap.port->node;
    }
    const struct fm_port *port = gap.port ? port_in_view(join->view, gap.port) : NULL;
    bool hides_link = gap.attribute == FM_ATTR_NODE_INFO || gap.attribute == FM_ATTR_PORT_INFO;
    /* The other planes have shown where the cable leads. */
    if (hides_link && port && !gap.port->peer && port_beneath(port)->peer)
        return add_gap_of_planes(join, port, plane_bit(port, gap.port), gap.cause);
    gap.node = node_in_view(join->view, gap.node);
    gap.port = port;
    return fabric_add_gap(join->view, gap);
}

/* A view cannot show a port whose planes lead to different places, and must not hide it. */
static bool note_strays(struct join *join, const struct fm_port *port)
{
    unsigned strays = 0;
    for (unsigned plane = 0; plane < FM_PLANES; plane++) {
        const struct fm_port *peer = peer_in_view(join, fm_port_plane(port, plane));
        if (peer && peer != port->peer && (peer->node != port->node || port->number <= FRONT_PORTS))
            strays |= 1U << plane;
    }
    return !strays || add_gap_of_planes(join, port, strays | PLANES_STRAY, FM_ERROR_BAD_REPLY);
}

/* The lanes add up. The slowest plane gives the speed, and the least ready one the state. */
static unsigned add_up_planes(const struct fm_port *port)
{
    struct fm_port *sum = port_edit(port);
    unsigned up = 0;
    unsigned lanes = 0;
    bool all_known = true;
    for (unsigned plane = 0; plane < FM_PLANES; plane++) {
        const struct fm_port *each = fm_port_plane(port, plane);
        if (!each || !fm_port_is_up(each) || (each->peer && !fm_port_is_up(each->peer)))
            continue;
        struct fm_rate rate = fm_link_rate(each);
        up |= 1U << plane;
        lanes += rate.lanes;
        all_known &= rate.lanes != 0;
        if (rate.speed && rate.speed < sum->rate.speed)
            sum->rate.speed = rate.speed;
        if (each->state && each->state < sum->state)
            sum->state = each->state;
    }
    sum->rate.lanes = all_known ? (uint8_t)lanes : 0;
    return up;
}

static void measure_cable(struct join *join, const struct fm_port *port)
{
    const struct fm_port *ends[] = {port, port->peer};
    unsigned count = MIN(planes_of(port->node)->count, planes_of(port->peer->node)->count);
    if (count == 1 || !fm_port_is_up(port) || !fm_port_is_up(port->peer))
        return;
    unsigned all = (1U << count) - 1;
    unsigned unknown = join->reached ? all & ~join->reached : 0;
    unsigned up = all;
    unsigned lanes = UINT8_MAX;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        unknown |= all & join->unread[ends[i]->node->index][ends[i]->number];
        up &= add_up_planes(ends[i]);
        lanes = MIN(lanes, ends[i]->rate.lanes);
    }
    bool is_whole = lanes >= CABLE_LANES;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        port_edit(ends[i])->rate.lanes = unknown && !is_whole ? 0 : (uint8_t)lanes;
        planes_edit(ends[i]->node)->lacking[ends[i]->number] =
            is_whole ? 0 : (uint8_t)(all & ~up & ~unknown);
    }
}

static bool note_unreached(struct join *join)
{
    unsigned unreached = ((1U << FM_PLANES) - 1) & ~join->reached;
    return !join->reached || !unreached ||
           fabric_add_gap(join->view,
                          (struct fm_gap){fm_fabric_node(join->view, 0), NULL,
                                          (enum fm_attribute)GAP_OF_PLANES, .selector = unreached});
}

static bool build_view(struct join *join)
{
    struct fm_fabric *view = join->view;
    size_t count = fm_fabric_node_count(join->fabric);
    view->joined_nodes = arena_alloc(&view->arena, count * sizeof(struct fm_node *));
    view->nodes_beneath = count;
    join->unread = arena_alloc(&view->arena, count * sizeof *join->unread);
    bool ok = view->joined_nodes && join->unread && add_nodes(join) && note_unreached(join);
    const struct fm_port *port = NULL;
    while (ok && (port = fm_fabric_next_port(view, port)))
        copy_port(join, port);
    while (ok && (port = fm_fabric_next_port(view, port)))
        link_port(join, port);
    while (ok && (port = fm_fabric_next_port(view, port)))
        ok = note_strays(join, port);
    for (size_t i = 0; ok && i < fm_fabric_gap_count(join->fabric); i++)
        ok = copy_gap(join, *fm_fabric_gap(join->fabric, i));
    while (ok && (port = fm_fabric_next_link(view, port)))
        measure_cable(join, port);
    if (!ok)
        return false;
    fabric_tidy_gaps(view);
    view->origin = join->fabric->origin ? port_in_view(view, join->fabric->origin) : NULL;
    view->parts = join->fabric->parts;
    view->time = join->fabric->time;
    return true;
}

static bool has_planes(const struct fm_fabric *fabric)
{
    const struct fm_node *node;
    for (size_t i = 0; (node = fm_fabric_node(fabric, i)); i++)
        if (chip_plane(node) >= 0 || adapter_planes(node) > 1)
            return true;
    return false;
}

bool fm_fabric_join_planes(const struct fm_fabric *fabric, struct fm_fabric **joined,
                           struct fm_error *error)
{
    *joined = NULL;
    if (!has_planes(fabric))
        return true;
    struct join join = {.fabric = fabric, .view = fabric_new(error)};
    if (join.view && build_view(&join)) {
        *joined = join.view;
        return true;
    }
    fm_fabric_free(join.view);
    return fm_fail_memory(error);
}
