/* XDR cables that lack a plane, and switches that lack a chip. */
#include "model/planes.h"
#include "check/groups.h"
#include "check/rules/link_states.h"

static unsigned absent_chips(const struct fm_node *node)
{
    const struct node_planes *planes = planes_of(node);
    unsigned absent = 0;
    for (unsigned plane = 0; is_switch(node) && plane < planes->count; plane++)
        absent |= planes->nodes[plane] ? 0 : 1U << plane;
    return absent;
}

static void report_chips(struct check *check, struct group group)
{
    const struct fm_node *node = group.members->cause;
    fm_findings_add(check->findings, "link-degraded", FM_SEVERITY_ERROR,
                    "%s has no chip on the fabric for %s, which narrows %s",
                    fm_node_label(node).text, planes_label((unsigned)group.members->kind).text,
                    count_label(group.count, "cable").text);
    fm_findings_advise(check->findings, "Look at the switch's own log, and restart it.");
    fm_findings_at_node(check->findings, node);
    place_links(check, group);
}

static void report_cables(struct check *check, struct group group)
{
    const struct suspect *first = group.members;
    struct fm_label planes = planes_label((unsigned)first->kind);
    if (group.count == 1)
        fm_findings_add(check->findings, "link-degraded", FM_SEVERITY_ERROR, "%s lacks %s",
                        link_label(first->port).text, planes.text);
    else
        fm_findings_add(check->findings, "link-degraded", FM_SEVERITY_ERROR,
                        "%zu cables of %s lack %s, such as %s", group.count,
                        machine_label(first->cause).text, planes.text,
                        link_label(first->port).text);
    fm_findings_advise(check->findings, "%s",
                       group.count == 1
                           ? "Clean and reseat both ends, then try another cable."
                           : "So many at one place point to that node, and not to the cables.");
    place_links(check, group);
}

void check_planes(struct check *check)
{
    struct suspects chips = {0};
    struct suspects cables = {0};
    FOR_EACH_LINK (port, check->fabric) {
        unsigned lacking = link_is_disabled(port) ? 0 : lacking_planes(port);
        const struct fm_node *ends[] = {port->node, port->peer->node};
        unsigned explained = 0;
        for (size_t i = 0; lacking && i < COUNT_OF(ends); i++) {
            unsigned absent = lacking & absent_chips(ends[i]);
            if (absent)
                suspect(check, &chips, (struct suspect){port, absent, .cause = ends[i]});
            explained |= absent;
        }
        if (lacking & ~explained)
            suspect(check, &cables, (struct suspect){port, .kind = lacking & ~explained});
    }
    report_by_kind(check, &chips, report_chips);
    report_by_cause(check, &cables, report_cables);
}
