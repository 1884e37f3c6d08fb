/*
 * Follows the route from every host to every LID. An entry that no host's packets reach is not
 * judged: routing engines leave out routes between spines on purpose. Routes that break in the
 * same way make one finding, since one pulled cable or dead switch breaks them at many ports.
 */
#include "check/groups.h"
#include "check/paths/party.h"
#include "check/rules/route_graph.h"
#include "model/planes.h"

#include <stdlib.h>

enum { LISTED_PLACES = 4, LISTED_HOPS = 12 };

/* The routes that meet one fate. */
struct tally {
    uint64_t host_pairs;
    size_t targets;
    const struct fm_port *last_target;
    /* One of them, and to a host if any is. */
    struct route_switch *start;
    const struct fm_port *target;
    uint16_t lid;
};

/* A switch that has hosts. */
struct source {
    struct route_switch *at;
    /* A target has several LIDs with LMC, and still counts once for each fate. */
    const struct fm_port *counted[FATE_UNKNOWN + 1];
};

struct review {
    const struct party *party; /* NULL for every route */
    struct route_graph graph;
    ARRAY(struct source) sources;
    uint8_t owners[FM_MAX_UNICAST_LID + 1]; /* by LID: 0, 1, or 2 for more */
    size_t shared_lids;
    struct tally tallies[FATE_UNKNOWN + 1];
};

static bool takes_part(const struct review *review, const struct fm_port *port)
{
    return route_reaches(port) && (!review->party || party_has(review->party, port->node));
}

static void count_only_the_party(struct review *review)
{
    for (size_t i = 0; i < review->graph.switch_count; i++)
        review->graph.switches[i].host_count = 0;
    for (size_t i = 0; i < review->party->members.count; i++) {
        const struct fm_port *port = review->party->members.items[i].port;
        if (route_is_host(port))
            review->graph.by_node[port->peer->node->index]->host_count++;
    }
}

static bool prepare(struct review *review, const struct fm_fabric *fabric)
{
    if (!route_graph_build(&review->graph, fabric))
        return false;
    FOR_EACH_PORT (port, fabric) {
        if (!route_reaches(port))
            continue;
        for (unsigned lid = port->lid; lid <= route_last_lid(port); lid++)
            if (review->owners[lid] < 2 && ++review->owners[lid] == 2)
                review->shared_lids++;
    }
    if (review->party)
        count_only_the_party(review);
    for (size_t i = 0; i < review->graph.switch_count; i++) {
        struct source source = {.at = &review->graph.switches[i]};
        if (source.at->host_count && !ARRAY_PUSH(review->sources, source))
            return false;
    }
    return true;
}

static void follow_lid(struct review *review, const struct fm_port *target, uint16_t lid)
{
    bool to_host = route_is_host(target);
    FOR_EACH_ITEM (source, review->sources) {
        bool is_own = to_host && source->at->channels->port->node == target->peer->node;
        unsigned senders = source->at->host_count - is_own;
        enum fate fate =
            senders ? route_follow(source->at, lid, target, to_host).fate : FATE_DELIVERED;
        if (fate == FATE_DELIVERED || source->counted[fate] == target)
            continue;
        source->counted[fate] = target;
        struct tally *tally = &review->tallies[fate];
        if (!tally->target || (to_host && !tally->host_pairs)) {
            tally->start = source->at;
            tally->target = target;
            tally->lid = lid;
        }
        tally->host_pairs += to_host ? senders : 0;
        tally->targets += tally->last_target != target;
        tally->last_target = target;
    }
}

static struct fm_label end_label(const struct fm_port *port)
{
    return port->number ? fm_port_label(port) : fm_node_label(port->node);
}

static void list_culprits(const struct route_graph *graph, enum fate fate,
                          struct fm_findings *findings)
{
    size_t count = 0;
    for (size_t i = 0; i < graph->channel_count; i++) {
        const struct fm_port *port = graph->channels[i].port;
        if (!(graph->channels[i].blamed_for >> fate & 1))
            continue;
        if (count++ < LISTED_PLACES)
            fm_findings_append(findings, "%s%s", count > 1 ? ", " : "", end_label(port).text);
        if (!port->number)
            fm_findings_at_node(findings, port->node);
        else if (fate == FATE_MISDELIVERED) /* the host beyond is not at fault */
            fm_findings_at_port(findings, port);
        else
            fm_findings_at_link(findings, port);
    }
    if (count > LISTED_PLACES)
        fm_findings_append(findings, " and %zu more", count - LISTED_PLACES);
}

