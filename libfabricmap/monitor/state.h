/* A monitor's memory. */
#ifndef MONITOR_STATE_H
#define MONITOR_STATE_H

#include "model/build.h"
#include "scan/refresh.h"

#include <fabricmap/monitor.h>

struct fm_monitor {
    struct fm_monitor_options options;
    struct fm_fabric *fabric;
    struct selection *selection; /* of its nodes; NULL for all */
    struct fm_sweep latest;
    struct refresh refresh;
    int64_t discovered_at; /* on the engine's clock; 0 before the first sweep */
    struct history *histories;
    struct fm_fabric *remembered; /* the one that they are of, kept until a later one is matched */
    struct watched_end *ends;
};

/* Unless it was asked for by name, a port that is down has its counters only as evidence. */
static inline bool is_watched(const struct fm_monitor *monitor, const struct fm_port *port)
{
    return monitor->options.node || fm_port_is_up(port);
}

/* growth.c */
bool growth_update(struct fm_monitor *monitor);
void growth_free(struct fm_monitor *monitor);

/* seen_links.c. The update also lists the vacant ports for the next refresh. */
bool seen_links_update(struct fm_monitor *monitor);
void seen_links_free(struct fm_monitor *monitor);

#endif
