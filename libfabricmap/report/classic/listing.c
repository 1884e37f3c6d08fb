/* Which nodes and ports a listing shows, and in which format. */
#include "report/classic/listing.h"

#include "base/memory.h"

#include <private/remedy.h>

bool listing_has_links(const struct lister *lister)
{
    return lister->options.format == FM_LISTING_LINKS ||
           lister->options.format == FM_LISTING_LINK_LINES;
}

static bool is_chosen(const struct lister *lister, const struct fm_fabric *fabric,
                      const struct fm_node *node)
{
    const struct fm_listing *options = &lister->options;
    if (options->node_types && !(options->node_types >> node->type & 1))
        return false;
    return !options->node || node == options->node ||
           (fabric == options->earlier && node->guid == options->node->guid);
}

const struct fm_node *listing_next(const struct lister *lister, const struct fm_fabric *fabric,
                                   enum fm_node_type type, const struct fm_node *previous)
{
    for (size_t i = previous ? previous->index : fm_fabric_node_count(fabric); i-- > 0;) {
        const struct fm_node *node = fm_fabric_node(fabric, i);
        if ((!type || node->type == type) && is_chosen(lister, fabric, node))
            return node;
    }
    return NULL;
}

void listing_each(const struct lister *lister, enum fm_node_type type, node_writer *write)
{
    for (const struct fm_node *node = NULL;
         (node = listing_next(lister, lister->fabric, type, node));)
        write(lister, node, "");
}

static bool was_down(const struct fm_fabric *fabric, const struct fm_port *port)
{
    const struct fm_node *node =
        fabric ? fm_fabric_next_with_guid(fabric, port->node->guid, NULL) : NULL;
    const struct fm_port *earlier = node ? fm_node_port(node, port->number) : NULL;
    return earlier && earlier->state == FM_PORT_DOWN;
}

bool listing_shows_port(const struct lister *lister, const struct fm_port *port)
{
    bool was_read = fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL);
    if (!listing_has_links(lister))
        return port->peer || (was_read && lister->options.format == FM_LISTING_PORTS);
    return was_read && !(port->state == FM_PORT_DOWN && was_down(lister->options.known_down, port));
}

static bool can_show(const struct lister *lister, const struct fm_fabric *fabric,
                     struct fm_error *error)
{
    if (!fabric || fm_fabric_parts(fabric) & FM_PART_PORT_INFO)
        return true;
    if (listing_has_links(lister) || lister->options.details)
        fm_fail(error, FM_ERROR_INPUT,
                "a topology file has no port states or settings; give a cache or a snapshot, or "
                "list its links");
    else if (fm_fabric_next_with_guid(fabric, 0, NULL))
        fm_fail(error, FM_ERROR_INPUT, "the file has nodes without a GUID; list its links");
    else
        return true;
    return error_set_remedy(error, REMEDY_LIST_LINKS);
}

bool fm_listing_write(const struct fm_fabric *fabric, const struct fm_listing *listing,
                      FILE *stream, struct fm_error *error)
{
    struct lister lister = {.fabric = fabric, .stream = stream};
    sized_copy(&lister.options, sizeof lister.options, listing);
    if (!can_show(&lister, fabric, error) || !can_show(&lister, lister.options.earlier, error) ||
        !can_show(&lister, lister.options.known_down, error))
        return false;
    if (lister.options.json)
        return listing_write_json(&lister, error);
    switch (lister.options.format) {
    case FM_LISTING_UNKNOWN:
    case FM_LISTING_TOPOLOGY:
        return listing_write_topology(&lister, error);
    case FM_LISTING_PROBES:
        return listing_write_probes(&lister, error);
    case FM_LISTING_PORTS:
        listing_write_ports(&lister);
        return true;
    case FM_LISTING_MODELS:
        listing_write_models(&lister);
        return true;
    case FM_LISTING_NODES:
        listing_write_nodes(&lister);
        return true;
    case FM_LISTING_LINKS:
    case FM_LISTING_LINK_LINES:
        listing_write_links(&lister);
        return true;
    }
    return fm_fail(error, FM_ERROR_INPUT, "unknown listing format %d", lister.options.format);
}
