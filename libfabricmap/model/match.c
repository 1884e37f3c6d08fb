/* Which node of the old fabric is which of the new: by GUID, then by name, then by position. */
#include "model/match.h"

#include "base/memory.h"
#include "model/planes.h"

#include <stdlib.h>
#include <string.h>

/* What tells a node from the others. Either part may be unused. */
struct key {
    uint64_t guid;
    const char *name;
};

typedef struct key key_maker(const struct fm_node *node);

struct keyed_node {
    struct key key;
    const struct fm_node *node;
    enum moment time;
};

struct node_list {
    ARRAY(const struct fm_node *) nodes;
};

/* The lowest port that has a GUID, or NULL. */
static const struct fm_port *port_with_guid(const struct fm_node *node)
{
    for (unsigned number = 1; number <= node->port_count; number++)
        if (fm_node_port(node, number)->guid)
            return fm_node_port(node, number);
    return NULL;
}

bool match_was_replaced(const struct match *match, const struct fm_node *after)
{
    const struct fm_node *before = match_node(match, AFTER, after);
    if (!before)
        return false;
    /* A joined switch has the GUID of its first chip, which may be the one that is gone. */
    for (unsigned plane = 0; planes_of(before) && planes_of(after) && plane < FM_PLANES; plane++) {
        const struct fm_node *was = planes_of(before)->nodes[plane];
        const struct fm_node *is = planes_of(after)->nodes[plane];
        if (was && is && was->guid && was->guid == is->guid)
            return false;
    }
    if (before->guid && after->guid)
        return before->guid != after->guid;
    const struct fm_port *port = port_with_guid(before);
    const struct fm_port *now = port ? fm_node_port(after, port->number) : NULL;
    return now && now->guid && now->guid != port->guid;
}

const struct fm_port *match_counted_port(const struct match *match, const struct fm_port *after)
{
    return match_was_replaced(match, after->node) ? NULL : match_port(match, AFTER, after);
}

static void pair(struct match *match, const struct fm_node *before, const struct fm_node *after)
{
    match->counterparts[BEFORE][before->index] = after;
    match->counterparts[AFTER][after->index] = before;
}

static struct key by_guid(const struct fm_node *node)
{
    return (struct key){.guid = node->guid};
}

static struct key by_guid_and_name(const struct fm_node *node)
{
    return (struct key){node->guid, node->guid ? node->name : NULL};
}

/* "ibnetdiscover -p" gives no other GUID of an adapter. */
static struct key by_port_guid(const struct fm_node *node)
{
    const struct fm_port *port = port_with_guid(node);
    return (struct key){.guid = port ? port->guid : 0};
}

static struct key by_name(const struct fm_node *node)
{
    return (struct key){.name = fm_node_has_factory_name(node) ? NULL : node->name};
}

static int compare_keys(const struct keyed_node *a, const struct keyed_node *b)
{
    /* Some saved formats do not tell a router from an adapter. */
    int order = COMPARE(a->node->type == FM_NODE_SWITCH, b->node->type == FM_NODE_SWITCH);
    if (!order)
        order = COMPARE(a->key.guid, b->key.guid);
    return order || !a->key.name ? order : strcmp(a->key.name, b->key.name);
}

static int compare_keyed_nodes(const void *left, const void *right)
{
    const struct keyed_node *a = left;
    const struct keyed_node *b = right;
    int order = compare_keys(a, b);
    return order ? order : COMPARE(a->time, b->time);
}

/* Matches two nodes where no other that is still unmatched has their key. */
static bool match_by_key(struct match *match, key_maker *key_of)
{
    ARRAY(struct keyed_node) list = {0};
    bool ok = true;
    for (enum moment time = BEFORE; time <= AFTER; time++) {
        const struct fm_node *node;
        for (size_t i = 0; ok && (node = fm_fabric_node(match->fabric[time], i)); i++) {
            struct key key = match_node(match, time, node) ? (struct key){0} : key_of(node);
            if (key.guid || key.name)
                ok = ARRAY_PUSH(list, (struct keyed_node){key, node, time});
        }
    }
    ARRAY_SORT(list, compare_keyed_nodes);
    for (size_t start = 0, end = 0; start < list.count; start = end) {
        const struct keyed_node *first = &list.items[start];
        while (end < list.count && compare_keys(first, &list.items[end]) == 0)
            end++;
        if (end - start == 2 && first[0].time != first[1].time)
            pair(match, first[0].node, first[1].node);
    }
    free(list.items);
    return ok;
}

