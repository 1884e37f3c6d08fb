/* The nodes of a scripted fabric, and how they answer. */
#include "mad/header.h"
#include "support/scripted_fabric.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { UNSUPPORTED = 0x000c, BAD_FIELD = 0x001c };

static struct scripted_port *end_port(struct scripted_port *port)
{
    return port->node->type == FM_NODE_SWITCH ? &port->node->ports[0] : port;
}

static void init_port(struct scripted_port *port, size_t node_number)
{
    fm_field_set(port->info, FM_PORT_INFO_STATE, port->number ? FM_PORT_DOWN : FM_PORT_ACTIVE);
    fm_field_set(port->info, FM_PORT_INFO_PHYSICAL_STATE,
                 port->number ? FM_PHYSICAL_POLLING : FM_PHYSICAL_LINK_UP);
    if (port != end_port(port))
        return;
    fm_field_set(port->info, FM_PORT_INFO_LID, node_number << 8 | port->number);
    fm_field_set(port->info, FM_PORT_INFO_CAPABILITIES,
                 FM_PORT_CAP_EXTENDED_SPEEDS | FM_PORT_CAP_HAS_MASK2);
    fm_field_set(port->info, FM_PORT_INFO_CAPABILITIES2, FM_PORT_CAP2_EXTENDED_SPEEDS2);
}

struct scripted_node *scripted_add(struct scripted_fabric *fabric, enum fm_node_type type,
                                   const char *description, uint8_t port_count)
{
    struct scripted_node *node = calloc(1, sizeof *node + (port_count + 1) * sizeof node->ports[0]);
    if (!node || !ARRAY_PUSH(fabric->nodes, node))
        abort();
    node->type = type;
    node->guid = 0x1000 * fabric->nodes.count;
    node->device_id = type == FM_NODE_SWITCH ? 0xd2f0 : 0x101b;
    node->port_count = port_count;
    memcpy(node->description, description, strnlen(description, sizeof node->description));
    fm_field_set(node->pma_class_info, FM_CLASS_PORT_INFO_CAPABILITIES,
                 FM_PMA_CAP_EXTENDED | FM_PMA_CAP_TRANSMIT_WAIT);
    for (unsigned number = 0; number <= port_count; number++) {
        node->ports[number] = (struct scripted_port){.node = node, .number = (uint8_t)number};
        init_port(&node->ports[number], fabric->nodes.count);
    }
    if (!fabric->origin)
        fabric->origin = &node->ports[type != FM_NODE_SWITCH];
    return node;
}

void scripted_set_speed(struct scripted_port *end, enum fm_speed speed)
{
    struct scripted_port *ends[] = {end, end->peer};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        bool extended = speed >= FM_SPEED_FDR && speed <= FM_SPEED_NDR;
        fm_field_set(ends[i]->info, FM_PORT_INFO_SPEED_ACTIVE,
                     speed < FM_SPEED_QDR ? (unsigned)speed : 4);
        fm_field_set(ends[i]->info, FM_PORT_INFO_EXT_SPEED_ACTIVE,
                     extended ? 1U << (speed - FM_SPEED_FDR) : 0);
        fm_field_set(ends[i]->info, FM_PORT_INFO_EXT2_SPEED_ACTIVE, speed == FM_SPEED_XDR);
        fm_field_set(ends[i]->mellanox, FM_MELLANOX_FDR10_ACTIVE, speed == FM_SPEED_FDR10);
    }
}

static void bring_up(struct scripted_port *port, struct scripted_port *peer)
{
    port->peer = peer;
    fm_field_set(port->info, FM_PORT_INFO_STATE, FM_PORT_ACTIVE);
    fm_field_set(port->info, FM_PORT_INFO_PHYSICAL_STATE, FM_PHYSICAL_LINK_UP);
    fm_field_set(port->info, FM_PORT_INFO_WIDTH_ACTIVE, 2);
}

void scripted_link(struct scripted_node *a, unsigned port_a, struct scripted_node *b,
                   unsigned port_b)
{
    bring_up(&a->ports[port_a], &b->ports[port_b]);
    bring_up(&b->ports[port_b], &a->ports[port_a]);
    scripted_set_speed(&a->ports[port_a], FM_SPEED_HDR);
}

void scripted_unlink(struct scripted_port *end)
{
    struct scripted_port *ends[] = {end, end->peer};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        ends[i]->peer = NULL;
        fm_field_set(ends[i]->info, FM_PORT_INFO_STATE, FM_PORT_DOWN);
        fm_field_set(ends[i]->info, FM_PORT_INFO_PHYSICAL_STATE, FM_PHYSICAL_POLLING);
    }
}

