/*
 * Once the SM has routed round a dead link or switch, no table shows who used it. It touches two
 * hosts if a path between them through it would be as short as the path that they have:
 *
 *     leaf A --- ... --- X - - - Y --- ... --- leaf B     hops(A, X) + 1 + hops(Y, B) <= hops(A, B)
 *
 * X and Y are any of the switches at its ends. If they are one switch, the sum is always too large.
 */
#include "check/paths/job.h"

#include "check/places.h"

#include <stdlib.h>
#include <string.h>

/* Hops from the nearest end of the dead links, for each switch. */
struct ends {
    struct check *check;
    uint16_t *distances; /* NULL until there is an end */
};

static void add_end(struct ends *ends, const struct fm_node *node)
{
    const struct flow *flow = &ends->check->job->flow;
    size_t size = flow->graph.switch_count * sizeof *ends->distances;
    if (!node || !is_switch(node))
        return;
    if (!ends->distances && check_allocated(ends->check, (ends->distances = malloc(size)) != NULL))
        memset(ends->distances, 0xff, size);
    if (ends->distances)
        ends->distances[flow_place(flow, node)] = 0;
}

/* An uplink whose far end is unknown led to a switch like those that the others lead to. */
static void add_uplink(struct ends *ends, const struct fm_node *node)
{
    add_end(ends, node);
    FOR_EACH_PORT_OF (port, node)
        if (port->peer && lead_of(ends->check, port) == LEADS_UP)
            add_end(ends, port->peer->node);
}

static void add_port(struct ends *ends, const struct fm_port *port)
{
    const struct check *check = ends->check;
    const struct fm_port *far = port->peer ? port->peer : facts_at(check, port)->far;
    bool carries_traffic =
        check->job->flow.graph.by_node[port->node->index]->channels[port->number].next;
    if (carries_traffic || (far ? !is_switch(far->node) : lead_of(check, port) == LEADS_TO_HOST))
        return;
    add_end(ends, port->node);
    if (far)
        add_end(ends, far->node);
    else if (lead_of(check, port) == LEADS_UP)
        add_uplink(ends, port->node);
}

/* The baseline knows where a switch that has gone was linked. */
static void add_former(struct ends *ends, const struct fm_place *place)
{
    const struct check *check = ends->check;
    const struct fm_node *node =
        check->options.baseline && place->guid
            ? fm_fabric_next_with_guid(check->options.baseline, place->guid, NULL)
            : NULL;
    if (!node || !is_switch(node))
        return;
    FOR_EACH_PORT_OF (port, node)
        if (port->peer && (place->port < 0 || place->port == port->number))
            add_end(ends, fm_fabric_next_with_guid(check->fabric, port->peer->node->guid, NULL));
}

bool is_about_uplinks(const struct fm_finding *finding)
{
    return strcmp(finding->code, "uneven-uplinks") == 0;
}

static void mark_leaf(const struct flow *flow, uint32_t leaf, uint8_t *roles, unsigned role)
{
    const struct junction *junction = &flow->junctions[leaf];
    for (size_t i = 0; i < junction->member_count; i++)
        roles[flow->party->members.items[junction->first_member + i].host] |= (uint8_t)role;
}

static bool have_two_hosts(const struct flow *flow, uint32_t one, uint32_t other)
{
    const struct member *members = flow->party->members.items;
    uint32_t host = members[flow->junctions[one].first_member].host;
    for (int side = 0; side < 2; side++) {
        const struct junction *junction = &flow->junctions[side ? other : one];
        for (size_t i = 0; i < junction->member_count; i++)
            if (members[junction->first_member + i].host != host)
                return true;
    }
    return false;
}

static void mark_pairs(struct flow *flow, const uint16_t *to_ends, uint8_t *roles)
{
    for (size_t i = 0; i < flow->leaves.count; i++) {
        uint32_t leaf = flow->leaves.items[i];
        const uint16_t *to_leaf =
            to_ends[leaf] == UNREACHED ? NULL : flow_distances_from(flow, leaf);
        unsigned role = 0;
        for (size_t k = 0; to_leaf && k < flow->leaves.count; k++) {
            uint32_t other = flow->leaves.items[k];
            if (to_ends[leaf] + 1 + to_ends[other] > to_leaf[other] ||
                !have_two_hosts(flow, leaf, other))
                continue;
            if (to_ends[leaf] == to_ends[other])
                role |= ROLE_AMONG;
            else if (to_ends[leaf] < to_ends[other])
                role |= ROLE_SENDS_OUT | ROLE_RECEIVES_BACK;
            else
                role |= ROLE_RECEIVES_OUT | ROLE_SENDS_BACK;
        }
        mark_leaf(flow, leaf, roles, role);
    }
}

void job_find_detours(struct check *check, const struct fm_finding *finding, uint8_t *roles)
{
    /* Broken routes are those that the tables still have. */
    if (strcmp(finding->code, "route-broken") == 0)
        return;
    struct ends ends = {.check = check};
    for (const struct fm_place *place = finding->places; place; place = place->next) {
        const struct fm_node *node = place_node(place, check->fabric);
        const struct fm_port *port = place_port(place, check->fabric);
        if (!node)
            add_former(&ends, place);
        else if (is_switch(node) && port && port->number)
            add_port(&ends, port);
        else if (is_switch(node) && is_about_uplinks(finding))
            add_uplink(&ends, node);
    }
    if (ends.distances) {
        flow_measure(&check->job->flow, ends.distances);
        mark_pairs(&check->job->flow, ends.distances, roles);
    }
    free(ends.distances);
}
