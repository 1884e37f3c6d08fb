/* The syntax of one line of iblinkinfo's output. */
#ifndef FORMATS_LINKINFO_ROW_H
#define FORMATS_LINKINFO_ROW_H

#include "formats/topology/line.h"

/* Switch: 0x0002c90300a00030 leaf1: */
struct linkinfo_heading {
    enum fm_node_type type;
    uint64_t guid; /* of a switch */
    const char *name;
};

struct linkinfo_end {
    uint64_t guid; /* of the port */
    bool has_guid;
    const char *name; /* NULL where the heading has it */
    int32_t lid;
    unsigned number; /* 0 if there is no such end */
};

/* 3 1[  ] ==( 4X 53.125 Gbps Active/ LinkUp)==> 7 1[  ] "node1 mlx5_0" ( ) */
struct linkinfo_row {
    struct linkinfo_end near, far;
    struct fm_rate rate;
    enum fm_port_state state;
    enum fm_physical_state physical_state;
    unsigned line;
};

/* The results point into the line, which these cut up. */
bool linkinfo_heading_parse(char *line, struct linkinfo_heading *heading);
enum line_match linkinfo_row_parse(char *line, struct linkinfo_row *row);

#endif
