/* Which of a job's hosts each finding touches: by their own links, or by their paths. */
#include "check/paths/job.h"

#include "check/paths/crossing.h"
#include "check/places.h"

#include <stdlib.h>
#include <string.h>

/* A port, or else a whole switch, whose traffic is to be traced back to its hosts. */
struct watch {
    const struct fm_node *node;
    const struct fm_port *port;
    uint8_t *roles;
    uint8_t from, to;
};

struct search {
    struct check *check;
    ARRAY(struct watch) watches; /* those of one finding follow each other */
};

static void mark_own(const struct party *party, const struct fm_node *node, uint8_t *roles)
{
    if (node && party_has(party, node))
        roles[party->host_of[node->index] - 1] |= ROLE_OWN;
}

/* An adapter that has left the fabric is still its host's. */
static void mark_place(const struct check *check, const struct fm_place *place, uint8_t *roles)
{
    const struct party *party = &check->job->party;
    const struct fm_node *node = place_node(place, check->fabric);
    struct fm_node absent = absent_node(place);
    absent.type = FM_NODE_ADAPTER;
    int64_t host = node ? FM_UNKNOWN : party_host_named(party, fm_node_host(&absent).text);
    if (host >= 0)
        roles[host] |= ROLE_OWN;
    mark_own(party, node, roles);
}

static void watch(struct search *search, struct watch watch)
{
    check_allocated(search->check, ARRAY_PUSH(search->watches, watch));
}

static void watch_switch(struct search *search, const struct fm_finding *finding,
                         const struct fm_node *node, uint8_t *roles)
{
    const struct job_paths *job = search->check->job;
    if (!job_use_of(job, node))
        return;
    /* A route that has no entry at a switch does not touch the others that pass there. */
    if (strcmp(finding->code, "route-broken") == 0) {
        watch(search, (struct watch){node, fm_node_port(node, 0), roles, ROLE_AMONG, ROLE_AMONG});
        return;
    }
    FOR_EACH_PORT_OF (port, node)
        if (port->peer)
            mark_own(&job->party, port->peer->node, roles);
    if (job_use_of(job, node) == SWITCH_FOR_TRUNKS)
        watch(search, (struct watch){node, NULL, roles, ROLE_AMONG, ROLE_AMONG});
}

static bool is_about_one_link(const struct fm_finding *finding, const struct fm_fabric *fabric)
{
    const struct fm_place *second = finding->places->next;
    const struct fm_port *port = place_port(finding->places, fabric);
    return port &&
           (!second || (!second->next && port->peer && port->peer == place_port(second, fabric)));
}

static void watch_link(struct search *search, const struct fm_finding *finding,
                       const struct fm_port *port, uint8_t *roles)
{
    const struct check *check = search->check;
    const struct party *party = &check->job->party;
    const struct fm_port *peer = port->peer;
    mark_own(party, peer ? peer->node : facts_at(check, port)->host, roles);
    if (!job_crosses(check->job, port) || (peer && party_has(party, peer->node)))
        return;
    bool has_ways = is_about_one_link(finding, check->fabric);
    watch(search, (struct watch){port->node, port, roles, has_ways ? ROLE_SENDS_OUT : ROLE_AMONG,
                                 has_ways ? ROLE_RECEIVES_OUT : ROLE_AMONG});
    if (peer && is_switch(peer->node))
        watch(search,
              (struct watch){peer->node, peer, roles, has_ways ? ROLE_SENDS_BACK : ROLE_AMONG,
                             has_ways ? ROLE_RECEIVES_BACK : ROLE_AMONG});
}

static void look_at(struct search *search, const struct fm_finding *finding, uint8_t *roles)
{
    struct check *check = search->check;
    for (const struct fm_place *place = finding->affected; place; place = place->next)
        mark_place(check, place, roles);
    const struct fm_port *previous = NULL;
    for (const struct fm_place *place = finding->places; place; place = place->next) {
        const struct fm_node *node = place_node(place, check->fabric);
        const struct fm_port *port = place_port(place, check->fabric);
        if (!node || !is_switch(node))
            mark_place(check, place, roles);
        else if (port && port->number &&
                 (!previous || previous->peer != port || !is_switch(previous->node)))
            watch_link(search, finding, port, roles);
        else if ((!port || !port->number) && !is_about_uplinks(finding))
            watch_switch(search, finding, node, roles);
        previous = port;
    }
    job_find_detours(check, finding, roles);
}

static bool touches_all(const struct party *party, const uint8_t *roles)
{
    for (size_t i = 0; i < party->hosts.count; i++)
        if (!(roles[i] & (ROLE_OWN | ROLE_AMONG)))
            return false;
    return true;
}

static void follow(const struct search *search, struct flow *flow)
{
    const struct watch *watches = search->watches.items;
    bool is_settled = false;
    for (size_t i = 0; i < search->watches.count; i++) {
        const struct watch *at = &watches[i];
        if (!i || at->roles != watches[i - 1].roles)
            is_settled = at->from == ROLE_AMONG && touches_all(flow->party, at->roles);
        if (!is_settled)
            crossing_mark(flow,
                          at->port ? flow_through_port(flow, at->port)
                                   : flow_through_switch(flow, at->node),
                          at->roles, at->from, at->to);
    }
}

uint8_t *job_find_roles(struct check *check, size_t finding_count)
{
    size_t hosts = check->job->party.hosts.count;
    uint8_t *roles = calloc(finding_count + 1, hosts + 1);
    struct search search = {.check = check};
    for (size_t i = 0; roles && i < finding_count; i++)
        look_at(&search, fm_findings_get(check->findings, i), roles + i * hosts);
    while (search.watches.count && flow_step(&check->job->flow))
        follow(&search, &check->job->flow);
    free(search.watches.items);
    return roles;
}
