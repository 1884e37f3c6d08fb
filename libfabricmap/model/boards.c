#include "model/boards.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INFINISCALE_IV = 0xbd36, EXTERNAL_PORTS = 18 };

struct board board_of(const struct fm_node *node)
{
    if (node->type != FM_NODE_SWITCH || node->device_id != INFINISCALE_IV || !node->description ||
        fnmatch("MF0;*:*/[LS][0-9]*/U[0-9]*", node->description, FNM_PATHNAME) != 0)
        return (struct board){.kind = BOARD_NONE};
    const char *model = strchr(node->description, ':') + 1;
    const char *slot = strchr(model, '/') + 1;
    struct board board = {
        .kind = *slot == 'L' ? BOARD_LINE : BOARD_SPINE,
        .slot = (unsigned)strtoul(slot + 1, NULL, 10),
        .chip = (unsigned)strtoul(strrchr(slot, '/') + strlen("/U"), NULL, 10),
    };
    snprintf(board.model, sizeof board.model, "%.*s", (int)(slot - 1 - model), model);
    return board;
}

unsigned board_external_port(const struct fm_port *port)
{
    return port->number <= EXTERNAL_PORTS && board_of(port->node).kind == BOARD_LINE ? port->number
                                                                                     : 0;
}
