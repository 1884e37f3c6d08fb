/*
 * The order of nodes and links in every listing: switches first, then by name. It goes by what a
 * node is, not by where it was found, so that a file and a scan give the same rows.
 */
#ifndef REPORT_ORDER_H
#define REPORT_ORDER_H

#include "base/memory.h"

#include <fabricmap/report.h>

int compare_ports_by_name(const struct fm_port *a, const struct fm_port *b);
/* The same, for sorting an array of pointers. */
int compare_listed_ports(const void *a, const void *b);

/* Each starts as all zeros. The caller frees the items, also after a failure. */
struct node_list {
    ARRAY(const struct fm_node *) nodes;
};

struct link_list {
    ARRAY(const struct fm_port *) ends;
};

bool list_nodes(struct node_list *list, const struct fm_fabric *fabric, struct fm_error *error);

/* select may be NULL. */
bool list_links(struct link_list *list, const struct fm_fabric *fabric, fm_link_selector *select,
                void *user, struct fm_error *error);

#endif