struct scripted_node *scripted_find(const struct scripted_fabric *fabric, const char *description)
{
    for (size_t i = 0; i < fabric->nodes.count; i++)
        if (strncmp(fabric->nodes.items[i]->description, description, FM_SMP_DATA_SIZE) == 0)
            return fabric->nodes.items[i];
    fail_msg("no scripted node is called %s", description);
    abort();
}

struct scripted_fabric *scripted_leaf_spine(unsigned leaves, unsigned spines, unsigned hosts_each)
{
    struct scripted_fabric *fabric = scripted_new();
    for (unsigned host = 1; host <= leaves * hosts_each; host++)
        scripted_add(fabric, FM_NODE_ADAPTER, fm_label_format("host%u", host).text, 1);
    for (unsigned spine = 1; spine <= spines; spine++)
        scripted_add(fabric, FM_NODE_SWITCH, fm_label_format("spine%u", spine).text,
                     (uint8_t)leaves);
    for (unsigned number = 1; number <= leaves; number++) {
        struct scripted_node *leaf =
            scripted_add(fabric, FM_NODE_SWITCH, fm_label_format("leaf%u", number).text,
                         (uint8_t)(hosts_each + spines + 1));
        for (unsigned i = 0; i < hosts_each; i++)
            scripted_link(leaf, 1 + i, fabric->nodes.items[(number - 1) * hosts_each + i], 1);
        for (unsigned i = 0; i < spines; i++)
            scripted_link(leaf, 1 + hosts_each + i, fabric->nodes.items[leaves * hosts_each + i],
                          number);
    }
    return fabric;
}

static bool loses(struct scripted_fabric *fabric, const struct scripted_node *node)
{
    return node->silent || nrand48(fabric->seed) % 100 < node->loss_percent;
}

static struct scripted_port *follow_route(struct scripted_fabric *fabric, const uint8_t *mad)
{
    struct scripted_port *at = fabric->origin;
    for (unsigned hop = 1; hop <= fm_field_get(mad, SMP_HOP_COUNT); hop++) {
        unsigned number = mad[SMP_INITIAL_PATH + hop];
        struct scripted_node *node = at->node;
        if (number > node->port_count || loses(fabric, node) ||
            (node->type != FM_NODE_SWITCH && (hop > 1 || number != at->number)))
            return NULL;
        at = node->ports[number].peer;
        if (!at || at->drops_all || at->peer->drops_all)
            return NULL;
    }
    return at;
}

static bool is_cabled(const struct scripted_port *port)
{
    bool cabled = port->peer != NULL;
    for (unsigned number = 1; !port->number && number <= port->node->port_count; number++)
        cabled |= port->node->ports[number].peer != NULL;
    return cabled;
}

static struct scripted_port *port_with_lid(const struct scripted_fabric *fabric, unsigned lid)
{
    size_t number = lid >> 8;
    if (!number || number > fabric->nodes.count ||
        (lid & 0xff) > fabric->nodes.items[number - 1]->port_count)
        return NULL;
    struct scripted_port *port = &fabric->nodes.items[number - 1]->ports[lid & 0xff];
    return port == fabric->origin || is_cabled(port) ? port : NULL;
}

void exchange_set_status(struct exchange *exchange, uint16_t status)
{
    bool directed = fm_field_get(exchange->reply, MAD_CLASS) == CLASS_DIRECTED_SMP;
    fm_field_set(exchange->reply, MAD_STATUS, directed ? status | 0x8000 : status);
}

static void write_node_info(struct scripted_port *entry, uint8_t *data)
{
    const struct scripted_node *node = entry->node;
    fm_field_set(data, FM_NODE_INFO_TYPE, node->type);
    fm_field_set(data, FM_NODE_INFO_PORT_COUNT, node->port_count);
    fm_field_set(data, FM_NODE_INFO_SYSTEM_GUID, node->guid);
    fm_field_set(data, FM_NODE_INFO_GUID, node->guid);
    fm_field_set(data, FM_NODE_INFO_PORT_GUID, node->guid + end_port(entry)->number);
    fm_field_set(data, FM_NODE_INFO_DEVICE_ID, node->device_id);
    fm_field_set(data, FM_NODE_INFO_LOCAL_PORT, entry->number);
    fm_field_set(data, FM_NODE_INFO_VENDOR_ID, 0x2c9);
}

