/* Subnet managers that came, went or took over. */
#include "check/diff/diff.h"

#include "check/groups.h"
#include "model/managers.h"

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
