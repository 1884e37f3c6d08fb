#include "check/paths/balance.h"

#include <stdlib.h>
#include <sys/param.h>

bool balance_is_uplink(const struct balance *balance, const struct fm_port *port)
{
    return port->peer &&
           balance->tier_of[port->peer->node->index] > balance->tier_of[port->node->index];
}

static bool lacks_rates(const struct fm_fabric *fabric)
{
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_link(fabric, port));)
        if (carries_data(port) && fm_rate_data_gbps(fm_link_rate(port)) <= 0)
            return true;
    return false;
}

static void weigh_links(const struct balance *balance, struct switch_balance *at)
{
    FOR_EACH_PORT_OF (port, at->node) {
        if (!carries_data(port))
            continue;
        double weight = balance->in_links ? 1 : fm_rate_data_gbps(fm_link_rate(port));
        if (balance_is_uplink(balance, port)) {
            at->uplinks++;
            at->capacity.up += weight;
        } else if (balance_is_uplink(balance, port->peer)) {
            at->capacity.down += weight;
        }
    }
}

static void count_routes(struct balance *balance, struct flow *flow)
{
    while (flow_step(flow)) {
        for (size_t i = 0; i < flow->reached_count; i++) {
            uint8_t exit = flow->junctions[flow->reached[i]].exit;
            if (exit != FM_NO_ROUTE)
                balance->switches[flow->reached[i]].destinations[exit]++;
        }
    }
}

static void sum_up(const struct balance *balance, struct switch_balance *at)
{
    at->fewest = at->uplinks ? UINT32_MAX : 0;
    FOR_EACH_PORT_OF (port, at->node) {
        if (!balance_is_uplink(balance, port))
            continue;
        uint32_t count = at->destinations[port->number];
        at->total += count;
        at->fewest = MIN(at->fewest, count);
        at->busiest = count > at->most ? port : at->busiest;
        at->most = MAX(at->most, count);
    }
    at->share = at->uplinks ? howmany(at->total, at->uplinks) : 0;
}

static double unevenness(const struct switch_balance *at)
{
    return at->share ? (double)at->most / at->share : 0;
}

static int least_even_first(const void *left, const void *right)
{
    const struct switch_balance *a = left;
    const struct switch_balance *b = right;
    int order = COMPARE(unevenness(b), unevenness(a));
    return order ? order : nodes_by_name(a->node, b->node);
}

static void add_to_tier(struct tier_balance *tier, const struct switch_balance *at)
{
    tier->switches++;
    tier->capacity.down += at->capacity.down;
    tier->capacity.up += at->capacity.up;
    if (at->uplinks &&
        (!tier->worst || oversubscription(at->capacity) > oversubscription(tier->worst->capacity)))
        tier->worst = at;
}

static bool measure(struct balance *balance, struct flow *flow)
{
    balance->count = flow->graph.switch_count;
    balance->switches =
        arena_alloc(&balance->arena, (balance->count + 1) * sizeof *balance->switches);
    if (!balance->switches)
        return false;
    for (uint32_t place = 0; place < balance->count; place++) {
        const struct fm_node *node = flow_switch(flow, place);
        struct switch_balance *at = &balance->switches[place];
        *at = (struct switch_balance){
            node, balance->tier_of[node->index],
            .destinations =
                arena_alloc(&balance->arena, (node->port_count + 1U) * sizeof(uint32_t))};
        if (!at->destinations)
            return false;
        weigh_links(balance, at);
    }
    count_routes(balance, flow);
    for (size_t i = 0; i < balance->count; i++)
        sum_up(balance, &balance->switches[i]);
    qsort(balance->switches, balance->count, sizeof *balance->switches, least_even_first);
    for (size_t i = 0; i < balance->count; i++)
        add_to_tier(&balance->tiers[balance->switches[i].tier], &balance->switches[i]);
    return true;
}

bool balance_measure(struct balance *balance, const struct fm_fabric *fabric)
{
    *balance = (struct balance){.tier_of = fabric_tiers(fabric), .in_links = lacks_rates(fabric)};
    struct party party;
    struct flow flow = {0};
    bool ok = party_open(&party, fabric, NULL, NULL) && balance->tier_of &&
              flow_open(&flow, fabric, &party, FLOW_WITHIN_HOSTS) && measure(balance, &flow);
    flow_close(&flow);
    party_close(&party);
    return ok;
}

void balance_free(struct balance *balance)
{
    free(balance->tier_of);
    arena_free(&balance->arena);
}
