#include "cli/physical.h"

#include "base/memory.h"

#include <fabricmap/planes.h>
#include <private/phy.h>
#include <private/phy_coverage.h>

enum { MOST_SUSPECTS = 64 };

bool cli_read_physical(struct cli *cli, struct fm_physical_options options)
{
    struct cli_progress progress;
    options.progress = cli_progress_draw;
    options.progress_user = &progress;
    cli_progress_begin(&progress, cli);
    cli_begin_scan(cli);
    bool ok = fm_read_physical(cli->context, cli->fabric, &options, &cli->error);
    cli_end_scan(cli, ok ? cli->fabric : NULL);
    cli_progress_end(&progress);
    return ok;
}

static bool is_down(const struct fm_port *port, void *user)
{
    (void)user;
    return port->number && !fm_port_is_up(port);
}

bool cli_read_down_ports(struct cli *cli)
{
    return cli_read_physical(cli,
                             FM_INIT(fm_physical_options, .parts = FM_PART_PHY, .select = is_down));
}

/* The ends of the first link of each finding, and then their other planes. */
struct suspects {
    const struct fm_port *ports[2 * MOST_SUSPECTS * FM_PLANES];
    size_t count;
};

static void add_suspects(struct suspects *suspects, const struct fm_place *place,
                         const struct fm_fabric *fabric)
{
    for (int end = 0; end < 2 && place; end++, place = place->next) {
        const struct fm_node *node = fm_fabric_node(fabric, (size_t)place->node_index);
        if (node && place->port > 0 && phy_may_be_offered(node))
            suspects->ports[suspects->count++] = fm_node_port(node, (unsigned)place->port);
    }
}

static bool is_suspect(const struct fm_port *port, void *user)
{
    const struct suspects *suspects = user;
    for (size_t i = 0; i < suspects->count; i++)
        if (suspects->ports[i] == port || suspects->ports[i] == port->peer)
            return true;
    return false;
}

/* A finding about an XDR cable names one plane, and the cause may lie in another. */
static bool add_other_planes(struct cli *cli, struct suspects *suspects)
{
    struct fm_fabric *view;
    if (!fm_fabric_join_planes(cli->fabric, &view, &cli->error))
        return false;
    struct suspects named = *suspects;
    for (const struct fm_port *cable = NULL; view && (cable = fm_fabric_next_port(view, cable));) {
        bool is_named = false;
        for (unsigned plane = 0; plane < FM_PLANES; plane++)
            is_named |=
                fm_port_plane(cable, plane) && is_suspect(fm_port_plane(cable, plane), &named);
        for (unsigned plane = 0; is_named && plane < FM_PLANES; plane++) {
            const struct fm_port *port = fm_port_plane(cable, plane);
            if (port && !is_suspect(port, suspects) && suspects->count < COUNT_OF(suspects->ports))
                suspects->ports[suspects->count++] = port;
        }
    }
    fm_fabric_free(view);
    return true;
}

bool cli_read_suspects(struct cli *cli, const struct fm_findings *findings, bool *has_more)
{
    unsigned parts = fm_fabric_parts(cli->fabric);
    struct suspects suspects = {0};
    const struct fm_finding *finding;
    for (size_t i = 0;
         suspects.count + 2 <= 2 * MOST_SUSPECTS && (finding = fm_findings_get(findings, i)); i++)
        if (phy_may_explain(finding, false))
            add_suspects(&suspects, finding->places, cli->fabric);
    /* Where there are counters, LIDs work. */
    *has_more = suspects.count && cli->context && !cli->stopped && parts & FM_PART_COUNTERS &&
                !(parts & FM_PART_PHY);
    if (!*has_more)
        return true;
    bool ok = add_other_planes(cli, &suspects) &&
              cli_read_physical(cli, FM_INIT(fm_physical_options, .parts = FM_PART_PHY,
                                             .select = is_suspect, .select_user = &suspects));
    fm_fabric_narrow(cli->fabric, parts);
    return ok;
}

bool cli_file_holds(struct cli *cli, const struct fm_fabric *saved, enum fm_part part)
{
    return fm_fabric_parts(saved) & part ||
           fm_fail_at(
               &cli->error, cli_value(cli, "from"), 0,
               "it does not hold the physical layer; save one with 'fabricmap snapshot --phy'");
}

struct fm_fabric *cli_fabric_for_physical(struct cli *cli, enum fm_part part)
{
    if (!cli_flag(cli, "from"))
        return cli_fabric(cli, 0);
    return cli_fabric(cli, part) && cli_file_holds(cli, cli->fabric, part) ? cli->fabric : NULL;
}

bool cli_report_physical(const struct cli *cli, const struct fm_physical_options *options)
{
    struct fm_label not_offered = phy_not_offered(cli->fabric, options);
    fflush(stdout);
    if (*not_offered.text)
        cli_warn(cli, "%s", not_offered.text);
    bool whole = cli_report_gaps(cli, cli->fabric);
    if (phy_may_want_key(cli->fabric) && !cli_flag(cli, "vs-key-file"))
        cli_warn(cli, "%s", VS_KEY_HINT);
    return whole;
}
