/* Rules about the subnet managers and the SA. */
#include "model/managers.h"

#include "check/groups.h"
#include "check/rules/link_states.h"

#include <private/selection.h>

struct election {
    struct fm_sm_list *list;
    size_t in_state[FM_SM_MASTER + 1];
    size_t count;
    struct sa_answer sa;
    uint16_t sm_lid;              /* where the local port expects the master */
    const struct fm_port *sm_end; /* the port with that LID, if it was found */
};

static struct fm_label sm_label(const struct fm_sm *sm)
{
    struct fm_label name = end_port_label(sm->port);
    if (sm->priority == FM_UNKNOWN)
        return name;
    return fm_label_format("%s (priority %d)", name.text, sm->priority);
}

static void place_sm(struct check *check, const struct fm_sm *sm)
{
    fm_findings_at_port(check->findings, sm->port);
}

/* The first of them that is allowed, or else the first. */
static const struct fm_sm *first_allowed(const struct election *election, size_t start, size_t end)
{
    for (size_t i = start; i < end; i++)
        if (!fm_sm_list_get(election->list, i)->unexpected)
            return fm_sm_list_get(election->list, i);
    return fm_sm_list_get(election->list, start);
}

static void report_stray(struct check *check, const struct election *election,
                         const struct fm_sm *sm)
{
    bool is_master = sm->state == FM_SM_MASTER;
    bool has_relief =
        !first_allowed(election, 0,
                       election->in_state[FM_SM_MASTER] + election->in_state[FM_SM_STANDBY])
             ->unexpected;
    fm_findings_add(check->findings, "sm-unexpected", FM_SEVERITY_ERROR,
                    "%s runs a subnet manager, which only %s may do", sm_label(sm).text,
                    check->options.allowed_sms);
    if (is_master || sm->successor)
        fm_findings_append(check->findings, "; it %s", is_master ? "is master" : "would take over");
    fm_findings_advise(check->findings,
                       "It may have other routes and partitions. %s on %s, and keep it from "
                       "starting again: on a host, 'systemctl disable --now opensm'.",
                       is_master && !has_relief ? "Start an SM where it belongs, then stop the one"
                                                : "Stop it",
                       fm_node_host(sm->port->node).text);
    place_sm(check, sm);
}

static void append_waiting_links(struct check *check)
{
    struct link_census census = link_census_of(check->fabric);
    if (census.waiting)
        fm_findings_append(check->findings, "; %zu of %s cannot become Active", census.waiting,
                           count_label(census.up, "link").text);
    else
        fm_findings_append(check->findings,
                           "; traffic still flows, but no link that changes will come back");
}

static void report_unresponsive(struct check *check, const struct election *election,
                                const struct fm_sm *sm)
{
    bool was_master = election->sm_lid && sm->port->lid == election->sm_lid;
    fm_findings_add(check->findings, "sm-unresponsive",
                    check->lacks_master ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING,
                    "%s advertises a subnet manager that %s", end_port_label(sm->port).text,
                    sm->priority == FM_UNKNOWN ? "does not answer" : "reports no valid state");
    if (check->lacks_master) {
        fm_findings_append(check->findings, "%s no other is master",
                           was_master ? "; it was the master, and" : ", and");
        append_waiting_links(check);
    }
    fm_findings_advise(check->findings,
                       "The SM is hung or overloaded. Read its log on %s, and restart it. While it "
                       "hangs, a standby may wait for it and not take over.",
                       fm_node_host(sm->port->node).text);
    place_sm(check, sm);
}

/* No node that answers has the master's LID, so it is likely behind a port whose peer is silent. */
static bool report_hidden_master(struct check *check, const struct election *election)
{
    const struct fm_port *silent = NULL;
    size_t count = 0;
    FOR_EACH_PORT (port, check->fabric) {
        if (is_marked(check, port, MARK_SILENT)) {
            silent = port;
            count++;
        }
    }
    if (!count || !election->sm_lid || election->sm_end)
        return false;
    fm_findings_add(check->findings, "sm-unresponsive", FM_SEVERITY_ERROR,
                    "The master subnet manager at LID %u does not answer, and no other is master; ",
                    election->sm_lid);
    if (count == 1) {
        fm_findings_append(check->findings, "it is probably on or behind the silent node at %s",
                           fm_port_label(silent).text);
        fm_findings_at_port(check->findings, silent);
        mark_port(check, silent, MARK_EXPLAINED);
    } else {
        fm_findings_append(check->findings, "it is probably behind one of %zu silent ports", count);
    }
    append_waiting_links(check);
    fm_findings_advise(check->findings,
                       "Restart the SM's host or switch, or start a subnet manager elsewhere.");
    return true;
}

