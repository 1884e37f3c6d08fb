/* What ibportstate refuses to disable unless it is forced. */
#ifndef CLASSIC_QUERIES_PORT_GUARD_H
#define CLASSIC_QUERIES_PORT_GUARD_H

#include "cli/cli.h"

#include <fabricmap/port_control.h>

/* Fails if the command travels over the port's link, or if that is the last way to a switch. */
bool port_may_be_disabled(struct cli *cli, const struct fm_port_status *status);

#endif
