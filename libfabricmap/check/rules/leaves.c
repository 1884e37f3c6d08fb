#include "check/rules/leaves.h"

#include <stdlib.h>
#include <sys/param.h>

bool is_uplink(const struct check *check, const struct fm_port *port)
{
    if (!port || !port->peer || !is_switch(port->peer->node))
        return false;
    const struct node_facts *spine = facts_of(check, port->peer->node);
    return 2 * spine->hosts <= facts_of(check, port->node)->hosts &&
           2 * spine->hosts < spine->links;
}

unsigned links_between(const struct fm_node *a, const struct fm_node *b)
{
    unsigned count = 0;
    for (unsigned number = 1; number <= a->port_count; number++) {
        const struct fm_port *peer = fm_node_port(a, number)->peer;
        count += peer && peer->node == b;
    }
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

/* In a ring, mesh or dragonfly, switches lead to their equals, and none is a leaf. */
static bool measure(const struct check *check, const struct fm_node *node, struct leaf *leaf)
{
    *leaf = (struct leaf){node, .hosts = facts_of(check, node)->hosts};
    if (!is_switch(node) || !leaf->hosts)
        return false;
    unsigned sideways = 0;
    for (unsigned number = 1; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        bool up = is_uplink(check, port);
        leaf->uplinks += up || is_marked(check, port, MARK_SILENT_SWITCH);
        leaf->spines += up && is_first_link_to_peer(port);
        sideways += !up && port->peer && is_switch(port->peer->node) && port->peer->node != node;
    }
    return leaf->uplinks > sideways;
}

static uint32_t root_of(uint32_t *parents, uint32_t index)
{
    while (parents[index] != index)
        index = parents[index] = parents[parents[index]];
    return index;
}

static bool find_pods(struct leaves *leaves, const struct check *check)
{
    size_t count = fm_fabric_node_count(check->fabric);
    uint32_t *parents = calloc(2 * count + 1, sizeof *parents);
    if (!parents)
        return false;
    for (uint32_t i = 0; i < count; i++)
        parents[i] = i;
    for (size_t i = 0; i < leaves->list.count; i++) {
        const struct fm_node *node = leaves->list.items[i].node;
        for (unsigned number = 1; number <= node->port_count; number++) {
            const struct fm_port *port = fm_node_port(node, number);
            if (is_uplink(check, port))
                parents[root_of(parents, port->peer->node->index)] = root_of(parents, node->index);
        }
    }
    /* Each pod is numbered by its first leaf, so that pods too come in the order of names. */
    uint32_t *numbers = parents + count;
    for (uint32_t i = (uint32_t)leaves->list.count; i-- > 0;)
        numbers[root_of(parents, leaves->list.items[i].node->index)] = i;
    for (size_t i = 0; i < leaves->list.count; i++)
        leaves->list.items[i].pod = numbers[root_of(parents, leaves->list.items[i].node->index)];
    free(parents);
    return true;
}

static int compare_models(const struct leaf *a, const struct leaf *b)
{
    int order = COMPARE(model_of(a->node), model_of(b->node));
    return order ? order : COMPARE(a->node->port_count, b->node->port_count);
}

static int by_model_and_pod(const void *left, const void *right)
{
    const struct leaf *a = left;
    const struct leaf *b = right;
    int order = compare_models(a, b);
    order = order ? order : COMPARE(a->pod, b->pod);
    return order ? order : fm_name_compare(a->node->name, b->node->name);
}

/* The highest number of uplinks that two leaves, and a third of all, have. */
static const struct leaf *find_example(const struct leaf *run, size_t count, size_t *peers)
{
    size_t leaves_with[FM_MAX_PORT + 1] = {0};
    for (size_t i = 0; i < count; i++)
        leaves_with[run[i].uplinks]++;
    const struct leaf *example = NULL;
    for (size_t i = 0; i < count; i++) {
        size_t alike = leaves_with[run[i].uplinks];
        if (alike >= 2 && 3 * alike >= count && (!example || run[i].uplinks > example->uplinks)) {
            example = &run[i];
            *peers = alike;
        }
    }
    return example;
}

static void compare_in_pod(struct leaf *run, size_t count)
{
    size_t peers = 0;
    const struct leaf *example = find_example(run, count, &peers);
    unsigned most_hosts = 0;
    unsigned most_uplinks = 0;
    for (size_t i = 0; i < count; i++) {
        most_hosts = MAX(most_hosts, run[i].hosts);
        most_uplinks = MAX(most_uplinks, run[i].uplinks);
    }
    for (size_t i = 0; i < count; i++) {
        run[i].pod_example = example;
        run[i].pod_peers = peers;
        run[i].pod_most_hosts = most_hosts;
        run[i].pod_most_uplinks = most_uplinks;
    }
}

static void compare_in_model(struct leaf *run, size_t count)
{
    size_t peers = 0;
    const struct leaf *example = find_example(run, count, &peers);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && run[end].pod == run[first].pod; end++) {
            run[end].model_example = example;
            run[end].model_peers = peers;
        }
        compare_in_pod(&run[first], end - first);
    }
}

bool leaves_find(struct leaves *leaves, const struct check *check)
{
    const struct fm_node *node;
    struct leaf leaf;
    for (size_t i = 0; (node = fm_fabric_node(check->fabric, i)); i++)
        if (measure(check, node, &leaf) && !ARRAY_PUSH(leaves->list, leaf))
            return false;
    ARRAY_SORT(leaves->list, by_model_and_pod);
    if (!find_pods(leaves, check))
        return false;
    ARRAY_SORT(leaves->list, by_model_and_pod);
    struct leaf *all = leaves->list.items;
    for (size_t first = 0, end = 0; first < leaves->list.count; first = end) {
        while (end < leaves->list.count && !compare_models(&all[first], &all[end]))
            end++;
        compare_in_model(&all[first], end - first);
    }
    return true;
}
