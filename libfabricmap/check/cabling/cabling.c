/* Runs the steps of a cabling check, and reports the cables that the plan lacks. */
#include "check/cabling/words.h"
#include "check/check.h"

#include <fabricmap/planes.h>

#include <stdlib.h>

enum { ONE_ASTRAY_IN = 8 };

static bool index_fabric(struct wiring *wiring)
{
    const struct fm_fabric *fabric = wiring->fabric;
    size_t count = fm_fabric_node_count(fabric);
    wiring->nodes = arena_alloc(&wiring->arena, count * sizeof *wiring->nodes);
    if (!wiring->nodes || !node_index_build(&wiring->index, fabric))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t sockets = fm_fabric_node(fabric, i)->port_count + 1U;
        wiring->nodes[i].sockets = arena_alloc(&wiring->arena, sockets * sizeof(struct socket));
        if (!wiring->nodes[i].sockets)
            return false;
    }
    return true;
}

/* Of a partial plan, the cables that a gap hides are reported in its place. */
static void find_blind_spots(struct wiring *wiring, bool partial)
{
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(wiring->fabric, i)); i++) {
        bool hides = gap_may_hide_cable(gap);
        wiring->has_blind_spots |= hides;
        if (!wiring->joins_check &&
            ((hides && !partial) || gap->attribute == FM_ATTR_NODE_DESCRIPTION))
            fm_findings_add_unread(wiring->findings, "%s", fm_gap_label(gap).text);
    }
    FOR_EACH_PORT (port, wiring->fabric)
        wiring->has_blind_spots |= port->number && !port->peer && fm_port_is_up(port);
}

/* Whether too many of the cables between presumed switches are wrong for that to be chance. */
static bool presumption_fails(const struct wiring *wiring)
{
    size_t count = 0;
    size_t astray = 0;
    FOR_EACH_CABLE (cable, wiring) {
        const struct end *end = cable->ends;
        if (!end->port || !end->far->port ||
            !(end->unit->is_presumed || end->far->unit->is_presumed) || !is_switch(end->node) ||
            !is_switch(end->far->node))
            continue;
        count++;
        astray += end->port->peer && end->port->peer != end->far->port;
    }
    return astray * ONE_ASTRAY_IN > count;
}

/*
 * Labels are learnt from the switches, and nameless switches are placed by the hosts. Where each
 * waits for the other, the order of the labels makes a start, if the other cables bear it out.
 */
static void place_by_presumed_labels(struct wiring *wiring)
{
    if (!wiring_learn_labels(wiring, true))
        return;
    FOR_EACH_UNIT (unit, wiring)
        unit->is_presumed = !unit->node;
    wiring_place_switches(wiring);
    bool fails = presumption_fails(wiring);
    FOR_EACH_UNIT (unit, wiring) {
        if (fails && unit->is_presumed && unit->node)
            wiring_place(wiring, unit, NULL, BASIS_NONE);
        if (fails && unit->is_presumed)
            unit->rivals[0] = unit->rivals[1] = NULL;
    }
    wiring_learn_labels(wiring, false);
}

static bool place_nodes(struct wiring *wiring)
{
    if (!wiring_place_by_name(wiring))
        return false;
    wiring_read_labels(wiring);
    if (wiring->has_labels)
        wiring_learn_labels(wiring, false);
    wiring_guess_switches(wiring);
    wiring_place_switches(wiring);
    if (wiring->has_labels)
        place_by_presumed_labels(wiring);
    wiring_place_adapters(wiring);
    return !wiring->out_of_memory;
}

static int by_leading_end(const void *left, const void *right)
{
    return compare_ends(leading_end(*(struct cable *const *)left),
                        leading_end(*(struct cable *const *)right));
}

static void sort_out_cables(struct wiring *wiring)
{
    FOR_EACH_CABLE (cable, wiring) {
        const struct end *end = cable->ends;
        bool in_place = end->port && end->port->peer && end->port->peer == end->far->port;
        if (in_place)
            end->socket->accounted = end->far->socket->accounted = true;
        if (cable->outcome != CABLE_PENDING)
            continue;
        if (in_place) {
            cable->outcome = CABLE_IN_PLACE;
            wiring->result->counts[CABLE_IN_PLACE]++;
        } else {
            wiring_allocated(wiring, ARRAY_PUSH(wiring->wrong, cable));
        }
    }
    ARRAY_SORT(wiring->wrong, by_leading_end);
}

static void report_unplanned_cable(struct wiring *wiring, const struct fm_port *port)
{
    fm_findings_add(wiring->findings, "cable-unplanned", FM_SEVERITY_WARNING,
                    "the plan has no cable from %s to %s", port_words(wiring, port).text,
                    port_words(wiring, port->peer).text);
    fm_findings_at_link(wiring->findings, port);
    bool outside = !state_of(wiring, port->node)->unit && !state_of(wiring, port->peer->node)->unit;
    wiring_advise(wiring, "Add the cable to the plan, or remove it.%s",
                  outside ? " If the plan covers only part of the fabric, give --partial." : "");
    wiring_list_unplanned(wiring, port);
}

