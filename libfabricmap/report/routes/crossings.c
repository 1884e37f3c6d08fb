#include <private/routes_report.h>

#include "check/paths/crossing.h"

#include <private/cells.h>
#include <private/each.h>

#include <inttypes.h>
#include <stdlib.h>

enum role { ROUTED_FROM = 1, ROUTED_TO = 2, ADAPTED_FROM = 4, ADAPTED_TO = 8 };

struct route {
    uint32_t from, to; /* members */
    uint16_t lid;
};

/* One way across a link. */
struct direction {
    const struct fm_port *port;
    uint8_t *roles; /* by host */
    uint64_t route_count;
    ARRAY(struct route) routes;
};

struct crossings {
    struct party party;
    ARRAY(struct direction) directions;
    bool has_tables, may_adapt, lists_routes;
};

static bool add_direction(struct crossings *crossings, const struct fm_port *port)
{
    struct party *party = &crossings->party;
    struct direction direction = {port,
                                  .roles = arena_alloc(&party->arena, party->hosts.count + 1)};
    return direction.roles && ARRAY_PUSH(crossings->directions, direction);
}

static bool choose_links(struct crossings *crossings, const struct fm_fabric *fabric,
                         const struct selection *ports)
{
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        const struct fm_port *peer = port->peer;
        if (!port->number || !selection_has_port(ports, port) ||
            (!peer && selection_has_whole(ports, port->node)))
            continue;
        bool peer_came_first = peer && selection_has_port(ports, peer) &&
                               (peer->node == port->node ? peer->number < port->number
                                                         : peer->node->index < port->node->index);
        if (!peer_came_first &&
            !(add_direction(crossings, port) && (!peer || add_direction(crossings, peer))))
            return false;
    }
    return true;
}

static bool note_routes(struct crossings *crossings, struct flow *flow, struct direction *direction)
{
    struct crossing crossing = flow_through_port(flow, direction->port);
    if (flow->options & FLOW_ADAPTIVE) {
        crossing_mark(flow, crossing, direction->roles, ADAPTED_FROM, ADAPTED_TO);
        return true;
    }
    crossing_mark(flow, crossing, direction->roles, ROUTED_FROM, ROUTED_TO);
    direction->route_count += crossing.sender_count;
    for (size_t i = 0; crossings->lists_routes && i < crossing.sender_count; i++)
        if (!ARRAY_PUSH(
                direction->routes,
                (struct route){crossing.senders[i], (uint32_t)crossing.first_target, flow->lid}))
            return false;
    return true;
}

static bool follow(struct crossings *crossings, const struct fm_fabric *fabric, unsigned options)
{
    struct flow flow;
    bool ok = flow_open(&flow, fabric, &crossings->party, options | FLOW_WITHIN_HOSTS);
    for (size_t i = 0; ok && i < flow.graph.switch_count; i++)
        crossings->may_adapt |= flow.graph.switches[i].may_adapt;
    while (ok && flow_step(&flow))
        for (size_t i = 0; ok && i < crossings->directions.count; i++)
            ok = note_routes(crossings, &flow, &crossings->directions.items[i]);
    flow_close(&flow);
    return ok;
}

static bool has_shortest_paths(const struct crossings *crossings)
{
    return crossings->may_adapt || !crossings->has_tables;
}

static bool find(struct crossings *crossings, const struct fm_fabric *fabric,
                 const struct selection *ports)
{
    crossings->has_tables = fm_fabric_parts(fabric) & FM_PART_ROUTES;
    return party_open(&crossings->party, fabric, NULL, NULL) &&
           choose_links(crossings, fabric, ports) &&
           (!crossings->has_tables || follow(crossings, fabric, 0)) &&
           (!has_shortest_paths(crossings) || follow(crossings, fabric, FLOW_ADAPTIVE));
}

static void release(struct crossings *crossings)
{
    FOR_EACH_ITEM (direction, crossings->directions)
        free(direction->routes.items);
    free(crossings->directions.items);
    party_close(&crossings->party);
}

static bool write_ends(const struct party *party, const uint8_t *roles, enum role from,
                       enum role to, FILE *stream)
{
    fputs("    from ", stream);
    bool ok = party_write_hosts(party, roles, from, stream);
    fputs("\n    to   ", stream);
    ok &= party_write_hosts(party, roles, to, stream);
    fputc('\n', stream);
    return ok;
}

