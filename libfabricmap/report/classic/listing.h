/* What the formats of fm_listing_write share. */
#ifndef REPORT_CLASSIC_LISTING_H
#define REPORT_CLASSIC_LISTING_H

#include "report/classic/text.h"

#include <fabricmap/json.h>
#include <fabricmap/listing.h>

#define REMOVED "< "
#define ADDED "> "

struct lister {
    const struct fm_fabric *fabric;
    struct fm_listing options;
    FILE *stream;
    struct fm_json *json;
};

/* mark starts each line: "", REMOVED or ADDED. */
typedef void node_writer(const struct lister *lister, const struct fm_node *node, const char *mark);
typedef void port_writer(const struct lister *lister, const struct fm_port *port, const char *mark);
/* Called for a node that both fabrics have, if it changed. */
typedef void change_writer(const struct lister *lister, const struct fm_node *before,
                           const struct fm_node *after);

/* listing.c */
bool listing_has_links(const struct lister *lister);
/* Walks the chosen nodes of one type, or with FM_NODE_UNKNOWN of all. */
const struct fm_node *listing_next(const struct lister *lister, const struct fm_fabric *fabric,
                                   enum fm_node_type type, const struct fm_node *previous);
void listing_each(const struct lister *lister, enum fm_node_type type, node_writer *write);
bool listing_shows_port(const struct lister *lister, const struct fm_port *port);

/* listing_changes.c */
void listing_each_change(const struct lister *lister, enum fm_node_type type, node_writer *write,
                         change_writer *write_change);
bool listing_port_changed(const struct lister *lister, const struct fm_port *before,
                          const struct fm_port *after);
/* As text: the node's heading, then both forms of each port that changed. */
void listing_write_change(const struct lister *lister, const struct fm_node *before,
                          const struct fm_node *after, node_writer *write_heading,
                          port_writer *write_port);

/* listing_topology.c. chassis is 0 for a node in none. */
void listing_write_record(const struct lister *lister, const struct fm_node *node, size_t chassis);
bool listing_write_topology(const struct lister *lister, struct fm_error *error);
/* As on a record's Switch, Ca or Rt line: the name in quotes, and a switch's port 0. */
void listing_write_summary(const struct lister *lister, const struct fm_node *node);
const char *listing_keyword(enum fm_node_type type);
/* "4x" and "HDR", with this between them. */
void listing_write_rate(const struct lister *lister, const struct fm_port *port, const char *gap);

/* listing_chassis.c */
bool listing_write_chassis(const struct lister *lister, struct fm_error *error);

/* listing_lines.c */
void listing_write_ports(const struct lister *lister);
void listing_write_models(const struct lister *lister);
void listing_write_nodes(const struct lister *lister);
bool listing_write_probes(const struct lister *lister, struct fm_error *error);

/* listing_links.c */
void listing_write_links(const struct lister *lister);

/* listing_json.c */
bool listing_write_json(struct lister *lister, struct fm_error *error);

#endif
