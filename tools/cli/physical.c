#include "cli/physical.h"

#include <private/phy_coverage.h>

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

struct fm_fabric *cli_fabric_for_physical(struct cli *cli, enum fm_part part)
{
    const char *path = cli_value(cli, "from");
    if (!cli_fabric(cli, path ? part : 0))
        return NULL;
    if (!path || fm_fabric_parts(cli->fabric) & part)
        return cli->fabric;
    fm_fail_at(&cli->error, path, 0,
               "it does not hold the physical layer; save one with 'fabricmap snapshot --phy'");
    return NULL;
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
