/* Runs the rules of fm_diff, and says what they could not compare. */
#include "check/diff/diff.h"

#include "model/findings.h"
#include "model/planes.h"

#include <stdlib.h>

uint8_t *diff_marks(const struct diff *diff, enum moment time, const struct fm_port *port)
{
    return &diff->marks[time][port->node->index][port->number];
}

bool diff_counterpart_was_read(const struct diff *diff, enum moment time,
                               const struct fm_port *port)
{
    const struct fm_port *other = match_port(&diff->match, time, port);
    return !other || other->peer || !(*diff_marks(diff, !time, other) & PORT_UNREAD);
}

bool diff_was_disabled(const struct diff *diff, const struct fm_port *before)
{
    const struct fm_port *after = match_port(&diff->match, BEFORE, before);
    return after && after->physical_state == FM_PHYSICAL_DISABLED;
}

void diff_at_port(const struct diff *diff, enum moment time, const struct fm_port *port)
{
    const struct fm_port *other = match_port(&diff->match, time, port);
    if (time == AFTER || other)
        fm_findings_at_port(diff->findings, time == AFTER ? port : other);
    else
        findings_at_former_port(diff->findings, port);
}

void diff_at_link(const struct diff *diff, enum moment time, const struct fm_port *port)
{
    diff_at_port(diff, time, port);
    if (port->peer)
        diff_at_port(diff, time, port->peer);
    if (port->peer && time == BEFORE)
        findings_join_ends(diff->findings);
}

static bool hides_a_link(const struct fm_gap *gap)
{
    return gap->attribute == FM_ATTR_NODE_INFO || gap->attribute == FM_ATTR_PORT_INFO;
}

/* A snapshot also holds firmware, routes and more, which are not compared. */
static bool matters(const struct fm_gap *gap, unsigned parts)
{
    if (gap->attribute == FM_ATTR_SM_INFO)
        return parts & FM_PART_SMS;
    if (FM_ATTRIBUTE_CLASS(gap->attribute) == FM_CLASS_PMA)
        return parts & FM_PART_COUNTERS;
    return hides_a_link(gap) || is_gap_of_planes(gap);
}

/* A scan that cannot read a switch's port 0 may try none of the others. */
static void mark_unread(struct diff *diff, enum moment time, const struct fm_port *port)
{
    *diff_marks(diff, time, port) |= PORT_UNREAD;
    for (unsigned number = 1; !port->number && number <= port->node->port_count; number++) {
        const struct fm_port *other = fm_node_port(port->node, number);
        if (other->physical_state == FM_PHYSICAL_UNKNOWN)
            *diff_marks(diff, time, other) |= PORT_UNREAD;
    }
}

static void record_gaps(struct diff *diff, enum moment time)
{
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(diff->match.fabric[time], i)); i++) {
        if (gap->port && hides_a_link(gap))
            mark_unread(diff, time, gap->port);
        if (!diff->only_losses && matters(gap, fm_fabric_parts(diff->match.fabric[!time])))
            fm_findings_add_unread(diff->findings, "%s%s", fm_gap_label(gap).text,
                                   time == BEFORE ? " (in the old fabric)" : "");
    }
}

static bool both_have(const struct diff *diff, enum fm_part part, const char *rule)
{
    bool before = fm_fabric_parts(diff->match.fabric[BEFORE]) & part;
    bool after = fm_fabric_parts(diff->match.fabric[AFTER]) & part;
    if (!before || !after)
        fm_findings_skip(diff->findings, rule, "they were not read for the %s fabric",
                         before ? "new" : "old");
    return before && after;
}

static bool compare(struct diff *diff)
{
    record_gaps(diff, AFTER);
    record_gaps(diff, BEFORE);
    diff_report_moves(diff);
    diff_report_replacements(diff);
    if (!diff_report_nodes(diff, BEFORE) || !diff_report_nodes(diff, AFTER))
        return false;
    diff_report_cables(diff, BEFORE);
    diff_report_cables(diff, AFTER);
    if (both_have(diff, FM_PART_SMS, "subnet-managers")) {
        diff_report_master(diff);
        diff_report_standbys(diff);
    }
    return !both_have(diff, FM_PART_COUNTERS, "counters") || diff_report_errors(diff);
}

static bool find_losses(struct diff *diff)
{
    record_gaps(diff, AFTER);
    diff_report_moves(diff);
    bool ok = diff_report_nodes(diff, BEFORE);
    diff_report_cables(diff, BEFORE);
    return ok;
}

static bool run(struct diff diff)
{
    for (enum moment time = BEFORE; time <= AFTER; time++)
        diff.marks[time] =
            calloc(fm_fabric_node_count(diff.match.fabric[time]) + 1, sizeof *diff.marks[time]);
    bool ok = diff.marks[BEFORE] && diff.marks[AFTER] &&
              (diff.only_losses ? find_losses : compare)(&diff);
    free(diff.marks[BEFORE]);
    free(diff.marks[AFTER]);
    return ok;
}

bool diff_losses(const struct match *match, struct fm_findings *findings)
{
    return run((struct diff){*match, .findings = findings, .only_losses = true});
}

bool fm_diff(const struct fm_fabric *before, const struct fm_fabric *after,
             struct fm_findings *findings, struct fm_error *error)
{
    if (!match_is_one_fabric(before, after))
        return fm_fail(error, FM_ERROR_INPUT,
                       "the two fabrics have no node in common, so one is not an earlier state of "
                       "the other; check the file's name, and which local port is used");
    struct fm_fabric *joined[2] = {0};
    struct match match = {0};
    bool ok = fm_fabric_join_planes(before, &joined[BEFORE], error) &&
              fm_fabric_join_planes(after, &joined[AFTER], error) &&
              match_readings(&match, joined[BEFORE] ? joined[BEFORE] : before,
                             joined[AFTER] ? joined[AFTER] : after) &&
              run((struct diff){match, .findings = findings});
    match_free(&match);
    fm_fabric_free(joined[BEFORE]);
    fm_fabric_free(joined[AFTER]);
    return ok || fm_fail_memory(error);
}
