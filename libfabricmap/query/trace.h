/* A walk goes from node to node by directed routes, and records them as a chain in a fabric. */
#ifndef QUERY_TRACE_H
#define QUERY_TRACE_H

#include "model/trace.h"

struct walk {
    struct fm_context *context;
    const struct fm_name_map *names;
    struct fm_fabric *path;
    struct fm_address address; /* of the node that it is at */
    const struct fm_port *at;  /* the port by which it came */
};

/* walk.c. Each failure says at which node it happened, and why. */
/* Starts at the end of a route. The caller frees walk->path, also after a failure. */
bool walk_start(struct walk *walk, const struct fm_route *route, struct fm_error *error);
/* Crosses the link at this port of a switch, or at the starting port of an adapter. */
bool walk_step(struct walk *walk, unsigned exit, struct fm_error *error);
bool walk_to_lid(struct walk *walk, uint16_t lid, struct fm_error *error);

/* trace_multicast.c */
bool walk_multicast(struct walk *walk, uint16_t mlid, uint16_t lid, struct fm_error *error);

#endif
