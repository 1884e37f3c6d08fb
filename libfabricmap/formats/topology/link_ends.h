/*
 * Topology text lists each link twice, once from each end. This pairs the two, and names the line
 * where a file is cut off or contradicts itself.
 */
#ifndef FORMATS_TOPOLOGY_LINK_ENDS_H
#define FORMATS_TOPOLOGY_LINK_ENDS_H

#include "model/build.h"

/* What one line says about a link. The IDs must outlive the struct link_ends. */
struct link_end {
    const struct fm_port *port;
    const char *id, *peer_id; /* what the file calls the two nodes */
    uint64_t peer_guid;       /* the far port's, or 0 */
    unsigned peer_number;
    unsigned line;
};

/* Set file_name, and leave the rest zero. */
struct link_ends {
    const char *file_name;
    struct arena arena;
    struct node_id *ids;
    struct listed_link *links; /* in file order */
};

void link_ends_free(struct link_ends *ends);

/* Nodes that share a GUID also share their ID. Their links tell them apart. */
bool link_ends_add_node(struct link_ends *ends, const char *id, const struct fm_node *node,
                        struct fm_error *error);

/* The last node that was added with this ID, or NULL. */
const struct fm_node *link_ends_node(const struct link_ends *ends, const char *id);

/* Links the two ports once the second end is added. */
bool link_ends_add(struct link_ends *ends, const struct link_end *end, struct fm_error *error);

/* Fails if some link was listed from one end only. */
bool link_ends_finish(const struct link_ends *ends, const struct fm_fabric *fabric,
                      struct fm_error *error);

#endif
