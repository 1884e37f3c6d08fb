/* The leaves of a tree, their pods, and how many uplinks each should have. */
#ifndef CHECK_RULES_LEAVES_H
#define CHECK_RULES_LEAVES_H

#include "check/check.h"

struct leaf {
    const struct fm_node *node;
    uint32_t pod;     /* the same for leaves that share a spine */
    unsigned uplinks; /* with those to a switch that is silent */
    unsigned spines;
    unsigned hosts;
    /* A leaf with the usual number of uplinks, in this pod and of this model; NULL if none is
     * usual. */
    const struct leaf *pod_example, *model_example;
    size_t pod_peers, model_peers; /* how many leaves have that number */
    unsigned pod_most_hosts, pod_most_uplinks;
};

struct leaves {
    ARRAY(struct leaf) list;
};

/* The caller frees the items, also after a failure. */
bool leaves_find(struct leaves *leaves, const struct check *check);

/* Whether a port leads to a switch that has few hosts, for its size and beside this one. */
bool is_uplink(const struct check *check, const struct fm_port *port);

/* The number of links between two nodes. */
unsigned links_between(const struct fm_node *a, const struct fm_node *b);

/* Whether no port with a lower number leads to the same node. */
bool is_first_link_to_peer(const struct fm_port *port);

#endif
