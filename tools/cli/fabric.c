/* The fabric that a command works on, live or saved. */
#include "cli/cli.h"

#include <unistd.h>

#define SYSTEM_NAME_MAP "/etc/rdma/ib-node-name-map"

bool cli_load_name_map(struct cli *cli)
{
    const char *path = cli_value(cli, "node-name-map");
    if (cli->has_read_name_map || (!path && access(SYSTEM_NAME_MAP, R_OK) != 0))
        return true;
    cli->name_map = fm_name_map_read(path ? path : SYSTEM_NAME_MAP, &cli->error);
    /* Scripts for infiniband-diags name a map on hosts that have none, and it goes on without. */
    bool excused = !cli->name_map && cli->command->classic && cli->error.kind == FM_ERROR_INPUT;
    if (excused)
        cli_warn(cli, "%s; going on without this node-name map", cli->error.message);
    cli->has_read_name_map = cli->name_map || excused;
    return cli->has_read_name_map;
}

static struct fm_fabric *adopt(struct cli *cli, struct fm_fabric *fabric)
{
    fm_fabric_free(cli->fabric);
    cli->fabric = fabric;
    return fabric && fm_name_map_apply(cli->name_map, fabric, &cli->error) ? fabric : NULL;
}

struct fm_fabric *cli_discover(struct cli *cli, const struct fm_scan_options *options)
{
    if (!cli_load_name_map(cli) || !cli_context(cli))
        return NULL;
    struct fm_scan_options scan = options ? *options : FM_INIT(fm_scan_options, .parts = 0);
    struct cli_progress progress;
    scan.progress = cli_progress_draw;
    scan.progress_user = &progress;
    cli_progress_begin(&progress, cli);
    cli_begin_scan(cli);
    struct fm_fabric *fabric = fm_discover(cli->context, &scan, &cli->error);
    cli_end_scan(cli, fabric);
    cli_progress_end(&progress);
    return adopt(cli, fabric);
}

struct fm_fabric *cli_read_fabric(struct cli *cli, const char *path)
{
    return cli_load_name_map(cli) ? adopt(cli, fm_fabric_read(path, &cli->error)) : NULL;
}

struct fm_fabric *cli_fabric_with(struct cli *cli, const struct fm_scan_options *options)
{
    const char *path = cli_value(cli, "from");
    if (!path)
        return cli_discover(cli, options);
    if (!cli_read_fabric(cli, path))
        return NULL;
    fm_fabric_narrow(cli->fabric, options->parts);
    return cli->fabric;
}

struct fm_fabric *cli_fabric(struct cli *cli, unsigned parts)
{
    return cli_fabric_with(cli, &FM_INIT(fm_scan_options, .parts = parts));
}

const struct fm_fabric *cli_join_planes(struct cli *cli, const struct fm_fabric *fabric)
{
    fm_fabric_free(cli->joined);
    if (!fm_fabric_join_planes(fabric, &cli->joined, &cli->error))
        return NULL;
    return cli->joined ? cli->joined : fabric;
}
