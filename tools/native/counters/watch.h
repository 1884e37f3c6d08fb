/* The parts of `fabricmap counters`. */
#ifndef NATIVE_COUNTERS_WATCH_H
#define NATIVE_COUNTERS_WATCH_H

#include "cli/judge.h"

#include <fabricmap/metrics.h>
#include <private/selection.h>

struct watch {
    struct cli *cli;
    struct fm_monitor *monitor;
    struct judge judge;          /* for the findings among the metrics */
    struct selection *selection; /* in the latest fabric; NULL for all */
    struct cli_progress progress;
    double deadline; /* of each sweep, in seconds; 0 for none */
    bool stale_topology;
};

/* sweep.c. Each leaves its error in the cli. */
/* Opens the local port if need be, and closes it if it fails, so that the next sweep chooses anew.
 */
bool watch_sweep(struct watch *watch);
bool watch_read_judge(struct watch *watch);
bool watch_write_metrics(struct watch *watch, FILE *stream);

/* server.c. Serves until SIGINT or SIGTERM. */
bool watch_serve(struct watch *watch, const char *address);

#endif
