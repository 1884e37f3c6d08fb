#include <private/lost_links.h>

const struct fm_seen_link *lost_link_next(const struct fm_monitor *monitor,
                                          const struct fm_port *only,
                                          const struct fm_seen_link *previous)
{
    const struct fm_seen_link *link = previous;
    while ((link = fm_monitor_next_link(monitor, link)))
        if (link->went_down && (!only || link->went_down == only))
            return link;
    return NULL;
}

const struct fm_seen_end *lost_link_peer(const struct fm_seen_link *link)
{
    const struct fm_port *port = link->went_down;
    const struct fm_seen_end *first = &link->ends[0];
    bool is_first =
        first->port == port->number && first->guid == (port->guid ? port->guid : port->node->guid);
    return &link->ends[is_first];
}
