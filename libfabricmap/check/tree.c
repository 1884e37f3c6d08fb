/* The fabric as a tree. In a ring or mesh, all links between switches lead across. */
#include "check/check.h"
#include "model/tiers.h"

#include <stdlib.h>

uint64_t model_and_tier(const struct check *check, const struct fm_node *node)
{
    return (uint64_t)facts_of(check, node)->tier << 56 | model_of(node) << 8 | node->port_count;
}

const char *tier_noun(int tier, bool plural)
{
    if (tier <= TIER_LEAF)
        return plural ? "leaves" : "leaf";
    if (tier == TIER_SPINE)
        return plural ? "spines" : "spine";
    return plural ? "core switches" : "core switch";
}

unsigned links_between(const struct fm_node *a, const struct fm_node *b)
{
    unsigned count = 0;
    FOR_EACH_PORT_OF (port, a)
        count += port->peer && port->peer->node == b;
    return count;
}

bool is_first_link_to_peer(const struct fm_port *port)
{
    for (unsigned number = 1; number < port->number; number++) {
        const struct fm_port *peer = fm_node_port(port->node, number)->peer;
        if (peer && peer->node == port->peer->node)
            return false;
    }
    return true;
}

/* A small switch that hangs off a leaf is higher by its tier, but is mostly for its own hosts. */
static bool is_above(const struct node_facts *upper, const struct node_facts *lower)
{
    return upper->tier > lower->tier && 2 * upper->hosts < upper->links;
}

static enum lead lead_of_link(const struct check *check, const struct fm_port *port)
{
    const struct fm_node *far = port->peer->node;
    if (!is_switch(far))
        return is_host(far) ? LEADS_TO_HOST : LEADS_NOWHERE;
    if (far == port->node)
        return LEADS_NOWHERE;
    if (is_above(facts_of(check, far), facts_of(check, port->node)))
        return LEADS_UP;
    return is_above(facts_of(check, port->node), facts_of(check, far)) ? LEADS_DOWN : LEADS_ACROSS;
}

/* One for each side of each node. */
struct cell {
    uint32_t parent;
    uint32_t members[2]; /* at a root: the lower switches, and the upper */
    uint32_t counted_by; /* 1 more than the index of the last node whose links to it were counted */
    uint8_t links;
};

static uint32_t cell_of(const struct fm_node *node, enum lead lead)
{
    return 2 * node->index + (lead == LEADS_DOWN);
}

static uint32_t root_of(struct cell *cells, uint32_t index)
{
    while (cells[index].parent != index)
        index = cells[index].parent = cells[cells[index].parent].parent;
    return index;
}

static void add_link(struct check *check, struct cell *cells, const struct fm_port *port,
                     enum lead lead)
{
    uint32_t far = cell_of(port->peer->node, lead == LEADS_UP ? LEADS_DOWN : LEADS_UP);
    cells[root_of(cells, far)].parent = root_of(cells, cell_of(port->node, lead));
    if (cells[far].counted_by != port->node->index + 1)
        cells[far].links = 0;
    cells[far].counted_by = port->node->index + 1;
    struct side *side = side_of(check, port->node, lead);
    side->links++;
    if (!cells[far].links++)
        side->peers++;
    if (cells[far].links > side->widest)
        side->widest = cells[far].links;
}

static void number_families(struct check *check, struct cell *cells, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        cells[root_of(cells, i)].members[i % 2]++;
    for (uint32_t i = 0; i < count; i++) {
        struct side *side = i % 2 ? &check->nodes[i / 2].down : &check->nodes[i / 2].up;
        if (!side->links)
            continue;
        side->family = root_of(cells, i) + 1;
        side->members = cells[side->family - 1].members[i % 2];
    }
}

bool tree_measure(struct check *check)
{
    uint32_t count = 2 * (uint32_t)fm_fabric_node_count(check->fabric);
    uint8_t *tiers = fabric_tiers(check->fabric);
    struct cell *cells = calloc(count + 1, sizeof *cells);
    bool ok = tiers && cells;
    for (uint32_t i = 0; ok && i < count; i++) {
        cells[i].parent = i;
        check->nodes[i / 2].tier = tiers[i / 2];
    }
    FOR_EACH_PORT (port, check->fabric) {
        enum lead lead =
            ok && is_switch(port->node) && port->peer ? lead_of_link(check, port) : LEADS_NOWHERE;
        facts_at(check, port)->lead = (uint8_t)lead;
        if (lead == LEADS_UP || lead == LEADS_DOWN)
            add_link(check, cells, port, lead);
    }
    if (ok)
        number_families(check, cells, count);
    free(tiers);
    free(cells);
    return ok;
}
