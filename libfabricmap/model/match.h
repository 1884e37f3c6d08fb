/* Which node and port of one reading of a fabric is which of another. */
#ifndef MODEL_MATCH_H
#define MODEL_MATCH_H

#include <fabricmap/fabric.h>

enum moment { BEFORE, AFTER };

struct match {
    const struct fm_fabric *fabric[2];      /* by enum moment */
    const struct fm_node **counterparts[2]; /* and by node index */
};

/* False if both give node GUIDs, and have none in common. */
bool match_is_one_fabric(const struct fm_fabric *before, const struct fm_fabric *after);

/* False when memory runs out. Free it even then. */
bool match_readings(struct match *match, const struct fm_fabric *before,
                    const struct fm_fabric *after);
void match_free(struct match *match);

/* The same node at the other moment, or the one that took its place; else NULL. */
static inline const struct fm_node *match_node(const struct match *match, enum moment moment,
                                               const struct fm_node *node)
{
    return match->counterparts[moment][node->index];
}

static inline const struct fm_port *match_port(const struct match *match, enum moment moment,
                                               const struct fm_port *port)
{
    const struct fm_node *node = match_node(match, moment, port->node);
    return node ? fm_node_port(node, port->number) : NULL;
}

/* Whether a node of the later reading is other hardware than the one whose place it has. */
bool match_was_replaced(const struct match *match, const struct fm_node *after);

/* The earlier port whose counters this one carries on; NULL if its node is new or replaced. */
const struct fm_port *match_counted_port(const struct match *match, const struct fm_port *after);

#endif
