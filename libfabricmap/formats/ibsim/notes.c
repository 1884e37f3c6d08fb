/* Says how the simulated fabric differs from the real one: once for each kind of difference. */
#include "formats/ibsim/plan.h"

#include <private/labels.h>

#include <stdlib.h>
#include <string.h>

FM_PRINTF(2) static bool note(struct fm_ibsim *ibsim, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = arena_format_clean(&ibsim->arena, format, args);
    va_end(args);
    return text && ARRAY_PUSH(ibsim->notes, text);
}

static bool note_speed(struct fm_ibsim *ibsim, enum fm_speed speed, const char *lack)
{
    size_t count = 0;
    enum fm_speed nearest = FM_SPEED_UNKNOWN;
    for (const struct fm_port *end = NULL; (end = fm_fabric_next_link(ibsim->fabric, end));) {
        struct fm_rate rate = fm_link_rate(end);
        /* A file that gives no rate at all asks for ibsim's default. */
        if (rate.speed == speed && ibsim_rate(end).speed != speed && (rate.lanes || rate.speed)) {
            nearest = ibsim_rate(end).speed;
            count++;
        }
    }
    return !count || note(ibsim, "%s; using %s for %s", lack, fm_speed_name(nearest),
                          count_label(count, "link").text);
}

static bool note_ports(struct fm_ibsim *ibsim)
{
    size_t renumbered = 0;
    size_t loose = 0;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(ibsim->fabric, port));) {
        renumbered += port->node->type != FM_NODE_SWITCH && port->peer && port->guid &&
                      port->guid != ibsim_wanted_guid(port->node) + port->number;
        loose += port->number && !port->peer && fm_port_is_up(port);
    }
    return (!renumbered || note(ibsim,
                                "ibsim cannot set port GUIDs; using the node GUID plus the port "
                                "number for %s",
                                count_label(renumbered, "adapter port").text)) &&
           (!loose || note(ibsim, "leaving down %s whose far end is unknown",
                           count_label(loose, "port").text));
}

static bool note_descriptions(struct fm_ibsim *ibsim)
{
    size_t count = 0;
    for (size_t i = 0; i < fm_fabric_node_count(ibsim->fabric); i++) {
        const struct fm_node *node = fm_fabric_node(ibsim->fabric, i);
        count +=
            node->description &&
            (!*node->description || strcmp(node->description, ibsim_description(node).text) != 0);
    }
    return !count || note(ibsim,
                          "ibsim cannot read some quotation marks, line ends and empty or long "
                          "names; changing %s",
                          count_label(count, "node description").text);
}

static uint32_t root_of(uint32_t *parents, uint32_t index)
{
    while (parents[index] != index)
        index = parents[index] = parents[parents[index]];
    return index;
}

/* No MAD passes through an adapter or a router, so only switches join links into a subnet. */
static bool count_subnets(const struct fm_fabric *fabric, size_t *subnets)
{
    size_t count = fm_fabric_node_count(fabric);
    uint32_t *parents = calloc(count, sizeof *parents);
    if (!parents)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = i;
        *subnets += fm_fabric_node(fabric, i)->type == FM_NODE_SWITCH;
    }
    for (const struct fm_port *end = NULL; (end = fm_fabric_next_link(fabric, end));) {
        int switches =
            (end->node->type == FM_NODE_SWITCH) + (end->peer->node->type == FM_NODE_SWITCH);
        uint32_t near = root_of(parents, end->node->index);
        uint32_t far = root_of(parents, end->peer->node->index);
        *subnets += switches == 0;
        if (switches == 2 && near != far) {
            parents[near] = far;
            (*subnets)--;
        }
    }
    free(parents);
    return true;
}

static bool note_reach(struct fm_ibsim *ibsim)
{
    size_t subnets = 0;
    const struct fm_port *origin = fm_fabric_origin(ibsim->fabric);
    return count_subnets(ibsim->fabric, &subnets) &&
           (subnets < 2 || note(ibsim,
                                "the fabric is %zu separate subnets; a program or subnet manager "
                                "reaches only the one that it is attached to",
                                subnets)) &&
           (!origin || origin->node == ibsim->first ||
            note(ibsim, "ibsim cannot attach at %s, where the fabric was mapped from; using %s",
                 fm_port_label(origin).text, ibsim->first->name));
}

bool ibsim_add_notes(struct fm_ibsim *ibsim)
{
    return note_speed(ibsim, FM_SPEED_NDR, "ibsim has no NDR") &&
           note_speed(ibsim, FM_SPEED_XDR, "ibsim has no XDR") &&
           note_speed(ibsim, FM_SPEED_FDR10, "ibsim has no FDR10 at routers") &&
           note_speed(ibsim, FM_SPEED_UNKNOWN, "some speeds are unknown") && note_ports(ibsim) &&
           note_descriptions(ibsim) && note_reach(ibsim);
}