static bool write_direction(const struct crossings *crossings, const struct direction *direction,
                            FILE *stream)
{
    const struct party *party = &crossings->party;
    const struct fm_port *port = direction->port;
    const uint8_t *roles = direction->roles;
    fprintf(stream, "%s -> %s\n", fm_port_label(port).text,
            port->peer            ? fm_port_label(port->peer).text
            : fm_port_is_up(port) ? "a node that was not read"
                                  : "no link");
    bool ok = true;
    if (crossings->has_tables && !direction->route_count)
        fputs("  No route between hosts crosses it.\n", stream);
    if (direction->route_count) {
        fprintf(stream, "  %" PRIu64 " %s it:\n", direction->route_count,
                direction->route_count == 1 ? "route crosses" : "routes cross");
        ok = write_ends(party, roles, ROUTED_FROM, ROUTED_TO, stream);
    }
    bool has_others = false;
    for (size_t i = 0; i < party->hosts.count; i++)
        has_others |= (roles[i] / ADAPTED_FROM & ~roles[i]) != 0;
    if (!has_others && !crossings->has_tables)
        fputs("  No shortest path between hosts crosses it.\n", stream);
    if (!has_others)
        return ok;
    fputs(crossings->has_tables
              ? "  If adaptive routing is on, it can carry traffic:\n"
              : "  The saved fabric has no forwarding tables. Shortest paths cross it:\n",
          stream);
    return write_ends(party, roles, ADAPTED_FROM, ADAPTED_TO, stream) && ok;
}

bool write_crossings_text(const struct fm_fabric *fabric, const struct selection *ports,
                          FILE *stream, struct fm_error *error)
{
    struct crossings crossings = {0};
    bool ok = find(&crossings, fabric, ports);
    for (size_t i = 0; ok && i < crossings.directions.count; i++) {
        fputs(i ? "\n" : "", stream);
        ok = write_direction(&crossings, &crossings.directions.items[i], stream);
    }
    release(&crossings);
    return ok || fm_fail_memory(error);
}

static void add_hosts(struct fm_json *json, const char *key, const struct party *party,
                      const uint8_t *roles, enum role role)
{
    fm_json_array(json, key);
    for (size_t i = 0; i < party->hosts.count; i++)
        if (roles[i] & role)
            fm_json_text(json, NULL, party->hosts.items[i]);
    fm_json_end(json);
}

static void add_routes(struct fm_json *json, const struct party *party,
                       const struct direction *direction)
{
    add_hosts(json, "from_hosts", party, direction->roles, ROUTED_FROM);
    add_hosts(json, "to_hosts", party, direction->roles, ROUTED_TO);
    fm_json_array(json, "routes");
    FOR_EACH_ITEM (route, direction->routes) {
        fm_json_object(json, NULL);
        json_port(json, "from", party->members.items[route->from].port);
        json_port(json, "to", party->members.items[route->to].port);
        fm_json_integer(json, "lid", route->lid);
        fm_json_end(json);
    }
    fm_json_end(json);
}

static void add_direction_keys(struct fm_json *json, const struct crossings *crossings,
                               const struct direction *direction)
{
    json_port(json, "port", direction->port);
    json_port(json, "peer", direction->port->peer);
    if (json_object_if(json, "tables", crossings->has_tables)) {
        add_routes(json, &crossings->party, direction);
        fm_json_end(json);
    }
    if (json_object_if(json, "adaptive", has_shortest_paths(crossings))) {
        add_hosts(json, "from_hosts", &crossings->party, direction->roles, ADAPTED_FROM);
        add_hosts(json, "to_hosts", &crossings->party, direction->roles, ADAPTED_TO);
        fm_json_end(json);
    }
}

bool write_crossings_json(const struct fm_fabric *fabric, const struct selection *ports,
                          struct fm_json *json, struct fm_error *error)
{
    struct crossings crossings = {.lists_routes = true};
    bool ok = find(&crossings, fabric, ports);
    fm_json_array(json, "directions");
    for (size_t i = 0; ok && i < crossings.directions.count; i++) {
        fm_json_object(json, NULL);
        add_direction_keys(json, &crossings, &crossings.directions.items[i]);
        fm_json_end(json);
    }
    fm_json_end(json);
    release(&crossings);
    return ok || fm_fail_memory(error);
}
