/* Which node of the old fabric is which of the new: by GUID, then by name, then by position. */
#include "check/diff/diff.h"

#include "base/memory.h"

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
    enum diff_time time;
};

struct node_list {
    ARRAY(const struct fm_node *) nodes;
};

static bool is_matched(const struct diff *diff, enum diff_time time, const struct fm_node *node)
{
    return diff_node(diff, time, node)->counterpart != NULL;
}

/* The lowest port that has a GUID, or NULL. */
static const struct fm_port *port_with_guid(const struct fm_node *node)
{
    for (unsigned number = 1; number <= node->port_count; number++)
        if (fm_node_port(node, number)->guid)
            return fm_node_port(node, number);
    return NULL;
}

static bool is_other_hardware(const struct fm_node *before, const struct fm_node *after)
{
    if (before->guid && after->guid)
        return before->guid != after->guid;
    const struct fm_port *port = port_with_guid(before);
    const struct fm_port *now = port ? fm_node_port(after, port->number) : NULL;
    return now && now->guid && now->guid != port->guid;
}

static void match(struct diff *diff, const struct fm_node *before, const struct fm_node *after)
{
    diff_node(diff, BEFORE, before)->counterpart = after;
    diff_node(diff, AFTER, after)->counterpart = before;
    diff_node(diff, AFTER, after)->replaced = is_other_hardware(before, after);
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
    int order = COMPARE(a->node->type, b->node->type);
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
static bool match_by_key(struct diff *diff, key_maker *key_of)
{
    ARRAY(struct keyed_node) list = {0};
    bool ok = true;
    for (enum diff_time time = BEFORE; time <= AFTER; time++) {
        const struct fm_node *node;
        for (size_t i = 0; ok && (node = fm_fabric_node(diff->fabric[time], i)); i++) {
            struct key key = is_matched(diff, time, node) ? (struct key){0} : key_of(node);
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
            match(diff, first[0].node, first[1].node);
    }
    free(list.items);
    return ok;
}

/* The unmatched node that is now at the near end of this old port's cable, or NULL. */
static const struct fm_node *successor_at(const struct diff *diff, const struct fm_port *port)
{
    const struct fm_port *far = port->peer ? diff_counterpart(diff, BEFORE, port->peer) : NULL;
    const struct fm_node *node = far && far->peer ? far->peer->node : NULL;
    return node && node->type == port->node->type && !is_matched(diff, AFTER, node) ? node : NULL;
}

/* The node that took over at least half of an old node's cables to matched nodes, or NULL. */
static const struct fm_node *successor_of(const struct diff *diff, const struct fm_node *node)
{
    const struct fm_node *leader = NULL;
    int lead = 0; /* Boyer and Moore's majority vote */
    for (unsigned number = 1; number <= node->port_count; number++) {
        const struct fm_node *vote = successor_at(diff, fm_node_port(node, number));
        if (vote && !lead)
            leader = vote;
        if (vote)
            lead += vote == leader ? 1 : -1;
    }
    unsigned cables = 0;
    unsigned votes = 0;
    for (unsigned number = 1; leader && number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        cables += port->peer && is_matched(diff, BEFORE, port->peer->node);
        votes += successor_at(diff, port) == leader;
    }
    return 2 * votes >= cables ? leader : NULL;
}

static bool push_unmatched_neighbours(const struct diff *diff, const struct fm_node *node,
                                      struct node_list *waiting)
{
    for (unsigned number = 1; number <= node->port_count; number++) {
        const struct fm_port *peer = fm_node_port(node, number)->peer;
        if (peer && !is_matched(diff, BEFORE, peer->node) &&
            !ARRAY_PUSH(waiting->nodes, peer->node))
            return false;
    }
    return true;
}

/* Each match can place its neighbours, as a new switch does its aggregation node. */
static bool match_by_position(struct diff *diff)
{
    struct node_list waiting = {0};
    bool ok = true;
    const struct fm_node *node;
    for (size_t i = 0; ok && (node = fm_fabric_node(diff->fabric[BEFORE], i)); i++)
        ok = is_matched(diff, BEFORE, node) || ARRAY_PUSH(waiting.nodes, node);
    for (size_t i = 0; ok && i < waiting.nodes.count; i++) {
        node = waiting.nodes.items[i];
        const struct fm_node *successor =
            is_matched(diff, BEFORE, node) ? NULL : successor_of(diff, node);
        if (successor) {
            match(diff, node, successor);
            ok = push_unmatched_neighbours(diff, node, &waiting);
        }
    }
    free(waiting.nodes.items);
    return ok;
}

bool diff_match_nodes(struct diff *diff)
{
    return match_by_key(diff, by_guid) && match_by_key(diff, by_guid_and_name) &&
           match_by_key(diff, by_port_guid) && match_by_key(diff, by_name) &&
           match_by_position(diff);
}
