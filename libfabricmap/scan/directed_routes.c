/* Directed routes: a tree from the origin, which is redrawn round whatever fails. */
#include "scan/scan.h"

#include <sys/param.h>

enum {
    PROBE_TRIES = DEFAULT_TRIES,
    LID_ROUTED_TRIES = 6,
    KNOWN_NODE_TRIES = 8,
    MAX_TRIES = 32,
    MAX_STALLS = 3,    /* a node whose route fails in this many rounds running is dead */
    FAILURE_COST = 16, /* a route that failed once is worth avoiding by this many more hops */
};

#define ACCEPTED_CHANCE 1e-8

/* Only switches pass SMPs on. An adapter sends them only as the origin, and by its own port. */
static bool can_exit(const struct fm_fabric *fabric, const struct fm_port *port, bool is_local)
{
    return port->node->type == FM_NODE_SWITCH || (port == fabric->origin && is_local);
}

static bool starts_locally(const struct scan *scan)
{
    return scan->options.start.hops == 0;
}

/* An adapter answers for the port that an SMP came in by, so each of its ports has its own route.
 */
static const struct fm_port *last_entry(const struct scan *scan, const struct job *job)
{
    if (scan->unrouted)
        return NULL;
    if (job->port && job->node->type != FM_NODE_SWITCH)
        return job->port == scan->fabric->origin ? NULL : job->port;
    return state_of(scan, job->node)->entry;
}

static const struct fm_port *previous_entry(const struct scan *scan, const struct fm_port *entry)
{
    return state_of(scan, entry->peer->node)->entry;
}

/* From the job's node back to the origin. */
#define FOR_EACH_ENTRY(entry, scan, job)                                                           \
    for (const struct fm_port *entry = last_entry(scan, job); entry;                               \
         entry = previous_entry(scan, entry))

bool route_add_node(struct scan *scan, const struct fm_port *entry)
{
    struct node_state state = {.entry = entry};
    if (entry)
        state.hops = (uint8_t)(state_of(scan, entry->peer->node)->hops + 1);
    return scan_allocated(scan, ARRAY_PUSH(scan->nodes, state));
}

bool route_build(const struct scan *scan, const struct job *job, bool beyond,
                 struct fm_route *route)
{
    *route = scan->options.start;
    unsigned hops = route->hops + beyond;
    FOR_EACH_ENTRY (entry, scan, job)
        hops++;
    if (hops > FM_MAX_HOPS)
        return false;
    route->hops = (uint8_t)hops;
    if (beyond)
        route->ports[--hops] = job->port->number;
    FOR_EACH_ENTRY (entry, scan, job)
        route->ports[--hops] = entry->peer->number;
    return true;
}

const struct fm_port *route_last_exit(const struct scan *scan, const struct job *job)
{
    const struct fm_port *entry = last_entry(scan, job);
    if (job->reading->probe)
        return job->port;
    return entry ? entry->peer : NULL;
}

const struct fm_port *route_exit_towards(const struct scan *scan, const struct fm_node *node,
                                         const struct fm_port *goal)
{
    const struct fm_port *exit = goal;
    while (exit && exit->node != node) {
        const struct fm_port *entry = state_of(scan, exit->node)->entry;
        exit = entry ? entry->peer : NULL;
    }
    return exit;
}

bool route_is_stalled(const struct scan *scan, const struct job *job)
{
    FOR_EACH_ENTRY (entry, scan, job)
        if (state_of(scan, entry->node)->stalled && state_of(scan, entry->node)->entry == entry)
            return true;
    return false;
}

bool route_has_changed(const struct scan *scan, const struct job *job)
{
    FOR_EACH_ENTRY (entry, scan, job)
        if (state_of(scan, entry->node)->rerouted)
            return true;
    return false;
}

static double loss_in(struct tally tally)
{
    return tally.lost ? (double)tally.lost / (tally.lost + tally.answered) : 0;
}

static double loss_at(const struct node_state *state)
{
    return MAX(loss_in(state->to), loss_in(state->through));
}

static unsigned fewest_tries(const struct job *job)
{
    const struct reading *reading = job->reading;
    if (reading->tries)
        return reading->tries;
    if (reading->probe || reading->optional || reading->recheck || job->confirming)
        return PROBE_TRIES;
    return goes_by_lid(job) ? LID_ROUTED_TRIES : KNOWN_NODE_TRIES;
}

unsigned route_tries(const struct scan *scan, const struct job *job)
{
    double loss = loss_at(state_of(scan, job->node));
    FOR_EACH_ENTRY (entry, scan, job)
        loss = MAX(loss, loss_in(state_of(scan, entry->peer->node)->through));
    unsigned tries = 1;
    double chance = loss;
    for (; chance > ACCEPTED_CHANCE && tries < MAX_TRIES; tries++)
        chance *= loss;
    return MAX(tries, fewest_tries(job));
}

bool route_may_be_lossy(const struct scan *scan, const struct job *job)
{
    return !goes_by_lid(job) && fewest_tries(job) == KNOWN_NODE_TRIES &&
           state_of(scan, job->node)->to.answered < KNOWN_NODE_TRIES;
}

static void count(struct tally *tally, unsigned lost_tries)
{
    tally->answered++;
    tally->lost += lost_tries;
}

