/* What is read besides the topology, as the scan's options ask. */
#ifndef SCAN_SWEEPS_H
#define SCAN_SWEEPS_H

#include "model/pma.h"
#include "scan/scan.h"

/* counters.c. Call when a port's PortInfo has arrived: GMPs need not wait for discovery to end. */
void sweep_counters(struct scan *scan, const struct fm_port *port);

/* Call last. Counters that were read through a LID with two owners may be the other's. */
void counters_drop_ambiguous(struct scan *scan);
void counters_forget(const struct fm_port *port);
/* The reading that has a port's error counters, or its traffic, in their widest form. */
const struct reading *counters_reading(struct pma_offer offer, bool of_traffic);
/* Hooks for any PMA attribute that is about one port. */
void counters_select_port(const struct job *job, uint8_t *data);
bool counters_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply);

/* The rest need every link to be known. */
void sweep_managers(struct scan *scan);   /* managers.c */
void sweep_firmware(struct scan *scan);   /* firmware.c */
void sweep_forwarding(struct scan *scan); /* blocks.c */
void sweep_partitions(struct scan *scan); /* blocks.c */

/* blocks.c. Reads some switches' tables. One that fails has no blocks, and is a gap. */
bool forwarding_read(struct scan *scan, const struct fm_forwarding *options,
                     struct forwarding_table *tables, size_t count);
/* One switch of this fabric, at the table's own address. The gap is also its failure. */
bool forwarding_read_one(struct fm_context *context, struct fm_fabric *fabric,
                         const struct fm_forwarding *options, struct forwarding_table *table,
                         struct fm_error *error);

/* Call once the managers are read. If they look amiss, sees whether they were changing just then.
 */
void recheck_managers(struct scan *scan);

#endif