static const struct fm_port *a_sender(const struct review *review, const struct tally *tally)
{
    for (const struct channel *channel = tally->start->channels;; channel++) {
        const struct fm_port *peer = channel->port->peer;
        if (peer && peer != tally->target && route_is_host(peer) && takes_part(review, peer))
            return peer;
    }
}

static void show_example(const struct review *review, const struct tally *tally,
                         struct fm_findings *findings)
{
    fm_findings_append(findings, ". For example, to %s (LID %u): %s", end_label(tally->target).text,
                       tally->lid, fm_port_label(a_sender(review, tally)).text);
    struct route_end end = route_follow(tally->start, tally->lid, tally->target, false);
    const struct channel *hop = tally->start->exit;
    for (unsigned hops = 0; hop != end.last; hop = hop->next->exit, hops++)
        if (hops <= LISTED_HOPS)
            fm_findings_append(findings, " -> %s",
                               hops < LISTED_HOPS ? fm_port_label(hop->port).text : "...");
    fm_findings_append(findings, " -> %s", end_label(hop->port).text);
    if (end.fate == FATE_LOOP)
        fm_findings_append(findings, " -> %s again", fm_node_label(hop->port->peer->node).text);
    else if (end.fate == FATE_MISDELIVERED && hop->port->peer)
        fm_findings_append(findings, " -> %s", fm_port_label(hop->port->peer).text);
}

static void report_broken(const struct review *review, enum fate fate, struct fm_findings *findings)
{
    static const char *const what_happens[FAULTY_FATES] = {
        [FATE_NO_ENTRY] = "have no entry in the table of",
        [FATE_PORT_DOWN] = "end where the link is down, at",
        [FATE_LINK_INACTIVE] = "end where the link is not Active, at",
        [FATE_MISDELIVERED] = "lead to the wrong node at",
        [FATE_LOOP] = "go round in a loop through",
    };
    const struct tally *tally = &review->tallies[fate];
    fm_findings_add(findings, "route-broken",
                    tally->host_pairs ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING, "Routes to %s %s ",
                    count_label(tally->targets, "destination").text, what_happens[fate]);
    list_culprits(&review->graph, fate, findings);
    if (tally->host_pairs)
        fm_findings_append(findings, "; that breaks %s",
                           count_label(tally->host_pairs, "host-to-host path").text);
    else
        fm_findings_append(findings, "; only management traffic is lost");
    route_start_over(&review->graph);
    show_example(review, tally, findings);
    fm_findings_advise(findings,
                       "Check with 'fabricmap sm' that a master is working, make it sweep (SIGHUP "
                       "for OpenSM) and check again. If the fault stays, read the SM's log.");
}

static void report_limits(const struct review *review, struct fm_findings *findings)
{
    size_t unknown = review->tallies[FATE_UNKNOWN].targets;
    if (unknown)
        fm_findings_add_unread(findings,
                               "routes to %s: they lead to a table or a node that was not read",
                               count_label(unknown, "destination").text);
    if (!review->sources.count)
        fm_findings_skip(findings, "routes", "no host has a LID and an active link to a switch");
    if (review->shared_lids)
        fm_findings_skip(findings, "routes", "those to %s",
                         count_label(review->shared_lids, "duplicate LID").text);
    size_t adaptive = 0;
    for (size_t i = 0; i < review->graph.switch_count; i++)
        adaptive += review->graph.switches[i].may_adapt;
    if (adaptive && !review->party)
        fm_findings_skip(findings, "adaptive-routing",
                         "%zu of the switches can route adaptively; where that is on, packets also "
                         "take paths that the forwarding tables do not show",
                         adaptive);
}

static bool judge(struct review *review, const struct fm_fabric *fabric,
                  struct fm_findings *findings)
{
    FOR_EACH_PORT (port, fabric) {
        if (!takes_part(review, port))
            continue;
        for (unsigned lid = port->lid; lid <= route_last_lid(port); lid++)
            if (review->owners[lid] == 1)
                follow_lid(review, port, (uint16_t)lid);
    }
    for (enum fate fate = 0; fate < FAULTY_FATES; fate++)
        if (review->tallies[fate].target)
            report_broken(review, fate, findings);
    report_limits(review, findings);
    return route_find_credit_loop(&review->graph, findings);
}

void check_routes(const struct fm_fabric *fabric, const struct party *party,
                  struct fm_findings *findings)
{
    if (is_joined_view(fabric)) {
        fm_findings_skip(findings, "routes", "the routes of XDR planes are not followed");
        return;
    }
    struct review review = {.party = party};
    if (!prepare(&review, fabric) || !judge(&review, fabric, findings))
        fm_findings_add_unread(findings, "the routes: out of memory");
    arena_free(&review.graph.arena);
    free(review.sources.items);
}
