/*
 * Links that are up, with a far end that does not answer. A hung switch shows at every port that
 * leads to it. Only a baseline can say that those lead to one node; else their place tells.
 */
#include "check/rules/period.h"
#include "check/rules/vacancies.h"
#include "model/findings.h"

static void place_silent_link(struct check *check, const struct fm_port *port)
{
    const struct fm_port *former = former_peer(check->period, port);
    fm_findings_at_port(check->findings, port);
    if (former)
        findings_at_former_port(check->findings, former);
    else if (facts_at(check, port)->host)
        findings_affect(check->findings, facts_at(check, port)->host);
}

static void place_silent_links(struct check *check, struct group group)
{
    for (size_t i = 0; i < group.count; i++)
        place_silent_link(check, group.members[i].port);
}

static void append_errors(struct check *check, const struct fm_port *port)
{
    static const enum fm_counter of_cables[] = {FM_COUNTER_SYMBOL_ERRORS, FM_COUNTER_RECEIVE_ERRORS,
                                                FM_COUNTER_LINK_ERROR_RECOVERIES};
    for (size_t i = 0; i < COUNT_OF(of_cables); i++) {
        uint64_t count = fm_port_counter(port, of_cables[i]).value;
        if (count) {
            fm_findings_append(check->findings, "; the cable may be to blame, as %s is %ju",
                               fm_counter_name(of_cables[i]), (uintmax_t)count);
            return;
        }
    }
}

static void report_port(struct check *check, const struct fm_port *port)
{
    fm_findings_add(check->findings, "peer-silent", FM_SEVERITY_ERROR,
                    "%s is up, but the node at its far end does not answer",
                    fm_port_label(port).text);
    struct fm_label former = former_end_label(check, port);
    if (*former.text)
        fm_findings_append(check->findings, "; it %s %s",
                           former_peer(check->period, port) ? "was" : "is probably an adapter of",
                           former.text);
    append_errors(check, port);
    fm_findings_advise(check->findings,
                       "Follow the cable: that node is hung or booting, or wants an M_Key (-y). "
                       "Restart it or its driver.");
    place_silent_link(check, port);
}

static void report_hosts(struct check *check, struct group group)
{
    for (size_t i = 0; group.count < MANY && i < group.count; i++)
        report_port(check, group.members[i].port);
    if (group.count < MANY)
        return;
    fm_findings_add(check->findings, "peer-silent", FM_SEVERITY_ERROR,
                    "%zu ports of %s are up, but the nodes at their far ends do not answer: ",
                    group.count, fm_node_label(group.members->port->node).text);
    append_list(check, group, fm_port_label);
    fm_findings_advise(check->findings,
                       "Those nodes are hung or booting, or want an M_Key (-y). Look at their "
                       "consoles first; suspect the switch only if they are all running.");
    place_silent_links(check, group);
}

static void report_switches(struct check *check, struct group group)
{
    if (group.count == 1) {
        report_port(check, group.members->port);
        return;
    }
    fm_findings_add(check->findings, "peer-silent", FM_SEVERITY_ERROR, "%zu ports are up, but ",
                    group.count);
    if (group.members->cause)
        fm_findings_append(check->findings, "%s, which they led to, does not answer: ",
                           fm_node_label(group.members->cause).text);
    else
        fm_findings_append(
            check->findings,
            "what they lead to does not answer; by their place, it is a switch, or several: ");
    append_ports(check, group);
    fm_findings_advise(check->findings,
                       "Follow one of the cables, and restart that switch if it is hung; it may "
                       "also want an M_Key (-y). Nodes that lie only behind it were not checked.");
    place_silent_links(check, group);
}

void check_silent_peers(struct check *check)
{
    struct suspects switches = {0};
    struct suspects hosts = {0};
    FOR_EACH_PORT (port, check->fabric) {
        if (!is_marked(check, port, MARK_SILENT) || is_marked(check, port, MARK_EXPLAINED))
            continue;
        const struct fm_port *former = former_peer(check->period, port);
        struct fm_label name = former_end_label(check, port);
        if (is_marked(check, port, MARK_SILENT_SWITCH))
            suspect(check, &switches,
                    (struct suspect){port, .cause = former ? former->node : NULL});
        else
            suspect(check, &hosts,
                    (struct suspect){port, .cause = port->node,
                                     .evidence = *name.text ? keep_evidence(check, "%s", name.text)
                                                            : NULL});
    }
    report_by_kind(check, &switches, report_switches);
    report_by_kind(check, &hosts, report_hosts);
}
