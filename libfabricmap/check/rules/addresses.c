/* Rules about GUIDs and LIDs. */
#include "check/groups.h"
#include "check/rules/link_states.h"

#include <fabricmap/planes.h>

#include <stdlib.h>
#include <sys/param.h>

/* Each chip of an XDR switch has addresses of its own. A suspect's detail is its joined port. */
static struct suspects addressed_ports(struct check *check)
{
    struct suspects ports = {0};
    FOR_EACH_PORT (port, check->fabric) {
        unsigned planes = !is_addressed(port) ? 0 : is_switch(port->node) ? FM_PLANES : 1;
        for (unsigned plane = 0; plane < planes; plane++) {
            const struct fm_port *each = is_switch(port->node) ? fm_port_plane(port, plane) : port;
            if (each)
                suspect(check, &ports, (struct suspect){each, .detail = port});
        }
    }
    return ports;
}

static const struct fm_port *joined_port(struct group group, size_t index)
{
    return group.members[index].detail;
}

static bool has_twin(const struct check *check, const struct fm_node *node)
{
    const struct fm_fabric *fabric = (check->of_planes ? check->of_planes : check)->fabric;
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

static void visit_guids(struct check *check, group_reporter *visit)
{
    struct suspects ports = addressed_ports(check);
    size_t kept = 0;
    for (size_t i = 0; i < ports.list.count; i++) {
        struct suspect one = ports.list.items[i];
        /* Twins are one fault, however many of their ports share GUIDs too. */
        one.kind = has_twin(check, one.port->node) ? one.port->node->guid : one.port->guid;
        if (one.kind)
            ports.list.items[kept++] = one;
    }
    ports.list.count = kept;
    report_by_kind(check, &ports, visit);
}

static int by_lid(const void *left, const void *right)
{
    const struct suspect *a = left;
    const struct suspect *b = right;
    return COMPARE(a->port->lid, b->port->lid);
}

static int32_t last_lid(const struct fm_port *port)
{
    return port->lid + (1 << MAX(port->lmc, 0)) - 1;
}

/* Ports whose ranges of LIDs overlap are of one kind. */
static void visit_lids(struct check *check, group_reporter *visit)
{
    struct suspects ports = addressed_ports(check);
    size_t kept = 0;
    for (size_t i = 0; i < ports.list.count; i++)
        if (fm_port_has_lid(ports.list.items[i].port))
            ports.list.items[kept++] = ports.list.items[i];
    ports.list.count = kept;
    ARRAY_SORT(ports.list, by_lid);
    int32_t first = 0;
    int32_t last = 0;
    for (size_t i = 0; i < ports.list.count; i++) {
        struct suspect *one = &ports.list.items[i];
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
    visit_guids(check, mark_guid);
    visit_lids(check, mark_lid);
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

static void judge_unassigned(struct check *check)
{
    struct suspects unassigned = {0};
    size_t unknown = 0;
    struct suspects ports = addressed_ports(check);
    for (size_t i = 0; i < ports.list.count; i++) {
        struct suspect one = ports.list.items[i];
        if (fm_port_has_lid(one.port) || fm_node_is_aggregation(one.port->node))
            continue;
        if (one.port->lid == FM_UNKNOWN)
            unknown++;
        else if (!awaits_sm(one.port) && !is_marked(check, one.detail, MARK_SHARED_GUID))
            suspect(check, &unassigned, one);
    }
    free(ports.list.items);
    report_by_kind(check, &unassigned, report_unassigned);
    if (unknown && !(fm_fabric_parts(check->fabric) & FM_PART_PORT_INFO))
        fm_findings_skip(check->findings, "lids", "the saved fabric does not give the LID of %s",
                         count_label(unknown, "port").text);
}

void check_addresses(struct check *check)
{
    visit_guids(check, report_guid);
    visit_lids(check, report_lid);
    judge_unassigned(check);
}
