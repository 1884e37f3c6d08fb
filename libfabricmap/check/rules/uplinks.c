/* Switches with less bandwidth to the tier above than the switches like them. */
#include "check/rules/link_states.h"
#include "check/rules/lower_switches.h"
#include "check/rules/vacancies.h"
#include "model/findings.h"
#include "model/tiers.h"

#include <private/panel.h>

#include <stdlib.h>

/* Whether the example has an uplink at this port, and this switch has none. */
static bool lacks_uplink(const struct check *check, const struct fm_port *port,
                         const struct lower_switch *example)
{
    return is_uplink(check, fm_node_port(example->node, port->number)) && !is_uplink(check, port) &&
           !is_marked(check, port, MARK_SILENT_SWITCH);
}

static bool had_uplink(const struct check *check, const struct fm_port *port)
{
    return is_marked(check, port, MARK_USED) && lead_of(check, port) == LEADS_UP;
}

/* It has a finding of its own, or could not be read. */
static bool is_accounted_for(const struct check *check, const struct fm_port *port)
{
    return link_is_disabled(port) || link_is_loopback(port) ||
           (!port->peer && !is_open_vacancy(check, port));
}

static unsigned shortfall(const struct check *check, const struct lower_switch *lower,
                          const struct lower_switch *example)
{
    unsigned has = lower->uplinks;
    unsigned usual = example->uplinks;
    FOR_EACH_PORT_OF (port, lower->node)
        has += (lacks_uplink(check, port, example) || had_uplink(check, port)) &&
               is_accounted_for(check, port);
    FOR_EACH_PORT_OF (port, example->node)
        usual += had_uplink(check, port) && is_accounted_for(check, port);
    return has < usual ? usual - has : 0;
}

/*
 * Fewer uplinks may be faster ones. Far fewer, with far less below them or with more, is another
 * kind of switch.
 */
static bool is_built_otherwise(const struct lower_switch *lower, const struct lower_switch *example)
{
    bool faster = lower->up_gbps >= example->up_gbps &&
                  lower->up_gbps * example->uplinks > 1.5 * example->up_gbps * lower->uplinks;
    bool far_fewer = 4 * lower->uplinks < 3 * example->uplinks;
    bool small = 2 * lower->downlinks < example->downlinks ||
                 lower->down_gbps * example->up_gbps <= lower->up_gbps * example->down_gbps;
    bool large = 4 * lower->downlinks > 5 * example->downlinks;
    return faster || (far_fewer && (small || large));
}

static unsigned missing_to(const struct check *check, const struct lower_switch *lower,
                           const struct fm_port *uplink)
{
    if (!is_uplink(check, uplink) || !is_first_link_to_peer(uplink))
        return 0;
    unsigned usual = links_between(uplink->node, uplink->peer->node);
    unsigned has = links_between(lower->node, uplink->peer->node);
    return has < usual ? usual - has : 0;
}

/* Only if the example is cabled as this switch should be, which shows in the sums. */
static void append_uppers(struct check *check, const struct lower_switch *lower,
                          const struct lower_switch *example)
{
    unsigned total = 0;
    FOR_EACH_PORT_OF (uplink, example->node)
        total += missing_to(check, lower, uplink);
    const char *lead = "; it lacks ";
    FOR_EACH_PORT_OF (uplink, example->node) {
        if (total != example->uplinks - lower->uplinks || !missing_to(check, lower, uplink))
            continue;
        fm_findings_append(check->findings, "%s%u to %s", lead, missing_to(check, lower, uplink),
                           fm_node_label(uplink->peer->node).text);
        lead = ", ";
    }
}

/* By its counters if there is no example, and else by where that has its uplinks. */
static bool is_empty_socket(const struct check *check, const struct fm_port *port,
                            const struct lower_switch *example)
{
    return is_open_vacancy(check, port) &&
           (example ? lacks_uplink(check, port, example) : had_uplink(check, port));
}

static unsigned count_sockets(const struct check *check, const struct lower_switch *lower,
                              const struct lower_switch *example)
{
    unsigned count = 0;
    FOR_EACH_PORT_OF (port, lower->node)
        count += is_empty_socket(check, port, example);
    return count;
}

/* Places the ports where the missing cables belong if that is plain, and otherwise the switch. */
static void place_switch(struct check *check, const struct lower_switch *lower,
                         const struct lower_switch *example, bool name_ports)
{
    unsigned missing = shortfall(check, lower, example);
    const struct lower_switch *by = count_sockets(check, lower, NULL) >= missing ? NULL : example;
    unsigned sockets = count_sockets(check, lower, by);
    if (by && sockets != missing) {
        fm_findings_at_node(check->findings, lower->node);
        return;
    }
    const char *lead = sockets == 1 ? "; no link at port " : "; no link at ports ";
    FOR_EACH_PORT_OF (port, lower->node) {
        if (!is_empty_socket(check, port, by))
            continue;
        fm_findings_at_port(check->findings, port);
        if (facts_at(check, port)->far)
            findings_join_to(check->findings, facts_at(check, port)->far);
        explain_cable(check, port);
        if (name_ports)
            fm_findings_append(check->findings, "%s%s", lead, port_number_label(port).text);
        if (name_ports && sockets == 1 && facts_at(check, port)->far)
            fm_findings_append(check->findings, ", nor at %s", former_end_label(check, port).text);
        lead = ", ";
    }
}

