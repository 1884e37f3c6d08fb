/* In a rail-optimised fabric, each leaf has the same adapter of all its hosts: mlx5_0, say. */
#include "check/groups.h"

#include <string.h>

enum { SMALLEST_RAIL = 3 };

/* A leaf's rail is kept as one of the adapters that belong there. */
struct rails {
    const struct fm_node **of_leaf; /* by index */
    size_t leaves, rail_leaves, distinct;
};

/* The adapter beyond a switch's port, if it is one of several of a named host. */
static const struct fm_node *adapter_at(const struct check *check, const struct fm_port *port)
{
    if (!is_switch(port->node) || !port->peer)
        return NULL;
    const struct fm_node *node = port->peer->node;
    return facts_of(check, node)->device && links_of_machine(check, node) > 1 ? node : NULL;
}

/* Counts the adapters on a leaf with the device name of one node, and the host name of another. */
static struct key stem_key(const struct check *check, const struct fm_node *leaf,
                           const struct fm_node *device, const struct fm_node *host)
{
    return KEY(COUNTED_STEMS_ON_LEAF, leaf->index, facts_of(check, device)->device,
               facts_of(check, host)->stem);
}

static void find_rail(struct check *check, struct rails *rails, const struct fm_node *leaf)
{
    size_t adapters = 0;
    size_t most = 0;
    const struct fm_node *commonest = NULL;
    FOR_EACH_PORT_OF (port, leaf) {
        const struct fm_node *adapter = adapter_at(check, port);
        if (!adapter)
            continue;
        adapters++;
        count_up(check, stem_key(check, leaf, adapter, adapter));
        size_t count = count_up(
            check, KEY(COUNTED_DEVICES_ON_LEAF, leaf->index, facts_of(check, adapter)->device));
        if (count > most) {
            most = count;
            commonest = adapter;
        }
    }
    rails->leaves += adapters >= SMALLEST_RAIL;
    if (most < SMALLEST_RAIL || 3 * most < 2 * adapters)
        return;
    rails->of_leaf[leaf->index] = commonest;
    rails->rail_leaves++;
    rails->distinct += count_up(check, KEY(COUNTED_RAILS, facts_of(check, commonest)->device)) == 1;
}

/* Hosts of another kind, such as managers, have their own ways. */
static bool is_subject(const struct check *check, const struct fm_node *leaf,
                       const struct fm_node *adapter, const struct fm_node *rail)
{
    return count_of(check, stem_key(check, leaf, rail, adapter)) > 1 &&
           count_of(check, KEY(COUNTED_RAILS, facts_of(check, adapter)->device));
}

/* The members are a host's adapters by name, each with the name of the rail that it is on. */
static bool keeps_order(struct group host)
{
    for (size_t i = 1; i < host.count; i++)
        if (fm_name_compare(host.members[i - 1].evidence, host.members[i].evidence) >= 0)
            return false;
    return true;
}

static bool is_astray(const struct suspect *member)
{
    return strcmp(device_name(member->port->node), member->evidence) != 0;
}

static void report_host(struct check *check, struct group host)
{
    size_t astray = 0;
    for (size_t i = 0; i < host.count; i++)
        astray += is_astray(&host.members[i]);
    /* A host that lacks an adapter numbers the later ones differently, with no cable amiss. */
    if (!astray || keeps_order(host))
        return;
    fm_findings_add(check->findings, "rail-mismatch", FM_SEVERITY_WARNING,
                    "%s has %s on the wrong rail: ", machine_label(host.members->cause).text,
                    count_label(astray, "adapter").text);
    const char *separator = "";
    for (size_t i = 0; i < host.count; i++) {
        const struct suspect *member = &host.members[i];
        if (!is_astray(member))
            continue;
        fm_findings_append(check->findings, "%s%s is at %s, where other hosts have %s", separator,
                           device_name(member->port->node), fm_port_label(member->port->peer).text,
                           member->evidence);
        fm_findings_at_link(check->findings, member->port->peer);
        separator = "; ";
    }
    fm_findings_advise(check->findings, "%s",
                       astray == 2 ? "Swap the two cables, after checking that this host numbers "
                                     "its adapters as the others do."
                                   : "Move each cable to the leaf of its rail, after checking that "
                                     "this host numbers its adapters as the others do.");
}

static void judge_hosts(struct check *check, const struct rails *rails)
{
    struct suspects adapters = {0};
    FOR_EACH_PORT (port, check->fabric) {
        const struct fm_node *adapter = adapter_at(check, port);
        const struct fm_node *rail = rails->of_leaf[port->node->index];
        if (adapter && rail && is_subject(check, port->node, adapter, rail))
            suspect(check, &adapters,
                    (struct suspect){port->peer, .evidence = device_name(rail),
                                     .cause = machine_of(check, adapter)});
    }
    report_by_kind(check, &adapters, report_host);
}

void check_rails(struct check *check)
{
    size_t count = fm_fabric_node_count(check->fabric);
    struct rails rails = {.of_leaf = check_alloc(check, count * sizeof *rails.of_leaf)};
    if (!rails.of_leaf)
        return;
    for (size_t i = 0; i < count; i++)
        find_rail(check, &rails, fm_fabric_node(check->fabric, i));
    if (rails.distinct > 1 && 4 * rails.rail_leaves >= 3 * rails.leaves)
        judge_hosts(check, &rails);
    dictionary_clear(&check->counts);
}
