/*
 * Ports that are down where the fabric shows that a link belongs. The evidence is what a port has
 * counted, where like switches have links, and how many adapters like hosts have.
 */
#ifndef CHECK_RULES_VACANCIES_H
#define CHECK_RULES_VACANCIES_H

#include "check/groups.h"

enum { MOST_LOST_ADAPTERS = 16 };

struct short_host {
    const struct fm_node *node;    /* its first adapter */
    const struct fm_node *example; /* that of a like host with the usual number; may be NULL */
    size_t like_hosts;             /* that have that number */
    unsigned usual;
    const struct fm_port *ports[MOST_LOST_ADAPTERS]; /* where its links belong */
    unsigned located, unlocated;
    unsigned beyond_leaves; /* of the unlocated: as many as its neighbours lack too */
    bool is_plain;          /* hosts are not built so, whatever else is wrong */
    bool is_cut_off;        /* a lost leaf accounts for beyond_leaves */
};

struct short_hosts {
    ARRAY(struct short_host) list;
};

static inline bool is_open_vacancy(const struct check *check, const struct fm_port *port)
{
    return is_marked(check, port, MARK_VACANT) && !is_marked(check, port, MARK_EXPLAINED);
}

/* Marks a port that is down, and the other end of its cable, as explained. */
static inline void explain_cable(struct check *check, const struct fm_port *port)
{
    mark_port(check, port, MARK_EXPLAINED);
    if (facts_at(check, port)->far)
        mark_port(check, facts_at(check, port)->far, MARK_EXPLAINED);
}

/* cable_ends.c: finds the `far` of ports that are down. */
void pair_cable_ends(struct check *check);

/* short_hosts.c: finds the `host` of ports that are down. The caller frees the items. */
void short_hosts_find(struct short_hosts *hosts, struct check *check);

/*
 * holes.c. Whether a port that is down, and leads up or down, lies in a hole of the size that a
 * whole switch leaves. *name becomes the name that this switch would have, or "".
 */
bool is_in_hole(const struct check *check, const struct fm_port *port, struct fm_label *name);

/* lost_adapters.c */
void report_short_hosts(struct check *check, const struct short_hosts *hosts);

/* lost_switches.c */
void report_lost_switches(struct check *check, struct short_hosts *hosts);

/* down_links.c: what is left when all other rules have run. */
void report_down_links(struct check *check);
/* "leaf1 port 4", "spine2 port 1" or "node7", as far as it can be told; else "". */
struct fm_label former_end_label(const struct check *check, const struct fm_port *port);
/* Places a port that is down, and then whatever is known of its other end. */
void place_down_link(struct check *check, const struct fm_port *port);

/* settling.c. These end the newest finding's advice with the term that silences it. */
void offer_to_ignore_ports(struct check *check); /* all its places must be ports of the fabric */
void offer_to_ignore_hosts(struct check *check, struct group hosts);

#endif
