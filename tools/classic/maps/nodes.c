#include "classic/maps/nodes.h"

#include "classic/maps/source.h"

int print_nodes(struct cli *cli, unsigned types)
{
    const char *path = cli->operands[0];
    if (!source_load(cli, path))
        return path ? source_fail(cli) : cli_fail(cli);
    struct fm_listing listing = FM_INIT(fm_listing, .format = FM_LISTING_NODES, .node_types = types,
                                        .json = cli_flag(cli, "json"), .names = cli->name_map);
    if (!fm_listing_write(cli->fabric, &listing, stdout, &cli->error))
        return cli_fail(cli);
    cli_report_gaps(cli, cli->fabric);
    return EXIT_OK;
}
