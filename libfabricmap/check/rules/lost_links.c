/* Links that went down between two readings and stayed down, so that no counter was read. */
#include "check/groups.h"
#include "check/rules/period.h"

static bool is_down(const struct fm_port *port)
{
    return port && port->physical_state && port->physical_state != FM_PHYSICAL_DISABLED &&
           !fm_port_is_up(port);
}

static const struct fm_port *former_peer(const struct period *period, const struct fm_port *port)
{
    const struct fm_port *earlier = match_port(&period->match, AFTER, port);
    return earlier ? earlier->peer : NULL;
}

static void place_lost_link(struct check *check, const struct fm_port *port)
{
    const struct fm_port *former = former_peer(check->period, port);
    const struct fm_port *present =
        former ? match_port(&check->period->match, BEFORE, former) : NULL;
    fm_findings_at_port(check->findings, port);
    if (present)
        fm_findings_at_port(check->findings, present);
    else if (former)
        fm_findings_at(check->findings, former->node->name, former->node->guid,
                       is_switch(former->node) ? 0 : former->guid, former->number);
}

static void report_lost(struct check *check, struct group group)
{
    const struct suspect *first = group.members;
    if (group.count == 1) {
        fm_findings_add(check->findings, "link-flapping", FM_SEVERITY_ERROR,
                        "%s %s went down between the two readings, and is still down",
                        fm_port_label(first->port).text, first->evidence);
    } else {
        fm_findings_add(check->findings, "link-flapping", FM_SEVERITY_ERROR,
                        "%s left the fabric between the two readings, and %zu links are down: ",
                        machine_label(first->cause).text, group.count);
        append_list(check, group, fm_port_label);
    }
    fm_findings_advise(check->findings, "If nobody restarted or unplugged it, check the power at "
                                        "the far end, then the cable.");
    for (size_t i = 0; i < group.count; i++)
        place_lost_link(check, group.members[i].port);
}

void check_lost_links(const struct period *period)
{
    struct check *check = period->now;
    struct suspects alone = {0};
    struct suspects with_node = {0};
    FOR_EACH_PORT (port, check->fabric) {
        const struct fm_port *former = is_down(port) ? former_peer(period, port) : NULL;
        if (!former || fm_node_is_aggregation(former->node))
            continue;
        const struct fm_port *present = match_port(&period->match, BEFORE, former);
        mark_port(check, port, MARK_EXPLAINED);
        if ((is_down(present) && !leads_link(former->peer)) ||
            (present && present->physical_state == FM_PHYSICAL_DISABLED))
            continue;
        struct suspect one = {port, .evidence =
                                        keep_evidence(check, "to %s", fm_port_label(former).text)};
        if (!present)
            one.cause = fm_fabric_node(period->before.fabric,
                                       facts_of(&period->before, former->node)->machine);
        suspect(check, present ? &alone : &with_node, one);
    }
    report_by_kind(check, &with_node, report_lost);
    report_singly(check, &alone, report_lost);
}
