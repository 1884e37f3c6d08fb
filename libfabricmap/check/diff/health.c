/* The subnet managers, and error counters that grew. */
#include "check/diff/diff.h"

#include "check/groups.h"
#include "model/growth.h"
#include "model/managers.h"

#include <private/counter_table.h>
#include <sys/param.h>

static bool is_master(const struct fm_port *port)
{
    return port && sm_at(port).state == FM_SM_MASTER;
}

static const struct fm_port *next_master(const struct fm_fabric *fabric, const struct fm_port *port)
{
    do
        port = fm_fabric_next_port(fabric, port);
    while (port && !is_master(port));
    return port;
}

/* An SM that did not answer at the other time may have been master then too. */
static bool has_own_master(const struct diff *diff, enum moment time)
{
    for (const struct fm_port *port = NULL; (port = next_master(diff->match.fabric[time], port));) {
        const struct fm_port *other = match_port(&diff->match, time, port);
        bool unread =
            other && fm_port_has_sm(other) && !fm_port_attribute(other, FM_ATTR_SM_INFO, NULL);
        if (!is_master(other) && !unread)
            return true;
    }
    return false;
}

static void list_masters(const struct diff *diff, enum moment time)
{
    const char *joint = "";
    for (const struct fm_port *port = NULL; (port = next_master(diff->match.fabric[time], port));) {
        fm_findings_append(diff->findings, "%s%s", joint, end_port_label(port).text);
        diff_at_port(diff, time, port);
        joint = " and ";
    }
    if (!*joint)
        fm_findings_append(diff->findings, "none");
}

void diff_report_master(struct diff *diff)
{
    if (!has_own_master(diff, BEFORE) && !has_own_master(diff, AFTER))
        return;
    bool has_master = next_master(diff->match.fabric[AFTER], NULL);
    fm_findings_add(diff->findings, "master-changed",
                    has_master ? FM_SEVERITY_WARNING : FM_SEVERITY_ERROR,
                    "the master subnet manager changed from ");
    list_masters(diff, BEFORE);
    fm_findings_append(diff->findings, " to ");
    list_masters(diff, AFTER);
    fm_findings_advise(diff->findings, "Run 'fabricmap sm', and read the subnet managers' logs.");
}

/* A master that comes or goes is told of as such, and a node that has gone takes its SM along. */
static void report_standbys_only_at(struct diff *diff, enum moment time)
{
    const struct fm_fabric *fabric = diff->match.fabric[time];
    FOR_EACH_PORT (port, fabric) {
        if (!fm_port_has_sm(port) || is_master(port))
            continue;
        const struct fm_port *other = match_port(&diff->match, time, port);
        if (other ? fm_port_has_sm(other) || !fm_port_capabilities(other) : time == BEFORE)
            continue;
        struct fm_sm sm = sm_at(port);
        fm_findings_add(diff->findings, time == AFTER ? "sm-added" : "sm-lost", FM_SEVERITY_WARNING,
                        "%s %s a subnet manager", end_port_label(port).text,
                        time == AFTER ? "now runs" : "no longer runs");
        if (sm.state)
            fm_findings_append(diff->findings, " (%s, priority %d)", fm_sm_state_name(sm.state),
                               sm.priority);
        fm_findings_advise(
            diff->findings, "%s",
            time == AFTER
                ? "Stop it unless it is meant to run there, since it can take over the fabric."
                : "Start it again unless it was meant to stop; 'fabricmap sm' shows what would "
                  "take over.");
        diff_at_port(diff, time, port);
    }
}

void diff_report_standbys(struct diff *diff)
{
    report_standbys_only_at(diff, AFTER);
    report_standbys_only_at(diff, BEFORE);
}

struct growth {
    uint64_t amount[FM_COUNTER_LIMIT];
    bool at_least[FM_COUNTER_LIMIT]; /* the counter was reset, or reached its top */
    enum fm_severity severity;       /* unknown if nothing grew */
    unsigned stuck;                  /* counters that were at their top both times */
};

