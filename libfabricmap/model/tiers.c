/*
 * Leaves are the switches with a fair share of hosts, so a spine with a management server stays a
 * spine. The others rise with their distance from a leaf. That would put an empty leaf above its
 * spines, so a switch that is cabled like one two tiers below is folded down beside it.
 */
#include "model/tiers.h"

#include <stdlib.h>
#include <sys/param.h>

struct rung {
    const struct fm_node *below;        /* the switch that it was reached from */
    const struct fm_node *neighbour_of; /* scratch, for comparing neighbours */
    uint32_t distance;                  /* 1 for a leaf; 0 until it is reached */
    bool folded;
};

struct ladder {
    struct rung *rungs; /* by node index */
    uint8_t *tiers;
    const struct fm_node **queue;
    size_t queued, done;
};

static const struct fm_node *switch_beyond(const struct fm_node *node, unsigned number)
{
    const struct fm_port *peer = fm_node_port(node, number)->peer;
    return peer && peer->node->type == FM_NODE_SWITCH ? peer->node : NULL;
}

static uint64_t host_count(const struct fm_node *node)
{
    uint64_t count = 0;
    for (unsigned n = 1; node->type == FM_NODE_SWITCH && n <= node->port_count; n++) {
        const struct fm_port *peer = fm_node_port(node, n)->peer;
        count += peer && !switch_beyond(node, n) && !fm_node_is_aggregation(peer->node);
    }
    return count;
}

static void reach(struct ladder *ladder, const struct fm_node *node, const struct fm_node *below)
{
    struct rung *rung = &ladder->rungs[node->index];
    if (rung->distance)
        return;
    rung->below = below;
    rung->distance = below ? ladder->rungs[below->index].distance + 1 : 1;
    ladder->queue[ladder->queued++] = node;
}

/* A fair share is a third of what the switch of the average host has. */
static void reach_leaves(struct ladder *ladder, const struct fm_fabric *fabric)
{
    uint64_t hosts = 0;
    uint64_t squares = 0;
    const struct fm_node *node;
    for (size_t i = 0; (node = fm_fabric_node(fabric, i)); i++) {
        uint64_t count = host_count(node);
        hosts += count;
        squares += count * count;
    }
    for (size_t i = 0; (node = fm_fabric_node(fabric, i)); i++)
        if (3 * host_count(node) * hosts > squares)
            reach(ladder, node, NULL);
}

/* How many links of a switch lead to neighbours of the marked one. */
static unsigned shared_links(const struct ladder *ladder, const struct fm_node *node,
                             const struct fm_node *marked)
{
    unsigned count = 0;
    for (unsigned n = 1; n <= node->port_count; n++) {
        const struct fm_node *next = switch_beyond(node, n);
        count += next && ladder->rungs[next->index].neighbour_of == marked;
    }
    return count;
}

static void mark_neighbours(const struct ladder *ladder, const struct fm_node *node)
{
    for (unsigned n = 1; n <= node->port_count; n++)
        if (switch_beyond(node, n))
            ladder->rungs[switch_beyond(node, n)->index].neighbour_of = node;
}

static unsigned links_back(const struct ladder *ladder, const struct fm_node *node)
{
    uint32_t distance = ladder->rungs[node->index].distance;
    unsigned count = 0;
    for (unsigned n = 1; n <= node->port_count; n++) {
        const struct fm_node *next = switch_beyond(node, n);
        uint32_t next_distance = next ? ladder->rungs[next->index].distance : 0;
        /* By its links back alone, a core above the only pod with hosts would pass for a leaf. */
        count += next && (distance <= TIER_CORE || next_distance == distance - 1);
    }
    return count;
}

/* Whether three quarters of its links back go where those of a switch two tiers below go. */
static bool has_twin_below(const struct ladder *ladder, const struct fm_node *node)
{
    const struct rung *rung = &ladder->rungs[node->index];
    unsigned links = links_back(ladder, node);
    for (unsigned n = 1; n <= rung->below->port_count; n++) {
        const struct fm_node *twin = switch_beyond(rung->below, n);
        if (!twin || ladder->rungs[twin->index].distance != rung->distance - 2)
            continue;
        mark_neighbours(ladder, twin);
        if (4 * shared_links(ladder, node, twin) >= 3 * links)
            return true;
    }
    return false;
}

static uint8_t tier_of(const struct ladder *ladder, const struct fm_node *node)
{
    struct rung *rung = &ladder->rungs[node->index];
    if (!rung->below)
        return TIER_LEAF;
    int below = ladder->tiers[rung->below->index];
    rung->folded = ladder->rungs[rung->below->index].folded ||
                   (below > TIER_LEAF && has_twin_below(ladder, node));
    return (uint8_t)(rung->folded ? MAX(below - 1, TIER_LEAF) : MIN(below + 1, TIER_TOP));
}

static void climb(struct ladder *ladder)
{
    for (; ladder->done < ladder->queued; ladder->done++) {
        const struct fm_node *node = ladder->queue[ladder->done];
        ladder->tiers[node->index] = tier_of(ladder, node);
        for (unsigned n = 1; n <= node->port_count; n++)
            if (switch_beyond(node, n))
                reach(ladder, switch_beyond(node, n), node);
    }
}

uint8_t *fabric_tiers(const struct fm_fabric *fabric)
{
    size_t room = fm_fabric_node_count(fabric) + 1;
    struct ladder ladder = {.rungs = calloc(room, sizeof *ladder.rungs),
                            .queue = calloc(room, sizeof *ladder.queue)};
    if (ladder.rungs && ladder.queue && (ladder.tiers = calloc(room, sizeof *ladder.tiers))) {
        reach_leaves(&ladder, fabric);
        climb(&ladder);
        /* Where no leaf leads, any switch will do for one. */
        const struct fm_node *node;
        for (size_t i = 0; (node = fm_fabric_node(fabric, i)); i++)
            if (node->type == FM_NODE_SWITCH) {
                reach(&ladder, node, NULL);
                climb(&ladder);
            }
    }
    free(ladder.rungs);
    free(ladder.queue);
    return ladder.tiers;
}
