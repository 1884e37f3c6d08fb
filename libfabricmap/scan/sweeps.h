/* What is read besides the topology, as the scan's options ask. */
#ifndef SCAN_SWEEPS_H
#define SCAN_SWEEPS_H

#include "scan/scan.h"

/* counters.c. Call when a port's PortInfo has arrived: GMPs need not wait for discovery to end. */
void sweep_counters(struct scan *scan, const struct fm_port *port);

/* Call last. Counters that were read through a LID with two owners may be the other's. */
void counters_drop_ambiguous(struct scan *scan);
void counters_forget(const struct fm_port *port);

/* The rest need every link to be known. */
void sweep_managers(struct scan *scan);   /* managers.c */
void sweep_firmware(struct scan *scan);   /* firmware.c */
void sweep_forwarding(struct scan *scan); /* tables.c */
void sweep_partitions(struct scan *scan); /* tables.c */

#endif
