/*
 * Places the nodes that no name identifies. Each planned cable whose far port is known votes for
 * the node that is plugged in there. A node is taken only by a majority that no other unit equals.
 */
#include "check/cabling/wiring.h"

#include <stdlib.h>

/* Reaching one link further takes up to three rounds, and no fabric is wider than 64 links. */
enum { MOST_ROUNDS = 200, MOST_RETRACTIONS = 2 };

struct bid {
    struct unit *unit;
    struct end *end; /* NULL if it is for the whole unit */
    const struct fm_node *node;
    size_t votes;
    bool on_one_word; /* it would place a new unit, and all its votes come from one neighbour */
};

struct election {
    struct wiring *wiring;
    enum fm_node_type type; /* a router counts as an adapter */
    bool *nameless;         /* by node */
    ARRAY(const struct end *) voters;
    ARRAY(struct bid) bids;
};

/* A name that several nodes share identifies none, unless the plan uses it too. */
bool wiring_is_nameless(const struct wiring *wiring, const struct fm_node *node)
{
    if (fm_node_has_factory_name(node) || (!node->description && !node->file_id))
        return true;
    const struct namesakes *group = nodes_named(&wiring->index, node->name);
    return group && group->count > 1 && !state_of(wiring, node)->named_in_plan;
}

static bool may_be(const struct election *election, const struct unit *unit,
                   const struct fm_node *node)
{
    const struct wiring *wiring = election->wiring;
    const struct unit *owner = state_of(wiring, node)->unit;
    if (is_switch(node) != (election->type == FM_NODE_SWITCH) ||
        (owner && owner->basis != BASIS_POSITION) || fm_node_is_aggregation(node))
        return false;
    if (unit->namesakes)
        return namesakes_include(&wiring->index, unit->namesakes, node);
    /* Nothing says which of a host's ibp11s0 and ibp21s0 is its first adapter. */
    const char *device = device_in_name(node->name);
    return election->nameless[node->index] ||
           (unit->ordinal && namesakes_include(&wiring->index, unit->host, node) &&
            !(device && adapter_device_number(device)));
}

/* The port that is plugged in where this end should be, if its node may be the end's. */
static const struct fm_port *occupant(const struct election *election, const struct end *end)
{
    const struct fm_port *port = end->far->port ? end->far->port->peer : NULL;
    bool independent = end->far->unit != end->unit;
    return port && independent && may_be(election, end->unit, port->node) ? port : NULL;
}

static const struct fm_node *vote_of(const struct end *end)
{
    return end->far->port->peer->node;
}

/* A cable that the plan lists from both ends has one vote. */
static void call_voters(struct election *election, const struct unit *unit)
{
    struct wiring *wiring = election->wiring;
    uint32_t ballot = ++wiring->ballots;
    election->voters.count = 0;
    for (const struct end *end = unit->ends; end; end = end->next_in_unit) {
        if ((end->port && !unit->node) || !occupant(election, end) ||
            socket_of(wiring, end->far->port)->ballot == ballot)
            continue;
        socket_of(wiring, end->far->port)->ballot = ballot;
        wiring_allocated(wiring, ARRAY_PUSH(election->voters, end));
    }
}

static bool has_planned_number(const struct end *end)
{
    const struct fm_port *port = end->far->port->peer;
    struct panel_label label = end->numbers;
    return port->number == panel_to_port(port->node, label) ||
           (label.depth == 1 && port->number == label.parts[0]);
}

static struct bid bid_of(struct election *election, struct unit *unit)
{
    call_voters(election, unit);
    const struct end **voters = election->voters.items;
    size_t count = election->voters.count;
    /* Boyer and Moore: if any node has a majority, it survives this pairing off. */
    struct bid bid = {.unit = unit};
    size_t lead = 0;
    for (size_t i = 0; i < count; i++) {
        if (!lead)
            bid.node = vote_of(voters[i]);
        lead = vote_of(voters[i]) == bid.node ? lead + 1 : lead - 1;
    }
    const struct fm_node *other = NULL;
    bid.on_one_word = !unit->node;
    for (size_t i = 0; i < count; i++) {
        bid.on_one_word &= voters[i]->far->node == voters[0]->far->node;
        bid.votes += vote_of(voters[i]) == bid.node;
        other = vote_of(voters[i]) == bid.node ? other : vote_of(voters[i]);
    }
    bool undecided = count && 2 * bid.votes <= count;
    unit->rivals[0] = undecided ? bid.node : NULL;
    unit->rivals[1] = undecided ? other : NULL;
    /* One cable into the wrong port of a switch may as well be in the wrong switch. */
    bool too_weak =
        count == 1 && election->type == FM_NODE_SWITCH && !has_planned_number(voters[0]);
    if (undecided || too_weak)
        bid.node = NULL;
    return bid;
}

