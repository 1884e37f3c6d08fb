/*
 * A plan, or a part of one, that nothing ties to a fabric of factory names. Its nodes may all be
 * there, so its cables are not missing, and the fabric's are not unplanned.
 */
#include "check/cabling/words.h"

#include <stdlib.h>

static bool is_free(const struct wiring *wiring, const struct fm_node *node)
{
    return !state_of(wiring, node)->unit && !fm_node_is_aggregation(node) &&
           wiring_is_nameless(wiring, node);
}

static bool is_lost(const struct end *end)
{
    return !end->node && !end->unit->host;
}

/* Whether a port that is known shows that this end's node is not where it should be. */
static bool is_refuted(const struct wiring *wiring, const struct end *end)
{
    const struct fm_port *far = end->far->port;
    return is_lost(end) && far &&
           !(far->peer && is_switch(far->peer->node) && is_free(wiring, far->peer->node) &&
             !device_in_name(end->unit->name));
}

/* What lies behind a node that is absent is absent too. */
static void mark_absent(struct wiring *wiring)
{
    ARRAY(struct unit *) pending = {0};
    FOR_EACH_UNIT (unit, wiring) {
        for (const struct end *end = unit->ends; end; end = end->next_in_unit)
            unit->is_absent |= is_refuted(wiring, end);
        if (unit->is_absent)
            wiring_allocated(wiring, ARRAY_PUSH(pending, unit));
    }
    while (pending.count) {
        const struct unit *unit = pending.items[--pending.count];
        for (const struct end *end = unit->ends; end; end = end->next_in_unit) {
            if (!is_lost(end->far) || end->far->unit->is_absent)
                continue;
            end->far->unit->is_absent = true;
            wiring_allocated(wiring, ARRAY_PUSH(pending, end->far->unit));
        }
    }
    free(pending.items);
}

/* A nameless node that could anchor the plan: a switch, unless nothing at all was placed. */
static const struct fm_node *find_candidate(const struct wiring *wiring)
{
    const struct fm_node *adapter = NULL;
    bool any_placed = false;
    FOR_EACH_NODE (node, wiring->fabric) {
        any_placed |= state_of(wiring, node)->unit || is_switch(node);
        if (!is_free(wiring, node))
            continue;
        if (is_switch(node))
            return node;
        adapter = node;
    }
    return any_placed ? NULL : adapter;
}

static bool is_unplaced(const struct cable *cable)
{
    const struct end *ends = cable->ends;
    return cable->outcome == CABLE_PENDING && (is_lost(&ends[0]) || is_lost(&ends[1])) &&
           !ends[0].unit->is_absent && !ends[1].unit->is_absent;
}

static void excuse_nameless_links(struct wiring *wiring)
{
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_link(wiring->fabric, port));) {
        const struct end *near = socket_of(wiring, port)->ends;
        const struct end *far = socket_of(wiring, port->peer)->ends;
        bool awaits_verdict = (near && near->cable->outcome == CABLE_PENDING) ||
                              (far && far->cable->outcome == CABLE_PENDING);
        if (!awaits_verdict && (is_free(wiring, port->node) || is_free(wiring, port->peer->node)))
            wiring_excuse_link(wiring, port);
    }
}

void wiring_report_unplaced(struct wiring *wiring)
{
    const struct fm_node *candidate = wiring->wrong.count ? find_candidate(wiring) : NULL;
    if (!candidate)
        return;
    mark_absent(wiring);
    size_t count = 0;
    bool has_labels = false;
    FOR_EACH_POINTER (cable, wiring->wrong) {
        count += is_unplaced(cable);
        has_labels |= is_unplaced(cable) &&
                      (label_is_unknown(&cable->ends[0]) || label_is_unknown(&cable->ends[1]));
    }
    if (!count)
        return;
    fm_findings_add(
        wiring->findings, "plan-unplaced", FM_SEVERITY_WARNING,
        "%s cannot be placed on the fabric, so %zu %s not judged: nodes such as %s have "
        "no names of their own, and no cable of a known node shows which is which",
        count == wiring->result->planned ? "the plan" : "part of the plan", count,
        count == 1 ? "cable was" : "cables were", node_words(wiring, candidate).text);
    fm_findings_at_node(wiring->findings, candidate);
    wiring_advise(
        wiring,
        "Anchor the plan with one switch or host, and the rest follow by position: give "
        "it the plan's name with --node-name-map, or put its GUID in the plan's A-GUID or "
        "Z-GUID column.%s",
        has_labels ? " Or state what the hosts' port labels mean with --labels." : "");
    FOR_EACH_POINTER (cable, wiring->wrong)
        if (is_unplaced(cable))
            wiring_list_cable(wiring, leading_end(cable), CABLE_UNCHECKED);
    excuse_nameless_links(wiring);
}
