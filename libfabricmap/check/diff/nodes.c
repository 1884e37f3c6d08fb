/* Nodes that were lost, added, replaced or renamed. */
#include "check/diff/diff.h"

#include "model/findings.h"

#include <stdlib.h>
#include <string.h>

enum { LISTED_NAMES = 8 };

/* Nodes that exist at one time only: a dead leaf and all behind it, or the adapters of a host. */
struct group {
    enum moment time;
    ARRAY(const struct fm_node *) nodes;
    size_t switches, others;     /* without aggregation nodes, which come with their switch */
    const struct fm_port *entry; /* a port of a lasting node that leads into the group */
    bool hidden;                 /* it may exist at the other time too, beyond a gap */
    bool has_enabled_entry;
};

static bool is_grouped(const struct diff *diff, enum moment time, const struct fm_node *node)
{
    return *diff->marks[time][node->index] & NODE_GROUPED;
}

static bool join(struct diff *diff, struct group *group, const struct fm_node *node)
{
    *diff->marks[group->time][node->index] |= NODE_GROUPED;
    group->switches += is_switch(node);
    group->others += is_host(node);
    return ARRAY_PUSH(group->nodes, node);
}

static bool follow(struct diff *diff, struct group *group, const struct fm_port *peer)
{
    if (!match_node(&diff->match, group->time, peer->node))
        return is_grouped(diff, group->time, peer->node) || join(diff, group, peer->node);
    group->hidden |= !diff_counterpart_was_read(diff, group->time, peer);
    group->has_enabled_entry |= group->time == AFTER || !diff_was_disabled(diff, peer);
    if (!group->entry)
        group->entry = peer;
    return true;
}

static int compare_members(const void *left, const void *right)
{
    const struct fm_node *a = *(const struct fm_node *const *)left;
    const struct fm_node *b = *(const struct fm_node *const *)right;
    int order = COMPARE(!is_switch(a), !is_switch(b));
    if (!order)
        order = COMPARE(fm_node_is_aggregation(a), fm_node_is_aggregation(b));
    return order ? order : nodes_by_name(a, b);
}

static bool gather(struct diff *diff, struct group *group, const struct fm_node *first)
{
    size_t start = group->nodes.count;
    bool ok = join(diff, group, first);
    for (size_t i = start; ok && i < group->nodes.count; i++)
        FOR_EACH_PORT_OF (port, group->nodes.items[i])
            ok = ok && (!port->peer || follow(diff, group, port->peer));
    ARRAY_SORT(group->nodes, compare_members);
    return ok;
}

/* Each link once, with the group's own end first. Returns whether there was any. */
static bool add_links_of(const struct diff *diff, enum moment time, const struct fm_node *node)
{
    bool linked = false;
    FOR_EACH_PORT_OF (port, node) {
        if (!port->peer || *diff_marks(diff, time, port) & PORT_MOVED)
            continue;
        linked = true;
        const struct fm_node *far = port->peer->node;
        int order =
            far == node ? COMPARE(port->number, port->peer->number) : compare_members(&node, &far);
        if (order < 0 || match_node(&diff->match, time, far))
            diff_at_link(diff, time, port);
    }
    return linked;
}

static void add_places(const struct diff *diff, const struct group *group)
{
    bool linked = false;
    for (size_t i = 0; i < group->nodes.count; i++)
        linked |= add_links_of(diff, group->time, group->nodes.items[i]);
    const struct fm_node *node = group->nodes.items[0];
    if (!linked && group->time == AFTER)
        fm_findings_at_node(diff->findings, node);
    else if (!linked)
        findings_at_former_node(diff->findings, node);
}

static bool is_same_host(const struct fm_node *a, const struct fm_node *b)
{
    return a->type == FM_NODE_ADAPTER && b->type == FM_NODE_ADAPTER &&
           !fm_node_has_factory_name(a) && !fm_node_has_factory_name(b) &&
           strcmp(fm_node_host(a).text, fm_node_host(b).text) == 0;
}

static void describe_one(const struct diff *diff, const struct group *group)
{
    const struct fm_node *node = group->nodes.items[0];
    bool lost = group->time == BEFORE;
    fm_findings_append(diff->findings, "%s is %s", fm_node_label(node).text, lost ? "gone" : "new");
    if (group->entry && !is_switch(node))
        fm_findings_append(diff->findings, "; it %s on %s", lost ? "was" : "is",
                           fm_port_label(group->entry).text);
}

static void describe_many(const struct diff *diff, const struct group *group)
{
    size_t count = group->switches + group->others;
    const struct fm_node *first = group->nodes.items[0];
    if (is_same_host(first, group->nodes.items[count - 1]))
        fm_findings_append(diff->findings, "%zu adapters of %s", count, fm_node_host(first).text);
    else
        fm_findings_append(diff->findings, "%zu switch%s and %zu other node%s", group->switches,
                           group->switches == 1 ? "" : "es", group->others,
                           group->others == 1 ? "" : "s");
    fm_findings_append(diff->findings, " are %s", group->time == BEFORE ? "gone" : "new");
    for (size_t i = 0; i < count && i < LISTED_NAMES; i++)
        fm_findings_append(diff->findings, "%s %s", i ? "," : ":",
                           fm_node_label(group->nodes.items[i]).text);
    if (count > LISTED_NAMES)
        fm_findings_append(diff->findings, " and %zu more", count - LISTED_NAMES);
}

