/* How many links are in which state. */
#ifndef CHECK_RULES_LINK_STATES_H
#define CHECK_RULES_LINK_STATES_H

#include <fabricmap/fabric.h>

struct link_census {
    size_t up;
    size_t waiting; /* in Init or Armed */
    size_t silent;  /* up, with an unknown far end */
};

struct link_census link_census_of(const struct fm_fabric *fabric);

/* Whether the link is up, and waits for an SM to make it Active. */
bool link_is_waiting(const struct fm_port *port);

/* rates.c. The best that both ports support and have enabled. */
struct fm_rate best_rate_between(const struct fm_port *a, const struct fm_port *b);

bool link_is_disabled(const struct fm_port *port);
bool link_is_loopback(const struct fm_port *port);

#endif
