#include "check/paths/flow.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static uint32_t home_of(const struct flow *flow, size_t member)
{
    const struct fm_node *node = flow->party->members.items[member].port->peer->node;
    return is_switch(node) ? flow_place(flow, node) : NO_SWITCH;
}

/* Goes outward from the switches that are pending. Returns how many it has come to. */
static size_t widen(struct flow *flow, uint16_t *distances, size_t count)
{
    for (size_t done = 0; done < count; done++) {
        uint32_t place = flow->pending[done];
        for (unsigned number = 1; number <= flow->graph.switches[place].port_count; number++) {
            uint32_t next = flow_beyond(flow, place, number);
            if (next == NO_SWITCH || distances[next] != UNREACHED)
                continue;
            distances[next] = (uint16_t)MIN(distances[place] + 1, UNREACHED - 1);
            flow->pending[count++] = next;
        }
    }
    return count;
}

void flow_measure(struct flow *flow, uint16_t *distances)
{
    size_t count = 0;
    for (uint32_t place = 0; place < flow->graph.switch_count; place++)
        if (!distances[place])
            flow->pending[count++] = place;
    widen(flow, distances, count);
}

static void forget_distances(struct flow *flow)
{
    memset(flow->distances, 0xff, flow->graph.switch_count * sizeof *flow->distances);
    flow->measured = NO_SWITCH;
}

static size_t widen_from(struct flow *flow, uint32_t place)
{
    flow->distances[place] = 0;
    flow->pending[0] = place;
    return widen(flow, flow->distances, 1);
}

const uint16_t *flow_distances_from(struct flow *flow, uint32_t place)
{
    if (flow->measured != place) {
        forget_distances(flow);
        widen_from(flow, place);
        flow->measured = place;
    }
    return flow->distances;
}

/* The planes of a fabric are islands that share their LIDs. */
static void find_islands(struct flow *flow)
{
    forget_distances(flow);
    for (uint32_t place = 0; place < flow->graph.switch_count; place++)
        for (size_t count = flow->distances[place] == UNREACHED ? widen_from(flow, place) : 0;
             count--;)
            flow->junctions[flow->pending[count]].island = place;
}

bool flow_open(struct flow *flow, const struct fm_fabric *fabric, const struct party *party,
               unsigned options)
{
    *flow = (struct flow){.party = party, .options = options};
    if (!route_graph_build(&flow->graph, fabric))
        return false;
    struct arena *arena = &flow->graph.arena;
    size_t room = flow->graph.switch_count + 1;
    flow->junctions = arena_alloc(arena, room * sizeof *flow->junctions);
    flow->distances = arena_alloc(arena, room * sizeof *flow->distances);
    flow->reached = arena_alloc(arena, room * sizeof *flow->reached);
    flow->pending = arena_alloc(arena, room * sizeof *flow->pending);
    flow->senders = arena_alloc(arena, party->members.count * sizeof *flow->senders);
    if (!flow->junctions || !flow->distances || !flow->reached || !flow->pending || !flow->senders)
        return false;
    find_islands(flow);
    for (uint32_t i = 0; i < party->members.count; i++) {
        uint32_t home = home_of(flow, i);
        if (home == NO_SWITCH || flow->junctions[home].member_count++)
            continue;
        flow->junctions[home].first_member = i;
        if (!ARRAY_PUSH(flow->leaves, home))
            return false;
    }
    return true;
}

void flow_close(struct flow *flow)
{
    free(flow->leaves.items);
    arena_free(&flow->graph.arena);
}

/* Without an address or an active link, a member has no routes, though it has shortest paths. */
static bool takes_part(const struct flow *flow, size_t member)
{
    return flow->options & FLOW_ADAPTIVE || route_is_host(flow->party->members.items[member].port);
}

bool flow_sends_to(const struct flow *flow, size_t from, size_t to)
{
    const struct member *members = flow->party->members.items;
    return (flow->options & FLOW_WITHIN_HOSTS ? from != to
                                              : members[from].host != members[to].host) &&
           takes_part(flow, from);
}

static bool leaf_sends_to(const struct flow *flow, uint32_t leaf, size_t target)
{
    const struct junction *junction = &flow->junctions[leaf];
    for (size_t i = 0;
         junction->island == flow->junctions[flow->home].island && i < junction->member_count; i++)
        if (flow_sends_to(flow, junction->first_member + i, target))
            return true;
    return false;
}

static uint16_t lid_of(const struct flow *flow, size_t member)
{
    const struct fm_port *port = flow->party->members.items[member].port;
    return route_is_host(port) ? (uint16_t)port->lid : 0;
}

