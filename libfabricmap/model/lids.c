#include "model/lids.h"

#include <stdlib.h>

struct lid_owners *lid_owners_of(const struct fm_fabric *fabric, struct fm_error *error)
{
    struct lid_owners *owners = calloc(1, sizeof *owners);
    if (!owners) {
        fm_fail_memory(error);
        return NULL;
    }
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        if (port != fm_port_end_port(port) || !fm_port_has_lid(port))
            continue;
        int32_t end = port->lid + (1 << (port->lmc > 0 ? port->lmc : 0));
        for (int32_t lid = port->lid; lid < end && lid <= FM_MAX_UNICAST_LID; lid++) {
            if (!owners->port[lid])
                owners->port[lid] = port;
            else if (!are_planes_of_one_port(owners->port[lid], port))
                owners->shared[lid] = true;
        }
    }
    return owners;
}
