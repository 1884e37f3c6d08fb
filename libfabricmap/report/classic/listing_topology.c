/* The topology file of ibnetdiscover, and its --diff. */
#include "report/classic/listing.h"

#include "base/memory.h"
#include "formats/topology/gap_comments.h"
#include "model/boards.h"
#include "model/probes.h"

#include <inttypes.h>
#include <time.h>

static const struct {
    const char *keyword, *guid_key;
    char letter;
} spellings[] = {
    [FM_NODE_UNKNOWN] = {"Ca", "caguid", 'H'},
    [FM_NODE_ADAPTER] = {"Ca", "caguid", 'H'},
    [FM_NODE_SWITCH] = {"Switch", "switchguid", 'S'},
    [FM_NODE_ROUTER] = {"Rt", "rtguid", 'R'},
};

const char *listing_keyword(enum fm_node_type type)
{
    return spellings[type].keyword;
}

void listing_write_rate(const struct lister *lister, const struct fm_port *port, const char *gap)
{
    struct fm_rate rate = classic_rate(port);
    fprintf(lister->stream, "%s%s%s", rate.lanes ? fm_width_label(rate).text : "??", gap,
            rate.speed ? fm_speed_name(rate.speed) : "???");
}

void listing_write_summary(const struct lister *lister, const struct fm_node *node)
{
    const struct fm_port *port0 = fm_node_port(node, 0);
    /* Scripts take host names from this line, where ibnetdiscover maps only a switch's name. */
    fprintf(lister->stream, "\"%s\"",
            classic_name(port0 ? lister->options.names : NULL, node).text);
    if (port0)
        fprintf(lister->stream, " %s port 0 lid %d lmc %d",
                node->enhanced_port0 == 1 ? "enhanced" : "base", classic_number(port0->lid),
                classic_number(port0->lmc));
    fputc('\n', lister->stream);
}

static bool is_grouped(const struct lister *lister)
{
    return lister->options.by_chassis && !lister->options.earlier;
}

static void write_ids(const struct lister *lister, const struct fm_node *node, const char *mark,
                      size_t chassis)
{
    FILE *stream = lister->stream;
    fprintf(stream, "\n%svendid=0x%x\n%sdevid=0x%x\n", mark, classic_number(node->vendor_id), mark,
            classic_number(node->device_id));
    if (node->system_guid) {
        fprintf(stream, "%ssysimgguid=0x%" PRIx64, mark, node->system_guid);
        if (chassis)
            fprintf(stream, "\t\t# Chassis %zu", chassis);
        fputc('\n', stream);
    }
    fprintf(stream, "%s%s=0x%" PRIx64, mark, spellings[node->type].guid_key, node->guid);
    if (node->type == FM_NODE_SWITCH)
        fprintf(stream, "(%" PRIx64 ")%s", fm_node_port(node, 0)->guid,
                is_grouped(lister) ? "\t# " : "");
    struct board board = board_of(node);
    if (chassis && board.kind != BOARD_NONE)
        fprintf(stream, "%s %s %u Chip %u", board.model,
                board.kind == BOARD_LINE ? "Line" : "Spine", board.slot, board.chip);
    fputc('\n', stream);
}

static void write_heading(const struct lister *lister, const struct fm_node *node, const char *mark)
{
    fprintf(lister->stream, "%s%s\t%u \"%c-%016" PRIx64 "\"\t\t# ", mark,
            listing_keyword(node->type), node->port_count, spellings[node->type].letter,
            node->guid);
    listing_write_summary(lister, node);
}

static void write_number(const struct lister *lister, const struct fm_port *port)
{
    fprintf(lister->stream, "[%u]", port->number);
    if (is_grouped(lister) && board_external_port(port))
        fprintf(lister->stream, "[ext %u]", board_external_port(port));
}

