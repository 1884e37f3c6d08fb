/* Names, LIDs and links as every tool of infiniband-diags shows them. */
#ifndef REPORT_CLASSIC_TEXT_H
#define REPORT_CLASSIC_TEXT_H

#include <fabricmap/json.h>
#include <fabricmap/name_map.h>

/* The map's name, or else the description's bytes with a blank for each that is not ASCII text. */
struct fm_label classic_name(const struct fm_name_map *names, const struct fm_node *node);

/* These formats have no way to say "unknown", and use 0. */
static inline int classic_number(int32_t value)
{
    return value < 0 ? 0 : value;
}

/* "Switch", "Channel Adapter" or "Router". */
const char *classic_type_name(enum fm_node_type type);

/* The rate that a port reports, even if it is down. */
struct fm_rate classic_rate(const struct fm_port *port);

enum link_text_flags {
    LINK_TEXT_PEER_GUID = 1 << 0,
    LINK_TEXT_TIMERS = 1 << 1,
    LINK_TEXT_TERSE = 1 << 2, /* as in ibqueryerrors */
};

/* "   3    1[  ] ==( 4X  ...)==>  " and the peer, as in iblinkinfo. The port has a PortInfo. */
void classic_write_link(FILE *stream, const struct fm_name_map *names, const struct fm_port *port,
                        unsigned flags);

#endif
