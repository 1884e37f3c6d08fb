#include "formats/topology/gap_comments.h"

#include "formats/cursor.h"
#include "formats/snapshot/snapshot.h"

#define KEYWORD "unread:"

static uint64_t port_guid_of(const struct fm_gap *gap)
{
    const struct fm_port *port = gap->port;
    for (unsigned number = 0; (!port || !port->guid) && number <= gap->node->port_count; number++)
        port = fm_node_port(gap->node, number);
    return port ? port->guid : 0;
}

/* Four words, since infiniband_exporter takes any longer line of a port list for a port. */
void gap_comments_write(const struct fm_fabric *fabric, bool by_port_guid, FILE *stream)
{
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(fabric, i)); i++) {
        if (gap_part(gap) != FM_PART_PORT_INFO)
            continue;
        const char *cause = snapshot_cause_name(gap->cause);
        fprintf(stream, "#" KEYWORD " %s%s %s %s\n",
                fm_guid_label(by_port_guid ? port_guid_of(gap) : gap->node->guid).text,
                gap->port ? fm_label_format("[%u]", gap->port->number).text : "",
                fm_attribute_label(gap->attribute).text, cause ? cause : "unknown");
    }
}

/* What only a later release reads is still a gap in the map. */
static enum fm_attribute attribute_named(const char *name)
{
    static const enum fm_attribute others[] = {FM_ATTR_NODE_INFO, FM_ATTR_NODE_DESCRIPTION,
                                               FM_ATTR_SWITCH_INFO, FM_ATTR_MELLANOX_PORT_INFO};
    for (size_t i = 0; name && i < COUNT_OF(others); i++)
        if (strcmp(name, fm_attribute_label(others[i]).text) == 0)
            return others[i];
    return FM_ATTR_PORT_INFO;
}

bool gap_comments_add(struct gap_comments *comments, char *text)
{
    struct commented_gap gap = {.port = FM_UNKNOWN};
    uint64_t number;
    if (!take_between(&text, KEYWORD, 16, UINT64_MAX, &gap.guid, ""))
        return true;
    if (take_between(&text, "[", 10, FM_MAX_PORT, &number, "]"))
        gap.port = (int)number;
    gap.attribute = attribute_named(take_word(&text));
    const char *cause = take_word(&text);
    for (unsigned kind = 1; cause && snapshot_cause_name(kind); kind++)
        if (strcmp(cause, snapshot_cause_name(kind)) == 0)
            gap.cause = kind;
    return ARRAY_PUSH(comments->gaps, gap);
}

static int compare_guids(const void *left, const void *right)
{
    return COMPARE(((const struct commented_gap *)left)->guid,
                   ((const struct commented_gap *)right)->guid);
}

/* Nodes that share a GUID share its gaps, since the text cannot tell them apart. */
static bool apply_to(const struct gap_comments *comments, struct fm_fabric *fabric,
                     const struct fm_node *node, uint64_t guid)
{
    const struct commented_gap *first = comments->gaps.items;
    const struct commented_gap *at = bsearch(&(struct commented_gap){.guid = guid}, first,
                                             comments->gaps.count, sizeof *first, compare_guids);
    while (at && at > first && at[-1].guid == guid)
        at--;
    for (; at && at < first + comments->gaps.count && at->guid == guid; at++) {
        const struct fm_port *port =
            at->port == FM_UNKNOWN ? NULL : fm_node_port(node, (unsigned)at->port);
        if (!fabric_add_gap(fabric, (struct fm_gap){node, port, at->attribute, .cause = at->cause}))
            return false;
    }
    return true;
}

bool gap_comments_apply(struct gap_comments *comments, struct fm_fabric *fabric)
{
    ARRAY_SORT(comments->gaps, compare_guids);
    bool ok = true;
    const struct fm_node *node;
    for (size_t i = 0; ok && comments->gaps.count && (node = fm_fabric_node(fabric, i)); i++) {
        ok = apply_to(comments, fabric, node, node->guid);
        for (unsigned number = 1; ok && !node->guid && number <= node->port_count; number++)
            if (fm_node_port(node, number)->guid)
                ok = apply_to(comments, fabric, node, fm_node_port(node, number)->guid);
    }
    fabric_tidy_gaps(fabric);
    return ok;
}
