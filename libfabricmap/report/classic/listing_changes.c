/* What --diff counts as a change. Nodes are matched by GUID. */
#include "report/classic/listing.h"

#include <string.h>

static bool checks(const struct lister *lister, enum fm_listing_check check)
{
    return lister->options.checks & check;
}

static bool description_changed(const struct lister *lister, const struct fm_node *before,
                                const struct fm_node *after)
{
    return checks(lister, FM_LISTING_CHECK_DESCRIPTION) &&
           strcmp(classic_name(NULL, before).text, classic_name(NULL, after).text) != 0;
}

static bool lid_changed(const struct lister *lister, const struct fm_port *before,
                        const struct fm_port *after)
{
    return checks(lister, FM_LISTING_CHECK_LID) && before && after && before->lid != FM_UNKNOWN &&
           after->lid != FM_UNKNOWN && before->lid != after->lid;
}

static bool node_changed(const struct lister *lister, const struct fm_node *before,
                         const struct fm_node *after)
{
    return lid_changed(lister, fm_node_port(before, 0), fm_node_port(after, 0)) ||
           description_changed(lister, before, after);
}

static bool peer_changed(const struct lister *lister, const struct fm_port *before,
                         const struct fm_port *after)
{
    if (!before || !after)
        return before || after;
    return (before->guid && after->guid ? before->guid != after->guid
                                        : before->node->guid != after->node->guid) ||
           lid_changed(lister, before, after) ||
           description_changed(lister, before->node, after->node);
}

bool listing_port_changed(const struct lister *lister, const struct fm_port *before,
                          const struct fm_port *after)
{
    if (checks(lister, FM_LISTING_CHECK_PEER) && peer_changed(lister, before->peer, after->peer))
        return true;
    if (checks(lister, FM_LISTING_CHECK_STATE) && before->state && after->state &&
        before->state != after->state)
        return true;
    return !listing_has_links(lister) && lid_changed(lister, before, after);
}

void listing_write_change(const struct lister *lister, const struct fm_node *before,
                          const struct fm_node *after, node_writer *write_heading,
                          port_writer *write_port)
{
    if (node_changed(lister, before, after)) {
        write_heading(lister, before, REMOVED);
        write_heading(lister, after, ADDED);
    } else {
        write_heading(lister, before, "");
    }
    if (before->port_count != after->port_count) {
        fprintf(lister->stream, REMOVED "numports = %u\n" ADDED "numports = %u\n",
                before->port_count, after->port_count);
        return;
    }
    for (unsigned number = 1; number <= before->port_count; number++) {
        const struct fm_port *was = fm_node_port(before, number);
        const struct fm_port *is = fm_node_port(after, number);
        if (listing_port_changed(lister, was, is)) {
            write_port(lister, was, REMOVED);
            write_port(lister, is, ADDED);
        }
    }
}

static bool has_changed(const struct lister *lister, const struct fm_node *before,
                        const struct fm_node *after)
{
    if (!lister->options.checks)
        return false;
    if (before->port_count != after->port_count || node_changed(lister, before, after))
        return true;
    for (unsigned number = 1; number <= before->port_count; number++)
        if (listing_port_changed(lister, fm_node_port(before, number), fm_node_port(after, number)))
            return true;
    return false;
}

/* Where several nodes have one GUID, the first is matched with the first, and so on. */
static const struct fm_node *counterpart(const struct fm_node *node, const struct fm_fabric *own,
                                         const struct fm_fabric *other)
{
    const struct fm_node *twin = NULL;
    const struct fm_node *match = NULL;
    do {
        twin = fm_fabric_next_with_guid(own, node->guid, twin);
        match = fm_fabric_next_with_guid(other, node->guid, match);
    } while (match && twin != node);
    return match;
}

void listing_each_change(const struct lister *lister, enum fm_node_type type, node_writer *write,
                         change_writer *write_change)
{
    const struct fm_fabric *earlier = lister->options.earlier;
    const struct fm_node *node = NULL;
    while ((node = listing_next(lister, earlier, type, node))) {
        const struct fm_node *after = counterpart(node, earlier, lister->fabric);
        if (!after)
            write(lister, node, REMOVED);
        else if (has_changed(lister, node, after))
            write_change(lister, node, after);
    }
    while ((node = listing_next(lister, lister->fabric, type, node)))
        if (!counterpart(node, lister->fabric, earlier))
            write(lister, node, ADDED);
}
