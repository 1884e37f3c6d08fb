/* ibhosts, ibswitches, ibrouters and ibnodes differ only in the nodes that they list. */
#ifndef CLASSIC_MAPS_NODES_H
#define CLASSIC_MAPS_NODES_H

#include "cli/cli.h"

/* The fields of their struct command that are the same. */
#define NODE_LIST_COMMAND                                                                          \
    .operands = "[FILE]", .max_operands = 1,                                                       \
    .notes = "With a FILE, the nodes come from that topology, cache or snapshot.",                 \
    .shared = OPTIONS_PORT | OPTIONS_WINDOW | OPTIONS_NAME_MAP | OPTIONS_JSON, .classic = true

/* Bit n of types is enum fm_node_type n. Returns the exit status. */
int print_nodes(struct cli *cli, unsigned types);

#endif
