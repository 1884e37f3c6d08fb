/* Says which nodes were inferred, and which could not be told apart. */
#include "check/cabling/words.h"

/* Enough to name, however many share a factory name. */
struct candidates {
    const struct fm_node *nodes[LISTED_IN_MESSAGE];
    size_t count;
};

/* Those that a name fits and nothing else has taken. */
static struct candidates free_namesakes(const struct wiring *wiring, const struct namesakes *group)
{
    struct candidates found = {0};
    for (const struct namesake *member = group->first; member; member = member->next)
        if (!state_of(wiring, member->node)->unit && found.count++ < LISTED_IN_MESSAGE)
            found.nodes[found.count - 1] = member->node;
    return found;
}

static struct candidates candidates_for(const struct wiring *wiring, const struct unit *unit)
{
    if (unit->namesakes)
        return free_namesakes(wiring, unit->namesakes);
    return (struct candidates){{unit->rivals[0], unit->rivals[1]},
                               (unit->rivals[0] != NULL) + (unit->rivals[1] != NULL)};
}

static void report_doubt(struct wiring *wiring, const struct unit *unit,
                         const struct candidates *candidates)
{
    fm_findings_add(
        wiring->findings, "plan-ambiguous", FM_SEVERITY_WARNING,
        "the plan's %s is ambiguous: %s, so its cables were not judged. It may be", unit->name,
        unit->namesakes ? "several nodes have that name, and position does not settle it"
                        : "no node has that name, and its neighbours disagree");
    for (size_t i = 0; i < candidates->count && i < LISTED_IN_MESSAGE; i++) {
        fm_findings_append(wiring->findings, "%s %s", i ? " or" : "",
                           node_words(wiring, candidates->nodes[i]).text);
        fm_findings_at_node(wiring->findings, candidates->nodes[i]);
    }
    wiring_append_more(wiring, candidates->count);
    wiring_advise(
        wiring,
        "Name the nodes, if need be with --node-name-map, or put the GUID of %s in the plan.",
        unit->name);
}

/* A link from a port of such a cable to a node that is not placed may well be the planned one. */
static void excuse_link(struct wiring *wiring, const struct fm_port *port)
{
    if (port && port->peer && !state_of(wiring, port->peer->node)->unit)
        wiring_excuse_link(wiring, port);
}

static bool awaits_node(const struct end *end)
{
    return !end->node && end->cable->outcome == CABLE_PENDING;
}

void wiring_report_doubts(struct wiring *wiring)
{
    struct candidates candidates = {0};
    const struct namesakes *counted = NULL;
    FOR_EACH_UNIT (unit, wiring) {
        bool reported = false;
        for (const struct end *end = unit->ends; end; end = end->next_in_unit) {
            if (!awaits_node(end))
                continue;
            /* Thousands of units can share one long list. */
            if (!unit->namesakes || unit->namesakes != counted)
                candidates = candidates_for(wiring, unit);
            counted = unit->namesakes;
            if (!candidates.count)
                break;
            if (!reported)
                report_doubt(wiring, unit, &candidates);
            reported = true;
            excuse_link(wiring, end->far->port);
            wiring_list_cable(wiring, end, CABLE_UNCHECKED);
        }
    }
}

static void add_inference(struct wiring *wiring, const struct unit *unit,
                          const struct fm_node *node)
{
    struct inference inference = {
        .planned = wiring_keep(wiring, unit->name),
        .node = wiring_keep(wiring, node->name),
        .guid = node->guid,
        .basis = unit->basis == BASIS_POSITION ? "position" : "name",
    };
    wiring_allocated(wiring, ARRAY_PUSH(wiring->result->inferences, inference));
    fm_findings_at_node(wiring->findings, node);
}

static const struct unit *unit_placed_by(const struct wiring *wiring, size_t node, enum basis basis)
{
    const struct unit *unit = wiring->nodes[node].unit;
    return unit && unit->basis == basis ? unit : NULL;
}

/* One note for all, since a new cluster has thousands. */
static void report_basis(struct wiring *wiring, enum basis basis, const char *how,
                         const char *advice)
{
    size_t node_count = fm_fabric_node_count(wiring->fabric);
    size_t count = 0;
    for (size_t i = 0; i < node_count; i++)
        count += unit_placed_by(wiring, i, basis) != NULL;
    if (!count)
        return;
    fm_findings_add(wiring->findings, "node-inferred", FM_SEVERITY_INFO, "%zu %s inferred %s",
                    count, count == 1 ? "node was" : "nodes were", how);
    fm_findings_advise(wiring->findings, "%s", advice);
    for (size_t i = 0, listed = 0; i < node_count; i++) {
        const struct unit *unit = unit_placed_by(wiring, i, basis);
        const struct fm_node *node = fm_fabric_node(wiring->fabric, i);
        if (!unit)
            continue;
        add_inference(wiring, unit, node);
        if (listed++ < LISTED_IN_MESSAGE)
            fm_findings_append(wiring->findings, "%s %s is %s [%s]", listed == 1 ? ":" : ";",
                               unit->name, node->name,
                               node->guid ? fm_guid_label(node->guid).text : "no GUID");
    }
    wiring_append_more(wiring, count);
}

static void report_labels(struct wiring *wiring)
{
    size_t count = 0;
    FOR_EACH_UNIT (unit, wiring) {
        if (!unit->node || !unit->numbers_are_labels)
            continue;
        if (!count)
            fm_findings_add(wiring->findings, "labels-inferred", FM_SEVERITY_INFO,
                            "on these split switches, the plan's port numbers were inferred to be "
                            "panel labels, so that 3 is logical port 5");
        if (count++ < LISTED_IN_MESSAGE)
            fm_findings_append(wiring->findings, "%s %s", count == 1 ? ":" : ";", unit->name);
        fm_findings_at_node(wiring->findings, unit->node);
    }
    wiring_append_more(wiring, count);
    if (count)
        fm_findings_advise(wiring->findings, "Write 3/1 for 3 to leave no doubt.");
}

void wiring_report_inferences(struct wiring *wiring)
{
    report_basis(wiring, BASIS_POSITION, "by position, for lack of a name that identifies them",
                 "Such nodes can trade places unnoticed. Check again once they have their names, "
                 "or give --node-name-map.");
    report_basis(wiring, BASIS_NAME_DESPITE_GUID, "by name, since the planned GUID is gone",
                 "If the hardware was replaced, put the new GUIDs in the plan.");
    report_labels(wiring);
}
