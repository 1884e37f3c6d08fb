/* The probes that a breadth-first scan sends if it leaves each switch by every other linked port.
 */
#ifndef MODEL_PROBES_H
#define MODEL_PROBES_H

#include <fabricmap/fabric.h>

struct probe {
    struct fm_route route;
    const struct fm_port *reached;
    bool first; /* no earlier probe reached this node */
};

typedef void probe_visitor(const struct probe *probe, void *user);

/* Starts with the origin itself; without one, visits nothing. Fails only for lack of memory. */
bool probes_walk(const struct fm_fabric *fabric, probe_visitor *visit, void *user,
                 struct fm_error *error);

/* The hops of the longest probe. */
bool probes_max_hops(const struct fm_fabric *fabric, unsigned *hops, struct fm_error *error);

#endif
