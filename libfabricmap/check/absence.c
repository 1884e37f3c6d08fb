#include "check/absence.h"

#include "check/places.h"

#include <string.h>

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

enum cut_off host_cut_off(const struct check *check, const struct fm_node *adapter)
{
    const struct census *census = facts_of(check, adapter)->census;
    if (!census)
        return CUT_OFF_NOWHERE;
    if (links_of_machine(check, adapter) < census->most_links)
        return CUT_OFF_ONE_ADAPTER;
    const struct fm_node *leaf = NULL;
    bool on_many_leaves = false;
    FOR_EACH_LINK_OF_HOST (link, check, machine_of(check, adapter)) {
        leaf = leaf ? leaf : link->peer->node;
        on_many_leaves |= link->peer->node != leaf;
    }
    if (!on_many_leaves)
        return CUT_OFF_NOWHERE;
    /* Where all hosts of a kind share their leaves, a dead leaf takes an adapter from each. */
    size_t beside = 0;
    FOR_EACH_PORT_OF (port, leaf)
        beside += port->peer && facts_of(check, port->peer->node)->census == census;
    return 2 * beside > census->hosts + 1 ? CUT_OFF_WITH_LEAF : CUT_OFF_NOWHERE;
}
