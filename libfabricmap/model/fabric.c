/* A fabric's nodes and links, and walks over them. */
#include "model/build.h"

static unsigned first_port(enum fm_node_type type)
{
    return type == FM_NODE_SWITCH ? 0 : 1;
}

struct fm_fabric *fabric_new(struct fm_error *error)
{
    struct fm_fabric *fabric = calloc(1, sizeof *fabric);
    if (fabric)
        fabric->time = FM_UNKNOWN;
    else
        fm_fail_memory(error);
    return fabric;
}

void fm_fabric_free(struct fm_fabric *fabric)
{
    if (!fabric)
        return;
    HASH_CLEAR(hh, fabric->by_guid);
    HASH_CLEAR(hh, fabric->names);
    free(fabric->nodes.items);
    free(fabric->gaps.items);
    arena_free(&fabric->arena);
    arena_free(&fabric->key_arena);
    arena_free(&fabric->byte_arena);
    free(fabric);
}

static struct node *first_with_guid(const struct fm_fabric *fabric, uint64_t guid)
{
    struct node *node;
    HASH_FIND(hh, fabric->by_guid, &guid, sizeof guid, node);
    return node;
}

static bool index_guid(struct fm_fabric *fabric, struct node *node)
{
    struct node *first = first_with_guid(fabric, node->public.guid);
    if (first) {
        first->last_twin->next_twin = node;
        first->last_twin = node;
        return true;
    }
    node->last_twin = node;
    HASH_ADD(hh, fabric->by_guid, public.guid, sizeof node->public.guid, node);
    return HASH_ADDED(node);
}

static struct node *make_node(struct fm_fabric *fabric, enum fm_node_type type, uint64_t guid,
                              unsigned port_count)
{
    unsigned slots = port_count + 1 - first_port(type);
    struct node *node = arena_alloc(&fabric->arena, sizeof *node + slots * sizeof(struct port));
    if (!node)
        return NULL;
    node->public = (struct fm_node){
        .index = (uint32_t)fabric->nodes.count,
        .type = type,
        .guid = guid,
        .vendor_id = FM_UNKNOWN,
        .device_id = FM_UNKNOWN,
        .port_count = (uint8_t)port_count,
        .enhanced_port0 = FM_UNKNOWN,
    };
    for (unsigned slot = 0; slot < slots; slot++)
        node->ports[slot].public = (struct fm_port){.node = &node->public,
                                                    .lid = FM_UNKNOWN,
                                                    .lmc = FM_UNKNOWN,
                                                    .number = (uint8_t)(slot + first_port(type))};
    struct fm_label name = fm_guid_label(guid);
    node->public.name = arena_copy_text(&fabric->arena, name.text, strlen(name.text));
    return node->public.name ? node : NULL;
}

struct fm_node *fabric_add_node(struct fm_fabric *fabric, enum fm_node_type type, uint64_t guid,
                                unsigned port_count, struct fm_error *error)
{
    if (fabric->nodes.count == FM_MAX_NODES || port_count > FM_MAX_PORT ||
        fabric->port_count + port_count > FM_MAX_FABRIC_PORTS) {
        fm_fail(error, FM_ERROR_INPUT,
                "past the limit of %d nodes, %d ports on one or %d ports in all", FM_MAX_NODES,
                FM_MAX_PORT, FM_MAX_FABRIC_PORTS);
        return NULL;
    }
    fabric->port_count += port_count;
    struct node *node = make_node(fabric, type, guid, port_count);
    if (!node || !ARRAY_PUSH(fabric->nodes, node) || !index_guid(fabric, node)) {
        fm_fail_memory(error);
        return NULL;
    }
    return &node->public;
}

struct fm_node *node_edit(const struct fm_node *node)
{
    return (struct fm_node *)node;
}

struct fm_port *port_edit(const struct fm_port *port)
{
    return (struct fm_port *)port;
}

void port_link(const struct fm_port *a, const struct fm_port *b)
{
    port_edit(a)->peer = b;
    port_edit(b)->peer = a;
}

unsigned fm_fabric_parts(const struct fm_fabric *fabric)
{
    return fabric->parts;
}

int64_t fm_fabric_time(const struct fm_fabric *fabric)
{
    return fabric->time;
}

const struct fm_port *fm_fabric_origin(const struct fm_fabric *fabric)
{
    return fabric->origin;
}

size_t fm_fabric_node_count(const struct fm_fabric *fabric)
{
    return fabric->nodes.count;
}

const struct fm_node *fm_fabric_node(const struct fm_fabric *fabric, size_t index)
{
    return index < fabric->nodes.count ? &fabric->nodes.items[index]->public : NULL;
}

const struct fm_port *fm_node_port(const struct fm_node *node, unsigned number)
{
    if (number < first_port(node->type) || number > node->port_count)
        return NULL;
    return &((const struct node *)node)->ports[number - first_port(node->type)].public;
}

const struct fm_port *fm_fabric_next_port(const struct fm_fabric *fabric,
                                          const struct fm_port *previous)
{
    const struct fm_port *port =
        previous ? fm_node_port(previous->node, previous->number + 1U) : NULL;
    for (size_t i = previous ? previous->node->index + 1 : 0; !port && i < fabric->nodes.count;
         i++) {
        const struct fm_node *node = &fabric->nodes.items[i]->public;
        port = fm_node_port(node, first_port(node->type));
    }
    return port;
}

static bool is_first_end(const struct fm_port *port)
{
    const struct fm_port *peer = port->peer;
    if (!peer)
        return false;
    return peer->node == port->node ? port->number <= peer->number
                                    : port->node->index < peer->node->index;
}

const struct fm_port *fm_fabric_next_link(const struct fm_fabric *fabric,
                                          const struct fm_port *previous)
{
    const struct fm_port *port = fm_fabric_next_port(fabric, previous);
    while (port && !is_first_end(port))
        port = fm_fabric_next_port(fabric, port);
    return port;
}

const struct fm_node *fm_fabric_next_with_guid(const struct fm_fabric *fabric, uint64_t guid,
                                               const struct fm_node *previous)
{
    const struct node *node =
        previous ? ((const struct node *)previous)->next_twin : first_with_guid(fabric, guid);
    return node ? &node->public : NULL;
}

struct ordering {
    struct node **nodes;
    size_t count;
};

#define UNPLACED UINT32_MAX

static void place(struct ordering *ordering, const struct fm_node *node)
{
    if (node->index != UNPLACED)
        return;
    node_edit(node)->index = (uint32_t)ordering->count;
    ordering->nodes[ordering->count++] = (struct node *)node_edit(node);
}

bool fabric_sort_from_origin(struct fm_fabric *fabric)
{
    if (!fabric->origin)
        return true;
    size_t count = fabric->nodes.count;
    struct ordering ordering = {.nodes = calloc(count, sizeof(struct node *))};
    if (!ordering.nodes)
        return false;
    for (size_t i = 0; i < count; i++)
        fabric->nodes.items[i]->public.index = UNPLACED;

    place(&ordering, fabric->origin->node);
    for (size_t i = 0; i < ordering.count; i++) {
        const struct fm_node *node = &ordering.nodes[i]->public;
        for (unsigned number = 1; number <= node->port_count; number++)
            if (fm_node_port(node, number)->peer)
                place(&ordering, fm_node_port(node, number)->peer->node);
    }
    for (size_t i = 0; i < count; i++)
        place(&ordering, &fabric->nodes.items[i]->public);

    free(fabric->nodes.items);
    fabric->nodes.items = ordering.nodes;
    fabric->nodes.capacity = count;
    return true;
}
