/* Leaves with fewer uplinks than their peers. */
#include "check/groups.h"
#include "check/rules/leaves.h"
#include "check/rules/link_states.h"

#include <stdlib.h>

/* Whether the example has an uplink at this port, and this leaf has none. */
static bool lacks_uplink(const struct check *check, const struct fm_port *port,
                         const struct leaf *example)
{
    return is_uplink(check, fm_node_port(example->node, port->number)) && !is_uplink(check, port) &&
           !is_marked(check, port, MARK_SILENT_SWITCH);
}

/* It has a finding of its own, or could not be read. */
static bool is_accounted_for(const struct check *check, const struct fm_port *port)
{
    bool is_live = fm_fabric_parts(check->fabric) & FM_PART_PORT_INFO;
    return is_marked(check, port, MARK_EXPLAINED) || link_is_disabled(port) ||
           link_is_loopback(port) || (!port->peer && fm_port_is_up(port)) ||
           (is_live && !port->peer && !port->physical_state);
}

static unsigned shortfall(const struct check *check, const struct leaf *leaf,
                          const struct leaf *example)
{
    unsigned has = leaf->uplinks;
    for (unsigned number = 1; number <= leaf->node->port_count; number++) {
        const struct fm_port *port = fm_node_port(leaf->node, number);
        has += lacks_uplink(check, port, example) && is_accounted_for(check, port);
    }
    return has < example->uplinks ? example->uplinks - has : 0;
}

/* Far fewer uplinks, with far fewer hosts or with more of them, is another kind of leaf. */
static bool is_built_otherwise(const struct leaf *leaf, const struct leaf *example)
{
    bool far_fewer = 4 * leaf->uplinks < 3 * example->uplinks;
    bool small = 2 * leaf->hosts < example->hosts ||
                 leaf->hosts * example->uplinks <= leaf->uplinks * example->hosts;
    bool large = 4 * leaf->hosts > 5 * example->hosts;
    return far_fewer && (small || large);
}

static unsigned missing_to(const struct leaf *leaf, const struct leaf *example,
                           const struct fm_port *uplink)
{
    unsigned usual = links_between(example->node, uplink->peer->node);
    unsigned has = links_between(leaf->node, uplink->peer->node);
    return is_first_link_to_peer(uplink) && has < usual ? usual - has : 0;
}

/* Only if the example is cabled as this leaf should be, which shows in the sums. */
static void append_spines(struct check *check, const struct leaf *leaf, const struct leaf *example)
{
    unsigned total = 0;
    for (unsigned number = 1; number <= example->node->port_count; number++)
        if (is_uplink(check, fm_node_port(example->node, number)))
            total += missing_to(leaf, example, fm_node_port(example->node, number));
    const char *lead = "; it lacks ";
    for (unsigned number = 1; number <= example->node->port_count; number++) {
        const struct fm_port *uplink = fm_node_port(example->node, number);
        if (total != example->uplinks - leaf->uplinks || !is_uplink(check, uplink) ||
            !missing_to(leaf, example, uplink))
            continue;
        fm_findings_append(check->findings, "%s%u to %s", lead, missing_to(leaf, example, uplink),
                           uplink->peer->node->name);
        lead = ", ";
    }
}

static bool is_vacant(const struct check *check, const struct fm_port *port,
                      const struct leaf *example)
{
    return !port->peer && lacks_uplink(check, port, example) && !is_accounted_for(check, port);
}

/* Places the ports where the missing cables belong if that is plain, and otherwise the leaf. */
static void place_leaf(struct check *check, const struct leaf *leaf, const struct leaf *example,
                       bool name_ports)
{
    unsigned vacant = 0;
    for (unsigned number = 1; number <= leaf->node->port_count; number++)
        vacant += is_vacant(check, fm_node_port(leaf->node, number), example);
    if (vacant != shortfall(check, leaf, example)) {
        fm_findings_at_node(check->findings, leaf->node);
        return;
    }
    const char *lead = vacant == 1 ? "; no link at port " : "; no link at ports ";
    for (unsigned number = 1; number <= leaf->node->port_count; number++) {
        if (!is_vacant(check, fm_node_port(leaf->node, number), example))
            continue;
        fm_findings_at_port(check->findings, fm_node_port(leaf->node, number));
        if (name_ports)
            fm_findings_append(check->findings, "%s%u", lead, number);
        lead = ", ";
    }
}

static void judge_leaf(struct check *check, const struct leaf *leaf)
{
    const struct leaf *example = leaf->pod_example;
    size_t peers = leaf->pod_peers;
    /* In a small pod, the leaves that are short can outnumber the rest. */
    if (leaf->model_example && leaf->model_example->uplinks == leaf->pod_most_uplinks &&
        (!example || example->uplinks < leaf->pod_most_uplinks)) {
        example = leaf->model_example;
        peers = leaf->model_peers;
    }
    if (!example || !shortfall(check, leaf, example) || is_built_otherwise(leaf, example))
        return;
    fm_findings_add(check->findings, "uneven-uplinks", FM_SEVERITY_WARNING,
                    "%s has %s, where %zu leaves like it have %u", leaf->node->name,
                    count_label(leaf->uplinks, "uplink").text, peers, example->uplinks);
    append_spines(check, leaf, example);
    place_leaf(check, leaf, example, true);
    fm_findings_advise(check->findings, "Its hosts share less bandwidth than the others. Look for "
                                        "a cable that is missing, loose or dead.");
}

/* Every leaf of the pod is short, and sees fewer spines than the leaves of equal pods do. */
static bool lacks_spine(const struct check *check, const struct leaf *leaf)
{
    const struct leaf *example = leaf->model_example;
    return example && leaf->pod_most_uplinks < example->uplinks &&
           leaf->uplinks == leaf->pod_most_uplinks && 2 * leaf->uplinks > example->uplinks &&
           leaf->spines < example->spines && leaf->pod_most_hosts == example->pod_most_hosts &&
           shortfall(check, leaf, example);
}

static void judge_pod(struct check *check, const struct leaf *pod, size_t count)
{
    size_t affected = 0;
    const struct leaf *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!lacks_spine(check, &pod[i]))
            judge_leaf(check, &pod[i]);
        else if (!affected++)
            first = &pod[i];
    }
    if (!first)
        return;
    const struct leaf *example = first->model_example;
    fm_findings_add(check->findings, "uneven-uplinks", FM_SEVERITY_WARNING,
                    "%s has %s, where %zu leaves of other pods have %u", first->node->name,
                    count_label(first->uplinks, "uplink").text, first->model_peers,
                    example->uplinks);
    if (affected > 1)
        fm_findings_append(check->findings, ", and so it is with %zu more under the same spines",
                           affected - 1);
    for (size_t i = 0; i < count; i++)
        if (lacks_spine(check, &pod[i]))
            place_leaf(check, &pod[i], example, &pod[i] == first);
    fm_findings_advise(check->findings,
                       "A spine of this pod seems to be missing. Check its power.");
}

void check_uplinks(struct check *check)
{
    struct leaves leaves = {0};
    if (check_allocated(check, leaves_find(&leaves, check))) {
        const struct leaf *all = leaves.list.items;
        for (size_t first = 0, end = 0; first < leaves.list.count; first = end) {
            while (end < leaves.list.count && all[end].pod == all[first].pod &&
                   all[end].model_example == all[first].model_example)
                end++;
            judge_pod(check, &all[first], end - first);
        }
    }
    free(leaves.list.items);
}