void route_note_answer(struct scan *scan, const struct job *job, unsigned lost_tries)
{
    struct node_state *state = state_of(scan, job->node);
    count(job->reading->probe && !job->confirming ? &state->through : &state->to, lost_tries);
    FOR_EACH_ENTRY (entry, scan, job)
        count(&state_of(scan, entry->peer->node)->through, lost_tries);
}

static void blame_exit(struct scan *scan, const struct fm_port *exit)
{
    struct node_state *state = state_of(scan, exit->node);
    if (!state->port_failures)
        state->port_failures = calloc(exit->node->port_count + 1U, 1);
    if (scan_allocated(scan, state->port_failures) &&
        state->port_failures[exit->number] < UINT8_MAX)
        state->port_failures[exit->number]++;
}

/* Nobody knows where on the route the fault lies, so all of it is blamed. */
void route_note_failure(struct scan *scan, const struct job *job)
{
    struct node_state *target = state_of(scan, job->node);
    target->stalled |= target->entry == last_entry(scan, job);
    FOR_EACH_ENTRY (entry, scan, job) {
        struct node_state *state = state_of(scan, entry->node);
        state->failures++;
        blame_exit(scan, entry->peer);
    }
}

void route_note_dead_link(struct scan *scan, const struct fm_port *exit)
{
    struct node_state *beyond = state_of(scan, exit->peer->node);
    beyond->stalled |= beyond->entry == exit->peer;
    blame_exit(scan, exit);
    blame_exit(scan, exit->peer);
}

static uint64_t cost_of(const struct scan *scan, const struct fm_port *exit)
{
    const uint8_t *port_failures = state_of(scan, exit->node)->port_failures;
    const struct node_state *next = state_of(scan, exit->peer->node);
    unsigned failures = next->failures + (port_failures ? port_failures[exit->number] : 0);
    return 1 + (uint64_t)(FAILURE_COST * (failures + loss_at(next)));
}

struct label {
    uint64_t cost; /* 0 until the node is reached */
    const struct fm_port *entry;
    const struct fm_node *next_queued;
    bool queued;
};

/* Bellman-Ford with a queue, which is linear where few links have a cost. */
static void find_cheapest(const struct scan *scan, struct label *labels)
{
    const struct fm_node *last = scan->fabric->origin->node;
    labels[last->index].cost = 1;
    for (const struct fm_node *node = last; node; node = labels[node->index].next_queued) {
        struct label *from = &labels[node->index];
        for (unsigned number = 1; number <= node->port_count; number++) {
            const struct fm_port *exit = fm_node_port(node, number);
            if (!exit->peer || !can_exit(scan->fabric, exit, starts_locally(scan)))
                continue;
            struct label *to = &labels[exit->peer->node->index];
            uint64_t cost = from->cost + cost_of(scan, exit);
            if (to->cost && to->cost <= cost)
                continue;
            to->cost = cost;
            to->entry = exit->peer;
            if (!to->queued) {
                to->queued = true;
                to->next_queued = NULL;
                labels[last->index].next_queued = exit->peer->node;
                last = exit->peer->node;
            }
        }
        from->queued = false;
    }
}

void routes_plan(struct scan *scan)
{
    struct label *labels = calloc(scan->nodes.count, sizeof *labels);
    if (!scan_allocated(scan, labels))
        return;
    if (!scan->unrouted)
        find_cheapest(scan, labels);
    for (size_t i = 0; i < scan->nodes.count; i++) {
        struct node_state *state = &scan->nodes.items[i];
        state->rerouted = state->entry != labels[i].entry;
        state->entry = labels[i].entry;
        state->stalls = state->stalled ? (uint8_t)MIN(state->stalls + 1, MAX_STALLS) : 0;
        state->stalled = state->stalls == MAX_STALLS;
        state->silent_by_lid = 0;
    }
    free(labels);
}

/* Discovery numbers nodes breadth first, so the lowest neighbour is a step nearer the origin. */
static const struct fm_port *nearest_entry(const struct fm_fabric *fabric,
                                           const struct fm_node *node)
{
    const struct fm_port *nearest = NULL;
    uint32_t lowest = node->index;
    for (unsigned number = 1; number <= node->port_count; number++) {
        const struct fm_port *exit = fm_node_port(node, number)->peer;
        if (exit && exit->node->index < lowest && can_exit(fabric, exit, true)) {
            nearest = exit->peer;
            lowest = exit->node->index;
        }
    }
    return nearest;
}

bool fm_fabric_route(const struct fm_fabric *fabric, const struct fm_port *port,
                     struct fm_route *route)
{
    uint8_t backwards[FM_MAX_HOPS];
    uint8_t hops = 0;
    if (!fabric->origin)
        return false;
    while (port->node->type == FM_NODE_SWITCH ? port->node != fabric->origin->node
                                              : port != fabric->origin) {
        const struct fm_port *entry =
            port->node->type == FM_NODE_SWITCH ? nearest_entry(fabric, port->node) : port;
        port = entry ? entry->peer : NULL;
        if (!port || !can_exit(fabric, port, true) || hops == FM_MAX_HOPS)
            return false;
        backwards[hops++] = port->number;
    }
    *route = (struct fm_route){.hops = hops};
    for (unsigned hop = 0; hop < hops; hop++)
        route->ports[hop] = backwards[hops - 1 - hop];
    return true;
}
