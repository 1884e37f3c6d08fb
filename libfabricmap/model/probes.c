#include "model/probes.h"

#include "base/memory.h"

#include <stdlib.h>
#include <sys/param.h>

struct walk {
    ARRAY(struct probe) waiting; /* at the origin, and at each switch */
    bool *seen;
    probe_visitor *visit;
    void *user;
};

static bool arrive(struct walk *walk, struct probe probe)
{
    const struct fm_node *node = probe.reached->node;
    probe.first = !walk->seen[node->index];
    walk->seen[node->index] = true;
    walk->visit(&probe, walk->user);
    bool goes_on = probe.first && (node->type == FM_NODE_SWITCH || !probe.route.hops);
    return !goes_on || probe.route.hops == FM_MAX_HOPS || ARRAY_PUSH(walk->waiting, probe);
}

static bool leave(struct walk *walk, struct probe from)
{
    const struct fm_node *node = from.reached->node;
    struct probe onward = from;
    onward.route.hops++;
    for (unsigned number = 1; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        /* An adapter has only the port that the scan starts from. */
        if (!port->peer || (port == from.reached) == (node->type == FM_NODE_SWITCH))
            continue;
        onward.route.ports[from.route.hops] = port->number;
        onward.reached = port->peer;
        if (!arrive(walk, onward))
            return false;
    }
    return true;
}

bool probes_walk(const struct fm_fabric *fabric, probe_visitor *visit, void *user,
                 struct fm_error *error)
{
    if (!fm_fabric_origin(fabric))
        return true;
    struct walk walk = {
        .seen = calloc(fm_fabric_node_count(fabric), sizeof(bool)), .visit = visit, .user = user};
    bool ok = walk.seen && arrive(&walk, (struct probe){.reached = fm_fabric_origin(fabric)});
    for (size_t i = 0; ok && i < walk.waiting.count; i++)
        ok = leave(&walk, walk.waiting.items[i]);
    free(walk.seen);
    free(walk.waiting.items);
    return ok || fm_fail_memory(error);
}

/* A port that is up with no peer was probed too, in vain. */
static void note_hops(const struct probe *probe, void *user)
{
    unsigned *most = user;
    const struct fm_node *node = probe->reached->node;
    *most = MAX(*most, probe->route.hops);
    for (unsigned number = 1; probe->first && number <= node->port_count; number++)
        if (!fm_node_port(node, number)->peer && fm_port_is_up(fm_node_port(node, number)))
            *most = MAX(*most, probe->route.hops + 1U);
}

bool probes_max_hops(const struct fm_fabric *fabric, unsigned *hops, struct fm_error *error)
{
    *hops = 0;
    return probes_walk(fabric, note_hops, hops, error);
}
