/* A credit loop is a cycle of channels, each of which can wait for buffer space in the next. */
#include "check/rules/route_graph.h"

#include <stdlib.h>

enum { LISTED_HOPS = 32 };

enum mark { UNSEEN, ON_PATH, CLEARED };

struct visit {
    const struct channel *from;
    uint8_t mark;
    uint8_t tried; /* the last port of the next switch that the search has taken */
};

struct search {
    const struct route_graph *graph;
    struct visit *visits;         /* by channel */
    const struct channel **queue; /* room for every channel */
};

static struct visit *visit_of(const struct search *search, const struct channel *channel)
{
    return &search->visits[channel - search->graph->channels];
}

/* The next channel that this one waits for, among those with a port number above *number. */
static const struct channel *next_awaited(const struct channel *channel, uint8_t *number)
{
    while (channel->next && *number < channel->next->port_count) {
        ++*number;
        if (channel->waits_for[*number / 64] >> *number % 64 & 1)
            return &channel->next->channels[*number];
    }
    return NULL;
}

/* Depth first. Returns a channel that lies on a cycle, or NULL. */
static const struct channel *search_from(const struct search *search, const struct channel *at)
{
    while (at) {
        struct visit *visit = visit_of(search, at);
        visit->mark = ON_PATH;
        const struct channel *next = next_awaited(at, &visit->tried);
        if (!next) {
            visit->mark = CLEARED;
            at = visit->from;
        } else if (visit_of(search, next)->mark == ON_PATH) {
            return next;
        } else if (visit_of(search, next)->mark == UNSEEN) {
            visit_of(search, next)->from = at;
            at = next;
        }
    }
    return NULL;
}

/* Breadth first, for a cycle that is short enough to read. Leaves it in the queue, last hop first.
 */
static size_t shortest_cycle(const struct search *search, const struct channel *first)
{
    for (size_t i = 0; i < search->graph->channel_count; i++)
        search->visits[i].from = NULL;
    size_t queued = 0;
    search->queue[queued++] = first;
    for (size_t i = 0; i < queued && !visit_of(search, first)->from; i++) {
        uint8_t number = 0;
        for (const struct channel *next; (next = next_awaited(search->queue[i], &number));)
            if (!visit_of(search, next)->from) {
                visit_of(search, next)->from = search->queue[i];
                search->queue[queued++] = next;
            }
    }
    size_t length = 0;
    const struct channel *at = visit_of(search, first)->from;
    for (; at && at != first; at = visit_of(search, at)->from)
        search->queue[length++] = at;
    search->queue[length++] = first;
    return length;
}

static bool has_one_lane(const struct fm_port *port)
{
    const uint8_t *info = fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL);
    return info && fm_field_get(info, FM_PORT_INFO_OPERATIONAL_VLS) == 1;
}

static void report(const struct channel *const *backwards, size_t length,
                   struct fm_findings *findings)
{
    bool certain = true;
    for (size_t i = 0; i < length; i++)
        certain &= has_one_lane(backwards[i]->port);
    fm_findings_add(findings, "credit-loop", certain ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING,
                    "Traffic between hosts can deadlock in a cycle of %zu links: ", length);
    for (size_t hop = 0; hop < length; hop++) {
        const struct fm_port *port = backwards[length - 1 - hop]->port;
        fm_findings_at_link(findings, port);
        if (hop <= LISTED_HOPS)
            fm_findings_append(findings, "%s -> ",
                               hop < LISTED_HOPS ? fm_port_label(port).text : "...");
    }
    fm_findings_append(findings, "%s", fm_node_label(backwards[length - 1]->port->node).text);
    if (!certain)
        fm_findings_append(findings, ". The tables do not show whether the routing engine keeps "
                                     "these routes apart on several virtual lanes");
    fm_findings_advise(findings,
                       "Use a routing engine that avoids credit loops, such as OpenSM's updn with "
                       "a root GUID file, and look in the SM's log for a fallback to minhop.%s",
                       certain ? "" : " Under lash, dfsssp, nue or torus-2QoS a cycle is normal.");
}

bool route_find_credit_loop(const struct route_graph *graph, struct fm_findings *findings)
{
    /* The first channel of a cycle is queued twice. */
    struct search search = {graph, calloc(graph->channel_count + 1, sizeof *search.visits),
                            calloc(graph->channel_count + 1, sizeof *search.queue)};
    bool ok = search.visits && search.queue;
    const struct channel *on_cycle = NULL;
    for (size_t i = 0; ok && !on_cycle && i < graph->channel_count; i++)
        if (search.visits[i].mark == UNSEEN)
            on_cycle = search_from(&search, &graph->channels[i]);
    if (on_cycle)
        report(search.queue, shortest_cycle(&search, on_cycle), findings);
    free(search.visits);
    free(search.queue);
    return ok;
}
