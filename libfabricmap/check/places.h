/* From the places of a finding back to the fabric that was judged. */
#ifndef CHECK_PLACES_H
#define CHECK_PLACES_H

#include "check/walks.h"
#include "model/planes.h"

#include <fabricmap/findings.h>

/* NULL for a place that is not in the fabric. */
static inline const struct fm_node *place_node(const struct fm_place *place,
                                               const struct fm_fabric *fabric)
{
    return place && place->node_index >= 0 ? node_by_index_beneath(fabric, place->node_index)
                                           : NULL;
}

/* Stands in for a node that has left the fabric, as far as its name and GUID go. */
static inline struct fm_node absent_node(const struct fm_place *place)
{
    return (struct fm_node){.type = place->port_guid ? FM_NODE_ADAPTER : FM_NODE_UNKNOWN,
                            .guid = place->guid,
                            .name = place->node};
}

/* NULL also for a whole node. */
static inline const struct fm_port *place_port(const struct fm_place *place,
                                               const struct fm_fabric *fabric)
{
    const struct fm_node *node = place_node(place, fabric);
    return node && place->port >= 0 ? port_by_number_beneath(node, place->port) : NULL;
}

#endif
