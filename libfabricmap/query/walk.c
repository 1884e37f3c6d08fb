#include "query/trace.h"

#include "query/visit.h"
#include "scan/scan.h"

#include <fabricmap/smp.h>

static const struct fm_port *visit(struct walk *walk, const struct fm_address *address,
                                   struct fm_error *error)
{
    const struct fm_port *entry = visit_node(walk->context, walk->path, address, error);
    return entry && fm_name_map_apply(walk->names, walk->path, error) ? entry : NULL;
}

bool walk_start(struct walk *walk, const struct fm_route *route, struct fm_error *error)
{
    walk->address = (struct fm_address){.directed = true, .route = *route};
    walk->path = fabric_new(error);
    walk->at = walk->path ? visit(walk, &walk->address, error) : NULL;
    if (!walk->at)
        return false;
    walk->path->parts = FM_PART_PORT_INFO;
    walk->path->origin = fm_port_end_port(walk->at);
    return true;
}

/* For the link's state and rate. */
static bool read_port(struct walk *walk, const struct fm_port *port, struct fm_error *error)
{
    uint32_t modifier = fm_smp_port_modifier(port->number, fm_port_capabilities(port));
    const uint8_t *info =
        visit_get(walk->context, &walk->address, FM_ATTR_PORT_INFO, modifier, error);
    if (!info)
        return fm_fail_while(error, "reading %s", fm_port_label(port).text);
    if (!port_store(walk->path, port, FM_ATTR_PORT_INFO, info, FM_SMP_DATA_SIZE))
        return fm_fail_memory(error);
    if (!port_may_be_fdr10(walk->context, port))
        return true;
    info = visit_get(walk->context, &walk->address, FM_ATTR_MELLANOX_PORT_INFO, port->number, NULL);
    return !info ||
           port_store(walk->path, port, FM_ATTR_MELLANOX_PORT_INFO, info, FM_SMP_DATA_SIZE) ||
           fm_fail_memory(error);
}

static bool check_active(struct walk *walk, const struct fm_port *port, struct fm_error *error)
{
    if (!read_port(walk, port, error))
        return false;
    if (port->state == FM_PORT_ACTIVE && fm_port_is_up(port))
        return true;
    const char *state = fm_port_state_name(port->state);
    const char *physical = fm_physical_state_name(port->physical_state);
    return fm_fail(error, FM_ERROR_BAD_REPLY, "%s is %s/%s, not Active; %s",
                   fm_port_label(port).text, state ? state : "?", physical ? physical : "?",
                   fm_port_is_up(port) ? "see whether an SM is running, with 'fabricmap sm'"
                                       : "check its cable, and why the SM still routes over it");
}

bool walk_step(struct walk *walk, unsigned exit, struct fm_error *error)
{
    const struct fm_port *from = fm_node_port(walk->at->node, exit);
    if (!check_active(walk, from, error))
        return false;
    struct fm_address next = walk->address;
    /* No SMP passes through an adapter: the node beyond a remote one is the one before it. */
    bool back = from->node->type != FM_NODE_SWITCH && next.route.hops;
    if (back)
        next.route.hops--;
    else if (next.route.hops < FM_MAX_HOPS)
        next.route.ports[next.route.hops++] = (uint8_t)exit;
    else
        return fm_fail(error, FM_ERROR_BAD_REPLY, "%s is %d hops away, the most that an SMP can go",
                       from->node->name, FM_MAX_HOPS);
    const struct fm_port *entry = visit(walk, &next, error);
    if (!entry)
        return fm_fail_while(error, "the node beyond %s cannot be read", fm_port_label(from).text);
    if (back)
        entry = fm_node_port(entry->node, next.route.ports[next.route.hops]);
    if (!entry || !entry->number)
        return fm_fail(error, FM_ERROR_BAD_REPLY, "the node beyond %s names a port that it lacks",
                       fm_port_label(from).text);
    port_link(from, entry);
    walk->address = next;
    walk->at = entry;
    return check_active(walk, entry, error);
}

static bool was_here_before(const struct walk *walk)
{
    const struct fm_node *node = walk->at->node;
    const struct fm_node *first = fm_fabric_next_with_guid(walk->path, node->guid, NULL);
    return first != node && first->type == FM_NODE_SWITCH &&
           fm_node_port(first, 0)->lid == walk->at->lid;
}

static bool choose_exit(struct walk *walk, uint16_t lid, unsigned *exit, struct fm_error *error)
{
    const struct fm_node *node = walk->at->node;
    *exit = walk->at->number;
    if (node->type != FM_NODE_SWITCH)
        return !walk->at->peer ||
               fm_fail(error, FM_ERROR_BAD_REPLY, "%s sends LID %u to %s, which has LID %d",
                       fm_port_label(walk->at->peer).text, lid, node->name, walk->at->lid);
    if (was_here_before(walk))
        return fm_fail(error, FM_ERROR_BAD_REPLY,
                       "LID %u goes in a loop: %s port %u sends it back to %s", lid,
                       walk->at->peer->node->name, walk->at->peer->number, node->name);
    *exit = FM_NO_ROUTE;
    const uint8_t *info = fm_node_attribute(node, FM_ATTR_SWITCH_INFO, NULL);
    if (lid <= fm_field_get(info, FM_SWITCH_INFO_LINEAR_TOP)) {
        const uint8_t *block = visit_get(walk->context, &walk->address, FM_ATTR_LINEAR_FORWARDING,
                                         lid / FM_SMP_DATA_SIZE, error);
        if (!block)
            return fm_fail_while(error, "reading the table of %s", node->name);
        *exit = block[lid % FM_SMP_DATA_SIZE];
    }
    if (*exit == FM_NO_ROUTE)
        return fm_fail(error, FM_ERROR_BAD_REPLY,
                       "%s has no route to LID %u; see whether a port has that LID, with "
                       "'fabricmap links %u'",
                       node->name, lid, lid);
    return (*exit && *exit <= node->port_count) ||
           fm_fail(error, FM_ERROR_BAD_REPLY, "%s sends LID %u to port %u, which %s", node->name,
                   lid, *exit, *exit ? "it lacks" : "is itself and has another LID");
}

bool walk_to_lid(struct walk *walk, uint16_t lid, struct fm_error *error)
{
    unsigned exit;
    while (!port_answers_at(walk->at, lid))
        if (!choose_exit(walk, lid, &exit, error) || !walk_step(walk, exit, error))
            return false;
    return true;
}
