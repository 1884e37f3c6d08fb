/* Rules about GUIDs and LIDs. */
#include "check/groups.h"
#include "check/rules/link_states.h"

#include <fabricmap/planes.h>

#include <stdlib.h>
#include <sys/param.h>

/* Gives a suspect its kind; 0 leaves the port out. */
typedef uint64_t classifier(struct check *check, const struct fm_port *port);

/*
 * The ports that have addresses, and this mark unless it is 0. Each chip of an XDR switch has its
 * own, so a suspect's detail is the joined port that it belongs to.
 */
static struct suspects addressed_ports(struct check *check, unsigned mark, classifier *kind_of)
{
    struct suspects ports = {0};
    FOR_EACH_PORT (port, check->fabric) {
        if (!is_addressed(port) || (mark && !is_marked(check, port, mark)))
            continue;
        for (unsigned plane = 0; plane < (is_switch(port->node) ? FM_PLANES : 1U); plane++) {
            const struct fm_port *each = is_switch(port->node) ? fm_port_plane(port, plane) : port;
            uint64_t kind = each ? kind_of(check, each) : 0;
            if (kind)
                suspect(check, &ports, (struct suspect){each, kind, .detail = port});
        }
    }
    return ports;
}

static const struct fm_port *joined_port(struct group group, size_t index)
{
    return group.members[index].detail;
}

static bool has_twin(struct check *check, const struct fm_node *node)
{
    const struct fm_fabric *fabric = unjoined(check)->fabric;
    const struct fm_node *first = fm_fabric_next_with_guid(fabric, node->guid, NULL);
    return node->guid && fm_fabric_next_with_guid(fabric, node->guid, first);
}

/* The planes of one multi-plane adapter share its port GUID and LID. */
static bool spans_nodes(struct group group)
{
    for (size_t i = 1; i < group.count; i++)
        if (joined_port(group, i)->node != joined_port(group, 0)->node)
            return true;
    return false;
}

/* Twins are one fault, however many of their ports share GUIDs too. */
static uint64_t guid_of(struct check *check, const struct fm_port *port)
{
    return has_twin(check, port->node) ? port->node->guid : port->guid;
}

static void visit_guids(struct check *check, unsigned mark, group_reporter *visit)
{
    struct suspects ports = addressed_ports(check, mark, guid_of);
    report_by_kind(check, &ports, visit);
}

static uint64_t lid_of(struct check *check, const struct fm_port *port)
{
    (void)check;
    return fm_port_has_lid(port) ? (uint64_t)port->lid : 0;
}

static int32_t last_lid(const struct fm_port *port)
{
    return port->lid + (1 << MAX(port->lmc, 0)) - 1;
}

/* Ports whose ranges of LIDs overlap are of one kind. */
static void visit_lids(struct check *check, unsigned mark, group_reporter *visit)
{
    struct suspects ports = addressed_ports(check, mark, lid_of);
    suspects_sort(&ports);
    int32_t first = 0;
    int32_t last = 0;
    FOR_EACH_ITEM (one, ports.list) {
        first = one->port->lid > last ? one->port->lid : first;
        last = MAX(last, last_lid(one->port));
        one->kind = (uint64_t)first;
    }
    report_by_kind(check, &ports, visit);
}

static bool differ_in_port_guid(struct group group)
{
    uint64_t guid = group.members->port->guid;
    for (size_t i = 1; i < group.count; i++)
        if (joined_port(group, i) != joined_port(group, 0) &&
            (!guid || group.members[i].port->guid != guid))
            return true;
    return false;
}

static void mark_guid(struct check *check, struct group group)
{
    bool shared = spans_nodes(group);
    for (size_t i = 0; shared && i < group.count; i++)
        mark_port(check, joined_port(group, i), MARK_SHARED_GUID);
}

static void mark_lid(struct check *check, struct group group)
{
    bool shared = spans_nodes(group) || differ_in_port_guid(group);
    for (size_t i = 0; shared && i < group.count; i++)
        mark_port(check, joined_port(group, i), MARK_SHARED_LID);
}

void mark_shared_addresses(struct check *check)
{
    visit_guids(check, 0, mark_guid);
    visit_lids(check, 0, mark_lid);
}

