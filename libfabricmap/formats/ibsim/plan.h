/* What plan.c decides, notes.c explains and write.c writes. */
#ifndef FORMATS_IBSIM_PLAN_H
#define FORMATS_IBSIM_PLAN_H

#include "base/memory.h"

#include <fabricmap/ibsim.h>

struct ibsim_node {
    const char *id;
    uint64_t unique_guid;
};

struct fm_ibsim {
    const struct fm_fabric *fabric;
    const struct fm_node *first;
    struct ibsim_node *nodes; /* by index */
    ARRAY(const char *) notes;
    struct arena arena;
};

/* The GUID that a node should show; 0 if it has none. */
uint64_t ibsim_wanted_guid(const struct fm_node *node);

/* The nearest rate that ibsim has, for a port with a peer. */
struct fm_rate ibsim_rate(const struct fm_port *port);

/* The nearest description that ibsim can read, without quotation marks around it. */
struct fm_label ibsim_description(const struct fm_node *node);

/* False when memory runs out. */
bool ibsim_add_notes(struct fm_ibsim *ibsim);

#endif
