/* Questions about a port and its link. */
#include "model/planes.h"
#include "model/pma.h"

bool fm_port_has_lid(const struct fm_port *port)
{
    return port->lid > 0 && port->lid <= FM_MAX_UNICAST_LID;
}

bool fm_port_is_up(const struct fm_port *port)
{
    if (port->physical_state == FM_PHYSICAL_UNKNOWN)
        return port->peer != NULL;
    return port->physical_state == FM_PHYSICAL_LINK_UP ||
           port->physical_state == FM_PHYSICAL_ERROR_RECOVERY;
}

struct fm_rate fm_link_rate(const struct fm_port *end)
{
    struct fm_rate rate = end->rate;
    if (!end->peer)
        return rate;
    struct fm_rate other = end->peer->rate;
    if (!rate.lanes && (other.lanes || other.width_code)) {
        rate.lanes = other.lanes;
        rate.width_code = other.width_code;
    }
    /* An end that was not asked about FDR10 reads as QDR. */
    if ((!rate.speed && (other.speed || other.speed_code)) ||
        (rate.speed == FM_SPEED_QDR && other.speed == FM_SPEED_FDR10)) {
        rate.speed = other.speed;
        rate.speed_code = other.speed_code;
    }
    return rate;
}

enum fm_port_state fm_link_state(const struct fm_port *end)
{
    uint8_t other = end->peer ? end->peer->state : FM_PORT_UNKNOWN;
    return !end->state || (other && other < end->state) ? other : end->state;
}

const struct fm_port *fm_port_end_port(const struct fm_port *port)
{
    return port->node->type == FM_NODE_SWITCH ? fm_node_port(port->node, 0) : port;
}

bool fm_port_has_sm(const struct fm_port *port)
{
    const uint8_t *info = fm_port_capabilities(port);
    return info && port == fm_port_end_port(port) &&
           fm_field_get(info, FM_PORT_INFO_CAPABILITIES) & FM_PORT_CAP_IS_SM;
}

bool offers_port_info_extended(const uint8_t *capabilities)
{
    enum { CAP2_PORT_INFO_EXTENDED = 0x2 };
    return fm_field_get(capabilities, FM_PORT_INFO_CAPABILITIES) & FM_PORT_CAP_HAS_MASK2 &&
           fm_field_get(capabilities, FM_PORT_INFO_CAPABILITIES2) & CAP2_PORT_INFO_EXTENDED;
}

int fm_switch_route(const struct fm_node *node, uint16_t lid)
{
    size_t length;
    const uint8_t *table = fm_node_attribute(node, FM_ATTR_LINEAR_FORWARDING, &length);
    if (!table)
        return FM_UNKNOWN;
    return lid < length ? table[lid] : FM_NO_ROUTE;
}

const struct fm_port *fm_port_plane(const struct fm_port *port, unsigned plane)
{
    const struct node_planes *planes = planes_of(port->node);
    if (!planes)
        return plane ? NULL : port;
    if (plane >= FM_PLANES || !planes->nodes[plane])
        return NULL;
    return fm_node_port(planes->nodes[plane],
                        is_planar_adapter(port->node) ? plane + 1 : port->number);
}
