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
/* Forgets what an earlier sweep left, which must not pass for new. */
void counters_failed(struct scan *scan, const struct job *job);
#define OF_ONE_PORT                                                                                \
    .fill = counters_select_port, .answered = counters_answered, .failed = counters_failed
void counters_select_all_ports(const struct job *job, uint8_t *data);
bool counters_are_wanted(const struct scan *scan, const struct fm_port *port);

/* fec.c. Call the first for an agent's own port, before the second for any of its ports. */
void fec_read_sum(struct scan *scan, const struct fm_port *agent);
void fec_read_port(struct scan *scan, const struct fm_port *port);

/* The rest need every link to be known. */
void sweep_managers(struct scan *scan);   /* managers.c */
void sweep_firmware(struct scan *scan);   /* firmware.c */
void sweep_forwarding(struct scan *scan); /* blocks.c */
void sweep_partitions(struct scan *scan); /* blocks.c */

/* firmware.c. The halves of reading GeneralInfo; a NULL test takes every node. The second runs. */
typedef bool node_test(const struct scan *scan, const struct fm_node *node);
void firmware_ask(struct scan *scan, node_test *is_wanted);
void firmware_finish(struct scan *scan, node_test *is_wanted);
/* The port by which vendor MADs about a whole node reach it. */
const struct fm_port *node_vendor_port(const struct fm_node *node);

/* physical/physical.c. A scan of its own, by LID, once discovery has ended. */
enum { PHYSICAL_PARTS = FM_PART_PHY | FM_PART_CHASSIS };
bool physical_read(struct fm_context *context, struct fm_fabric *fabric,
                   const struct fm_physical_options *options, bool asks_general_info,
                   struct fm_error *error);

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