static void write_port(const struct lister *lister, const struct fm_port *port, const char *mark)
{
    if (!listing_shows_port(lister, port))
        return;
    FILE *stream = lister->stream;
    const struct fm_port *peer = port->peer;
    bool on_switch = port->node->type == FM_NODE_SWITCH;
    fputs(mark, stream);
    write_number(lister, port);
    if (!on_switch)
        fprintf(stream, "(%" PRIx64 ") ", port->guid);
    fprintf(stream, "\t\"%c-%016" PRIx64 "\"", spellings[peer->node->type].letter,
            peer->node->guid);
    write_number(lister, peer);
    if (peer->node->type != FM_NODE_SWITCH)
        fprintf(stream, "%s(%" PRIx64 ") ", on_switch ? "" : " ", peer->guid);
    fputs("\t\t# ", stream);
    if (!on_switch)
        fprintf(stream, "lid %d lmc %d ", classic_number(port->lid), classic_number(port->lmc));
    fprintf(stream, "\"%s\" lid %d ", classic_name(lister->options.names, peer->node).text,
            classic_number(peer->lid));
    listing_write_rate(lister, port, "");
    const uint8_t *info = fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL);
    if (lister->options.details && info)
        fprintf(stream, " s=%" PRIu64 " w=%" PRIu64 " v=%" PRIu64,
                fm_field_get(info, FM_PORT_INFO_SPEED_ACTIVE),
                fm_field_get(info, FM_PORT_INFO_WIDTH_ACTIVE),
                fm_field_get(info, FM_PORT_INFO_VL_CAP));
    fputc('\n', stream);
}

static void write_record(const struct lister *lister, const struct fm_node *node, const char *mark,
                         size_t chassis)
{
    write_ids(lister, node, mark, chassis);
    write_heading(lister, node, mark);
    for (unsigned number = 1; number <= node->port_count; number++)
        write_port(lister, fm_node_port(node, number), mark);
}

void listing_write_record(const struct lister *lister, const struct fm_node *node, size_t chassis)
{
    write_record(lister, node, "", chassis);
}

static void write_node(const struct lister *lister, const struct fm_node *node, const char *mark)
{
    write_record(lister, node, mark, 0);
}

static void write_change(const struct lister *lister, const struct fm_node *before,
                         const struct fm_node *after)
{
    write_ids(lister, before, "", 0);
    listing_write_change(lister, before, after, write_heading, write_port);
}

static bool write_banner(const struct lister *lister, struct fm_error *error)
{
    int64_t microseconds = fm_fabric_time(lister->fabric);
    time_t when = microseconds == FM_UNKNOWN ? time(NULL) : microseconds / 1000000;
    char date[32];
    fprintf(lister->stream, "#\n# Topology file: generated on %s#\n",
            ctime_r(&when, date) ? date : "an unknown date\n");
    if (lister->options.statistics) {
        unsigned hops;
        if (!probes_max_hops(lister->fabric, &hops, error))
            return false;
        fprintf(lister->stream,
                "# Reported max hops discovered: %u\n# Total MADs used: %" PRIu64 "\n", hops,
                lister->options.mads);
    }
    const struct fm_port *origin = fm_fabric_origin(lister->fabric);
    if (origin)
        fprintf(lister->stream, "# Initiated from node %016" PRIx64 " port %016" PRIx64 "\n",
                origin->node->guid, origin->guid);
    gap_comments_write(lister->fabric, false, lister->stream);
    return true;
}

bool listing_write_topology(const struct lister *lister, struct fm_error *error)
{
    static const enum fm_node_type order[] = {FM_NODE_SWITCH, FM_NODE_ADAPTER, FM_NODE_ROUTER};
    if (lister->options.earlier) {
        for (size_t i = 0; i < COUNT_OF(order); i++)
            listing_each_change(lister, order[i], write_node, write_change);
        return true;
    }
    if (!write_banner(lister, error))
        return false;
    if (lister->options.by_chassis)
        return listing_write_chassis(lister, error);
    for (size_t i = 0; i < COUNT_OF(order); i++)
        listing_each(lister, order[i], write_node);
    return true;
}