static bool host_restarted(const struct diff *diff, const struct fm_port *end)
{
    const struct fm_port *host = is_switch(end->node) ? end->peer : end;
    return !is_switch(host->node) &&
           counters_were_reset(match_counted_port(&diff->match, host), host) &&
           !counters_were_reset(match_counted_port(&diff->match, host->peer), host->peer);
}

static struct growth growth_at(const struct diff *diff, const struct fm_port *port)
{
    struct growth growth = {0};
    const struct fm_port *before = match_counted_port(&diff->match, port);
    if (!before)
        return growth;
    FOR_EACH_COUNTER (counter) {
        if (!counts_faults(counter))
            continue;
        struct fm_count is = fm_port_counter(port, counter);
        struct count_growth grown =
            is.value ? port_growth(before, port, counter) : count_growth(is, is);
        if (!grown.known)
            continue;
        growth.amount[counter] = grown.amount;
        growth.at_least[counter] = grown.was_reset || is.saturated;
        growth.stuck += is.saturated && fm_port_counter(before, counter).saturated;
        /* A counter that has a limit for its growth also grows on a healthy fabric. */
        bool is_routine = counter_facts(counter)->limits.growth ||
                          (counter == FM_COUNTER_LINK_DOWNED && grown.amount &&
                           grown.amount <= DOWNS_OF_A_RESTART && host_restarted(diff, port));
        if (grown.amount)
            growth.severity =
                MAX(growth.severity, is_routine ? FM_SEVERITY_INFO : FM_SEVERITY_WARNING);
    }
    return growth;
}

static void append_growth(const struct diff *diff, const struct fm_port *port,
                          const struct growth *growth)
{
    const char *joint = "";
    fm_findings_append(diff->findings, "%s counted ", fm_port_label(port).text);
    FOR_EACH_COUNTER (counter) {
        if (!growth->amount[counter])
            continue;
        fm_findings_append(diff->findings, "%s%s +%ju%s", joint, fm_counter_name(counter),
                           (uintmax_t)growth->amount[counter],
                           growth->at_least[counter] ? " or more" : "");
        joint = ", ";
    }
}

static void report_growth(const struct diff *diff, const struct fm_port *port,
                          const struct growth *near, const struct growth *far)
{
    enum fm_severity severity = near->severity;
    fm_findings_add(diff->findings, "errors-grew", severity, "%s", "");
    append_growth(diff, port, near);
    if (far->severity) {
        fm_findings_append(diff->findings, "; at the far end, ");
        append_growth(diff, port->peer, far);
    } else {
        fm_findings_append(diff->findings, " on the link to %s", fm_port_label(port->peer).text);
    }
    fm_findings_advise(diff->findings, "%s",
                       severity == FM_SEVERITY_INFO
                           ? "This alone is usually harmless."
                           : "Run 'fabricmap check' to see whether they still grow, and why.");
    diff_at_link(diff, AFTER, port);
}

void diff_report_errors(struct diff *diff)
{
    const struct fm_fabric *fabric = diff->match.fabric[AFTER];
    int64_t time = fm_fabric_time(fabric);
    if (time != FM_UNKNOWN && time < fm_fabric_time(diff->match.fabric[BEFORE])) {
        fm_findings_skip(diff->findings, "counters", "the new fabric was read before the old one");
        return;
    }
    size_t stuck = 0;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_link(fabric, port));) {
        struct growth near = growth_at(diff, port);
        struct growth far = growth_at(diff, port->peer);
        stuck += near.stuck + far.stuck;
        if (far.severity > near.severity)
            report_growth(diff, port->peer, &far, &near);
        else if (near.severity)
            report_growth(diff, port, &near, &far);
    }
    if (stuck)
        fm_findings_skip(diff->findings, "counters",
                         "%zu had already stopped at the top, where no growth shows", stuck);
}
