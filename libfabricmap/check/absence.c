#include "check/absence.h"

#include "check/check.h"
#include "check/places.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

void report_absent(struct fm_findings *findings, const struct absent_names *absent,
                   const struct fm_fabric *fabric)
{
    if (!absent->list.count)
        return;
    fm_findings_add(findings, "node-absent", FM_SEVERITY_ERROR, "%s",
                    absent_names_label(absent, fabric).text);
    fm_findings_advise(findings, "Nothing can be checked on such a node. See that the name is "
                                 "right, that it is powered on, and that its cables are in.");
    for (size_t i = 0; i < absent->list.count; i++)
        fm_findings_at(findings, absent->list.items[i], 0, 0, FM_UNKNOWN);
}

static bool has_hosts(const struct fm_node *node)
{
    FOR_EACH_PORT_OF (port, node)
        if (port->peer && is_host(port->peer->node))
            return true;
    return false;
}

static bool says_link_leads_nowhere(const struct fm_finding *finding)
{
    static const char *const codes[] = {"link-down", "link-flapping", "peer-silent",
                                        "port-disabled"};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (strcmp(finding->code, codes[i]) == 0)
            return true;
    return false;
}

bool finding_cuts_off(const struct fm_finding *finding, const struct fm_fabric *fabric,
                      enum cut_off cut_off)
{
    if (!cut_off || !says_link_leads_nowhere(finding) ||
        (finding->affected && cut_off != CUT_OFF_ANYWHERE))
        return false;
    bool on_leaf = false;
    bool on_spine = false;
    for (const struct fm_place *place = finding->places; place; place = place->next) {
        const struct fm_port *port = place_port(place, fabric);
        if (port && !port->peer && is_switch(port->node))
            *(has_hosts(port->node) ? &on_leaf : &on_spine) = true;
    }
    /* With an end at each tier, it is a cable between two switches that are both there. */
    return on_leaf != on_spine && (on_spine || cut_off != CUT_OFF_WITH_LEAF);
}

/* Hosts are alike if their names differ only in digits. Each array is by the index of a node. */
struct census {
    uint32_t hosts, most_links; /* at the first node of a kind of host */
    bool on_many_leaves;        /* at the first node of a host */
    const struct fm_node *leaf; /* likewise: the first that was seen */
};

static void take_census(struct check *check, struct census *census)
{
    FOR_EACH_PORT (port, check->fabric) {
        if (!port->peer || !is_host(port->node))
            continue;
        const struct node_facts *facts = facts_of(check, port->node);
        struct census *host = &census[facts->machine];
        struct census *kind = &census[facts->stem - 1];
        kind->hosts += !host->leaf;
        kind->most_links = MAX(kind->most_links, check->nodes[facts->machine].links);
        host->on_many_leaves |= host->leaf && host->leaf != port->peer->node;
        host->leaf = host->leaf ? host->leaf : port->peer->node;
        count_up(check, KEY(COUNTED_STEMS_ON_LEAF, facts->stem, port->peer->node->index));
    }
}

static enum cut_off judge_host(const struct check *check, const struct census *census,
                               const struct node_facts *facts)
{
    const struct census *host = &census[facts->machine];
    const struct census *kind = &census[facts->stem - 1];
    if (check->nodes[facts->machine].links < kind->most_links)
        return CUT_OFF_ONE_ADAPTER;
    /* Where all hosts of a kind share their leaves, a dead leaf takes an adapter from each. */
    bool in_one_pod =
        host->on_many_leaves &&
        2 * count_of(check, KEY(COUNTED_STEMS_ON_LEAF, facts->stem, host->leaf->index)) >
            kind->hosts + 1;
    return in_one_pod ? CUT_OFF_WITH_LEAF : CUT_OFF_NOWHERE;
}

enum cut_off *hosts_cut_off(const struct fm_fabric *fabric)
{
    size_t count = fm_fabric_node_count(fabric);
    struct check check = {.fabric = fabric};
    struct census *census = calloc(count + 1, sizeof *census);
    enum cut_off *cut_off = calloc(count + 1, sizeof *cut_off);
    bool ok = census && cut_off && facts_gather(&check);
    if (ok)
        take_census(&check, census);
    for (size_t i = 0; ok && i < count; i++)
        if (is_host(fm_fabric_node(fabric, i)))
            cut_off[i] = judge_host(&check, census, &check.nodes[i]);
    ok = ok && !check.out_of_memory;
    facts_free(&check);
    free(census);
    if (ok)
        return cut_off;
    free(cut_off);
    return NULL;
}
