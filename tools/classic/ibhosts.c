#include "classic/maps/nodes.h"

static int run(struct cli *cli)
{
    return print_nodes(cli, 1 << FM_NODE_ADAPTER);
}

const struct command ibhosts_command = {
    .name = "ibhosts",
    .summary = "List the adapters",
    .examples = "fabricmap ibhosts\n"
                "fabricmap ibhosts --json fabric.topo",
    .run = run,
    NODE_LIST_COMMAND,
};
