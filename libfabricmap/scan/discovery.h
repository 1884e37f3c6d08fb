/*
 * Discovery. discover.c reads each node that is found; links.c decides which node a probe reached.
 *
 * A quick scan believes GUIDs, and probes each link from one end. If anything contradicts that, it
 * starts over as a careful scan, which probes both ends and so tells switches with one GUID apart.
 */
#ifndef SCAN_DISCOVERY_H
#define SCAN_DISCOVERY_H

#include "scan/scan.h"

struct discovery {
    struct scan scan;
    bool careful;
    unsigned horizon; /* nodes this many hops away are not probed from, yet */
    struct sighting *sightings;
};

static inline struct discovery *discovery_of(struct scan *scan)
{
    return (struct discovery *)scan;
}

/* discover.c */
/* Adds the node that a NodeInfo describes, linked to `from` unless it is the origin. */
void discovery_add_node(struct discovery *discovery, const uint8_t *node_info,
                        const struct fm_port *from);
/* Links `from` to the port that a NodeInfo came in by, on a node that is already known. */
void discovery_add_link(struct discovery *discovery, const struct fm_port *from,
                        const struct fm_port *to, const uint8_t *node_info);
void discovery_read_port(struct discovery *discovery, const struct fm_port *port);

/* links.c */
bool node_info_is_sound(const uint8_t *node_info);
void links_probe(struct discovery *discovery, const struct fm_port *port);
/* Call when a port's PortInfo has arrived. */
void links_check_state(struct discovery *discovery, const struct fm_port *port);
/* Call when no job is left. True if it queued more. */
bool links_settle(struct discovery *discovery);
void links_free(struct discovery *discovery);

#endif