static void report_group(const struct diff *diff, const struct group *group)
{
    size_t count = group->switches + group->others;
    bool lost = group->time == BEFORE;
    if (diff->only_losses &&
        (!count || group->hidden || (group->entry && !group->has_enabled_entry)))
        return;
    if (group->hidden) {
        fm_findings_add_unread(
            diff->findings, "whether %s%s %s", fm_node_label(group->nodes.items[0]).text,
            count > 1 ? fm_label_format(", with %zu more nodes,", count - 1).text : "",
            lost ? "is still there" : "was there before");
        return;
    }
    fm_findings_add(diff->findings, lost ? "node-lost" : "node-added",
                    lost ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING, "%s", "");
    (count > 1 ? describe_many : describe_one)(diff, group);
    if (!lost)
        fm_findings_advise(diff->findings, DIFF_ACCEPT_ADVICE);
    else if (group->switches)
        fm_findings_advise(diff->findings, "Check the switch's power, then its uplinks.");
    else
        fm_findings_advise(diff->findings, "Check that the host is up, then its cable.");
    add_places(diff, group);
}

static bool is_beyond_gap(const struct diff *diff, enum moment time, const struct fm_node *node)
{
    FOR_EACH_PORT_OF (port, node)
        if (port->peer && !diff_counterpart_was_read(diff, time, port->peer))
            return true;
    return false;
}

/* Starts at the first of the nodes, which are sorted, and takes in the others of its host. */
static bool report_from(struct diff *diff, enum moment time, const struct fm_node **nodes,
                        size_t count)
{
    struct group group = {.time = time};
    bool ok = gather(diff, &group, nodes[0]);
    for (size_t i = 1; ok && i < count && is_same_host(nodes[0], nodes[i]); i++)
        if (!is_grouped(diff, time, nodes[i]) &&
            is_beyond_gap(diff, time, nodes[i]) == group.hidden)
            ok = gather(diff, &group, nodes[i]);
    if (ok)
        report_group(diff, &group);
    free(group.nodes.items);
    return ok;
}

bool diff_report_nodes(struct diff *diff, enum moment time)
{
    ARRAY(const struct fm_node *) nodes = {0};
    bool ok = true;
    FOR_EACH_NODE (node, diff->match.fabric[time])
        ok = ok && (match_node(&diff->match, time, node) || ARRAY_PUSH(nodes, node));
    ARRAY_SORT(nodes, compare_members);
    for (size_t i = 0; ok && i < nodes.count; i++)
        ok = is_grouped(diff, time, nodes.items[i]) ||
             report_from(diff, time, &nodes.items[i], nodes.count - i);
    free(nodes.items);
    return ok;
}

static struct fm_label hardware_label(const struct fm_node *node)
{
    uint64_t guid = node->guid;
    for (unsigned number = 1; !guid && number <= node->port_count; number++)
        guid = fm_node_port(node, number)->guid;
    return fm_label_format("%s (%s)", node->name, fm_guid_label(guid).text);
}

static void report_replaced(const struct diff *diff, const struct fm_node *before,
                            const struct fm_node *after)
{
    fm_findings_add(diff->findings, "node-replaced", FM_SEVERITY_WARNING,
                    "%s %s was replaced by %s", fm_node_type_name(after->type),
                    hardware_label(before).text, hardware_label(after).text);
    fm_findings_advise(diff->findings, "Check its firmware, and update what lists the old GUID: "
                                       "node-name maps, partitions and routing files.");
    fm_findings_at_node(diff->findings, after);
}

/* A name map changes names and not descriptions. Saving as text may tidy a description. */
static bool was_renamed(const struct fm_node *before, const struct fm_node *after)
{
    return before->description && after->description &&
           strcmp(before->description, after->description) != 0 &&
           strcmp(before->name, after->name) != 0;
}

void diff_report_replacements(struct diff *diff)
{
    FOR_EACH_NODE (node, diff->match.fabric[AFTER]) {
        const struct fm_node *before = match_node(&diff->match, AFTER, node);
        if (!before || fm_node_is_aggregation(node))
            continue;
        if (match_was_replaced(&diff->match, node)) {
            report_replaced(diff, before, node);
        } else if (was_renamed(before, node)) {
            fm_findings_add(diff->findings, "node-renamed", FM_SEVERITY_INFO, "%s is now called %s",
                            before->name, node->name);
            fm_findings_advise(diff->findings, DIFF_ACCEPT_ADVICE);
            fm_findings_at_node(diff->findings, node);
        }
    }
}
