/* Finds the hosts that have fewer links than the hosts named like them, and where those belong. */
#include "check/kin.h"
#include "check/rules/period.h"
#include "check/rules/vacancies.h"

#include <stdlib.h>
#include <sys/param.h>

enum { LINKS_IN_A_ROW = 3 };

struct search {
    struct check *check;
    struct short_host host;
    unsigned links, missing;
    unsigned used;   /* of the ports that were located */
    unsigned hidden; /* links that may be there, to a node that is silent or has no name */
};

static uint32_t machine_at(const struct check *check, const struct fm_port *port)
{
    return port && port->peer && is_host(port->peer->node)
               ? facts_of(check, port->peer->node)->machine
               : UINT32_MAX;
}

static unsigned links_to_host(const struct check *check, const struct fm_node *leaf,
                              const struct fm_node *host)
{
    unsigned count = 0;
    FOR_EACH_PORT_OF (port, leaf)
        count += machine_at(check, port) == host->index;
    return count;
}

static unsigned still_missing(const struct search *search)
{
    return search->missing - search->host.located - search->hidden;
}

static bool is_free(const struct search *search, const struct fm_port *port)
{
    for (unsigned i = 0; i < search->host.located; i++)
        if (search->host.ports[i] == port)
            return false;
    return lead_of(search->check, port) == LEADS_TO_HOST && !port->peer &&
           !facts_at(search->check, port)->host;
}

static bool claim(struct search *search, const struct fm_port *port)
{
    bool is_unnamed = port && port->peer && is_host(port->peer->node) &&
                      fm_node_has_factory_name(port->peer->node);
    if (!port || !still_missing(search) || search->host.located == MOST_LOST_ADAPTERS ||
        !(is_unnamed || is_free(search, port)))
        return false;
    if (is_unnamed) {
        search->hidden++;
    } else {
        search->host.ports[search->host.located++] = port;
        search->used += is_marked(search->check, port, MARK_USED | MARK_SILENT);
    }
    return true;
}

/* The switch port of the fullest like host on one of its leaves, and the host's own beside it. */
static const struct fm_port *find_neighbour(const struct search *search, const struct fm_port **own)
{
    const struct check *check = search->check;
    const struct fm_port *best = NULL;
    unsigned best_rank = 0;
    FOR_EACH_LINK_OF_HOST (link, check, search->host.node) {
        const struct node_facts *ours = facts_of(check, link->node);
        FOR_EACH_PORT_OF (port, link->peer->node) {
            if (machine_at(check, port) == UINT32_MAX)
                continue;
            const struct node_facts *theirs = facts_of(check, port->peer->node);
            unsigned links = check->nodes[theirs->machine].links;
            unsigned rank = links << 9 | (theirs->device == ours->device) << 8 |
                            (unsigned)(UINT8_MAX - abs(port->number - link->peer->number));
            if (theirs->stem == ours->stem && links > search->links &&
                links <= search->host.usual && rank > best_rank) {
                best = port;
                best_rank = rank;
                *own = link->peer;
            }
        }
    }
    return best;
}

/* Two hosts lie equally far apart on each leaf that they share. Returns the other's links. */
static unsigned follow_neighbour(struct search *search)
{
    const struct check *check = search->check;
    const struct fm_port *own = NULL;
    const struct fm_port *theirs = find_neighbour(search, &own);
    if (!theirs)
        return search->links;
    const struct fm_node *neighbour = fm_fabric_node(check->fabric, machine_at(check, theirs));
    FOR_EACH_LINK_OF_HOST (link, check, neighbour) {
        const struct fm_node *leaf = link->peer->node;
        unsigned has = links_to_host(check, leaf, search->host.node);
        if (has >= links_to_host(check, leaf, neighbour) ||
            claim(search, fm_node_port(leaf, link->peer->number + own->number - theirs->number)) ||
            has)
            continue;
        FOR_EACH_PORT_OF (port, leaf)
            if (is_marked(check, port, MARK_USED | MARK_SILENT) && claim(search, port))
                break;
    }
    return facts_of(check, neighbour)->links;
}