static uint8_t exit_for(const struct flow *flow, uint32_t place, uint16_t lid)
{
    const struct route_switch *at = &flow->graph.switches[place];
    if (!at->table || !lid)
        return FM_NO_ROUTE;
    return lid < at->table_length && at->table[lid] <= at->port_count ? at->table[lid] : 0;
}

static bool leads_closer(const struct flow *flow, uint32_t place, unsigned number)
{
    uint32_t next = flow_beyond(flow, place, number);
    return next != NO_SWITCH && flow->distances[next] < flow->distances[place];
}

bool flow_leaves_by(const struct flow *flow, uint32_t place, unsigned number)
{
    const struct junction *junction = &flow->junctions[place];
    return junction->exit == number || (junction->fans_out && leads_closer(flow, place, number));
}

static void reach(struct flow *flow, uint32_t place)
{
    if (place == NO_SWITCH || flow->junctions[place].reached == flow->steps)
        return;
    flow->junctions[place].reached = flow->steps;
    flow->reached[flow->reached_count++] = place;
}

static void spread(struct flow *flow)
{
    flow->steps++;
    flow->reached_count = 0;
    if (flow->options & FLOW_ADAPTIVE)
        flow_distances_from(flow, flow->home);
    for (size_t i = 0; i < flow->leaves.count; i++)
        if (leaf_sends_to(flow, flow->leaves.items[i], flow->first_target))
            reach(flow, flow->leaves.items[i]);
    for (size_t done = 0; done < flow->reached_count; done++) {
        uint32_t place = flow->reached[done];
        const struct route_switch *at = &flow->graph.switches[place];
        struct junction *junction = &flow->junctions[place];
        junction->exit = exit_for(flow, place, flow->lid);
        junction->fans_out =
            flow->options & FLOW_ADAPTIVE && (at->may_adapt || junction->exit == FM_NO_ROUTE);
        if (junction->exit != FM_NO_ROUTE)
            reach(flow, flow_beyond(flow, place, junction->exit));
        for (unsigned number = 1; junction->fans_out && number <= at->port_count; number++)
            if (leads_closer(flow, place, number))
                reach(flow, flow_beyond(flow, place, number));
    }
}

/* Whether traffic to a member on the home switch takes all the shortest paths, and no other. */
static bool goes_shortest(const struct flow *flow, size_t member)
{
    const struct fm_port *port = flow->party->members.items[member].port;
    uint16_t lid = lid_of(flow, member);
    if (!(flow->options & FLOW_ADAPTIVE) || port->lmc > 0)
        return false;
    for (size_t i = 0; i < flow->reached_count; i++) {
        uint32_t place = flow->reached[i];
        uint8_t exit = exit_for(flow, place, lid);
        bool is_short = place == flow->home
                            ? exit == FM_NO_ROUTE || exit == port->peer->number
                            : flow->junctions[place].fans_out &&
                                  (exit == FM_NO_ROUTE || (flow->graph.switches[place].may_adapt &&
                                                           leads_closer(flow, place, exit)));
        if (!is_short)
            return false;
    }
    return true;
}

static bool can_join_step(const struct flow *flow, size_t member)
{
    if (member == flow->party->members.count || home_of(flow, member) != flow->home)
        return false;
    for (size_t i = 0; i < flow->leaves.count; i++)
        if (leaf_sends_to(flow, flow->leaves.items[i], member) !=
            leaf_sends_to(flow, flow->leaves.items[i], flow->first_target))
            return false;
    return goes_shortest(flow, member);
}

static bool has_next_lid(const struct flow *flow)
{
    if (!flow->target_count || !flow->lid)
        return false;
    const struct fm_port *port = flow->party->members.items[flow->first_target].port;
    return flow->lid < route_last_lid(port);
}

bool flow_step(struct flow *flow)
{
    if (has_next_lid(flow)) {
        flow->lid++;
        spread(flow);
        return true;
    }
    size_t count = flow->party->members.count;
    size_t next = flow->first_target + flow->target_count;
    while (next < count && (home_of(flow, next) == NO_SWITCH || !takes_part(flow, next)))
        next++;
    flow->first_target = next < count ? next : 0;
    flow->target_count = next < count;
    if (!flow->target_count)
        return false;
    flow->home = home_of(flow, next);
    flow->lid = lid_of(flow, next);
    spread(flow);
    /* Taking a leaf's members together saves most of the work where every switch adapts. */
    if (goes_shortest(flow, next))
        while (can_join_step(flow, next + flow->target_count))
            flow->target_count++;
    return true;
}
