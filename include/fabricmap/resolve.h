/* From "this port", "the SM", a GUID or a name to an address that MADs can be sent to. */
#ifndef FABRICMAP_RESOLVE_H
#define FABRICMAP_RESOLVE_H

#include <fabricmap/context.h>

FM_BEGIN_DECLS

/* What the caller will send. */
enum fm_reach {
    FM_REACH_UNKNOWN,
    FM_REACH_LID, /* anything, so the address must be a LID */
    FM_REACH_SMP, /* only SMPs, so a directed route will do */
};

/* The local port's LID, and its SM's. Each fails if the port is down, or no SM has set it up. */
bool fm_resolve_self(const struct fm_context *context, struct fm_address *address,
                     struct fm_error *error);
bool fm_resolve_sm(const struct fm_context *context, struct fm_address *address,
                   struct fm_error *error);

/*
 * Asks the SA for a path to a port GUID. If sa is NULL, that is the local port's SM; and if there
 * is none or it is silent, the port is found by discovery.
 */
bool fm_resolve_guid(struct fm_context *context, const struct fm_address *sa, uint64_t port_guid,
                     enum fm_reach reach, struct fm_address *address, struct fm_error *error);

/*
 * The address of a node in a fabric that this context discovered. Of an adapter, that is its first
 * port with a link. For FM_REACH_SMP it is the directed route by which the node was found. A LID
 * that two ports claim is never returned.
 */
bool fm_resolve_node(const struct fm_context *context, const struct fm_fabric *fabric,
                     const struct fm_node *node, enum fm_reach reach, struct fm_address *address,
                     struct fm_error *error);

FM_END_DECLS
#endif
