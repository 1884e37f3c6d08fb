#include "check/groups.h"

#include <private/panel.h>

#include <stdlib.h>
#include <string.h>

enum { LISTED = 4 };

void suspect(struct check *check, struct suspects *suspects, struct suspect one)
{
    check_allocated(check, ARRAY_PUSH(suspects->list, one));
}

const char *keep_evidence(struct check *check, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = arena_format_clean(&check->arena, format, args);
    va_end(args);
    return check_allocated(check, text) ? text : "";
}

static int by_weight_and_name(const void *left, const void *right)
{
    const struct suspect *a = left;
    const struct suspect *b = right;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : ports_by_name(a->port, b->port);
}

static int by_group(const void *left, const void *right)
{
    const struct suspect *a = left;
    const struct suspect *b = right;
    if (a->cause != b->cause)
        return a->cause && b->cause ? nodes_by_name(a->cause, b->cause)
                                    : COMPARE(!a->cause, !b->cause);
    return a->kind != b->kind ? COMPARE(a->kind, b->kind) : by_weight_and_name(a, b);
}

static void report_runs(struct check *check, struct suspects *suspects, group_reporter *report,
                        bool needs_cause)
{
    const struct suspect *all = suspects->list.items;
    for (size_t first = 0, end = 0; first < suspects->list.count; first = end) {
        end++;
        while (end < suspects->list.count && (all[first].cause || !needs_cause) &&
               all[end].cause == all[first].cause && all[end].kind == all[first].kind)
            end++;
        report(check, (struct group){&all[first], end - first});
    }
    free(suspects->list.items);
    *suspects = (struct suspects){0};
}

struct group suspects_sort(struct suspects *suspects)
{
    ARRAY_SORT(suspects->list, by_group);
    return (struct group){suspects->list.items, suspects->list.count};
}

void report_by_kind(struct check *check, struct suspects *suspects, group_reporter *report)
{
    suspects_sort(suspects);
    report_runs(check, suspects, report, false);
}

void report_singly(struct check *check, struct suspects *suspects, group_reporter *report)
{
    ARRAY_SORT(suspects->list, by_weight_and_name);
    report_runs(check, suspects, report, true);
}

static struct key cause_key(const struct check *check, const struct suspect *one,
                            const struct fm_port *end)
{
    return KEY(COUNTED_CAUSES, one->kind, facts_of(check, end->node)->machine);
}

/* How many suspects the machine at this end accounts for; 0 if too few of its links to blame it. */
static size_t blame(const struct check *check, const struct suspect *one, const struct fm_port *end)
{
    if (!end)
        return 0;
    size_t count = count_of(check, cause_key(check, one, end));
    size_t links = links_of_machine(check, end->node);
    return (count >= MANY && 2 * count >= links) || (count > 1 && count >= links) ? count : 0;
}

static void find_causes(struct check *check, struct suspects *suspects)
{
    dictionary_clear(&check->counts);
    FOR_EACH_ITEM (one, suspects->list) {
        count_up(check, cause_key(check, one, one->port));
        if (one->port->peer && one->port->peer->node != one->port->node)
            count_up(check, cause_key(check, one, one->port->peer));
    }
    FOR_EACH_ITEM (one, suspects->list) {
        const struct fm_port *end = one->port;
        if (blame(check, one, end->peer) > blame(check, one, end))
            end = end->peer;
        if (blame(check, one, end))
            one->cause = machine_of(check, end->node);
    }
    dictionary_clear(&check->counts);
    suspects_sort(suspects);
}

void report_by_cause(struct check *check, struct suspects *suspects, group_reporter *report)
{
    find_causes(check, suspects);
    report_runs(check, suspects, report, true);
}

void report_by_few_causes(struct check *check, struct suspects *suspects, group_reporter *report)
{
    find_causes(check, suspects);
    struct suspect *all = suspects->list.items;
    size_t causes = 0;
    for (size_t i = 0; i < suspects->list.count; i++)
        causes += !i || all[i].cause != all[i - 1].cause;
    for (size_t i = 0; causes >= MANY && i < suspects->list.count; i++)
        all[i].cause = NULL;
    report_by_kind(check, suspects, report);
}

