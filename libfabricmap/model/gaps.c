/* The record of what could not be read. */
#include "mad/pkey.h"
#include "model/build.h"
#include "model/parts.h"

bool fabric_add_gap(struct fm_fabric *fabric, struct fm_gap gap)
{
    return ARRAY_PUSH(fabric->gaps, gap);
}

static int compare_gaps(const void *left, const void *right)
{
    const struct fm_gap *a = left;
    const struct fm_gap *b = right;
    if (a->node != b->node)
        return COMPARE(a->node->index, b->node->index);
    if (a->port != b->port)
        return COMPARE(a->port ? a->port->number : -1, b->port ? b->port->number : -1);
    return COMPARE(gap_key(a), gap_key(b));
}

void fabric_keep_gaps(struct fm_fabric *fabric, bool (*keep)(const struct fm_gap *gap))
{
    size_t kept = 0;
    for (size_t i = 0; i < fabric->gaps.count; i++)
        if (keep(&fabric->gaps.items[i]))
            fabric->gaps.items[kept++] = fabric->gaps.items[i];
    fabric->gaps.count = kept;
}

void fm_fabric_narrow(struct fm_fabric *fabric, unsigned parts)
{
    parts = parts_with_needs(parts);
    fabric->parts &= parts;
    size_t kept = 0;
    for (size_t i = 0; i < fabric->gaps.count; i++)
        if (gap_part(&fabric->gaps.items[i]) & parts)
            fabric->gaps.items[kept++] = fabric->gaps.items[i];
    fabric->gaps.count = kept;
}

static bool is_unfilled(const struct fm_gap *gap)
{
    return !gap->port || gap->attribute != FM_ATTR_NODE_INFO || !gap->port->peer;
}

void fabric_tidy_gaps(struct fm_fabric *fabric)
{
    fabric_keep_gaps(fabric, is_unfilled);
    ARRAY_SORT(fabric->gaps, compare_gaps);
    struct fm_gap *gaps = fabric->gaps.items;
    size_t kept = 0;
    for (size_t i = 0; i < fabric->gaps.count; i++)
        if (!kept || compare_gaps(&gaps[kept - 1], &gaps[i]))
            gaps[kept++] = gaps[i];
    fabric->gaps.count = kept;
}

size_t fm_fabric_gap_count(const struct fm_fabric *fabric)
{
    return fabric->gaps.count;
}

const struct fm_gap *fm_fabric_gap(const struct fm_fabric *fabric, size_t index)
{
    return index < fabric->gaps.count ? &fabric->gaps.items[index] : NULL;
}

static struct fm_label cause_label(const struct fm_gap *gap)
{
    switch (gap->cause) {
    case FM_ERROR_NO_ANSWER:
        return fm_label_format("no answer");
    case FM_ERROR_REFUSED:
        return fm_status_label(gap->mad_status);
    case FM_ERROR_BAD_REPLY:
        return fm_label_format("the answer made no sense");
    case FM_ERROR_STOPPED:
        return fm_label_format("the scan was stopped");
    case FM_ERROR_CHANGED:
        return fm_label_format("it changed during the scan");
    case FM_ERROR_INPUT:
        return fm_label_format("no LID or route reaches it");
    default:
        return fm_label_format("not read");
    }
}

static struct fm_label planes_gap_label(const struct fm_gap *gap)
{
    struct fm_label planes = planes_label(gap->selector & ~PLANES_STRAY);
    if (!gap->port)
        return fm_label_format("%s of the XDR switches: no link leads there from here",
                               planes.text);
    return fm_label_format("%s of %s: %s", planes.text, fm_port_label(gap->port).text,
                           gap->selector & PLANES_STRAY
                               ? "the planes of this port do not lead to one place"
                               : cause_label(gap).text);
}

static struct fm_label partition_label(const struct fm_gap *gap)
{
    const char *what = gap->attribute == FM_ATTR_PORT_COUNTERS ? "counters" : "vendor data";
    unsigned partition = gap->mad_status & PKEY_PARTITION;
    if (gap->mad_status & PKEY_FULL_MEMBER)
        return fm_label_format("the %s of the nodes outside partition 0x%04x, whose P_Key was "
                               "used; run this on another host, or choose another P_Key",
                               what, partition);
    return fm_label_format(
        "the %s of the limited members of partition 0x%04x: this host is one too, and two of them "
        "cannot talk; run this on a full member, such as the SM's host, or choose another P_Key",
        what, partition);
}

struct fm_label fm_gap_label(const struct fm_gap *gap)
{
    if (is_gap_of_planes(gap))
        return planes_gap_label(gap);
    if (gap->cause == FM_ERROR_PARTITION)
        return partition_label(gap);
    if (gap->cause == FM_ERROR_LOCAL)
        return fm_label_format("%s of any node: no subnet manager has set up the local port",
                               attribute_key_label(gap_key(gap)).text);
    if (gap->attribute == FM_ATTR_PATH_RECORD)
        return fm_label_format("a path from the SA: %s", cause_label(gap).text);
    struct fm_label place = gap->port ? fm_port_label(gap->port) : fm_node_label(gap->node);
    if (gap->port && gap->attribute == FM_ATTR_NODE_INFO)
        return fm_label_format("the node beyond %s: %s", place.text, cause_label(gap).text);
    return fm_label_format("%s of %s: %s", attribute_key_label(gap_key(gap)).text, place.text,
                           cause_label(gap).text);
}
