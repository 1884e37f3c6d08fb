/*
 * Links are alike if they have the same models at both ends. Among those, twins have the same role:
 * they join the same tiers, or lead to hosts that are named alike.
 */
#include "check/rules/rate_peers.h"

#include "check/groups.h"
#include "check/rules/link_states.h"

#include <stdlib.h>
#include <sys/param.h>

enum likeness { BY_MODELS, BY_ROLE, BY_DEVICE, BY_LEAF, LIKENESS_COUNT };

struct spread {
    size_t same, faster, all;
    struct fm_rate usual;
    size_t at_usual;
};

unsigned rate_number(struct fm_rate rate)
{
    static const uint8_t width_ranks[] = {[1] = 0, [2] = 1, [4] = 2, [8] = 3, [12] = 4};
    if (fm_rate_data_gbps(rate) <= 0 || rate.lanes >= sizeof width_ranks)
        return 0;
    return rate.speed * 5U + width_ranks[rate.lanes];
}

static bool is_faster(struct fm_rate a, struct fm_rate b)
{
    return fm_rate_data_gbps(a) > fm_rate_data_gbps(b);
}

static bool is_compared(const struct fm_port *port)
{
    return rate_number(fm_link_rate(port)) && !link_is_loopback(port);
}

static bool is_host_link(const struct fm_port *port)
{
    return is_switch(port->node) && !is_switch(port->peer->node);
}

/* Where a file gives no model, a switch's highest speed says which generation it is. */
static uint64_t generation_of(const struct rate_peers *peers, const struct fm_node *node)
{
    unsigned best = is_switch(node) && !model_of(node) ? peers->best[node->index].speed : 0;
    return model_of(node) << 16 | node->type << 8 | best;
}

static struct key key_of(const struct rate_peers *peers, const struct fm_port *port,
                         enum likeness likeness, struct fm_rate rate)
{
    const struct node_facts *host = facts_of(peers->check, port->peer->node);
    const uint64_t classes[LIKENESS_COUNT] = {
        [BY_ROLE] = is_host_link(port) ? host->stem
                                       : MAX(host->tier, facts_of(peers->check, port->node)->tier),
        [BY_DEVICE] = (uint64_t)host->stem << 32 | host->device,
        [BY_LEAF] = port->node->index,
    };
    uint64_t near = generation_of(peers, port->node);
    uint64_t far = generation_of(peers, port->peer->node);
    return KEY(COUNTED_RATES, likeness, MIN(near, far), MAX(near, far), classes[likeness],
               rate_number(rate));
}

static struct spread spread_of(const struct rate_peers *peers, const struct fm_port *port,
                               enum likeness likeness)
{
    struct fm_rate own = fm_link_rate(port);
    struct spread spread = {0};
    for (size_t i = 0; i < peers->rates.count; i++) {
        struct fm_rate rate = peers->rates.items[i];
        size_t count = count_of(peers->check, key_of(peers, port, likeness, rate));
        spread.all += count;
        spread.same += rate_number(rate) == rate_number(own) ? count : 0;
        if (!is_faster(rate, own))
            continue;
        spread.faster += count;
        if (count > spread.at_usual) {
            spread.usual = rate;
            spread.at_usual = count;
        }
    }
    return spread;
}

static bool is_class(const struct rate_peers *peers, const struct fm_port *port,
                     enum likeness likeness)
{
    static const size_t smallest[LIKENESS_COUNT] = {MANY, 2, 3, MANY};
    struct spread spread = spread_of(peers, port, likeness);
    return !spread.faster && spread.same >= smallest[likeness];
}

static struct key switch_key(const struct rate_peers *peers, const struct fm_node *node)
{
    return KEY(COUNTED_BEST_RATES, model_of(node), rate_number(peers->best[node->index]));
}

/* A leaf or several spines can have been given slower cables, but hardly one spine alone. */
static bool is_in_slow_part(const struct rate_peers *peers, const struct fm_port *end)
{
    const struct node_facts *facts = facts_of(peers->check, end->node);
    return is_switch(end->node) && facts->links > 2 &&
           !is_faster(peers->best[end->node->index], fm_link_rate(end)) &&
           (facts->hosts || count_of(peers->check, switch_key(peers, end->node)) > 1);
}

static bool note_rates(struct rate_peers *peers)
{
    uint64_t seen = 0;
    FOR_EACH_LINK (port, peers->check->fabric) {
        if (!is_compared(port))
            continue;
        struct fm_rate rate = fm_link_rate(port);
        uint64_t bit = UINT64_C(1) << rate_number(rate);
        if (!(seen & bit) && !ARRAY_PUSH(peers->rates, rate))
            return false;
        seen |= bit;
        const struct fm_node *ends[] = {port->node, port->peer->node};
        for (size_t i = 0; i < COUNT_OF(ends); i++)
            if (is_faster(rate, peers->best[ends[i]->index]))
                peers->best[ends[i]->index] = rate;
    }
    return true;
}

