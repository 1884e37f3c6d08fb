/* Rules about links that carry nothing: disabled, looped back, or not Active. */
#include "check/rules/link_states.h"

#include "check/rules/period.h"
#include "check/rules/vacancies.h"
#include "model/findings.h"

#include <private/panel.h>

bool link_is_disabled(const struct fm_port *port)
{
    return port->physical_state == FM_PHYSICAL_DISABLED ||
           (port->peer && port->peer->physical_state == FM_PHYSICAL_DISABLED);
}

bool link_is_loopback(const struct fm_port *port)
{
    return port->peer && port->peer->node == port->node;
}

bool link_is_waiting(const struct fm_port *port)
{
    enum fm_port_state state = fm_link_state(port);
    return port->peer && !link_is_disabled(port) &&
           (state == FM_PORT_INIT || state == FM_PORT_ARMED);
}

struct link_census link_census_of(const struct fm_fabric *fabric)
{
    struct link_census census = {0};
    FOR_EACH_PORT (port, fabric) {
        if (!leads_link(port))
            continue;
        census.up += port->peer != NULL;
        census.waiting += link_is_waiting(port);
        census.silent += !port->peer && fm_port_is_up(port);
    }
    return census;
}

static const struct fm_port *disabled_end(const struct fm_port *port)
{
    return port->physical_state == FM_PHYSICAL_DISABLED ? port : port->peer;
}

/* Returns whether any is over its limit, as when a fabric manager has turned off a bad link. */
static bool append_counts(struct check *check, const struct fm_port *port)
{
    bool is_bad = false;
    const char *lead = "; it has counted";
    FOR_EACH_COUNTER (counter) {
        struct fm_count count = fm_port_counter(port, counter);
        struct amount total = {count.value, .known = true, .saturated = count.saturated};
        struct sign sign = sign_of(
            counter, total, &(struct circumstances){.thresholds = check->options.thresholds});
        if (counter_facts(counter)->kind < COUNTS_ERRORS || !sign.symptom)
            continue;
        fm_findings_append(check->findings, "%s %s %s", lead, fm_counter_name(counter),
                           amount_label(total, 0).text);
        lead = ",";
        is_bad = true;
    }
    return is_bad;
}

static void report_disabled_port(struct check *check, const struct fm_port *port)
{
    fm_findings_add(check->findings, "port-disabled", FM_SEVERITY_WARNING, "%s is disabled",
                    fm_port_label(port).text);
    struct fm_label former = former_end_label(check, port);
    if (port->peer)
        fm_findings_append(check->findings, "; it leads to %s", fm_port_label(port->peer).text);
    else if (*former.text)
        fm_findings_append(check->findings, "; it %sled to %s",
                           former_peer(check->period, port) ? "" : "probably ", former.text);
    struct fm_label lid =
        fm_port_has_lid(port) ? fm_label_format("%d", port->lid) : fm_label_format("LID");
    fm_findings_advise(
        check->findings, "%s: ibportstate %s %u enable",
        append_counts(check, port)
            ? "It was probably turned off for these faults. Reseat or replace the cable first, and "
              "only then"
            : "An administrator or a fabric manager turned it off. If it should be in use",
        lid.text, port->number);
    fm_findings_at_link(check->findings, port);
    if (facts_at(check, port)->host)
        findings_affect(check->findings, facts_at(check, port)->host);
}

/* Sites that turn off their unused ports have many on each switch. */
static void report_disabled(struct check *check, struct group group)
{
    for (size_t i = 0; group.count < MANY && i < group.count; i++)
        report_disabled_port(check, group.members[i].port);
    if (group.count < MANY)
        return;
    fm_findings_add(check->findings, "port-disabled", FM_SEVERITY_WARNING,
                    "%zu ports are disabled: ", group.count);
    append_ports(check, group);
    fm_findings_advise(check->findings, "If they should be in use: ibportstate LID PORT enable. If "
                                        "they are off on purpose: --ignore port-disabled");
    place_links(check, group);
}

static void report_loopback(struct check *check, struct group group)
{
    const struct fm_port *port = group.members->port;
    fm_findings_add(check->findings, "link-loopback", FM_SEVERITY_WARNING, "%s is cabled back to ",
                    fm_port_label(port).text);
    if (port->peer == port)
        fm_findings_append(check->findings, "itself");
    else
        fm_findings_append(check->findings, "its own port %s", port_number_label(port->peer).text);
    fm_findings_advise(check->findings, "Move one end to where it belongs, or remove the cable.");
    place_links(check, group);
}

static void report_waiting(struct check *check, struct group group)
{
    const struct suspect *first = group.members;
    if (group.count == 1) {
        fm_findings_add(check->findings, "link-not-active", FM_SEVERITY_ERROR,
                        "%s is up, but in %s and not Active", link_label(first->port).text,
                        first->evidence);
    } else {
        fm_findings_add(check->findings, "link-not-active", FM_SEVERITY_ERROR,
                        "%s are up, but not Active: ", links_label(group).text);
        append_list(check, group, link_label);
    }
    fm_findings_advise(check->findings, "%s",
                       check->lacks_master
                           ? "Only a master subnet manager can make a link Active: mend that first."
                           : "The SM should make a link Active within a sweep. If this lasts, look "
                             "for these ports in the SM's log.");
    place_links(check, group);
}

static void judge_waiting(struct check *check)
{
    struct link_census census = link_census_of(check->fabric);
    bool everywhere = 2 * census.waiting > census.up;
    /* The finding about the SM has said so. */
    if (everywhere && check->lacks_master)
        return;
    struct suspects waiting = {0};
    FOR_EACH_LINK (port, check->fabric) {
        /* An SM refuses to bring up a node whose GUID it has seen elsewhere. */
        if (link_is_waiting(port) && !link_is_loopback(port) &&
            !ends_are_marked(check, port, MARK_SHARED_GUID))
            suspect(check, &waiting,
                    (struct suspect){port, .evidence = fm_port_state_name(fm_link_state(port))});
    }
    (everywhere || check->lacks_master ? report_by_kind : report_by_cause)(check, &waiting,
                                                                           report_waiting);
}

/* A port that flapped is not to be lost among the spare ones. */
static void suspect_disabled(struct check *check, struct suspects *disabled,
                             const struct fm_port *port)
{
    explain_cable(check, port);
    bool has_faults = fm_port_counter(port, FM_COUNTER_LINK_DOWNED).value >
                      counter_facts(FM_COUNTER_LINK_DOWNED)->limits.total;
    suspect(check, disabled,
            (struct suspect){port, has_faults ? port->number : 0, .cause = port->node});
}

void check_link_states(struct check *check)
{
    struct suspects disabled = {0};
    struct suspects loops = {0};
    FOR_EACH_PORT (port, check->fabric) {
        if (!leads_link(port))
            continue;
        if (link_is_disabled(port))
            suspect_disabled(check, &disabled, disabled_end(port));
        else if (link_is_loopback(port))
            suspect(check, &loops, (struct suspect){.port = port});
    }
    report_by_kind(check, &disabled, report_disabled);
    report_singly(check, &loops, report_loopback);
    judge_waiting(check);
}
