/*
 * Links that are up, with a far end that does not answer. A dead switch shows at every port that
 * leads to it, and nothing says that those lead to one node, so that is told from where they are.
 */
#include "check/groups.h"

/* Where each port number leads, over all switches that have hosts. */
struct habits {
    size_t to_switch[FM_MAX_PORT + 1], to_host[FM_MAX_PORT + 1], silent[FM_MAX_PORT + 1];
};

static bool nearest_link_is_to_switch(const struct fm_port *port)
{
    for (unsigned distance = 1; distance < port->node->port_count; distance++) {
        const struct fm_port *sides[] = {fm_node_port(port->node, port->number - distance),
                                         fm_node_port(port->node, port->number + distance)};
        bool to_switch = false;
        for (size_t i = 0; i < COUNT_OF(sides); i++) {
            const struct fm_port *peer = sides[i] ? sides[i]->peer : NULL;
            if (peer && is_host(peer->node))
                return false;
            to_switch |= peer && is_switch(peer->node);
        }
        if (to_switch)
            return true;
    }
    return false;
}

static bool leads_to_switch(const struct check *check, const struct habits *habits,
                            const struct fm_port *port)
{
    unsigned number = port->number;
    if (!is_switch(port->node))
        return false;
    if (!facts_of(check, port->node)->hosts)
        return true;
    if (habits->to_switch[number] != habits->to_host[number])
        return habits->to_switch[number] > habits->to_host[number];
    /* A spine that every leaf reaches by the same port leaves no example of that port. */
    return (!habits->to_host[number] && habits->silent[number] > 1) ||
           nearest_link_is_to_switch(port);
}

void mark_silent_peers(struct check *check)
{
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(check->fabric, i)); i++)
        if (gap->attribute == FM_ATTR_NODE_INFO && gap->port && !gap->port->peer &&
            fm_port_is_up(gap->port) && gap->cause != FM_ERROR_STOPPED &&
            gap->cause != FM_ERROR_INPUT)
            mark_port(check, gap->port, MARK_SILENT);

    struct habits habits = {0};
    FOR_EACH_PORT (port, check->fabric) {
        if (!is_switch(port->node) || !facts_of(check, port->node)->hosts)
            continue;
        habits.silent[port->number] += is_marked(check, port, MARK_SILENT);
        if (port->peer)
            (is_switch(port->peer->node) ? habits.to_switch : habits.to_host)[port->number]++;
    }
    FOR_EACH_PORT (port, check->fabric)
        if (is_marked(check, port, MARK_SILENT) && leads_to_switch(check, &habits, port))
            mark_port(check, port, MARK_SILENT_SWITCH);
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
    append_errors(check, port);
    fm_findings_advise(check->findings,
                       "Follow the cable: that node is hung or booting, or wants an M_Key (-y). "
                       "Restart it or its driver.");
    fm_findings_at_port(check->findings, port);
}

static void report_hosts(struct check *check, struct group group)
{
    for (size_t i = 0; group.count < MANY && i < group.count; i++)
        report_port(check, group.members[i].port);
    if (group.count < MANY)
        return;
    fm_findings_add(check->findings, "peer-silent", FM_SEVERITY_ERROR,
                    "%zu ports of %s are up, but the nodes at their far ends do not answer: ",
                    group.count, group.members->port->node->name);
    append_list(check, group, fm_port_label);
    fm_findings_advise(check->findings,
                       "Those nodes are hung or booting, or want an M_Key (-y). If they are "
                       "running, restart the switch.");
    place_links(check, group);
}

static void report_switches(struct check *check, struct group group)
{
    if (group.count == 1) {
        report_port(check, group.members->port);
        return;
    }
    fm_findings_add(check->findings, "peer-silent", FM_SEVERITY_ERROR,
                    "%zu ports are up, but what they lead to does not answer; by their place, it "
                    "is a switch, or several: ",
                    group.count);
    append_list(check, group, fm_port_label);
    fm_findings_advise(check->findings,
                       "Follow one of the cables, and restart that switch if it is hung; it may "
                       "also want an M_Key (-y). Nodes that lie only behind it were not checked.");
    place_links(check, group);
}

void check_silent_peers(struct check *check)
{
    struct suspects switches = {0};
    struct suspects hosts = {0};
    FOR_EACH_PORT (port, check->fabric) {
        if (!is_marked(check, port, MARK_SILENT) || is_marked(check, port, MARK_EXPLAINED))
            continue;
        if (is_marked(check, port, MARK_SILENT_SWITCH))
            suspect(check, &switches, (struct suspect){.port = port});
        else
            suspect(check, &hosts, (struct suspect){port, .cause = port->node});
    }
    report_by_kind(check, &switches, report_switches);
    report_by_kind(check, &hosts, report_hosts);
}
