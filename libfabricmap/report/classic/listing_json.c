/* Any listing as JSON: "nodes", or "changes" since an earlier fabric. */
#include "report/classic/listing.h"

#include <private/cells.h>

#include <string.h>

static void write_port(struct fm_json *json, const struct fm_port *port)
{
    fm_json_object(json, NULL);
    fm_json_integer(json, "port", port->number);
    fm_json_guid(json, "port_guid", port->guid);
    fm_json_integer(json, "lid", port->lid);
    fm_json_integer(json, "lmc", port->lmc);
    fm_json_text(json, "state", fm_port_state_name(port->state));
    fm_json_text(json, "physical_state", fm_physical_state_name(port->physical_state));
    fm_json_rate_keys(json, fm_link_rate(port));
    json_link_end(json, "peer", port->peer);
    fm_json_end(json);
}

/* With another form of the node, only the ports that differ from it. */
static bool has_port(const struct lister *lister, const struct fm_port *port,
                     const struct fm_node *other)
{
    if (!listing_shows_port(lister, port))
        return false;
    if (!other)
        return !lister->options.down_only || port->state == FM_PORT_DOWN;
    const struct fm_port *same = fm_node_port(other, port->number);
    return !same || listing_port_changed(lister, port, same);
}

static void write_object(const struct lister *lister, const char *key, const struct fm_node *node,
                         const struct fm_node *other)
{
    struct fm_json *json = lister->json;
    if (!json_object_if(json, key, node))
        return;
    const char *mapped = fm_name_map_find(lister->options.names, node->guid);
    fm_json_text(json, "node", mapped ? mapped : node->name);
    fm_json_guid(json, "guid", node->guid);
    fm_json_text(json, "type", fm_node_type_name(node->type));
    fm_json_text(json, "description", node->description);
    fm_json_guid(json, "system_guid", node->system_guid);
    fm_json_integer(json, "vendor_id", node->vendor_id);
    fm_json_integer(json, "device_id", node->device_id);
    fm_json_integer(json, "port_count", node->port_count);
    if (node->type == FM_NODE_SWITCH)
        fm_json_integer(json, "lid", fm_node_port(node, 0)->lid);
    if (lister->options.format != FM_LISTING_MODELS && lister->options.format != FM_LISTING_NODES) {
        fm_json_array(json, "ports");
        for (unsigned number = 1; number <= node->port_count; number++)
            if (has_port(lister, fm_node_port(node, number), other))
                write_port(json, fm_node_port(node, number));
        fm_json_end(json);
    }
    fm_json_end(json);
}

static void write_node(const struct lister *lister, const struct fm_node *node, const char *mark)
{
    (void)mark;
    bool wanted = !lister->options.down_only;
    for (unsigned number = 1; !wanted && number <= node->port_count; number++)
        wanted = has_port(lister, fm_node_port(node, number), NULL);
    if (wanted)
        write_object(lister, NULL, node, NULL);
}

static void write_change(const struct lister *lister, const struct fm_node *before,
                         const struct fm_node *after)
{
    fm_json_object(lister->json, NULL);
    write_object(lister, "before", before, after);
    write_object(lister, "after", after, before);
    fm_json_end(lister->json);
}

static void write_lone(const struct lister *lister, const struct fm_node *node, const char *mark)
{
    bool added = strcmp(mark, ADDED) == 0;
    write_change(lister, added ? NULL : node, added ? node : NULL);
}

bool listing_write_json(struct lister *lister, struct fm_error *error)
{
    lister->json = fm_json_open(lister->stream, error);
    if (!lister->json)
        return false;
    fm_json_gap_keys(lister->json, lister->fabric);
    if (lister->options.earlier) {
        fm_json_bool(lister->json, "earlier_complete",
                     !fm_fabric_gap_count(lister->options.earlier));
        fm_json_array(lister->json, "changes");
        listing_each_change(lister, FM_NODE_UNKNOWN, write_lone, write_change);
    } else {
        fm_json_array(lister->json, "nodes");
        listing_each(lister, FM_NODE_UNKNOWN, write_node);
    }
    return fm_json_close(lister->json, error);
}
