/* Discovery by directed routes. It needs no SM and no LIDs, and sends no Set. */
#ifndef FABRICMAP_SCAN_H
#define FABRICMAP_SCAN_H

#include <fabricmap/context.h>

FM_BEGIN_DECLS

struct fm_scan_options {
    size_t size;
    /*
     * A set of enum fm_part to read as well; PortInfo is always read. Counters, firmware and the
     * physical layer need LIDs: until an SM has set up the local port, the fabric lacks those parts
     * and has a gap.
     */
    unsigned parts;
    bool idle_ports; /* also read the counters of ports that are down, and of port 0 */
    /* For part of a fabric: start at the end of this route, and go at most this many links on. */
    struct fm_route start;
    unsigned max_hops;
    /* Called after each reply, with the fabric as it stands. */
    void (*progress)(const struct fm_fabric *so_far, void *user);
    void *progress_user;
    /*
     * Keep FEC counters only where they may show a lost block. That takes far fewer MADs, and is
     * enough for fm_check without a baseline, unless a threshold is given for corrections.
     */
    bool only_fec_losses;
};

/*
 * options may be NULL. The caller frees the fabric. Whatever could not be read, also after
 * fm_context_stop, is a gap in it. Fails only if this host fails, or the first node is unreadable.
 */
struct fm_fabric *fm_discover(struct fm_context *context, const struct fm_scan_options *options,
                              struct fm_error *error);

struct fm_physical_options {
    size_t size;
    unsigned parts; /* FM_PART_PHY, FM_PART_CHASSIS or, by default, both */
    /* Which ports to read; by default all. A switch's chassis is read if its port 0 is selected. */
    bool (*select)(const struct fm_port *port, void *user);
    void *select_user;
    bool only_errors; /* just the bit error counters, for a second reading soon after the first */
    bool completes;   /* earlier calls have read all that this one does not select */
    void (*progress)(const struct fm_fabric *so_far, void *user);
    void *progress_user;
};

/*
 * Reads the physical layer of a fabric that this context discovered, by LID and with Gets only, in
 * place of any earlier reading. A node that offers no registers is left out; any other failed read
 * is a gap. The fabric gains the parts only once all of it has been read. options may be NULL.
 * Fails only if this host fails, or no SM has set up the local port.
 */
bool fm_read_physical(struct fm_context *context, struct fm_fabric *fabric,
                      const struct fm_physical_options *options, struct fm_error *error);

/*
 * Reads the unicast forwarding tables of the selected switches, for fm_switch_route, into a fabric
 * that this context discovered. A table that cannot be read is a gap. The fabric does not gain
 * FM_PART_ROUTES, which means every table. Fails if this host fails, or the fabric has no origin.
 */
bool fm_read_routes(struct fm_context *context, struct fm_fabric *fabric,
                    bool (*select)(const struct fm_node *node, void *user), void *user,
                    struct fm_error *error);

/*
 * A shortest directed route from the origin of a discovered fabric to a switch, or to this very
 * port of an adapter. False if there is none.
 */
bool fm_fabric_route(const struct fm_fabric *fabric, const struct fm_port *port,
                     struct fm_route *route);

FM_END_DECLS
#endif
