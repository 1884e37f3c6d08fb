/*
 * Swapped and miswired cables. A port has at most one planned cable and one real one, so those that
 * are wrong form chains in which planned and real cables alternate. A ring of two and two is a
 * swap. In any other chain each planned cable takes the real one on one of its sides.
 */
#include "check/cabling/words.h"

#include <stdlib.h>
#include <string.h>

/* The left end of each planned cable; its right end leads on to the next. */
struct chain {
    ARRAY(struct end *) lefts;
    bool is_ring;
};

enum side { LEFT, RIGHT };

static bool holds_stray_cable(const struct wiring *wiring, const struct end *end)
{
    return end->port && fm_link_is_cable(end->port) && !socket_of(wiring, end->port)->accounted;
}

/* The planned end at the other side of the real cable, if that is still to be judged. */
static struct end *end_beyond(const struct wiring *wiring, const struct end *end)
{
    if (!holds_stray_cable(wiring, end))
        return NULL;
    struct end *beyond = socket_of(wiring, end->port->peer)->ends;
    return beyond && beyond->cable->outcome == CABLE_PENDING ? beyond : NULL;
}

static void follow(struct wiring *wiring, struct cable *cable, struct chain *chain)
{
    struct end *start = leading_end(cable);
    struct end *left = start;
    const struct end *before;
    while ((before = end_beyond(wiring, left)) && before->far != start)
        left = before->far;
    chain->is_ring = before != NULL;
    chain->lefts.count = 0;
    struct end *first = chain->is_ring ? start : left;
    for (left = first; left && wiring_allocated(wiring, ARRAY_PUSH(chain->lefts, left));) {
        left = end_beyond(wiring, left->far);
        left = left == first ? NULL : left;
    }
}

/* How easily a plug meant for one of these goes into the other. */
static int likeness(const struct end *planned, const struct fm_port *real)
{
    if (planned->node == real->node)
        return 8;
    struct fm_label host = planned->node ? fm_node_host(planned->node)
                                         : fm_label_format("%s", planned->unit->box->name);
    if (strcasecmp(host.text, fm_node_host(real->node).text) == 0)
        return 6;
    if (!planned->node)
        return 0;
    /* A host's cable is more often astray at the switch. */
    return 2 + (is_switch(planned->node) == is_switch(real->node)) * (1 + is_switch(real->node));
}

static struct end *end_at(const struct chain *chain, size_t index, enum side side)
{
    return side == LEFT ? chain->lefts.items[index] : chain->lefts.items[index]->far;
}

/* How well the real cable at this end passes for the planned one, with its other plug astray. */
static long fit(const struct wiring *wiring, const struct chain *chain, size_t index,
                enum side side)
{
    const struct end *end = end_at(chain, index, side);
    return holds_stray_cable(wiring, end) ? likeness(end->far, end->port->peer) : 0;
}

/*
 * The best place to change from one side to the other. Where both ends of the chain hold a real
 * cable, the one at that place is left over; where neither does, the planned one at that place is.
 */
static size_t best_turn(const struct wiring *wiring, const struct chain *chain, enum side first)
{
    size_t skipped = first == RIGHT;
    size_t best = 0;
    long gain = 0;
    long best_gain = 0;
    for (size_t i = 0; i + skipped < chain->lefts.count; i++) {
        gain += fit(wiring, chain, i, first) - fit(wiring, chain, i + skipped, !first);
        if (gain > best_gain) {
            best_gain = gain;
            best = i + 1;
        }
    }
    return best;
}

static enum side better_side(const struct wiring *wiring, const struct chain *chain)
{
    long lead = 0;
    for (size_t i = 0; i < chain->lefts.count; i++)
        lead += fit(wiring, chain, i, LEFT) - fit(wiring, chain, i, RIGHT);
    return lead >= 0 ? LEFT : RIGHT;
}

