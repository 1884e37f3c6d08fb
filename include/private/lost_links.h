/* The links that went down between a monitor's last two sweeps. */
#ifndef PRIVATE_LOST_LINKS_H
#define PRIVATE_LOST_LINKS_H

#include <fabricmap/monitor.h>

/* Start with NULL; NULL ends the walk. With `only`, just the link that was at that port. */
const struct fm_seen_link *lost_link_next(const struct fm_monitor *monitor,
                                          const struct fm_port *only,
                                          const struct fm_seen_link *previous);

/* The other end than went_down. It may be gone from the fabric. */
const struct fm_seen_end *lost_link_peer(const struct fm_seen_link *link);

#endif