struct fm_label link_label(const struct fm_port *port)
{
    if (!port->peer)
        return fm_port_label(port);
    return fm_label_format("%s to %s", fm_port_label(port).text, fm_port_label(port->peer).text);
}

struct fm_label end_port_label(const struct fm_port *port)
{
    return is_switch(port->node) ? fm_node_label(port->node) : fm_port_label(port);
}

struct fm_label position_label(const struct fm_port *port)
{
    if (!is_switch(port->node) && port->peer)
        return fm_label_format("at %s", fm_port_label(port->peer).text);
    FOR_EACH_PORT_OF (own, port->node)
        if (own->peer && !fm_node_is_aggregation(own->peer->node))
            return fm_label_format("linked to %s", fm_port_label(own->peer).text);
    return fm_label_format("with no link");
}

struct fm_label name_and_position(const struct fm_port *port)
{
    return fm_label_format("%s (%s)", end_port_label(port).text, position_label(port).text);
}

struct fm_label findable_label(const struct fm_port *port)
{
    return (fm_node_has_factory_name(port->node) ? name_and_position : end_port_label)(port);
}

struct fm_label machine_label(const struct fm_node *node)
{
    if (is_switch(node) || fm_node_has_factory_name(node))
        return fm_node_label(node);
    return fm_node_host(node);
}

struct fm_label host_label(const struct fm_port *port)
{
    return machine_label(port->node);
}

const char *device_name(const struct fm_node *adapter)
{
    return strchr(adapter->name, ' ') + 1;
}

void append_list(struct check *check, struct group group, port_labeller *label)
{
    for (size_t i = 0; i < group.count && i < LISTED; i++) {
        const struct suspect *member = &group.members[i];
        fm_findings_append(check->findings, "%s%s", i ? ", " : "", label(member->port).text);
        if (member->evidence)
            fm_findings_append(check->findings, " (%s)", member->evidence);
    }
    if (group.count > LISTED)
        fm_findings_append(check->findings, " and %zu more", group.count - LISTED);
}

struct group take_ports(struct group *ports, enum reach reach)
{
    const struct suspect *first = ports->members;
    size_t count = 1;
    while (count < ports->count && first[count].port->node == first->port->node &&
           (reach == OF_ONE_NODE || first[count].port->number == first->port->number + count))
        count++;
    *ports = (struct group){first + count, ports->count - count};
    return (struct group){first, count};
}

static void append_numbers(struct check *check, struct group ports)
{
    fm_findings_append(check->findings, " port%s", ports.count > 1 ? "s" : "");
    for (const char *joint = ""; ports.count; joint = ",") {
        struct group row = take_ports(&ports, IN_A_ROW);
        fm_findings_append(check->findings, "%s %s", joint,
                           port_number_label(row.members->port).text);
        if (row.count > 1)
            fm_findings_append(check->findings, " %s %s", row.count > 2 ? "to" : "and",
                               port_number_label(row.members[row.count - 1].port).text);
    }
}

void append_ports(struct check *check, struct group group)
{
    enum { LISTED_SWITCHES = 3 };
    size_t switches = 0;
    while (group.count) {
        struct group ports = take_ports(&group, OF_ONE_NODE);
        if (switches++ >= LISTED_SWITCHES)
            continue;
        fm_findings_append(check->findings, "%s%s", switches > 1 ? ", " : "",
                           fm_node_label(ports.members->port->node).text);
        append_numbers(check, ports);
    }
    if (switches > LISTED_SWITCHES)
        fm_findings_append(check->findings, ", and more on %s",
                           count_label(switches - LISTED_SWITCHES, "other switch").text);
}

void place_links(struct check *check, struct group group)
{
    for (size_t i = 0; i < group.count; i++)
        fm_findings_at_link(check->findings, group.members[i].port);
}

void place_end_ports(struct check *check, struct group group)
{
    for (size_t i = 0; i < group.count; i++) {
        const struct fm_port *port = group.members[i].port;
        if (is_switch(port->node))
            fm_findings_at_node(check->findings, port->node);
        else
            fm_findings_at_port(check->findings, port);
    }
}

struct fm_label links_label(struct group group)
{
    const struct fm_node *cause = group.members->cause;
    return fm_label_format("%zu links%s%s", group.count, cause ? " of " : "",
                           cause ? machine_label(cause).text : "");
}
