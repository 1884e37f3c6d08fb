/* Adds single nodes to a fabric, for work that needs no whole map. */
#ifndef QUERY_VISIT_H
#define QUERY_VISIT_H

#include <fabricmap/batch.h>

enum { VISIT_REQUESTS = 3, VISIT_TRIES = 8 };

/* Queues the VISIT_REQUESTS that tell who is at an address. */
bool visit_ask(struct fm_batch *batch, const struct fm_address *address, struct fm_error *error);

/* Adds the node from their replies, and returns its port by which they arrived. */
const struct fm_port *visit_add(struct fm_fabric *fabric, struct fm_batch *batch, size_t first,
                                struct fm_error *error);

/* Both at once. A switch also gets its SwitchInfo. */
const struct fm_port *visit_node(struct fm_context *context, struct fm_fabric *fabric,
                                 const struct fm_address *address, struct fm_error *error);

/* An SMP Get that is tried often enough for a lossy path. The data lives until the next query. */
const uint8_t *visit_get(struct fm_context *context, const struct fm_address *address,
                         enum fm_attribute attribute, uint32_t modifier, struct fm_error *error);

/* With an LMC, one port answers at several LIDs. */
static inline bool port_answers_at(const struct fm_port *port, unsigned lid)
{
    return fm_port_has_lid(port) && lid - (unsigned)port->lid < 1U << port->lmc;
}

/* Whether a failure is this host's or a stop, and so no one node's. If so, copies it to *error. */
bool visit_is_fatal(const struct fm_error *why, struct fm_error *error);

#endif
