/* Adapters with a P_Key that the switch port facing them lacks. */
#include "check/groups.h"
#include "check/rules/link_states.h"

#include <limits.h>

/* The top bit of a P_Key tells full from limited members, and partition 0 is an empty entry. */
enum { PARTITIONS = 0x8000 };

#define ENFORCEMENT_IN_AND_OUT FM_FIELD(43, 4, 2)

struct table {
    const uint8_t *bytes;
    size_t count;
};

struct partition_set {
    uint8_t bits[PARTITIONS / CHAR_BIT];
};

static struct table table_of(const struct fm_port *port)
{
    size_t length;
    const uint8_t *bytes = fm_port_attribute(port, FM_ATTR_PKEY_TABLE, &length);
    return (struct table){bytes, length / sizeof(uint16_t)};
}

static unsigned partition_at(struct table table, size_t index)
{
    return (unsigned)fm_field_get(table.bytes + index * sizeof(uint16_t), FM_FIELD(0, 1, 15));
}

/* False if it was there already. */
static bool add(struct partition_set *set, unsigned partition)
{
    uint8_t bit = (uint8_t)(1U << partition % CHAR_BIT);
    bool is_new = !(set->bits[partition / CHAR_BIT] & bit);
    set->bits[partition / CHAR_BIT] |= bit;
    return is_new;
}

/* An SM need not write the table of a port that checks no P_Keys. */
static bool lets_all_through(const struct fm_port *port)
{
    const uint8_t *info = fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL);
    return info && !fm_field_get(info, ENFORCEMENT_IN_AND_OUT);
}

/* Its evidence lists the P_Keys that the switch port lacks, or is NULL. */
static struct suspect compare_tables(struct check *check, const struct fm_port *port)
{
    struct table at_switch = table_of(port);
    struct table at_adapter = table_of(port->peer);
    struct partition_set seen = {{0}};
    add(&seen, 0);
    for (size_t i = 0; i < at_switch.count; i++)
        add(&seen, partition_at(at_switch, i));
    struct suspect one = {.port = port};
    size_t missing = 0;
    for (size_t i = 0; i < at_adapter.count; i++) {
        unsigned partition = partition_at(at_adapter, i);
        if (!add(&seen, partition) || missing++ >= MANY)
            continue;
        one.kind = one.kind * PARTITIONS + partition;
        one.evidence = keep_evidence(check, "%s%s0x%04x", one.evidence ? one.evidence : "",
                                     one.evidence ? ", " : "", partition);
    }
    if (missing > MANY)
        one.evidence = keep_evidence(check, "%s and more", one.evidence);
    return one;
}

static void report_mismatch(struct check *check, struct group group)
{
    const struct suspect *first = group.members;
    fm_findings_add(check->findings, "partition-mismatch", FM_SEVERITY_WARNING,
                    "%s has P_Key %s, which the switch port facing it, %s, lacks",
                    fm_port_label(first->port->peer).text, first->evidence,
                    fm_port_label(first->port).text);
    if (group.count > 1)
        fm_findings_append(check->findings, "; so it is with %s",
                           count_label(group.count - 1, "other adapter").text);
    fm_findings_advise(check->findings,
                       "The switch drops those packets. Check the SM's "
                       "partitions.conf and the size of the switch's table, then make it sweep.");
    place_links(check, group);
}

void check_partitions(struct check *check)
{
    struct suspects suspects = {0};
    size_t without_table = 0;
    size_t unenforced = 0;
    FOR_EACH_LINK (port, check->fabric) {
        if (!is_switch(port->node) || is_switch(port->peer->node))
            continue;
        if (!table_of(port).count || !table_of(port->peer).count || link_is_waiting(port)) {
            without_table++;
            continue;
        }
        struct suspect one = compare_tables(check, port);
        if (one.evidence && lets_all_through(port))
            unenforced++;
        else if (one.evidence)
            suspect(check, &suspects, one);
    }
    report_by_kind(check, &suspects, report_mismatch);
    if (unenforced)
        fm_findings_skip(
            check->findings, "partitions",
            "on %s, the switch port enforces no partitions, so the P_Keys that it lacks do no harm",
            count_label(unenforced, "link").text);
    if (without_table)
        fm_findings_skip(check->findings, "partitions",
                         "on %s, an end has no P_Key table that an SM has set",
                         count_label(without_table, "link").text);
}
