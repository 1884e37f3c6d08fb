/* Which port has each LID. */
#ifndef MODEL_LIDS_H
#define MODEL_LIDS_H

#include <fabricmap/fabric.h>

struct lid_owners {
    const struct fm_port *port[FM_MAX_UNICAST_LID + 1]; /* the first end port with it, or NULL */
    bool shared[FM_MAX_UNICAST_LID + 1];
};

/* The planes of an XDR adapter are numbered like ports, and have one port GUID and one LID. */
static inline bool are_planes_of_one_port(const struct fm_port *a, const struct fm_port *b)
{
    return a->node == b->node && a->node->type == FM_NODE_ADAPTER && a->guid && a->guid == b->guid;
}

/* Counts all the LIDs that an LMC gives. The caller frees the result. */
struct lid_owners *lid_owners_of(const struct fm_fabric *fabric, struct fm_error *error);

#endif