/* The unmatched node that is now at the near end of this old port's cable, or NULL. */
static const struct fm_node *successor_at(const struct match *match, const struct fm_port *port)
{
    const struct fm_port *far = port->peer ? match_port(match, BEFORE, port->peer) : NULL;
    const struct fm_node *node = far && far->peer ? far->peer->node : NULL;
    return node && node->type == port->node->type && !match_node(match, AFTER, node) ? node : NULL;
}

/* The node that took over at least half of an old node's cables to matched nodes, or NULL. */
static const struct fm_node *successor_of(const struct match *match, const struct fm_node *node)
{
    const struct fm_node *leader = NULL;
    int lead = 0; /* Boyer and Moore's majority vote */
    for (unsigned number = 1; number <= node->port_count; number++) {
        const struct fm_node *vote = successor_at(match, fm_node_port(node, number));
        if (vote && !lead)
            leader = vote;
        if (vote)
            lead += vote == leader ? 1 : -1;
    }
    unsigned cables = 0;
    unsigned votes = 0;
    for (unsigned number = 1; leader && number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        cables += port->peer && match_node(match, BEFORE, port->peer->node);
        votes += successor_at(match, port) == leader;
    }
    return 2 * votes >= cables ? leader : NULL;
}

static bool push_unmatched_neighbours(const struct match *match, const struct fm_node *node,
                                      struct node_list *waiting)
{
    for (unsigned number = 1; number <= node->port_count; number++) {
        const struct fm_port *peer = fm_node_port(node, number)->peer;
        if (peer && !match_node(match, BEFORE, peer->node) &&
            !ARRAY_PUSH(waiting->nodes, peer->node))
            return false;
    }
    return true;
}

/* Each match can place its neighbours, as a new switch does its aggregation node. */
static bool match_by_position(struct match *match)
{
    struct node_list waiting = {0};
    bool ok = true;
    const struct fm_node *node;
    for (size_t i = 0; ok && (node = fm_fabric_node(match->fabric[BEFORE], i)); i++)
        ok = match_node(match, BEFORE, node) || ARRAY_PUSH(waiting.nodes, node);
    for (size_t i = 0; ok && i < waiting.nodes.count; i++) {
        node = waiting.nodes.items[i];
        const struct fm_node *successor =
            match_node(match, BEFORE, node) ? NULL : successor_of(match, node);
        if (successor) {
            pair(match, node, successor);
            ok = push_unmatched_neighbours(match, node, &waiting);
        }
    }
    free(waiting.nodes.items);
    return ok;
}

static bool has_guids(const struct fm_fabric *fabric)
{
    const struct fm_node *node;
    for (size_t i = 0; (node = fm_fabric_node(fabric, i)); i++)
        if (node->guid)
            return true;
    return false;
}

bool match_is_one_fabric(const struct fm_fabric *before, const struct fm_fabric *after)
{
    const struct fm_node *node;
    for (size_t i = 0; (node = fm_fabric_node(before, i)); i++)
        if (node->guid && fm_fabric_next_with_guid(after, node->guid, NULL))
            return true;
    return !has_guids(before) || !has_guids(after);
}

bool match_readings(struct match *match, const struct fm_fabric *before,
                    const struct fm_fabric *after)
{
    *match = (struct match){.fabric = {before, after}};
    for (enum moment time = BEFORE; time <= AFTER; time++)
        match->counterparts[time] =
            calloc(fm_fabric_node_count(match->fabric[time]) + 1, sizeof(struct fm_node *));
    return match->counterparts[BEFORE] && match->counterparts[AFTER] &&
           match_by_key(match, by_guid) && match_by_key(match, by_guid_and_name) &&
           match_by_key(match, by_port_guid) && match_by_key(match, by_name) &&
           match_by_position(match);
}

void match_free(struct match *match)
{
    free(match->counterparts[BEFORE]);
    free(match->counterparts[AFTER]);
}
