/* The output of "ibnetdiscover -p": a line for each port, and none for a node. */
#ifndef FORMATS_TOPOLOGY_PORT_LIST_H
#define FORMATS_TOPOLOGY_PORT_LIST_H

#include "formats/text_reader.h"
#include "formats/topology/line.h"
#include "formats/topology/link_ends.h"

/* All zeros is an empty list. */
struct port_list {
    ARRAY(struct port_row) rows;
    struct listed_node *nodes;
    struct arena arena;
};

struct listed_port {
    enum fm_node_type type;
    unsigned number;
    int32_t lid;
    uint64_t guid;
    const char *guid_text;
};

struct port_row {
    struct listed_port port, peer; /* with no link, the peer's type is unknown */
    struct fm_rate rate;
    const char *description;
    unsigned line;
    struct listed_node *node;
};

/* The row points into the line, which this cuts up. */
enum line_match port_row_parse(char *line, struct port_row *row);

bool port_list_add(struct port_list *list, struct port_row row, struct fm_error *error);

/* Makes the nodes, whose sizes are only known at the end, and adds their links to ends. */
bool port_list_build(const struct port_list *list, struct fm_fabric *fabric, struct link_ends *ends,
                     struct fm_error *error);

/* After port_list_build, records the linked ports whose PortInfo was printed as zeros. */
bool port_list_add_blank_ports(const struct port_list *list, struct text_reader *reader);

void port_list_free(struct port_list *list);

#endif
