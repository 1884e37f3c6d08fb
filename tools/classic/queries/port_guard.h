/* What ibportstate refuses to disable unless it is forced. */
#ifndef CLASSIC_QUERIES_PORT_GUARD_H
#define CLASSIC_QUERIES_PORT_GUARD_H

#include "cli/cli.h"

#include <fabricmap/port_control.h>

static inline bool is_switch(const struct fm_port_status *status)
{
    return fm_field_get(status->node_info, FM_NODE_INFO_TYPE) == FM_NODE_SWITCH;
}

/* Fails if the command travels over the port's link, or if that is the last way to a switch. */
bool port_may_be_disabled(struct cli *cli, const struct fm_port_status *status);

#endif
