/* The listings that have one line for each port, node or probe. */
#include "report/classic/listing.h"

#include "formats/topology/gap_comments.h"
#include "model/probes.h"

#include <inttypes.h>

static void write_end(const struct lister *lister, const struct fm_port *port)
{
    static const char *const types[] = {"??", "CA", "SW", "RT"};
    fprintf(lister->stream, "%s %5d %2u 0x%016" PRIx64 " ", types[port->node->type],
            classic_number(port->lid), port->number, port->guid);
}

static void write_ports_of(const struct lister *lister, const struct fm_node *node,
                           const char *mark)
{
    (void)mark;
    struct fm_label name = classic_name(lister->options.names, node);
    for (unsigned number = node->port_count; number > 0; number--) {
        const struct fm_port *port = fm_node_port(node, number);
        if (!listing_shows_port(lister, port))
            continue;
        write_end(lister, port);
        listing_write_rate(lister, port, " ");
        if (!port->peer) {
            fprintf(lister->stream, "%36s'%s'\n", "", name.text);
            continue;
        }
        fputs(" - ", lister->stream);
        write_end(lister, port->peer);
        fprintf(lister->stream, "( '%s' - '%s' )\n", name.text,
                classic_name(lister->options.names, port->peer->node).text);
    }
}

void listing_write_ports(const struct lister *lister)
{
    gap_comments_write(lister->fabric, true, lister->stream);
    listing_each(lister, FM_NODE_UNKNOWN, write_ports_of);
}

static void each_by_type(const struct lister *lister, node_writer *write)
{
    for (enum fm_node_type type = FM_NODE_ADAPTER; type <= FM_NODE_ROUTER; type++)
        listing_each(lister, type, write);
}

static void write_model(const struct lister *lister, const struct fm_node *node, const char *mark)
{
    fprintf(lister->stream, "%s%s\t : 0x%016" PRIx64 " ports %u devid 0x%x vendid 0x%x \"%s\"\n",
            mark, node->type == FM_NODE_ADAPTER ? "Ca" : classic_type_name(node->type), node->guid,
            node->port_count, classic_number(node->device_id), classic_number(node->vendor_id),
            classic_name(lister->options.names, node).text);
}

void listing_write_models(const struct lister *lister)
{
    each_by_type(lister, write_model);
}

static void write_node(const struct lister *lister, const struct fm_node *node, const char *mark)
{
    fprintf(lister->stream, "%s%s\t: 0x%016" PRIx64 " ports %u ", mark, listing_keyword(node->type),
            node->guid, node->port_count);
    listing_write_summary(lister, node);
}

void listing_write_nodes(const struct lister *lister)
{
    each_by_type(lister, write_node);
}

/* ibnetdiscover prints these as it goes, before it has read a new node's LID and description. */
static void write_probe(const struct probe *probe, void *user)
{
    const struct lister *lister = user;
    const struct fm_port *port = fm_port_end_port(probe->reached);
    bool has_lids = !probe->first && !port->number && port->lid >= 0;
    int lid = has_lids ? port->lid : 0;
    fprintf(lister->stream,
            "DR path slid 0; dlid 0; %s -> %s %s {%016" PRIx64 "} portnum %u lid %d-%d \"%s\"\n",
            fm_route_label(&probe->route).text, probe->first ? "new" : "known",
            classic_type_name(port->node->type), port->node->guid, port->number, lid,
            has_lids ? lid + (1 << classic_number(port->lmc)) - 1 : 0,
            probe->first ? "" : classic_name(NULL, port->node).text);
}

bool listing_write_probes(const struct lister *lister, struct fm_error *error)
{
    return probes_walk(lister->fabric, write_probe, (void *)lister, error);
}
