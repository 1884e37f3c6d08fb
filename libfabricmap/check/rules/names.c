/* Rules about names that do not tell nodes apart. */
#include "check/groups.h"

#include <string.h>

/* More repeated names than this come from one way of naming. */
enum { SEPARATE_NAMES = 8 };

static const struct fm_port *first_addressed(const struct fm_node *node)
{
    for (unsigned number = 0; number <= node->port_count; number++)
        if (fm_node_port(node, number) && is_addressed(fm_node_port(node, number)))
            return fm_node_port(node, number);
    return NULL;
}

static struct fm_label guid_and_position(const struct fm_port *port)
{
    if (!port->node->guid)
        return position_label(port);
    return fm_label_format("%s %s", fm_guid_label(port->node->guid).text,
                           position_label(port).text);
}

static void report_name(struct check *check, struct group group)
{
    const char *name = group.members->port->node->name;
    bool one_name = strcmp(name, group.members[group.count - 1].port->node->name) == 0;
    if (one_name)
        fm_findings_add(check->findings, "duplicate-name", FM_SEVERITY_WARNING,
                        "%zu nodes are called '%s': ", group.count, name);
    else
        fm_findings_add(check->findings, "duplicate-name", FM_SEVERITY_WARNING,
                        "%zu nodes share their name with another: ", group.count);
    append_list(check, group, one_name ? guid_and_position : name_and_position);
    fm_findings_advise(check->findings,
                       "Look for a cloned host name or switch configuration, and give each node "
                       "its own name; on hosts, rdma-ndd does that.");
    place_end_ports(check, group);
}

static void report_factory_names(struct check *check, struct group group)
{
    const struct fm_node *first = group.members->port->node;
    bool one_name = strcmp(first->name, group.members[group.count - 1].port->node->name) == 0;
    bool of_switches = is_switch(first);
    /* An unmanaged switch has nowhere to keep a name. */
    fm_findings_add(
        check->findings, "factory-name", of_switches ? FM_SEVERITY_INFO : FM_SEVERITY_WARNING,
        "%s %s %s '%s': ", count_label(group.count, of_switches ? "switch" : "adapter").text,
        group.count == 1 ? "has" : "have", one_name ? "the factory name" : "factory names, such as",
        first->name);
    append_list(check, group, guid_and_position);
    fm_findings_advise(check->findings, "%s",
                       of_switches
                           ? "Name them in a node-name map, so that findings say where to go."
                           : "Such a host has not finished booting, or does not run "
                             "rdma-ndd. Start that, or name it in a node-name map.");
    place_end_ports(check, group);
}

/* Adapters of one host may share its bare name, and twins have been reported. */
static bool is_distinct(const struct check *check, const struct fm_port *port,
                        const struct fm_node *namesake)
{
    const struct fm_node *node = port->node;
    return node != namesake && !is_marked(check, port, MARK_SHARED_GUID) &&
           !(node->system_guid && node->system_guid == namesake->system_guid && is_host(node));
}

void check_names(struct check *check)
{
    struct suspects factory = {0};
    struct suspects repeated = {0};
    size_t names = 0;
    FOR_EACH_NODE (node, check->fabric) {
        const struct fm_port *port = first_addressed(node);
        uint32_t name = facts_of(check, node)->name;
        const struct fm_node *namesake = fm_fabric_node(check->fabric, name - 1);
        if (!port || fm_node_is_aggregation(node))
            continue;
        if (fm_node_has_factory_name(node)) {
            suspect(check, &factory, (struct suspect){port, .kind = is_switch(node)});
        } else if (is_distinct(check, port, namesake) && first_addressed(namesake)) {
            suspect(check, &repeated, (struct suspect){port, .kind = name});
            if (count_up(check, KEY(COUNTED_NAMES, name)) == 1) {
                suspect(check, &repeated,
                        (struct suspect){first_addressed(namesake), .kind = name});
                names++;
            }
        }
    }
    for (size_t i = 0; names > SEPARATE_NAMES && i < repeated.list.count; i++)
        repeated.list.items[i].kind = 0;
    report_by_kind(check, &repeated, report_name);
    report_by_kind(check, &factory, report_factory_names);
}