static bool had_a_host(const struct check *check, const struct fm_port *port)
{
    return is_marked(check, port, MARK_USED | MARK_SILENT) ||
           (!fm_port_counter(port, FM_COUNTER_LINK_DOWNED).bits &&
            usual_lead(facts_of(check, port->node)->kin, port->number) == LEADS_TO_HOST);
}

/* A host with several links to one leaf has them in a row. */
static void follow_own_row(struct search *search, unsigned least_links, bool only_inside)
{
    const struct check *check = search->check;
    const struct fm_node *host = search->host.node;
    FOR_EACH_LINK_OF_HOST (link, check, host) {
        const struct fm_node *leaf = link->peer->node;
        for (int step = -1; step <= 1; step += 2) {
            const struct fm_port *port = fm_node_port(leaf, link->peer->number + step);
            if (!port || port->peer || links_to_host(check, leaf, host) < least_links ||
                (only_inside && machine_at(check, next_link(check, port, step)) != host->index))
                continue;
            while (port && had_a_host(check, port) && claim(search, port))
                port = fm_node_port(leaf, port->number + step);
        }
    }
}

/* The highest number that a quarter of the hosts have. */
static unsigned usual_links(const struct census *kind)
{
    unsigned links = MOST_HOST_LINKS;
    while (links && (4 * kind->with_links[links] < kind->named ||
                     kind->with_links[links] < (kind->named > 2 ? 2 : 1)))
        links--;
    return links;
}

/* What the baseline had is reported as lost. */
static unsigned links_in_baseline(const struct check *check, const struct fm_node *node)
{
    const struct check *before = &check->period->before;
    const struct fm_node *earlier =
        before->fabric ? match_node(&check->period->match, AFTER, node) : NULL;
    return earlier ? links_of_machine(before, earlier) : 0;
}

/* Hosts of one name may be built with 1 or 2 adapters, or 4 or 8, but hardly with 7 or 8. */
static bool is_plain(const struct search *search, const struct census *kind)
{
    const struct short_host *host = &search->host;
    bool is_rare = host->like_hosts >= 2 * kind->with_links[search->links];
    if (host->located && search->used == host->located && !host->unlocated)
        return true;
    if (host->like_hosts < 2)
        return false;
    return 4 * search->links >= 3 * host->usual ||
           (is_rare && (2 * search->links > host->usual || search->used));
}

static bool examine(struct search *search, const struct census *kind)
{
    struct short_host *host = &search->host;
    if (kind->named == 1) {
        search->missing = MOST_LOST_ADAPTERS;
        follow_own_row(search, LINKS_IN_A_ROW, true);
        host->usual = search->links + host->located;
        host->is_plain = search->used == host->located;
        return host->located;
    }
    host->usual = usual_links(kind);
    if (search->links >= host->usual)
        return false;
    host->example = kind->examples[host->usual];
    host->like_hosts = kind->with_links[host->usual];
    search->missing = host->usual - search->links;
    unsigned of_neighbour = follow_neighbour(search);
    follow_own_row(search, 2, true);
    if (of_neighbour == search->links)
        follow_own_row(search, 2, false);
    unsigned before = links_in_baseline(search->check, host->node);
    host->unlocated = MIN(still_missing(search), host->usual - MIN(host->usual, before));
    host->beyond_leaves = MIN(host->unlocated, host->usual - of_neighbour);
    host->is_plain = is_plain(search, kind);
    return true;
}

void short_hosts_find(struct short_hosts *hosts, struct check *check)
{
    FOR_EACH_NODE (node, check->fabric) {
        struct search search = {check, {.node = node}, .links = facts_of(check, node)->links};
        if (!is_named_host(check, node) || !examine(&search, facts_of(check, node)->census))
            continue;
        for (unsigned k = 0; search.host.is_plain && k < search.host.located; k++)
            facts_at(check, search.host.ports[k])->host = node;
        check_allocated(check, ARRAY_PUSH(hosts->list, search.host));
    }
}
