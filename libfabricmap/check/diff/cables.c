/* Cables that were moved, lost or added, and those whose rate changed. */
#include "check/diff/diff.h"
#include "model/planes.h"

static bool lasts(const struct diff *diff, enum moment time, const struct fm_port *port)
{
    return match_node(&diff->match, time, port->node) != NULL;
}

/* Whether the same two ports are linked at the other time. */
static bool is_kept(const struct diff *diff, enum moment time, const struct fm_port *port)
{
    const struct fm_port *other = match_port(&diff->match, time, port);
    return other && other->peer && other->peer == match_port(&diff->match, time, port->peer);
}

static bool is_unexplained(const struct diff *diff, enum moment time, const struct fm_port *port)
{
    return port && port->peer && !is_kept(diff, time, port) &&
           !(*diff_marks(diff, time, port) & PORT_MOVED);
}

static void mark_moved(struct diff *diff, enum moment time, const struct fm_port *port)
{
    *diff_marks(diff, time, port) |= PORT_MOVED;
    *diff_marks(diff, time, port->peer) |= PORT_MOVED;
}

/* A part of a rate that one fabric does not give is no change. */
static void compare_rates(const struct diff *diff, const struct fm_port *before,
                          const struct fm_port *after)
{
    struct fm_rate was = fm_link_rate(before);
    struct fm_rate is = fm_link_rate(after);
    int lanes = was.lanes && is.lanes ? is.lanes - was.lanes : 0;
    int speed = was.speed && is.speed ? is.speed - was.speed : 0;
    if (diff->only_losses || (!lanes && !speed))
        return;
    bool fell = lanes < 0 || speed < 0;
    fm_findings_add(diff->findings, "rate-changed", fell ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING,
                    "%s to %s ran at %s and now runs at %s", fm_port_label(after).text,
                    fm_port_label(after->peer).text, fm_rate_label(was).text,
                    fm_rate_label(is).text);
    if (lacking_planes(after))
        fm_findings_append(diff->findings, "; it lacks %s",
                           planes_label(lacking_planes(after)).text);
    fm_findings_advise(diff->findings, "%s",
                       fell ? "Reseat both ends, then try another cable." : DIFF_ACCEPT_ADVICE);
    diff_at_link(diff, AFTER, after);
}

static void report_move(struct diff *diff, const struct fm_port *before,
                        const struct fm_port *after)
{
    mark_moved(diff, BEFORE, before);
    mark_moved(diff, AFTER, after);
    if (diff->only_losses)
        return;
    fm_findings_add(diff->findings, "cable-moved", FM_SEVERITY_WARNING,
                    "the cable of %s moved from %s to %s", fm_port_label(after).text,
                    fm_port_label(before->peer).text, fm_port_label(after->peer).text);
    fm_findings_advise(diff->findings, "If this was not meant, plug it back into %s.",
                       fm_port_label(before->peer).text);
    diff_at_link(diff, AFTER, after);
    diff_at_link(diff, BEFORE, before);
    compare_rates(diff, before, after);
}

/* One host leaving a port and another arriving are two events, not one cable that moved. */
static bool far_end_moved(const struct diff *diff, const struct fm_port *before,
                          const struct fm_port *after)
{
    return !is_switch(before->node) ||
           (is_switch(before->peer->node) && is_switch(after->peer->node)) ||
           (lasts(diff, BEFORE, before->peer) && lasts(diff, AFTER, after->peer));
}

static void find_moves(struct diff *diff, bool from_switches)
{
    const struct fm_fabric *fabric = diff->match.fabric[BEFORE];
    FOR_EACH_PORT (port, fabric) {
        if (is_switch(port->node) != from_switches || !is_unexplained(diff, BEFORE, port))
            continue;
        const struct fm_port *now = match_port(&diff->match, BEFORE, port);
        if (is_unexplained(diff, AFTER, now) && far_end_moved(diff, port, now))
            report_move(diff, port, now);
    }
}

/* A move keeps one end of a cable. People follow a host's cable, so that end is tried first. */
void diff_report_moves(struct diff *diff)
{
    find_moves(diff, false);
    find_moves(diff, true);
}

static void report_lone_cable(const struct diff *diff, enum moment time, const struct fm_port *port)
{
    bool lost = time == BEFORE;
    if (!diff_counterpart_was_read(diff, time, port) ||
        !diff_counterpart_was_read(diff, time, port->peer) ||
        (diff->only_losses &&
         (diff_was_disabled(diff, port) || diff_was_disabled(diff, port->peer))))
        return;
    fm_findings_add(diff->findings, lost ? "cable-lost" : "cable-added",
                    lost ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING, "the %s from %s to %s is %s",
                    fm_link_is_cable(port) ? "cable" : "internal link", fm_port_label(port).text,
                    fm_port_label(port->peer).text, lost ? "gone" : "new");
    fm_findings_advise(diff->findings, "%s",
                       lost ? "Check that both ends are plugged in and both ports are enabled."
                            : DIFF_ACCEPT_ADVICE);
    diff_at_link(diff, time, port);
}

/* The cables of a lost or added node are in that node's finding. */
static void compare_link(const struct diff *diff, enum moment time, const struct fm_port *port)
{
    if (!is_switch(port->node) && is_switch(port->peer->node))
        port = port->peer;
    if (time == BEFORE && is_kept(diff, time, port))
        compare_rates(diff, port, match_port(&diff->match, time, port));
    if (is_unexplained(diff, time, port) && lasts(diff, time, port) &&
        lasts(diff, time, port->peer))
        report_lone_cable(diff, time, port);
}

void diff_report_cables(struct diff *diff, enum moment time)
{
    for (const struct fm_port *port = NULL;
         (port = fm_fabric_next_link(diff->match.fabric[time], port));)
        compare_link(diff, time, port);
}