static void report_guid(struct check *check, struct group group)
{
    if (!spans_nodes(group))
        return;
    bool of_nodes = has_twin(check, group.members->port->node);
    fm_findings_add(check->findings, "duplicate-guid", FM_SEVERITY_ERROR,
                    "The %s GUID %s is used more than once: by ", of_nodes ? "node" : "port",
                    fm_guid_label(group.members->kind).text);
    append_list(check, group, name_and_position);
    fm_findings_advise(check->findings,
                       "The SM cannot tell them apart. Unplug all but one, and give the others "
                       "GUIDs of their own (mstflint sg). A cable that was moved during the scan "
                       "looks the same, so check again first.");
    place_end_ports(check, group);
}

static struct fm_label name_and_lids(const struct fm_port *port)
{
    if (port->lmc <= 0)
        return findable_label(port);
    return fm_label_format("%s (LIDs %d to %d)", findable_label(port).text, port->lid,
                           last_lid(port));
}

static void report_lid(struct check *check, struct group group)
{
    /* An SM gives out LIDs by port GUID, so equal GUIDs are the cause of equal LIDs. */
    if (!differ_in_port_guid(group))
        return;
    int32_t shared = INT32_MAX;
    size_t at_first = 0;
    for (size_t i = 0; i < group.count; i++) {
        int32_t lid = group.members[i].port->lid;
        if ((uint64_t)lid != group.members->kind || ++at_first > 1)
            shared = MIN(shared, lid);
    }
    fm_findings_add(check->findings, "duplicate-lid", FM_SEVERITY_ERROR,
                    "LID %d is used more than once: by ", shared);
    append_list(check, group, name_and_lids);
    fm_findings_advise(check->findings,
                       "Packets reach only one of them. Make the master SM sweep (SIGHUP for "
                       "OpenSM). If it returns, look for a second master or a bad guid2lid file.");
    place_end_ports(check, group);
}

/* A port gets its LID before its link becomes Active, and that link has its own finding. */
static bool awaits_sm(const struct fm_port *port)
{
    if (!is_switch(port->node))
        return link_is_waiting(port) || link_is_disabled(port);
    bool waiting = false;
    FOR_EACH_PORT_OF (end, port->node) {
        if (end->peer && !link_is_disabled(end) && fm_link_state(end) == FM_PORT_ACTIVE)
            return false;
        waiting |= link_is_waiting(end);
    }
    return waiting;
}

static void report_unassigned(struct check *check, struct group group)
{
    fm_findings_add(check->findings, "lid-unassigned", FM_SEVERITY_ERROR,
                    "%s %s no LID: ", count_label(group.count, "port").text,
                    group.count == 1 ? "has" : "have");
    append_list(check, group, findable_label);
    fm_findings_advise(check->findings,
                       "Nothing can reach a port without one. See that a master SM is running "
                       "('fabricmap sm'), and look for these ports in its log.");
    place_end_ports(check, group);
}

static uint64_t lacks_lid(struct check *check, const struct fm_port *port)
{
    return !lid_of(check, port) && !fm_node_is_aggregation(port->node);
}

static void judge_unassigned(struct check *check)
{
    struct suspects unassigned = {0};
    size_t unknown = 0;
    struct suspects ports = addressed_ports(check, 0, lacks_lid);
    FOR_EACH_ITEM (one, ports.list) {
        if (one->port->lid == FM_UNKNOWN)
            unknown++;
        else if (!awaits_sm(one->port) && !is_marked(check, one->detail, MARK_SHARED_GUID))
            suspect(check, &unassigned, *one);
    }
    free(ports.list.items);
    report_by_kind(check, &unassigned, report_unassigned);
    if (unknown && !(fm_fabric_parts(check->fabric) & FM_PART_PORT_INFO))
        fm_findings_skip(check->findings, "lids", "the saved fabric does not give the LID of %s",
                         count_label(unknown, "port").text);
}

void check_addresses(struct check *check)
{
    visit_guids(check, MARK_SHARED_GUID, report_guid);
    visit_lids(check, MARK_SHARED_LID, report_lid);
    judge_unassigned(check);
}