static void report_missing(struct check *check, const struct election *election)
{
    const struct fm_sm *candidate = fm_sm_list_get(election->list, 0);
    if (candidate) {
        fm_findings_add(check->findings, "sm-missing", FM_SEVERITY_ERROR,
                        "No subnet manager is master: %s is %s", sm_label(candidate).text,
                        fm_sm_state_name(candidate->state));
        place_sm(check, candidate);
        fm_findings_advise(check->findings, "A takeover can take a minute. If this lasts longer, "
                                            "read that SM's log and restart it.");
    } else {
        fm_findings_add(check->findings, "sm-missing", FM_SEVERITY_ERROR,
                        "No subnet manager is running%s",
                        link_census_of(check->fabric).silent ? " on any node that answers" : "");
        if (election->sm_end)
            fm_findings_append(check->findings, " (the last master was %s)",
                               end_port_label(election->sm_end).text);
        fm_findings_advise(check->findings, "Start one: 'systemctl start opensm' on a host, or "
                                            "enable it on a managed switch.");
    }
    append_waiting_links(check);
}

static void judge_no_master(struct check *check, const struct election *election)
{
    if (election->sa.outcome == SA_ANSWERED && !election->count)
        fm_findings_add_unread(check->findings,
                               "the subnet manager at LID %u: its SA answers, but no port that was "
                               "read advertises it",
                               election->sm_lid);
    else if (!election->in_state[FM_SM_UNKNOWN] && !report_hidden_master(check, election))
        report_missing(check, election);
}

static void report_masters(struct check *check, const struct election *election)
{
    size_t count = election->in_state[FM_SM_MASTER];
    fm_findings_add(check->findings, "sm-multiple-masters", FM_SEVERITY_ERROR,
                    "%zu subnet managers act as master: ", count);
    for (size_t i = 0; i < count; i++) {
        const struct fm_sm *sm = fm_sm_list_get(election->list, i);
        fm_findings_append(check->findings, "%s%s", i ? ", " : "", sm_label(sm).text);
        place_sm(check, sm);
    }
    fm_findings_advise(check->findings,
                       "They undo each other's LIDs and routes. Stop all but %s, then compare "
                       "their sm_key and ignore_other_sm settings.",
                       end_port_label(first_allowed(election, 0, count)->port).text);
}

static void report_unexpected_master(struct check *check, const struct election *election,
                                     const struct selection *allowed)
{
    const char *expected = check->options.expected_master;
    const struct fm_sm *master = fm_sm_list_get(election->list, 0);
    const struct fm_sm *sm;
    size_t i = 1;
    while ((sm = fm_sm_list_get(election->list, i)) && !selection_has_node(allowed, sm->port->node))
        i++;
    fm_findings_add(check->findings, "sm-wrong-master", FM_SEVERITY_ERROR,
                    "The master is %s, not %s, ", sm_label(master).text, expected);
    place_sm(check, master);
    if (sm && sm->state) {
        fm_findings_append(check->findings, "which is %s with priority %d",
                           fm_sm_state_name(sm->state), sm->priority);
        place_sm(check, sm);
    } else if (sm) {
        fm_findings_append(check->findings, "whose SM does not answer");
    } else {
        fm_findings_append(check->findings, "%s",
                           !selection_is_empty(allowed)
                               ? "which runs no subnet manager"
                               : "which is not in the fabric under that name");
    }
    fm_findings_advise(check->findings,
                       "See that the SM on %s is running, and has the highest priority.", expected);
}

static void judge_choice(struct check *check, const struct election *election)
{
    const struct fm_sm *master = fm_sm_list_get(election->list, 0);
    const struct fm_sm *standby = first_allowed(election, 1, election->count);
    const char *expected = check->options.expected_master;
    struct selection *allowed = expected ? select_any_nodes(check->fabric, expected, NULL) : NULL;
    check_allocated(check, allowed || !expected);
    if (!selection_has_node(allowed, master->port->node)) {
        report_unexpected_master(check, election, allowed);
    } else if (!master->preferred && !master->unexpected) {
        fm_findings_add(check->findings, "sm-wrong-master", FM_SEVERITY_WARNING,
                        "%s is master, but should have handed over to the standby %s%s",
                        sm_label(master).text, sm_label(standby).text,
                        master->priority == standby->priority ? ", which has the lower GUID" : "");
        fm_findings_advise(check->findings,
                           "A handover can take a sweep or two. If this lasts, read the master's "
                           "log, and check that both have the same sm_key.");
        place_sm(check, master);
        place_sm(check, standby);
    }
    selection_free(allowed);
}

/* The question and its answer go by LID, so a fault that is reported elsewhere can lose them. */
static bool sa_is_out_of_reach(const struct check *check, const struct election *election)
{
    const struct fm_port *origin = fm_fabric_origin(check->fabric);
    unsigned shared = MARK_SHARED_LID | MARK_SHARED_GUID;
    if (check->options.rules & FM_RULES_IDENTITY &&
        ((origin && is_marked(check, origin, shared)) ||
         is_marked(check, fm_sm_list_get(election->list, 0)->port, shared)))
        return true;
    FOR_EACH_PORT (port, check->fabric)
        if (check->options.rules & FM_RULES_LINKS && is_marked(check, port, MARK_SILENT_SWITCH))
            return true;
    return false;
}