static uint16_t answer_for_port(struct exchange *exchange)
{
    struct scripted_port *port = exchange->entry;
    bool is_pma = FM_ATTRIBUTE_CLASS(exchange->attribute) == FM_CLASS_PMA;
    uint64_t number = is_pma ? fm_field_get(exchange->data, FM_PMA_PORT_SELECT)
                             : fm_field_get(exchange->request, MAD_MODIFIER) & 0xff;
    if (number > port->node->port_count)
        return BAD_FIELD;
    if (port->node->type == FM_NODE_SWITCH)
        port = &port->node->ports[number];

    bool is_set = fm_field_get(exchange->request, MAD_METHOD) == FM_METHOD_SET;
    if (exchange->attribute == FM_ATTR_PORT_INFO && is_set)
        memcpy(port->info, exchange->data, FM_SMP_DATA_SIZE);
    else if (exchange->attribute == FM_ATTR_PORT_INFO)
        memcpy(exchange->data, port->info, FM_SMP_DATA_SIZE);
    else if (exchange->attribute == FM_ATTR_MELLANOX_PORT_INFO)
        memcpy(exchange->data, port->mellanox, FM_SMP_DATA_SIZE);
    else if (exchange->attribute == FM_ATTR_PORT_COUNTERS)
        memcpy(exchange->data + 2, port->counters + 2, FM_PMA_DATA_SIZE - 2);
    else if (exchange->attribute == FM_ATTR_PORT_COUNTERS_EXTENDED)
        memcpy(exchange->data + 2, port->extended_counters + 2, FM_PMA_DATA_SIZE - 2);
    else
        return UNSUPPORTED;
    return 0;
}

static uint16_t answer(struct exchange *exchange)
{
    const struct scripted_node *node = exchange->entry->node;
    if (exchange->attribute == FM_ATTR_NODE_INFO)
        write_node_info(exchange->entry, exchange->data);
    else if (exchange->attribute == FM_ATTR_NODE_DESCRIPTION)
        memcpy(exchange->data, node->description, FM_SMP_DATA_SIZE);
    else if (exchange->attribute == FM_ATTR_SWITCH_INFO)
        memcpy(exchange->data, node->switch_info, FM_SMP_DATA_SIZE);
    else if (exchange->attribute == FM_ATTR_PMA_CLASS_PORT_INFO)
        memcpy(exchange->data, node->pma_class_info, FM_PMA_DATA_SIZE);
    else
        return answer_for_port(exchange);
    return 0;
}

static int64_t time_at_node(const struct scripted_fabric *fabric, const struct exchange *exchange)
{
    struct scripted_node *node = exchange->entry->node;
    bool is_smp = FM_ATTRIBUTE_CLASS(exchange->attribute) == FM_CLASS_SMP;
    node->busy_until_us = MAX(node->busy_until_us, fabric->now_us) +
                          (is_smp ? node->smp_service_us : node->gmp_service_us);
    return node->busy_until_us - fabric->now_us + node->delay_us;
}

void scripted_answer(struct scripted_fabric *fabric, struct exchange *exchange)
{
    unsigned mgmt_class = (unsigned)fm_field_get(exchange->request, MAD_CLASS);
    bool directed = mgmt_class == CLASS_DIRECTED_SMP;
    exchange->attribute = FM_ATTRIBUTE(directed ? FM_CLASS_SMP : mgmt_class,
                                       (unsigned)fm_field_get(exchange->request, MAD_ATTRIBUTE_ID));
    memcpy(exchange->reply, exchange->request, FM_MAD_SIZE);
    uint64_t method = fm_field_get(exchange->request, MAD_METHOD);
    fm_field_set(exchange->reply, MAD_METHOD,
                 METHOD_RESPONSE | (method == FM_METHOD_SET ? FM_METHOD_GET : method));
    exchange->data = exchange->reply + mad_data_offset(mgmt_class);
    exchange->length = FM_MAD_SIZE;

    exchange->entry = directed ? follow_route(fabric, exchange->request)
                               : port_with_lid(fabric, exchange->envelope.lid);
    exchange->lost = !exchange->entry || loses(fabric, exchange->entry->node);
    exchange->delay_us = 200 + (exchange->lost ? 0 : time_at_node(fabric, exchange));
    exchange_set_status(exchange, exchange->lost ? 0 : answer(exchange));
}
