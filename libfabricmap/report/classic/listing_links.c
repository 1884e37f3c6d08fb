/* The output of iblinkinfo, and its --diff. */
#include "report/classic/listing.h"

#include <inttypes.h>

static bool in_lines(const struct lister *lister)
{
    return lister->options.format == FM_LISTING_LINK_LINES;
}

static void write_heading(const struct lister *lister, const struct fm_node *node, const char *mark)
{
    if (in_lines(lister))
        return;
    fprintf(lister->stream, "%s%s: ", mark,
            node->type == FM_NODE_ADAPTER ? "CA" : classic_type_name(node->type));
    if (node->type == FM_NODE_SWITCH)
        fprintf(lister->stream, "0x%016" PRIx64 " ", fm_node_port(node, 0)->guid);
    fprintf(lister->stream, "%s:\n", classic_name(lister->options.names, node).text);
}

static void write_port(const struct lister *lister, const struct fm_port *port, const char *mark)
{
    if (!listing_shows_port(lister, port))
        return;
    if (in_lines(lister))
        fprintf(lister->stream, "%s0x%016" PRIx64 " \"%30s\" ", mark, port->guid,
                classic_name(lister->options.names, port->node).text);
    else if (port->node->type != FM_NODE_SWITCH)
        fprintf(lister->stream, "%s      0x%016" PRIx64 " ", mark, port->guid);
    else
        fprintf(lister->stream, "%s      ", mark);
    classic_write_link(lister->stream, lister->options.names, port,
                       (in_lines(lister) ? LINK_TEXT_PEER_GUID : 0) |
                           (lister->options.details ? LINK_TEXT_TIMERS : 0));
}

static void write_node(const struct lister *lister, const struct fm_node *node, const char *mark)
{
    bool headed = false;
    for (unsigned number = 1; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        if (!port->state || (lister->options.down_only && port->state != FM_PORT_DOWN))
            continue;
        if (!headed)
            write_heading(lister, node, mark);
        headed = true;
        write_port(lister, port, mark);
    }
}

static void write_change(const struct lister *lister, const struct fm_node *before,
                         const struct fm_node *after)
{
    listing_write_change(lister, before, after, write_heading, write_port);
}

void listing_write_links(const struct lister *lister)
{
    if (lister->options.earlier)
        listing_each_change(lister, FM_NODE_UNKNOWN, write_node, write_change);
    else
        listing_each(lister, FM_NODE_UNKNOWN, write_node);
}
