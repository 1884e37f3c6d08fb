#include "report/html_fabric.h"

#include "model/planes.h"
#include "model/tiers.h"
#include "report/physical/facts.h"

#include <private/panel.h>
#include <stdlib.h>
#include <string.h>

static const char *state_of(const struct fm_port *port)
{
    return fm_port_is_up(port) ? fm_port_state_name(fm_link_state(port))
                               : fm_physical_state_name(port->physical_state);
}

static void write_addresses(const struct fm_node *node, struct fm_json *json)
{
    fm_json_array(json, "addresses");
    for (unsigned number = 0; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        if (!port || port != fm_port_end_port(port))
            continue;
        fm_json_array(json, NULL);
        fm_json_integer(json, NULL, number);
        fm_json_integer(json, NULL, fm_port_has_lid(port) ? port->lid : FM_UNKNOWN);
        fm_json_guid(json, NULL, port->guid == node->guid ? 0 : port->guid);
        fm_json_integer(json, NULL, port->lmc);
        fm_json_end(json);
    }
    fm_json_end(json);
}

/* The label of each port from 1 up, if the panel does not show their numbers. */
static void write_panels(const struct fm_node *node, struct fm_json *json)
{
    if (!node->port_count || !*panel_text(fm_node_port(node, 1)).text)
        return;
    fm_json_array(json, "panels");
    for (unsigned number = 1; number <= node->port_count; number++)
        fm_json_text(json, NULL, panel_text(fm_node_port(node, number)).text);
    fm_json_end(json);
}

static void write_node(const struct fm_node *node, unsigned tier, struct fm_json *json)
{
    fm_json_object(json, NULL);
    fm_json_text(json, "name", node->name);
    struct fm_label label = fm_node_label(node);
    if (strcmp(label.text, node->name) != 0)
        fm_json_text(json, "label", label.text);
    if (node->type == FM_NODE_ADAPTER && !fm_node_has_factory_name(node))
        fm_json_text(json, "host", fm_node_host(node).text);
    fm_json_guid(json, "guid", node->guid);
    if (node->system_guid && node->system_guid != node->guid)
        fm_json_guid(json, "system_guid", node->system_guid);
    fm_json_text(json, "type",
                 fm_node_is_aggregation(node) ? "aggregation node" : fm_node_type_name(node->type));
    fm_json_integer(json, "tier", tier);
    fm_json_integer(json, "ports", node->port_count);
    write_addresses(node, json);
    write_panels(node, json);
    fm_json_end(json);
}

static void start_row(const struct fm_port *port, struct fm_json *json)
{
    fm_json_array(json, NULL);
    fm_json_integer(json, NULL, port->node->index);
    fm_json_integer(json, NULL, port->number);
}

/* A row is short, since there can be 100,000: node, port, state, rate and, if linked, the peer. */
static void write_port(const struct fm_port *port, struct fm_json *json)
{
    struct fm_rate rate = fm_link_rate(port);
    start_row(port, json);
    fm_json_text(json, NULL, state_of(port));
    fm_json_text(json, NULL, rate.lanes || rate.speed ? fm_rate_label(rate).text : NULL);
    if (port->peer) {
        fm_json_integer(json, NULL, port->peer->node->index);
        fm_json_integer(json, NULL, port->peer->number);
    }
    fm_json_end(json);
}

/* A port whose far end is unknown must not pass for one that has none. */
static void write_unread_ports(const struct fm_fabric *fabric, struct fm_json *json)
{
    fm_json_array(json, "unread_ports");
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(fabric, i)); i++) {
        bool is_beyond = gap->attribute == FM_ATTR_NODE_INFO;
        if (!gap->port || !gap->port->number || gap->port->peer ||
            (!is_beyond && gap->attribute != FM_ATTR_PORT_INFO))
            continue;
        const char *words =
            is_beyond ? "a node that was not read" : "unknown: the port was not read";
        start_row(gap->port, json);
        fm_json_text(json, NULL,
                     is_beyond && gap->cause == FM_ERROR_NO_ANSWER ? "a node that does not answer"
                                                                   : words);
        fm_json_end(json);
    }
    fm_json_end(json);
}

static void write_physical(const struct fm_fabric *fabric, struct fm_json *json)
{
    struct phy_facts facts = {0};
    fm_json_array(json, "physical");
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        const struct fm_port *beneath = port_beneath(port);
        struct phy phy;
        if (!beneath || !phy_is_offered(beneath->node) || !phy_of(beneath, &phy))
            continue;
        phy_facts_of(&phy, &facts);
        start_row(port, json);
        for (unsigned i = 0; i < facts.count; i++)
            fm_json_text(json, NULL, facts.rows[i].value.text);
        fm_json_end(json);
    }
    fm_json_end(json);
    fm_json_array(json, "physical_names");
    for (unsigned i = 0; i < facts.count; i++)
        fm_json_text(json, NULL, facts.rows[i].name);
    fm_json_end(json);
}

bool html_write_fabric(const struct fm_fabric *fabric, struct fm_json *json, struct fm_error *error)
{
    uint8_t *tiers = fabric_tiers(fabric);
    if (!tiers)
        return fm_fail_memory(error);
    fm_json_array(json, "nodes");
    for (size_t i = 0; i < fm_fabric_node_count(fabric); i++)
        write_node(fm_fabric_node(fabric, i), tiers[i], json);
    fm_json_end(json);
    free(tiers);

    fm_json_array(json, "ports");
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_link(fabric, port));)
        write_port(port, json);
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));)
        if (port->number && !port->peer && state_of(port))
            write_port(port, json);
    fm_json_end(json);
    write_unread_ports(fabric, json);
    write_physical(fabric, json);
    return true;
}