bool rate_peers_count(struct rate_peers *peers, struct check *check)
{
    *peers =
        (struct rate_peers){check, .best = check_alloc(check, fm_fabric_node_count(check->fabric) *
                                                                  sizeof *peers->best)};
    if (!peers->best || !note_rates(peers))
        return false;
    FOR_EACH_NODE (node, check->fabric)
        count_up(check, switch_key(peers, node));
    FOR_EACH_LINK (port, check->fabric) {
        enum likeness last = is_host_link(port) ? BY_LEAF : BY_ROLE;
        for (enum likeness likeness = BY_MODELS; is_compared(port) && likeness <= last; likeness++)
            count_up(check, key_of(peers, port, likeness, fm_link_rate(port)));
    }
    FOR_EACH_LINK (port, check->fabric)
        if (is_compared(port) && is_host_link(port) && is_class(peers, port, BY_ROLE))
            peers->class_rates |= UINT64_C(1) << rate_number(fm_link_rate(port));
    return true;
}

void rate_peers_free(struct rate_peers *peers)
{
    dictionary_clear(&peers->check->counts);
    free(peers->rates.items);
}

static struct rate_comparison weigh(struct spread spread, const struct fm_port *port)
{
    struct rate_comparison result = {RATE_ALONE, spread.usual, spread.at_usual};
    bool many = spread.same >= MANY && 3 * spread.same >= spread.all;
    bool models_known = model_of(port->node) && model_of(port->peer->node);
    bool narrower = fm_link_rate(port).lanes < spread.usual.lanes;
    if (many)
        result.standing = spread.faster > spread.same / MANY ? RATE_MIXED : RATE_USUAL;
    else if (spread.faster >= spread.same && (spread.faster > 1 || models_known || narrower))
        result.standing = RATE_ODD;
    else if (spread.faster)
        result.standing = RATE_MIXED;
    return result;
}

/* Adapters of one model are also sold with fewer lanes. */
static bool is_built_narrow(const struct fm_port *port, struct fm_rate usual)
{
    uint32_t widths = fm_port_rates_supported(port->peer).widths;
    return is_host_link(port) && widths && !(widths >> usual.lanes);
}

/* For a link that is not odd among those like it. */
static struct rate_comparison weigh_twins(struct rate_comparison result, struct spread twins,
                                          const struct fm_port *port)
{
    if (twins.faster > twins.same / MANY && !is_built_narrow(port, twins.usual))
        return (struct rate_comparison){RATE_OUTRUN, twins.usual, twins.at_usual};
    result.standing = RATE_MIXED;
    return result;
}

static struct rate_comparison compare_host_link(const struct rate_peers *peers,
                                                const struct fm_port *port,
                                                struct rate_comparison by_models,
                                                struct spread twins)
{
    /* One of a kind, such as mds01 beside oss01 to oss04, may share the rate of any class. */
    bool joins_class = !twins.faster && peers->class_rates >> rate_number(fm_link_rate(port)) & 1;
    /* Where a rail is one leaf, one adapter of every host is also all the hosts of that leaf. */
    bool is_one_leaf = is_class(peers, port, BY_LEAF) && spread_of(peers, port, BY_DEVICE).same <=
                                                             spread_of(peers, port, BY_LEAF).same;
    if (joins_class || (is_class(peers, port, BY_DEVICE) && !is_one_leaf)) {
        by_models.standing = by_models.standing > RATE_USUAL ? RATE_MIXED : RATE_USUAL;
        return by_models;
    }
    struct rate_comparison result = twins.faster ? weigh(twins, port) : by_models;
    if (result.standing == RATE_ALONE)
        result = by_models;
    if (result.standing == RATE_MIXED ||
        (result.standing == RATE_ODD &&
         (is_class(peers, port, BY_LEAF) || is_in_slow_part(peers, port))))
        return weigh_twins(result, twins, port);
    return result;
}

struct rate_comparison rate_peers_compare(const struct rate_peers *peers,
                                          const struct fm_port *port)
{
    struct rate_comparison result = weigh(spread_of(peers, port, BY_MODELS), port);
    struct spread twins = spread_of(peers, port, BY_ROLE);
    if (is_host_link(port))
        return compare_host_link(peers, port, result, twins);
    if (result.standing == RATE_MIXED ||
        (result.standing == RATE_ODD &&
         (is_in_slow_part(peers, port) || is_in_slow_part(peers, port->peer) ||
          (!twins.faster && twins.same >= MANY))))
        return weigh_twins(result, twins, port);
    return result;
}
