/* The parts of `fabricmap counters`. */
#ifndef NATIVE_COUNTERS_WATCH_H
#define NATIVE_COUNTERS_WATCH_H

#include "cli/judge.h"

#include <fabricmap/metrics.h>
#include <private/selection.h>

/* The physical layer, which is read at a slower pace into cli->fabric. */
struct phy_round {
    double interval, due;
    size_t next_node; /* 0 between rounds */
    char *metrics;    /* of the last whole round, or NULL */
};

struct watch {
    struct cli *cli;
    struct fm_monitor *monitor;
    struct judge judge;          /* for the findings among the metrics */
    struct selection *selection; /* in the latest fabric; NULL for all */
    struct cli_progress progress;
    double deadline; /* of each sweep, in seconds; 0 for none */
    struct phy_round phy;
    bool stale_topology;
};

/* sweep.c. Each leaves its error in the cli. */
/* Opens the local port if need be, and closes it if it fails, so that the next sweep chooses anew.
 */
bool watch_sweep(struct watch *watch);
bool watch_read_judge(struct watch *watch);
bool watch_write_metrics(struct watch *watch, FILE *stream);

/* physical.c. Goes on with the round of --phy, or begins one if it is due. */
bool watch_read_physical(struct watch *watch);

/* server.c. Serves until SIGINT or SIGTERM. */
bool watch_serve(struct watch *watch, const char *address);

#endif
