#include "formats/topology/logged_failures.h"

#include "formats/cursor.h"

bool logged_failures_add(struct logged_failures *failures, char *line)
{
    static const char start[] = "(DR path slid 0; dlid 0; 0";
    char *route = strstr(line, start);
    return !route || !strstr(route, ") bad status") ||
           ARRAY_PUSH(failures->routes, route + strlen(start));
}

/* The gap has no node if the complaint leads nowhere, or is about nothing that the text holds. */
static struct fm_gap follow(char *at, const struct fm_node *node)
{
    struct fm_gap gap = {.cause = FM_ERROR_NO_ANSWER};
    const struct fm_port *last_hop = NULL;
    uint64_t number;
    while (node && take_between(&at, ",", 10, FM_MAX_PORT, &number, "")) {
        last_hop = fm_node_port(node, (unsigned)number);
        node = last_hop && last_hop->peer ? last_hop->peer->node : NULL;
    }
    uint64_t id;
    if (!take_between(&at, "Attr", 16, UINT16_MAX, &id, ":") ||
        !take_number(&at, 10, FM_MAX_PORT, &number))
        return gap;
    gap.attribute = FM_ATTRIBUTE(FM_CLASS_SMP, (uint16_t)id);
    if (!node) {
        gap.attribute = FM_ATTR_NODE_INFO;
        gap.port = last_hop;
    } else if (gap.attribute == FM_ATTR_PORT_INFO) {
        gap.port = fm_node_port(node, (unsigned)number);
    } else if (gap.attribute == FM_ATTR_NODE_DESCRIPTION) {
        gap.node = node;
    }
    if (gap.port)
        gap.node = gap.port->node;
    return gap;
}

/* ibnetdiscover may have read it after all, by another route. */
static bool is_missing(const struct fm_gap *gap)
{
    if (!gap->port)
        return gap->node->description && !*gap->node->description;
    if (gap->attribute == FM_ATTR_PORT_INFO && gap->port == fm_port_end_port(gap->port))
        return !fm_port_has_lid(gap->port);
    return !gap->port->peer;
}

bool logged_failures_apply(const struct logged_failures *failures, struct fm_fabric *fabric)
{
    for (size_t i = 0; fabric->origin && i < failures->routes.count; i++) {
        struct fm_gap gap = follow(failures->routes.items[i], fabric->origin->node);
        if (!gap.node || !is_missing(&gap))
            continue;
        if (!gap.port)
            node_edit(gap.node)->description = NULL;
        if (!fabric_add_gap(fabric, gap))
            return false;
    }
    fabric_tidy_gaps(fabric);
    return true;
}