/* A cable that is plugged into the wrong switch is no uplink, though its port is up. */
static bool append_strays(struct check *check, const struct lower_switch *lower,
                          const struct lower_switch *example)
{
    bool has_strays = false;
    FOR_EACH_PORT_OF (port, lower->node) {
        if (!port->peer || lead_of(check, port) != LEADS_ACROSS ||
            !lacks_uplink(check, port, example))
            continue;
        fm_findings_append(check->findings, "; port %s leads to %s instead",
                           port_number_label(port).text, fm_port_label(port->peer).text);
        has_strays = true;
    }
    return has_strays;
}

static const char *plural_noun(const struct check *check, const struct lower_switch *lower)
{
    return tier_noun(facts_of(check, lower->node)->tier, true);
}

static void judge_switch(struct check *check, const struct lower_switch *lower)
{
    const struct lower_switch *example = lower->pod_example;
    size_t peers = lower->pod_peers;
    /* In a small pod, the switches that are short can outnumber the rest. */
    if (lower->model_example && lower->model_example->uplinks == lower->pod_most_uplinks &&
        (!example || example->uplinks < lower->pod_most_uplinks)) {
        example = lower->model_example;
        peers = lower->model_peers;
    }
    if (!example || !shortfall(check, lower, example) || is_built_otherwise(lower, example))
        return;
    if (lower->model_example && lower->model_example->uplinks == example->uplinks)
        peers = lower->model_peers;
    fm_findings_add(check->findings, "uneven-uplinks", FM_SEVERITY_WARNING,
                    "%s has %s, where %zu %s like it have %u", fm_node_label(lower->node).text,
                    count_label(lower->uplinks, "uplink").text, peers, plural_noun(check, lower),
                    example->uplinks);
    append_uppers(check, lower, example);
    place_switch(check, lower, example, true);
    fm_findings_advise(
        check->findings, "The hosts below it share less bandwidth than the others. %s",
        append_strays(check, lower, example) ? "Plug that cable into a switch above it."
                                             : "Look for a cable that is missing, loose or dead.");
}

/*
 * Every switch of the pod is short, and sees fewer above it than those of equal pods do. Pods are
 * built with half the spines of others, but the planes of a core are built alike.
 */
static bool lacks_upper(const struct check *check, const struct lower_switch *lower)
{
    const struct lower_switch *example = lower->model_example;
    bool is_leaf = facts_of(check, lower->node)->tier == TIER_LEAF;
    return example && lower->pod_most_uplinks < example->uplinks &&
           lower->uplinks == lower->pod_most_uplinks &&
           2 * lower->uplinks >= example->uplinks + is_leaf &&
           facts_of(check, lower->node)->up.peers < facts_of(check, example->node)->up.peers &&
           lower->pod_most_downlinks == example->pod_most_downlinks &&
           lower->up_gbps < example->up_gbps && shortfall(check, lower, example);
}

static void judge_pod(struct check *check, const struct lower_switch *pod, size_t count)
{
    size_t affected = 0;
    const struct lower_switch *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!lacks_upper(check, &pod[i]))
            judge_switch(check, &pod[i]);
        else if (!affected++)
            first = &pod[i];
    }
    if (!first)
        return;
    const struct lower_switch *example = first->model_example;
    fm_findings_add(check->findings, "uneven-uplinks", FM_SEVERITY_WARNING,
                    "%s has %s, where %zu %s elsewhere have %u", fm_node_label(first->node).text,
                    count_label(first->uplinks, "uplink").text, first->model_peers,
                    plural_noun(check, first), example->uplinks);
    if (affected > 1)
        fm_findings_append(check->findings, ", and so it is with %zu more beside it", affected - 1);
    for (size_t i = 0; i < count; i++)
        if (lacks_upper(check, &pod[i]))
            place_switch(check, &pod[i], example, &pod[i] == first);
    fm_findings_advise(check->findings, "A %s above them seems to be missing. Check its power.",
                       tier_noun(facts_of(check, first->node)->tier + 1, false));
}

void check_uplinks(struct check *check)
{
    struct lower_switches switches = {0};
    if (check_allocated(check, lower_switches_find(&switches, check))) {
        const struct lower_switch *all = switches.list.items;
        for (size_t first = 0, end = 0; first < switches.list.count; first = end) {
            while (end < switches.list.count && all[end].pod == all[first].pod &&
                   all[end].kind == all[first].kind)
                end++;
            judge_pod(check, &all[first], end - first);
        }
    }
    free(switches.list.items);
}