static void choose_anchors(const struct wiring *wiring, const struct chain *chain)
{
    size_t count = chain->lefts.count;
    bool left_held = holds_stray_cable(wiring, end_at(chain, 0, LEFT));
    bool right_held = holds_stray_cable(wiring, end_at(chain, count - 1, RIGHT));
    enum side first = left_held ? LEFT : RIGHT;
    size_t turn = count;
    if (chain->is_ring)
        first = better_side(wiring, chain);
    else if (left_held == right_held)
        turn = best_turn(wiring, chain, first);
    for (size_t i = 0; i < count; i++) {
        struct cable *cable = chain->lefts.items[i]->cable;
        bool left_over = i == turn && first == RIGHT;
        cable->anchor = left_over ? NULL : end_at(chain, i, i < turn ? first : !first);
        cable->outcome = chain->is_ring && count == 2 ? CABLE_SWAPPED : CABLE_MISWIRED;
        if (left_over)
            cable->outcome = CABLE_MISSING;
    }
}

static void claim_link(struct wiring *wiring, const struct end *anchor)
{
    wiring_excuse_link(wiring, anchor->port);
    fm_findings_at_link(wiring->findings, anchor->port);
}

static void report_swap(struct wiring *wiring, const struct end *one)
{
    const struct end *other = socket_of(wiring, one->port->peer)->ends->far;
    struct fm_label one_plug = port_words(wiring, one->port->peer);
    struct fm_label other_plug = port_words(wiring, other->port->peer);
    fm_findings_add(wiring->findings, "cable-swapped", FM_SEVERITY_ERROR,
                    "two cables are crossed: %s goes to %s, and %s goes to %s",
                    cable_from_words(wiring, one).text, one_plug.text,
                    cable_from_words(wiring, other).text, other_plug.text);
    wiring_advise(wiring, "Swap the plugs in %s and %s.", other_plug.text, one_plug.text);
    claim_link(wiring, one);
    claim_link(wiring, other);
    wiring_list_cable(wiring, one, CABLE_SWAPPED);
    wiring_list_cable(wiring, other, CABLE_SWAPPED);
}

static void advise_move(struct wiring *wiring, const struct end *wanted,
                        const struct fm_port *found)
{
    struct fm_label from = port_words(wiring, found);
    struct fm_label to = end_words(wiring, wanted);
    if (lacks_port(wanted)) {
        fm_findings_append(wiring->findings, ", which does not exist");
        wiring_advise_no_such_port(wiring, wanted);
    } else if (!wanted->node && !label_is_unknown(wanted)) {
        fm_findings_append(wiring->findings, ", which %s", absence_words(wiring));
        wiring_advise(wiring, "Move the plug in %s to %s%s.", from.text, to.text,
                      state_of(wiring, found->node)->unit
                          ? ""
                          : "; if those are the same node, correct its name or the plan instead");
    } else if (wanted->port &&
               (wanted->port->peer || wanted->port->physical_state == FM_PHYSICAL_DISABLED)) {
        wiring_advise(wiring, "Move the plug in %s to %s, which now %s.", from.text, to.text,
                      port_state_words(wiring, wanted->port).text);
    } else {
        wiring_advise(wiring, "Move the plug in %s to %s.", from.text, to.text);
    }
}

static void report_miswired(struct wiring *wiring, const struct end *anchor)
{
    fm_findings_add(wiring->findings, "cable-miswired", FM_SEVERITY_ERROR,
                    "%s goes to %s, but should go to %s", cable_from_words(wiring, anchor).text,
                    port_words(wiring, anchor->port->peer).text,
                    end_words(wiring, anchor->far).text);
    advise_move(wiring, anchor->far, anchor->port->peer);
    claim_link(wiring, anchor);
    wiring_list_cable(wiring, anchor, CABLE_MISWIRED);
}

/* Leaves the planned cables that took no real one as CABLE_MISSING, not yet reported. */
void wiring_report_crossed(struct wiring *wiring)
{
    struct cable **wrong = wiring->wrong.items;
    struct chain chain = {0};
    for (size_t i = 0; i < wiring->wrong.count && !wiring->out_of_memory; i++) {
        if (wrong[i]->outcome != CABLE_PENDING)
            continue;
        follow(wiring, wrong[i], &chain);
        if (chain.lefts.count)
            choose_anchors(wiring, &chain);
    }
    free(chain.lefts.items);
    for (size_t i = 0; i < wiring->wrong.count && !wiring->out_of_memory; i++) {
        const struct end *anchor = wrong[i]->anchor;
        if (anchor && !socket_of(wiring, anchor->port)->accounted)
            (wrong[i]->outcome == CABLE_SWAPPED ? report_swap : report_miswired)(wiring, anchor);
    }
}
