#include "classic/queries/port_guard.h"

#include <stdlib.h>

static bool cannot_tell(struct cli *cli, const char *question, unsigned port)
{
    return fm_fail(&cli->error, cli->error.kind,
                   "cannot tell whether %s port %u (%s); give --force to disable it anyway",
                   question, port, cli->error.message);
}

static bool spares_own_way(struct cli *cli, const struct fm_port_status *status)
{
    bool carries = false;
    if (!fm_port_carries_queries(cli->context, status, &carries, &cli->error))
        return cannot_tell(cli, "this command travels over", status->port);
    return !carries ||
           fm_fail(&cli->error, FM_ERROR_INPUT,
                   "this command travels over the link at port %u, so disabling it cuts the way "
                   "back; reach the link from its other end, or give --force",
                   status->port);
}

enum reach { UNREACHED, WITHOUT_THE_LINK, ONLY_BY_THE_LINK };

struct walk {
    const struct fm_port *link;
    uint8_t *reach;               /* by node index */
    const struct fm_node **queue; /* each node enters it once */
    size_t count;
};

static void visit(struct walk *walk, const struct fm_node *node, enum reach reach)
{
    if (walk->reach[node->index])
        return;
    walk->reach[node->index] = (uint8_t)reach;
    walk->queue[walk->count++] = node;
}

/* A link that the SM has not made Active carries no data, so it cannot stand in for one that is. */
static bool can_stand_in(const struct fm_port *port, const struct fm_port *link)
{
    return port->peer && port != link && port->peer != link &&
           (fm_link_state(port) == FM_PORT_ACTIVE || fm_link_state(link) != FM_PORT_ACTIVE);
}

static void spread(struct walk *walk, const struct fm_node *from, enum reach reach)
{
    size_t next = walk->count;
    for (visit(walk, from, reach); next < walk->count; next++) {
        const struct fm_node *node = walk->queue[next];
        for (unsigned i = 1; node->type == FM_NODE_SWITCH && i <= node->port_count; i++)
            if (can_stand_in(fm_node_port(node, i), walk->link))
                visit(walk, fm_node_port(node, i)->peer->node, reach);
    }
}

static struct fm_label and_count(size_t count, const char *noun)
{
    return count ? fm_label_format(" and %s", count_label(count, noun).text)
                 : (struct fm_label){""};
}

/* Of the two parts that the fabric would fall into, it names the one with fewer switches. */
static bool refuse(struct cli *cli, const struct walk *walk)
{
    size_t switches[ONLY_BY_THE_LINK + 1] = {0}, adapters[ONLY_BY_THE_LINK + 1] = {0};
    for (size_t i = 0; i < walk->count; i++) {
        const struct fm_node *node = walk->queue[i];
        switches[walk->reach[node->index]] += node->type == FM_NODE_SWITCH;
        adapters[walk->reach[node->index]] +=
            node->type == FM_NODE_ADAPTER && !fm_node_is_aggregation(node);
    }
    bool is_far = switches[ONLY_BY_THE_LINK] <= switches[WITHOUT_THE_LINK];
    enum reach part = is_far ? ONLY_BY_THE_LINK : WITHOUT_THE_LINK;
    return fm_fail(&cli->error, FM_ERROR_INPUT,
                   "disabling %s would cut off %s%s%s, since no other working link leads there%s; "
                   "give --force to do it anyway",
                   fm_port_label(walk->link).text,
                   fm_node_label(is_far ? walk->link->peer->node : walk->link->node).text,
                   and_count(switches[part] - 1, "more switch").text,
                   and_count(adapters[part], "adapter").text,
                   fm_fabric_gap_count(cli->fabric) ? " in what could be read" : "");
}

static bool has_another_way(struct cli *cli, const struct fm_port *link)
{
    size_t nodes = fm_fabric_node_count(cli->fabric);
    struct walk walk = {link, calloc(nodes, 1), calloc(nodes, sizeof *walk.queue), 0};
    bool ok = walk.reach && walk.queue;
    if (ok) {
        spread(&walk, link->node, WITHOUT_THE_LINK);
        spread(&walk, link->peer->node, ONLY_BY_THE_LINK);
        ok = walk.reach[link->peer->node->index] == WITHOUT_THE_LINK || refuse(cli, &walk);
    } else {
        fm_fail_memory(&cli->error);
    }
    free(walk.reach);
    free(walk.queue);
    return ok;
}

static bool may_join_switches(struct cli *cli, const struct fm_port_status *status)
{
    if (!is_switch(status) || !status->port ||
        fm_field_get(status->info, FM_PORT_INFO_STATE) == FM_PORT_DOWN ||
        fm_field_get(status->info, FM_PORT_INFO_PHYSICAL_STATE) == FM_PHYSICAL_DISABLED)
        return false;
    struct fm_port_status peer = {.size = sizeof peer};
    return !fm_port_status_read_peer(cli->context, status, &peer, NULL) || is_switch(&peer);
}

static bool spares_switches(struct cli *cli, const struct fm_port_status *status)
{
    if (!may_join_switches(cli, status))
        return true;
    uint64_t guid = fm_field_get(status->node_info, FM_NODE_INFO_GUID);
    if (!cli->fabric && !cli_discover(cli, NULL))
        return cannot_tell(cli, "a switch depends on", status->port);
    const struct fm_node *node = fm_fabric_next_with_guid(cli->fabric, guid, NULL);
    if (!node || cli->stopped) {
        fm_fail(&cli->error, FM_ERROR_NO_ANSWER, "the fabric could not be mapped");
        return cannot_tell(cli, "a switch depends on", status->port);
    }
    for (; node; node = fm_fabric_next_with_guid(cli->fabric, guid, node)) {
        const struct fm_port *link = fm_node_port(node, status->port);
        /* The link of a node that hangs is the very one that gets disabled, so that is no bar. */
        if (link && !link->peer)
            cli_warn(cli, "nothing answers beyond %s, so what depends on it is unknown",
                     fm_port_label(link).text);
        else if (link && link->peer->node->type == FM_NODE_SWITCH && !has_another_way(cli, link))
            return false;
    }
    return true;
}

bool port_may_be_disabled(struct cli *cli, const struct fm_port_status *status)
{
    return spares_own_way(cli, status) && spares_switches(cli, status);
}
