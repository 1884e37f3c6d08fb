/* What `check --job` reads besides the usual. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "cli/cli.h"

/* As cli_fabric, and with the forwarding tables on the paths between these hosts. */
struct fm_fabric *cli_fabric_for_job(struct cli *cli, unsigned parts, const char *hosts);

#endif
