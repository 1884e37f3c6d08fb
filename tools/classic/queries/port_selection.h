/* Which ports perfquery reads or resets. */
#ifndef CLASSIC_QUERIES_PORT_SELECTION_H
#define CLASSIC_QUERIES_PORT_SELECTION_H

#include "cli/cli.h"

#include <fabricmap/pma.h>

struct port_selection {
    uint8_t ports[UINT8_MAX + 1];
    size_t count;
    bool summed;
};

/* Takes "3", "1-10" or "1,4-6,8", and panel labels as cli_port does. */
bool port_selection_parse(struct cli *cli, const struct fm_address *to, const char *text,
                          struct port_selection *selection);

/* Completes a selection, which may be empty, from -a, -l and what the node can do. */
bool port_selection_settle(struct cli *cli, const struct fm_pma *pma,
                           struct port_selection *selection);

#endif
