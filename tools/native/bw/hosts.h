#ifndef NATIVE_BW_HOSTS_H
#define NATIVE_BW_HOSTS_H

#include "cli/cli.h"

#include <fabricmap/bandwidth.h>

/* Runs `bw --hosts`, and returns the exit status. */
int bw_test_hosts(struct cli *cli, const struct fm_bw_options *test);

#endif
