/*
 * The two ends of a cable that has no link. A copper or active cable is one part, so both ends give
 * the same serial number. A fibre between two transceivers has none, and cannot be followed.
 */
#ifndef PRIVATE_CABLE_ENDS_H
#define PRIVATE_CABLE_ENDS_H

#include <fabricmap/fabric.h>

struct cable_ends;

/* NULL when memory runs out. */
struct cable_ends *cable_ends_find(const struct fm_fabric *fabric);

/* Takes NULL. */
void cable_ends_free(struct cable_ends *ends);

/* The port's peer or, if it is down, the port that holds the other end of its cable; else NULL. */
const struct fm_port *cable_far_end(const struct cable_ends *ends, const struct fm_port *port);

/* Whether two different ports are in one cage, and so share a module. */
bool ports_share_cage(const struct fm_port *a, const struct fm_port *b);

#endif
