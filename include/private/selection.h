/* The nodes and ports that a user names with NODES, as fabricmap(8) describes them. */
#ifndef PRIVATE_SELECTION_H
#define PRIVATE_SELECTION_H

#include <fabricmap/fabric.h>

struct selection;

/*
 * lists ends with NULL. `ports`, such as "3" or "19/1", is for the items that name none, and may be
 * NULL. Fails with FM_ERROR_INPUT if an item fits no node, or names a port that a node lacks.
 */
struct selection *select_nodes(const struct fm_fabric *fabric, const char *const *lists,
                               const char *ports, struct fm_error *error);

/* For a list of alternatives, of which any or all may be absent. */
struct selection *select_any_nodes(const struct fm_fabric *fabric, const char *list,
                                   struct fm_error *error);

void selection_free(struct selection *selection);

/* NULL is the selection of everything. A node is selected if any of its ports is. */
bool selection_has_node(const struct selection *selection, const struct fm_node *node);
bool selection_has_port(const struct selection *selection, const struct fm_port *port);

/* Whether the node was named without any ports. */
bool selection_has_whole(const struct selection *selection, const struct fm_node *node);

bool selection_is_empty(const struct selection *selection);

/* The first node that was found; NULL if there is none. */
const struct fm_node *selection_first(const struct selection *selection);

/* NULL unless exactly one port of one node was named. */
const struct fm_port *selection_only_port(const struct selection *selection);

/* "node05 is not in the fabric", for the names of host lists that fit no node; else "". */
struct fm_label selection_absence(const struct selection *selection);

#endif