static void judge_sa(struct check *check, const struct election *election)
{
    const struct fm_sm *master = fm_sm_list_get(election->list, 0);
    const struct fm_gap *gap = election->sa.gap;
    if (election->sa.outcome == SA_NOT_ASKED)
        fm_findings_add_unread(check->findings,
                               "a path from the SA: it cannot be asked until the SM has set up the "
                               "local port");
    if (election->sa.outcome != SA_FAILED)
        return;
    if (sa_is_out_of_reach(check, election)) {
        fm_findings_add_unread(check->findings, "%s", fm_gap_label(gap).text);
        return;
    }
    /* The question went to the former master, so it says nothing about this one's SA. */
    if (election->sm_end && election->sm_end != master->port &&
        election->sm_lid != master->port->lid) {
        fm_findings_add_unread(check->findings,
                               "a path from the SA: the local port still asks %s, since the new "
                               "master %s has not set it up yet; if this lasts, read that SM's log",
                               end_port_label(election->sm_end).text,
                               end_port_label(master->port).text);
        return;
    }
    fm_findings_add(check->findings, "sa-unresponsive", FM_SEVERITY_ERROR,
                    "The master %s answers by directed route, but its SA ",
                    end_port_label(master->port).text);
    if (gap->cause == FM_ERROR_REFUSED)
        fm_findings_append(check->findings, "refuses a path query: %s",
                           fm_status_label(gap->mad_status).text);
    else
        fm_findings_append(check->findings, "does not answer a path query");
    if (election->sm_lid != master->port->lid)
        fm_findings_append(check->findings, "; the local port asks at LID %u, and it has LID %d",
                           election->sm_lid, master->port->lid);
    fm_findings_advise(check->findings,
                       "New connections will fail. Look in the SM's log for a long sweep or a "
                       "flood of queries; 'fabricmap check --routes' shows a broken route to it.");
    place_sm(check, master);
}

static void judge_standby(struct check *check, const struct election *election)
{
    if (election->in_state[FM_SM_STANDBY] || election->in_state[FM_SM_UNKNOWN])
        return;
    const struct fm_sm *master = fm_sm_list_get(election->list, 0);
    const struct fm_sm *other = fm_sm_list_get(election->list, 1);
    fm_findings_add(check->findings, "sm-no-standby", FM_SEVERITY_INFO,
                    "No standby would take over from the master %s",
                    end_port_label(master->port).text);
    if (other)
        fm_findings_append(check->findings, "; %s is %s", end_port_label(other->port).text,
                           fm_sm_state_name(other->state));
    fm_findings_advise(check->findings, "Run a second SM elsewhere, with a lower priority.");
    place_sm(check, master);
}

static void hold_election(struct election *election, const struct fm_fabric *fabric)
{
    for (const struct fm_sm *sm; (sm = fm_sm_list_get(election->list, election->count));) {
        election->in_state[sm->state]++;
        election->count++;
    }
    election->sa = sa_answer_of(fabric);
    election->sm_lid = port_sm_lid(fm_fabric_origin(fabric));
    FOR_EACH_PORT (port, fabric)
        if (election->sm_lid && port->lid == election->sm_lid && !election->sm_end)
            election->sm_end = fm_port_end_port(port);
}

static const char *why_unsettled(const struct fm_fabric *fabric)
{
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(fabric, i)); i++) {
        if (gap->cause == FM_ERROR_STOPPED && FM_ATTRIBUTE_CLASS(gap->attribute) != FM_CLASS_PMA)
            return "the scan was stopped";
        if (gap->cause == FM_ERROR_CHANGED && gap->attribute == FM_ATTR_SM_INFO)
            return "they kept changing during the scan";
    }
    return NULL;
}

void check_managers(struct check *check)
{
    const char *unsettled = why_unsettled(check->fabric);
    if (unsettled) {
        fm_findings_add_unread(check->findings, "the subnet managers: %s", unsettled);
        return;
    }
    struct election election = {.list = fm_sm_list_new(check->fabric, NULL)};
    if (!check_allocated(check, election.list))
        return;
    check_allocated(check, fm_sm_list_allow(election.list, check->options.allowed_sms, NULL));
    hold_election(&election, check->fabric);
    for (size_t i = 0; i < election.count; i++)
        if (fm_sm_list_get(election.list, i)->unexpected)
            report_stray(check, &election, fm_sm_list_get(election.list, i));
    size_t masters = election.in_state[FM_SM_MASTER];
    check->lacks_master = !masters && (election.count || election.sa.outcome != SA_ANSWERED);
    for (size_t i = election.count - election.in_state[FM_SM_UNKNOWN]; i < election.count; i++)
        report_unresponsive(check, &election, fm_sm_list_get(election.list, i));
    if (!masters) {
        judge_no_master(check, &election);
    } else if (masters > 1) {
        report_masters(check, &election);
    } else {
        judge_choice(check, &election);
        judge_sa(check, &election);
        judge_standby(check, &election);
    }
    fm_sm_list_free(election.list);
}
