#include "classic/maps/nodes.h"

static int run(struct cli *cli)
{
    return print_nodes(cli, 1 << FM_NODE_SWITCH);
}

const struct command ibswitches_command = {
    .name = "ibswitches",
    .summary = "List the switches",
    .examples = "fabricmap ibswitches\n"
                "fabricmap ibswitches --json fabric.topo",
    .run = run,
    NODE_LIST_COMMAND,
};