static int by_port(const void *left, const void *right)
{
    return compare_ports(*(const struct fm_port *const *)left,
                         *(const struct fm_port *const *)right);
}

static void report_unplanned(struct wiring *wiring, bool partial)
{
    ARRAY(const struct fm_port *) ports = {0};
    size_t outside = 0;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_link(wiring->fabric, port));) {
        if (socket_of(wiring, port)->accounted || !fm_link_is_cable(port))
            continue;
        if (partial && !socket_of(wiring, port)->ends && !socket_of(wiring, port->peer)->ends)
            outside++;
        else
            wiring_allocated(
                wiring, ARRAY_PUSH(ports, compare_ports(port, port->peer) < 0 ? port : port->peer));
    }
    ARRAY_SORT(ports, by_port);
    for (size_t i = 0; i < ports.count; i++)
        report_unplanned_cable(wiring, ports.items[i]);
    free(ports.items);
    if (outside)
        fm_findings_skip(wiring->findings, "cable-unplanned", "%zu %s outside the partial plan",
                         outside, outside == 1 ? "cable is" : "cables are");
}

static void report_remarks(const struct fm_plan *plan, struct fm_findings *findings)
{
    FOR_EACH_ITEM (remark, plan->remarks) {
        if (remark->incomplete)
            fm_findings_add_unread(findings, "%s", remark->text);
        else
            fm_findings_skip(findings, "plan", "%s", remark->text);
    }
}

static bool run(struct wiring *wiring, bool partial)
{
    size_t earlier = 0;
    while (fm_findings_get(wiring->findings, earlier))
        earlier++;
    report_remarks(wiring->plan, wiring->findings);
    wiring->cables = arena_alloc(&wiring->arena, wiring->cable_count * sizeof *wiring->cables);
    if (!wiring->cables || (wiring->fabric && !index_fabric(wiring)) ||
        !wiring_make_units(wiring) || (wiring->fabric && !place_nodes(wiring)) ||
        !wiring_check_plan(wiring))
        return false;
    if (wiring->fabric) {
        find_blind_spots(wiring, partial);
        sort_out_cables(wiring);
        wiring_report_doubts(wiring);
        wiring_report_unplaced(wiring);
        wiring_report_unknown_labels(wiring);
        wiring_report_crossed(wiring);
        wiring_report_missing(wiring);
        wiring_report_rates(wiring);
        report_unplanned(wiring, partial);
        wiring_report_inferences(wiring);
        wiring_report_label_meanings(wiring);
        (wiring->joins_check ? wiring_join_findings : wiring_locate)(wiring, earlier);
    }
    return !wiring->out_of_memory;
}

/* NULL when memory runs out. */
static struct fm_cabling *lay_over(struct wiring wiring, bool partial)
{
    wiring.result = calloc(1, sizeof *wiring.result);
    wiring.cable_count = wiring.plan->cables.count;
    bool ok = wiring.result && run(&wiring, partial) && work_list_finish(wiring.result);
    dictionary_clear(&wiring.units);
    dictionary_clear(&wiring.boxes);
    free(wiring.wrong.items);
    node_index_free(&wiring.index);
    arena_free(&wiring.arena);
    if (ok) {
        wiring.result->has_fabric = wiring.fabric != NULL;
        return wiring.result;
    }
    fm_cabling_free(wiring.result);
    return NULL;
}

struct fm_cabling *fm_cabling_check(const struct fm_plan *plan, const struct fm_fabric *fabric,
                                    const struct fm_cabling_options *options,
                                    struct fm_findings *findings, struct fm_error *error)
{
    struct fm_cabling_options given;
    sized_copy(&given, sizeof given, options);
    struct fm_fabric *joined = NULL;
    if (fabric && !fm_fabric_join_planes(fabric, &joined, error))
        return NULL;
    struct fm_cabling *cabling = lay_over(
        (struct wiring){.plan = plan, .fabric = joined ? joined : fabric, .findings = findings},
        given.partial);
    fm_fabric_free(joined);
    if (!cabling)
        fm_fail_memory(error);
    return cabling;
}

void check_plan(struct check *check)
{
    if (!check->options.plan) {
        if (check->options.rules & FM_RULES_CABLING)
            fm_findings_skip(check->findings, "cabling", "no plan was given");
        return;
    }
    struct wiring wiring = {check->options.plan, check->fabric, check->findings,
                            .joins_check = true};
    struct fm_cabling *cabling = lay_over(wiring, check->options.plan_is_partial);
    check_allocated(check, cabling);
    fm_cabling_free(cabling);
}
