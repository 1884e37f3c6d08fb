/* Ports that are down and have carried traffic, where no other finding says why. */
#include "check/rules/period.h"
#include "check/rules/vacancies.h"
#include "model/findings.h"

struct fm_label former_end_label(const struct check *check, const struct fm_port *port)
{
    const struct port_facts *facts = facts_at(check, port);
    const struct fm_port *far = former_peer(check->period, port);
    far = far ? far : facts->far;
    if (far)
        return fm_port_label(far);
    return facts->host ? machine_label(facts->host) : (struct fm_label){""};
}

void place_down_link(struct check *check, const struct fm_port *port)
{
    const struct port_facts *facts = facts_at(check, port);
    fm_findings_at_port(check->findings, port);
    if (facts->far) {
        fm_findings_at_port(check->findings, facts->far);
        findings_join_ends(check->findings);
    } else if (facts->host) {
        findings_affect(check->findings, facts->host);
    }
}

static void report_cable(struct check *check, struct group group)
{
    const struct fm_port *port = group.members->port;
    fm_findings_add(check->findings, "link-down", FM_SEVERITY_WARNING,
                    "%s and %s have carried traffic, and are down", fm_port_label(port).text,
                    former_end_label(check, port).text);
    place_down_link(check, port);
    fm_findings_advise(check->findings, "Look for a cable between them that is loose or dead.");
    offer_to_ignore_ports(check);
}

static void report_ends(struct check *check, struct group group)
{
    fm_findings_add(check->findings, "link-down", FM_SEVERITY_WARNING,
                    "%s that carried traffic to another switch %s down: ",
                    count_label(group.count, "port").text, group.count == 1 ? "is" : "are");
    append_ports(check, group);
    place_links(check, group);
    fm_findings_advise(
        check->findings,
        "Follow the cable: it is loose or dead, or the switch at its far end is off.");
    offer_to_ignore_ports(check);
}

static void report_hosts_off(struct check *check, struct group group)
{
    fm_findings_add(check->findings, "link-down", FM_SEVERITY_INFO,
                    "%s to be off, at %s that carried traffic: ",
                    group.count == 1 ? "A host seems" : "Hosts seem",
                    count_label(group.count, "port").text);
    append_ports(check, group);
    place_links(check, group);
    fm_findings_advise(
        check->findings,
        "If a host is running, check its cable. With --baseline, such hosts are named.");
}

static void report_settled(struct check *check, struct group group)
{
    fm_findings_add(check->findings, "link-down", FM_SEVERITY_INFO,
                    "%s that once carried traffic %s already down in the baseline: ",
                    count_label(group.count, "port").text, group.count == 1 ? "was" : "were");
    append_ports(check, group);
    place_links(check, group);
    fm_findings_advise(check->findings, "Check without --baseline to have these judged.");
}

static void judge_isolation(struct check *check)
{
    FOR_EACH_PORT (port, check->fabric)
        if (carries_data(port) || (port->number && !port->peer && fm_port_is_up(port)) ||
            (port->number && is_switch(port->node) && !port->peer &&
             !is_marked(check, port, MARK_VACANT)))
            return;
    const struct fm_port *origin = fm_fabric_origin(check->fabric);
    const struct fm_node *node = origin ? origin->node : fm_fabric_node(check->fabric, 0);
    if (!node)
        return;
    if (!origin && !is_switch(node) && node->port_count == 1)
        origin = fm_node_port(node, 1);
    bool is_port = origin && origin->number;
    fm_findings_add(check->findings, "link-down", FM_SEVERITY_ERROR,
                    "%s has no link, so no fabric was seen from it",
                    (is_port ? fm_port_label(origin) : fm_node_label(node)).text);
    if (is_port)
        fm_findings_at_port(check->findings, origin);
    else
        fm_findings_at_node(check->findings, node);
    fm_findings_advise(check->findings,
                       "Check its cable and its switch, or look from another port or host.");
}

static bool has_counted(const struct fm_port *port)
{
    FOR_EACH_COUNTER (counter)
        if (fm_port_counter(port, counter).value)
            return true;
    return false;
}

void report_down_links(struct check *check)
{
    struct suspects cables = {0};
    struct suspects ends = {0};
    struct suspects hosts = {0};
    struct suspects settled = {0};
    FOR_EACH_PORT (port, check->fabric) {
        const struct port_facts *facts = facts_at(check, port);
        struct suspect one = {.port = port};
        if (!is_open_vacancy(check, port))
            continue;
        if (!is_marked(check, port, MARK_USED)) {
            if (check->options.baseline && has_counted(port))
                suspect(check, &settled, one);
        } else if (facts->lead == LEADS_TO_HOST) {
            suspect(check, &hosts, one);
        } else if (!facts->far) {
            one.cause = facts->lead == LEADS_ACROSS ? NULL : port->node;
            suspect(check, &ends, one);
        } else if (facts->lead == LEADS_UP || !is_marked(check, facts->far, MARK_USED)) {
            suspect(check, &cables, one);
        }
    }
    report_singly(check, &cables, report_cable);
    report_by_kind(check, &ends, report_ends);
    report_by_kind(check, &hosts, report_hosts_off);
    report_by_kind(check, &settled, report_settled);
    judge_isolation(check);
}
