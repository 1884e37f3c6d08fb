/* A switch that is gone leaves ports down on most switches of the tier below, or above, or both. */
#include "check/kin.h"
#include "check/rules/vacancies.h"
#include "model/findings.h"
#include "model/tiers.h"

#include <stdlib.h>
#include <sys/param.h>

enum evidence {
    BY_NOTHING,
    BY_HABIT, /* like switches of other pods have a link there, which a smaller pod may lack */
    BY_SHAPE,
    BY_COUNTERS,
};

/* The ports of one family that led to one switch. */
struct trace {
    struct group ports;
    enum evidence evidence;
    struct fm_label name;
    struct trace *other_side;
    bool is_other_side;
};

struct traces {
    ARRAY(struct trace) list;
};

static enum evidence evidence_at(const struct check *check, const struct fm_port *port,
                                 enum lead lead)
{
    if (lead_of(check, port) != lead || !is_open_vacancy(check, port) || facts_at(check, port)->far)
        return BY_NOTHING;
    struct fm_label name;
    if (is_marked(check, port, MARK_USED))
        return BY_COUNTERS;
    if (is_in_hole(check, port, &name))
        return BY_SHAPE;
    const struct node_facts *facts = facts_of(check, port->node);
    return lead == LEADS_UP && usual_lead(facts->kin, port->number) == lead &&
                   !usual_lead(facts->up.kin, port->number)
               ? BY_HABIT
               : BY_NOTHING;
}

/* The low byte is left for which of the family's lost switches it is. */
static uint64_t kind_of(const struct check *check, const struct fm_node *node, enum lead lead)
{
    return (uint64_t)side_of(check, node, lead)->family << 24 | facts_of(check, node)->tier << 16 |
           lead << 8;
}

static bool is_common(const struct check *check, const struct fm_port *port, enum lead lead)
{
    return 2 * count_of(check,
                        KEY(COUNTED_VACANCIES, kind_of(check, port->node, lead), port->number)) >
           side_of(check, port->node, lead)->members;
}

/* Where the same ports are down all over a family, any other has a cause of its own. */
static void collect_side(struct check *check, struct suspects *ports, const struct fm_node *node,
                         enum lead lead)
{
    bool has_common = false;
    FOR_EACH_PORT_OF (port, node)
        has_common |= evidence_at(check, port, lead) && is_common(check, port, lead);
    unsigned widest = side_of(check, node, lead)->widest;
    unsigned count = 0;
    FOR_EACH_PORT_OF (port, node)
        if (evidence_at(check, port, lead) && (!has_common || is_common(check, port, lead)))
            suspect(check, ports,
                    (struct suspect){port, .kind = kind_of(check, node, lead) |
                                                   (widest ? count++ / widest : 0)});
}

static void collect(struct check *check, struct suspects *ports)
{
    FOR_EACH_PORT (port, check->fabric)
        for (enum lead lead = LEADS_UP; lead <= LEADS_DOWN; lead++)
            if (evidence_at(check, port, lead))
                count_up(check,
                         KEY(COUNTED_VACANCIES, kind_of(check, port->node, lead), port->number));
    FOR_EACH_NODE (node, check->fabric)
        for (enum lead lead = LEADS_UP;
             check->counts.entries && is_switch(node) && lead <= LEADS_DOWN; lead++)
            collect_side(check, ports, node, lead);
    dictionary_clear(&check->counts);
    suspects_sort(ports);
}

static enum lead lead_in(const struct trace *trace)
{
    return (uint8_t)(trace->ports.members->kind >> 8);
}

static uint32_t family_in(const struct trace *trace)
{
    return (uint32_t)(trace->ports.members->kind >> 24);
}

static int lost_tier(const struct trace *trace)
{
    return (uint8_t)(trace->ports.members->kind >> 16) + (lead_in(trace) == LEADS_UP ? 1 : -1);
}

static bool is_present(const struct check *check, const char *name)
{
    FOR_EACH_NODE (node, check->fabric)
        if (is_switch(node) && !fm_name_compare(node->name, name))
            return true;
    return false;
}

/* The evidence is the strongest that half of the family gives. */
static struct trace weigh(const struct check *check, struct group ports)
{
    struct trace trace = {.ports = ports};
    size_t switches[BY_COUNTERS + 1] = {0};
    for (size_t i = 0; i < ports.count; i++) {
        const struct fm_port *port = ports.members[i].port;
        if (!i || port->node != ports.members[i - 1].port->node)
            switches[evidence_at(check, port, lead_in(&trace))]++;
        if (!*trace.name.text)
            is_in_hole(check, port, &trace.name);
    }
    bool name_is_taken = *trace.name.text && is_present(check, trace.name.text);
    if (name_is_taken) {
        *trace.name.text = '\0';
        switches[BY_SHAPE] = 0;
    }
    size_t members = side_of(check, ports.members->port->node, lead_in(&trace))->members;
    size_t count = 0;
    for (enum evidence evidence = BY_COUNTERS; evidence && !trace.evidence; evidence--) {
        count += switches[evidence];
        if ((count >= 2 && 2 * count >= members) ||
            (evidence == BY_COUNTERS && (count >= MANY || (count && members == 1))))
            trace.evidence = evidence;
    }
    return trace;
}

static void find_traces(struct check *check, const struct suspects *ports, struct traces *traces)
{
    const struct suspect *all = ports->list.items;
    for (size_t first = 0, end = 0; first < ports->list.count; first = end) {
        while (end < ports->list.count && all[end].kind == all[first].kind)
            end++;
        struct trace trace = weigh(check, (struct group){&all[first], end - first});
        if (trace.evidence)
            check_allocated(check, ARRAY_PUSH(traces->list, trace));
    }
}

