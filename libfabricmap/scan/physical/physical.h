/*
 * A scan of the physical layer, from NVIDIA's registers. physical.c chooses the nodes and ports,
 * and registers.c reads them.
 */
#ifndef SCAN_PHYSICAL_PHYSICAL_H
#define SCAN_PHYSICAL_PHYSICAL_H

#include "model/physical/decoders.h"
#include "scan/sweeps.h"

/* What is to be read of one node. */
struct node_plan {
    bool chassis;
    uint8_t refused; /* a bit for each of a port's registers that the node does not know */
    uint8_t port_count;
    bool ports[FM_MAX_PORT + 1]; /* each is taken off once its reads are queued */
};

struct physical_scan {
    struct scan scan;
    bool only_errors;
    struct node_plan *plans; /* by node */
};

/* Call once the node's GeneralInfo has been asked for. */
void registers_read(struct physical_scan *physical, const struct fm_node *node);

#endif
