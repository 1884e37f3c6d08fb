#include "check/rules/lower_switches.h"

#include <stdlib.h>
#include <sys/param.h>

/* A link whose rate is unknown counts as 1 Gb/s, so that such a file is judged by its counts. */
static double gbps_of(const struct fm_port *port)
{
    return MAX(fm_rate_data_gbps(fm_link_rate(port)), 1);
}

/* In a ring, mesh or dragonfly, switches lead to their equals, and none is lower. */
static bool measure(const struct check *check, const struct fm_node *node,
                    struct lower_switch *lower)
{
    *lower = (struct lower_switch){node, model_and_tier(check, node),
                                   .pod = facts_of(check, node)->up.family};
    unsigned sideways = 0;
    FOR_EACH_PORT_OF (port, node) {
        enum lead lead = lead_of(check, port);
        if (!port->peer && !is_marked(check, port, MARK_SILENT))
            continue;
        sideways += lead == LEADS_ACROSS;
        if (lead == LEADS_UP) {
            lower->uplinks++;
            lower->up_gbps += gbps_of(port);
        } else if (lead == LEADS_TO_HOST || lead == LEADS_DOWN) {
            lower->downlinks++;
            lower->down_gbps += gbps_of(port);
        }
    }
    return lower->pod && lower->downlinks && lower->uplinks > sideways;
}

static int by_kin_and_pod(const void *left, const void *right)
{
    const struct lower_switch *a = left;
    const struct lower_switch *b = right;
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    return a->pod != b->pod ? COMPARE(a->pod, b->pod) : nodes_by_name(a->node, b->node);
}

/* The fastest with the highest number of uplinks that two switches, and a third of all, have. */
static const struct lower_switch *find_example(const struct lower_switch *run, size_t count,
                                               size_t *peers)
{
    size_t with_uplinks[FM_MAX_PORT + 1] = {0};
    for (size_t i = 0; i < count; i++)
        with_uplinks[run[i].uplinks]++;
    const struct lower_switch *example = NULL;
    for (size_t i = 0; i < count; i++) {
        size_t alike = with_uplinks[run[i].uplinks];
        if (alike >= 2 && 3 * alike >= count &&
            (!example || run[i].uplinks > example->uplinks ||
             (run[i].uplinks == example->uplinks && run[i].up_gbps > example->up_gbps))) {
            example = &run[i];
            *peers = alike;
        }
    }
    return example;
}

static void compare_in_pod(struct lower_switch *run, size_t count)
{
    size_t peers = 0;
    const struct lower_switch *example = find_example(run, count, &peers);
    unsigned most_downlinks = 0;
    unsigned most_uplinks = 0;
    for (size_t i = 0; i < count; i++) {
        most_downlinks = MAX(most_downlinks, run[i].downlinks);
        most_uplinks = MAX(most_uplinks, run[i].uplinks);
    }
    for (size_t i = 0; i < count; i++) {
        run[i].pod_example = example;
        run[i].pod_peers = peers;
        run[i].pod_most_downlinks = most_downlinks;
        run[i].pod_most_uplinks = most_uplinks;
    }
}

static void compare_in_model(struct lower_switch *run, size_t count)
{
    size_t peers = 0;
    const struct lower_switch *example = find_example(run, count, &peers);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && run[end].pod == run[first].pod; end++) {
            run[end].model_example = example;
            run[end].model_peers = peers;
        }
        compare_in_pod(&run[first], end - first);
    }
}

static int by_name(const void *left, const void *right)
{
    return fm_name_compare(((const struct lower_switch *)left)->node->name,
                           ((const struct lower_switch *)right)->node->name);
}

/* Each pod is numbered by its first switch, so that pods too come in the order of names. */
static bool number_pods(struct lower_switches *switches, const struct check *check)
{
    uint32_t *numbers = calloc(2 * fm_fabric_node_count(check->fabric) + 1, sizeof *numbers);
    ARRAY_SORT(switches->list, by_name);
    for (uint32_t i = 0; numbers && i < switches->list.count; i++) {
        uint32_t *number = &numbers[switches->list.items[i].pod];
        *number = *number ? *number : i + 1;
        switches->list.items[i].pod = *number;
    }
    free(numbers);
    return numbers != NULL;
}

bool lower_switches_find(struct lower_switches *switches, const struct check *check)
{
    struct lower_switch lower;
    FOR_EACH_NODE (node, check->fabric)
        if (is_switch(node) && measure(check, node, &lower) && !ARRAY_PUSH(switches->list, lower))
            return false;
    if (!number_pods(switches, check))
        return false;
    ARRAY_SORT(switches->list, by_kin_and_pod);
    struct lower_switch *all = switches->list.items;
    for (size_t first = 0, end = 0; first < switches->list.count; first = end) {
        while (end < switches->list.count && all[end].kind == all[first].kind)
            end++;
        compare_in_model(&all[first], end - first);
    }
    return true;
}
