#include "classic/maps/nodes.h"

static int run(struct cli *cli)
{
    return print_nodes(cli, 1 << FM_NODE_ROUTER);
}

const struct command ibrouters_command = {
    .name = "ibrouters",
    .summary = "List the routers",
    .examples = "fabricmap ibrouters\n"
                "fabricmap ibrouters --json fabric.topo",
    .run = run,
    NODE_LIST_COMMAND,
};
