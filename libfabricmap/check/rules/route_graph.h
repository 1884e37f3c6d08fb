/*
 * The switches of a fabric as flat arrays, and walks along their forwarding tables. A channel is
 * one direction of a link: a port of a switch, seen as a way out.
 */
#ifndef CHECK_RULES_ROUTE_GRAPH_H
#define CHECK_RULES_ROUTE_GRAPH_H

#include "check/walks.h"

#include <fabricmap/findings.h>

/* What becomes of a packet. */
enum fate {
    FATE_NO_ENTRY, /* or one that names a port that does not exist */
    FATE_PORT_DOWN,
    FATE_LINK_INACTIVE,
    FATE_MISDELIVERED,
    FATE_LOOP,
    FAULTY_FATES,
    FATE_UNKNOWN = FAULTY_FATES, /* it reaches something that was not read */
    FATE_DELIVERED,
    FATE_FORWARDED, /* to another switch */
};

struct channel {
    const struct fm_port *port;
    struct route_switch *next; /* with FATE_FORWARDED */
    uint8_t fate;              /* of a packet that is not for the end port beyond */
    uint8_t blamed_for;        /* bit n: some route meets enum fate n here */
    uint64_t waits_for[4]; /* bit n: traffic between hosts goes on by port n of the next switch */
};

struct route_end {
    enum fate fate;
    struct channel *last; /* port 0's, if the switch has no way out */
};

struct route_switch {
    const uint8_t *table; /* NULL if it was not read */
    size_t table_length;
    struct channel *channels; /* by port number */
    unsigned port_count;
    unsigned host_count;
    bool may_adapt; /* its model can route adaptively */
    /* What is known about the way on from here to one LID. */
    uint16_t lid;
    struct channel *exit;
    struct route_end end;
};

struct route_graph {
    struct arena arena;
    struct route_switch *switches;
    struct channel *channels;
    struct route_switch **by_node; /* by index; NULL for any other node */
    size_t switch_count, channel_count;
};

/* False when memory runs out. Free its arena in either case. */
bool route_graph_build(struct route_graph *graph, const struct fm_fabric *fabric);

/* Whether an end port has a LID and, unless it is a switch's, an active link to a switch. */
bool route_reaches(const struct fm_port *port);

/* Whether such a port carries data. Switches and aggregation nodes are only managed. */
bool route_is_host(const struct fm_port *port);

/* The highest LID that its LMC gives a port. */
unsigned route_last_lid(const struct fm_port *port);

/*
 * Follows a LID of the target from a switch, and marks the channels that are to blame or that wait
 * for each other. Make all calls for one LID together: they then visit each switch only once.
 */
struct route_end route_follow(struct route_switch *start, uint16_t lid,
                              const struct fm_port *target, bool to_host);

/* Call this before going back to an earlier LID. The marks stay. */
void route_start_over(const struct route_graph *graph);

/* credit_loop.c. Needs the marks of all routes. False when memory runs out. */
bool route_find_credit_loop(const struct route_graph *graph, struct fm_findings *findings);

#endif