static void collect_bids(struct election *election, struct unit *unit)
{
    struct wiring *wiring = election->wiring;
    if (election->type == FM_NODE_SWITCH || !unit->may_be_many) {
        wiring_allocated(wiring, ARRAY_PUSH(election->bids, bid_of(election, unit)));
        return;
    }
    for (struct end *end = unit->ends; end; end = end->next_in_unit)
        if (!end->port && occupant(election, end))
            wiring_allocated(wiring, ARRAY_PUSH(election->bids,
                                                (struct bid){unit, end, vote_of(end), 1, false}));
}

static void rank_bids(const struct election *election)
{
    FOR_EACH_ITEM (bid, election->bids)
        if (bid->node)
            state_of(election->wiring, bid->node)->votes = 0;
    FOR_EACH_ITEM (bid, election->bids) {
        struct node_state *state = bid->node ? state_of(election->wiring, bid->node) : NULL;
        if (!state || bid->votes < state->votes)
            continue;
        state->tied = bid->votes == state->votes && (state->tied || state->claimant != bid->unit);
        state->votes = bid->votes;
        state->claimant = bid->unit;
    }
}

/* Returns whether anything changed. */
static bool settle(struct wiring *wiring, const struct bid *bid)
{
    struct unit *unit = bid->unit;
    struct node_state *state = bid->node ? state_of(wiring, bid->node) : NULL;
    bool best = state && bid->votes == state->votes;
    /* A placement that keeps undoing itself rests on nothing else. */
    bool in_doubt = best && (state->tied || unit->retractions >= MOST_RETRACTIONS);
    const struct fm_node *node = best && !in_doubt ? bid->node : NULL;
    if (in_doubt)
        unit->rivals[0] = bid->node;
    if (bid->end && node) {
        bid->end->node = node;
        bid->end->port = bid->end->far->port->peer;
        state->unit = unit;
        unit->basis = BASIS_POSITION;
    }
    if (bid->end || node == unit->node)
        return false;
    unit->retractions += unit->node != NULL;
    wiring_place(wiring, unit, node, BASIS_POSITION);
    return true;
}

static bool stands(const struct election *election, const struct unit *unit)
{
    if (!unit->ends || (unit->node && unit->basis != BASIS_POSITION))
        return false;
    if (election->type != FM_NODE_SWITCH)
        return !unit->node && !unit->rivals[0] && !unit->alone.is_switch;
    return unit->planned->type != FM_NODE_ADAPTER && !unit->host && !device_in_name(unit->name);
}

static bool settle_all(const struct election *election, bool on_one_word)
{
    bool changed = false;
    for (size_t i = 0; i < election->bids.count; i++)
        if (election->bids.items[i].on_one_word == on_one_word)
            changed |= settle(election->wiring, &election->bids.items[i]);
    return changed;
}

/* All bid on what the last round knew, so the order of the plan's rows has no say. */
static bool hold_round(struct election *election)
{
    election->bids.count = 0;
    FOR_EACH_UNIT (unit, election->wiring)
        if (stands(election, unit))
            collect_bids(election, unit);
    rank_bids(election);
    bool changed = settle_all(election, false);
    /* A switch that one neighbour places only echoes it, so that neighbour must be settled first.
     */
    if (!changed || election->type != FM_NODE_SWITCH)
        changed |= settle_all(election, true);
    return changed;
}

/* A bare name that proved to be no switch is a host, whose port numbers count its adapters. */
static void mark_hosts(struct wiring *wiring)
{
    FOR_EACH_UNIT (unit, wiring) {
        const struct plan_end *planned = unit->planned;
        if (!unit->node && !unit->namesakes && !unit->alone.is_switch)
            unit->may_be_many =
                !planned->guid && !planned->chip && !planned->device && !device_in_name(unit->name);
    }
}

static void hold_election(struct wiring *wiring, enum fm_node_type type, int rounds)
{
    size_t count = fm_fabric_node_count(wiring->fabric);
    struct election election = {wiring, type, .nameless = calloc(count + 1, sizeof(bool))};
    if (!wiring_allocated(wiring, election.nameless))
        return;
    for (size_t i = 0; i < count; i++) {
        const struct unit *owner = wiring->nodes[i].unit;
        election.nameless[i] = (!owner || owner->basis == BASIS_POSITION) &&
                               wiring_is_nameless(wiring, fm_fabric_node(wiring->fabric, i));
    }
    while (rounds && hold_round(&election))
        rounds--;
    free(election.nameless);
    free(election.voters.items);
    free(election.bids.items);
}

/* Switches are voted on again as their neighbours are found, which corrects early mistakes. */
void wiring_place_switches(struct wiring *wiring)
{
    hold_election(wiring, FM_NODE_SWITCH, MOST_ROUNDS);
    wiring_read_labels(wiring);
}

void wiring_place_adapters(struct wiring *wiring)
{
    mark_hosts(wiring);
    hold_election(wiring, FM_NODE_ADAPTER, 1);
}