/* The lost switch was the one that joined a pod to a plane of cores, so no other does. */
static int likelihood(const struct check *check, const struct trace *below,
                      const struct trace *above)
{
    if (lead_in(below) != LEADS_UP || lost_tier(below) != lost_tier(above) || below->other_side ||
        (*below->name.text && *above->name.text &&
         fm_name_compare(below->name.text, above->name.text)))
        return 0;
    bool is_bridged = count_of(check, KEY(COUNTED_VACANCIES, family_in(below), family_in(above)));
    return (int)below->evidence + (is_bridged ? 0 : BY_COUNTERS);
}

static void join_sides(struct check *check, struct trace *traces, size_t count)
{
    for (size_t i = 0; count > 1 && i < fm_fabric_node_count(check->fabric); i++)
        count_up(check,
                 KEY(COUNTED_VACANCIES, check->nodes[i].down.family, check->nodes[i].up.family));
    for (struct trace *above = traces; above < traces + count; above++) {
        struct trace *best = NULL;
        for (struct trace *below = traces; lead_in(above) == LEADS_DOWN && below < traces + count;
             below++)
            if (likelihood(check, below, above) > (best ? likelihood(check, best, above) : 0))
                best = below;
        if (!best)
            continue;
        best->other_side = above;
        best->evidence = MAX(best->evidence, above->evidence);
        best->name = *best->name.text ? best->name : above->name;
        above->is_other_side = true;
    }
    dictionary_clear(&check->counts);
}

static bool is_under(const struct check *check, const struct fm_node *host, uint32_t family)
{
    FOR_EACH_LINK_OF_HOST (port, check, host)
        if (facts_of(check, port->peer->node)->up.family == family)
            return true;
    return false;
}

static bool is_reported(const struct trace *trace)
{
    return !trace->is_other_side && trace->evidence > BY_HABIT;
}

static bool is_of_leaf(const struct trace *trace)
{
    return lead_in(trace) == LEADS_DOWN && lost_tier(trace) == TIER_LEAF;
}

/* Nothing shows which of several lost leaves under the same spines a host had a link to. */
static struct fm_label short_hosts_label(const struct traces *traces, uint32_t family, size_t hosts)
{
    size_t leaves = 0;
    FOR_EACH_ITEM (trace, traces->list)
        leaves += is_reported(trace) && is_of_leaf(trace) && family_in(trace) == family;
    if (leaves > 1)
        return fm_label_format("the %zu lost leaves together leave %s", leaves,
                               count_label(hosts, "host").text);
    return fm_label_format("%s %s", count_label(hosts, "host").text, hosts == 1 ? "is" : "are");
}

static void append_hosts(struct check *check, const struct traces *traces,
                         struct short_hosts *hosts, uint32_t family)
{
    struct suspects cut_off = {0};
    FOR_EACH_ITEM (host, hosts->list) {
        if (!host->beyond_leaves || !is_under(check, host->node, family))
            continue;
        host->is_cut_off = true;
        suspect(check, &cut_off,
                (struct suspect){.port = next_link_of_host(check, host->node, NULL)});
    }
    struct group group = suspects_sort(&cut_off);
    if (group.count)
        fm_findings_append(check->findings, "; %s short of adapters: ",
                           short_hosts_label(traces, family, group.count).text);
    append_list(check, group, host_label);
    for (size_t i = 0; i < group.count; i++)
        findings_affect(check->findings, group.members[i].port->node);
    free(cut_off.list.items);
}

static void report(struct check *check, const struct traces *traces, const struct trace *trace,
                   struct short_hosts *hosts)
{
    int tier = lost_tier(trace);
    bool is_counted = trace->evidence == BY_COUNTERS;
    size_t count = trace->ports.count + (trace->other_side ? trace->other_side->ports.count : 0);
    const struct fm_node *first = trace->ports.members->port->node;
    /* Ports of the top tier that are all down may have led to more leaves, or to a higher tier. */
    bool is_unclear = tier > TIER_SPINE && !side_of(check, first, lead_in(trace))->links;
    struct fm_label what = fm_label_format(
        "A %s %s%s%s", tier_noun(tier, false), is_counted ? "is gone" : "seems to be missing",
        *trace->name.text ? ", probably " : "", trace->name.text);
    fm_findings_add(check->findings, "link-down",
                    is_counted ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING,
                    "%s: %s %s %s down: ", is_unclear ? "One or more switches are gone" : what.text,
                    count_label(count, "port").text,
                    is_unclear   ? "that carried traffic to them"
                    : is_counted ? "that carried traffic to it"
                                 : "where its cables belong",
                    count == 1 ? "is" : "are");
    for (const struct trace *side = trace; side; side = side->other_side) {
        fm_findings_append(check->findings, "%s", side == trace ? "" : "; and above it, ");
        append_ports(check, side->ports);
        place_links(check, side->ports);
        for (size_t i = 0; i < side->ports.count; i++)
            mark_port(check, side->ports.members[i].port, MARK_EXPLAINED);
    }
    if (is_of_leaf(trace))
        append_hosts(check, traces, hosts, family_in(trace));
    fm_findings_advise(check->findings,
                       "Follow one of these cables, and check that switch's power.");
    offer_to_ignore_ports(check);
}

void report_lost_switches(struct check *check, struct short_hosts *hosts)
{
    struct suspects ports = {0};
    struct traces traces = {0};
    collect(check, &ports);
    find_traces(check, &ports, &traces);
    if (traces.list.count)
        join_sides(check, traces.list.items, traces.list.count);
    FOR_EACH_ITEM (trace, traces.list)
        if (is_reported(trace))
            report(check, &traces, trace, hosts);
    free(traces.list.items);
    free(ports.list.items);
}
