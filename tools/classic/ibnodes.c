#include "classic/maps/nodes.h"

static int run(struct cli *cli)
{
    return print_nodes(cli, 1 << FM_NODE_ADAPTER | 1 << FM_NODE_SWITCH);
}

const struct command ibnodes_command = {
    .name = "ibnodes",
    .summary = "List the adapters and switches",
    .examples = "fabricmap ibnodes\n"
                "fabricmap ibnodes --json fabric.topo",
    .run = run,
    NODE_LIST_COMMAND,
};
