/*
 * Between a fabric and its view with XDR planes joined. Planes count from 0 here and from 1 for
 * people, and a set of them is a bit mask.
 */
#ifndef MODEL_PLANES_H
#define MODEL_PLANES_H

#include <fabricmap/counters.h>
#include <fabricmap/planes.h>

/* What a node of the view stands for. */
struct node_planes {
    /* A switch's chips, any of which may be absent; an adapter once for each plane; or one node. */
    const struct fm_node *nodes[FM_PLANES];
    uint8_t count;     /* of planes; 1 for a node that has none */
    uint8_t lacking[]; /* by port number */
};

/* plane_chips.c. The length of "MF0;leaf1:Q3400_RA" in a chip's name; else of all the name. */
size_t chassis_name_length(const struct fm_node *node);

/* The plane of a Q3400's chip; -1 for any other node. */
int chip_plane(const struct fm_node *node);

/* Past its front ports, a chip is linked to its aggregation node and to the other chips. */
enum { FRONT_PORTS = 144 };
bool links_two_chips(const struct fm_port *port);

/* How many planes an adapter's ports are; 1 if they are ports of their own. */
unsigned adapter_planes(const struct fm_node *node);

/* For each node by index, the first chip of its switch, or else itself. The caller frees it. */
const struct fm_node **first_chips(const struct fm_fabric *fabric);

/* planes.c. NULL for a node that is not in a view. */
const struct node_planes *planes_of(const struct fm_node *node);

static inline bool is_planar_adapter(const struct fm_node *node)
{
    return node->type != FM_NODE_SWITCH && planes_of(node)->count > 1;
}

/*
 * The node or port of the fabric that best stands for one of the view: the first chip, or the first
 * plane that works. One that is not in a view stands for itself.
 */
const struct fm_node *node_beneath(const struct fm_node *node);
const struct fm_port *port_beneath(const struct fm_port *port);

bool is_joined_view(const struct fm_fabric *fabric);

/* The node that has this index in the fabric, or that stands for it if `fabric` is a view. */
const struct fm_node *node_by_index_beneath(const struct fm_fabric *fabric, size_t index);

/* The port that has this number on the node or, in a view, on the node beneath. */
const struct fm_port *port_by_number_beneath(const struct fm_node *node, unsigned number);

/* The other way. view may be NULL, and the node or port is then returned. */
const struct fm_node *node_in_view(const struct fm_fabric *view, const struct fm_node *node);
const struct fm_port *port_in_view(const struct fm_fabric *view, const struct fm_port *port);

/* counter_table.c. Adds a plane's count, or its growth, to that of its cable. */
void count_add_plane(struct fm_count *sum, struct fm_count plane, enum fm_counter counter);

/* The planes that the cable at a port of the view should have, and has not. */
unsigned lacking_planes(const struct fm_port *port);

/* "plane 2", "planes 2 and 4" */
struct fm_label planes_label(unsigned planes);

/*
 * In a view, a gap with this attribute has a set of planes for its selector. With a port, they were
 * not followed to the cable's far end. With none, discovery reached no chip of theirs.
 */
enum { GAP_OF_PLANES = 0, PLANES_STRAY = 1 << FM_PLANES /* since they lead elsewhere */ };

static inline bool is_gap_of_planes(const struct fm_gap *gap)
{
    return (int)gap->attribute == GAP_OF_PLANES && planes_of(gap->node);
}

#endif
