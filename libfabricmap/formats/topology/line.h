/* The syntax of one line of ibnetdiscover's or ibsim's topology text. */
#ifndef FORMATS_TOPOLOGY_LINE_H
#define FORMATS_TOPOLOGY_LINE_H

#include <fabricmap/fabric.h>

/* Whatever a line does not give is NULL, FM_UNKNOWN, or 0 for a GUID. */

/* The "vendid=" lines and their like, which come before a node's own line. */
struct node_identity {
    int32_t vendor_id, device_id;
    uint64_t guid, system_guid, port0_guid;
};

struct line_address {
    int32_t lid;
    int lmc;
};

/* Switch 36 "S-0002c903007b78b0"  # "leaf1" enhanced port 0 lid 19 lmc 0 */
struct node_line {
    enum fm_node_type type;
    unsigned port_count;
    const char *id, *description;
    uint64_t guid_in_id;
    int enhanced_port0;
    struct line_address address;
};

/* [1](c42a103008b40d0) "S-0002c903007b78b0"[8]  # lid 101 lmc 0 "leaf1" lid 19 4xFDR */
struct port_line {
    unsigned number, peer_number;
    uint64_t guid, peer_guid;
    const char *peer_id;
    struct line_address address;
    struct fm_rate rate;
    bool names_peer_lid; /* as ibnetdiscover does, and people do not */
    bool is_blank;       /* its rate is "?????", as a PortInfo of zeros is printed */
};

enum line_match {
    LINE_OTHER, /* not this kind of line, and left unchanged */
    LINE_READ,
    LINE_DAMAGED,
    LINE_BAD_GUID,
};

/* The results point into the line, which these cut up. */
enum line_match identity_line_parse(char *line, struct node_identity *identity);
enum line_match node_line_parse(char *line, struct node_line *node);
enum line_match port_line_parse(char *line, struct port_line *port);

/* Whether ibsim would take the line as an "include" or a "do". */
bool line_is_ibsim_command(char *line);

#endif
