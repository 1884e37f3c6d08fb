/* Raw attributes, and the fields of nodes and ports that follow from them. */
#include "mad/registers.h"
#include "model/build.h"

static struct stored_attribute *find(struct stored_attribute *list, attribute_key key)
{
    while (list && list->key != key)
        list = list->next;
    return list;
}

static const uint8_t *bytes_of(const struct stored_attribute *stored, size_t *length)
{
    if (length)
        *length = stored ? stored->length : 0;
    return stored ? stored->bytes : NULL;
}

const uint8_t *fm_node_attribute(const struct fm_node *node, enum fm_attribute attribute,
                                 size_t *length)
{
    return bytes_of(find(((const struct node *)node)->attributes, attribute), length);
}

const uint8_t *fm_port_attribute(const struct fm_port *port, enum fm_attribute attribute,
                                 size_t *length)
{
    return bytes_of(find(((const struct port *)port)->attributes, attribute), length);
}

const uint8_t *fm_node_selected_attribute(const struct fm_node *node, enum fm_attribute attribute,
                                          uint32_t selector, size_t *length)
{
    return bytes_of(
        find(((const struct node *)node)->attributes, ATTRIBUTE_KEY(attribute, selector)), length);
}

const uint8_t *fm_port_selected_attribute(const struct fm_port *port, enum fm_attribute attribute,
                                          uint32_t selector, size_t *length)
{
    return bytes_of(
        find(((const struct port *)port)->attributes, ATTRIBUTE_KEY(attribute, selector)), length);
}

static struct stored_attribute **slot_of(struct stored_attribute **list, attribute_key key)
{
    while (*list && (*list)->key != key)
        list = &(*list)->next;
    return list;
}

static void forget(struct stored_attribute **list, attribute_key key)
{
    list = slot_of(list, key);
    if (*list)
        *list = (*list)->next;
}

void node_forget(const struct fm_node *node, attribute_key key)
{
    forget(&((struct node *)node_edit(node))->attributes, key);
}

void port_forget(const struct fm_port *port, attribute_key key)
{
    forget(&((struct port *)port_edit(port))->attributes, key);
}

static uint8_t *keep(struct fm_fabric *fabric, struct stored_attribute **list, attribute_key key,
                     const uint8_t *bytes, size_t length)
{
    list = slot_of(list, key);
    /* Reuse the room, so that reading counters again and again does not grow the fabric. */
    if (!*list || (*list)->length < length) {
        struct stored_attribute *stored = arena_alloc(&fabric->key_arena, sizeof *stored);
        if (!stored || !(stored->bytes = arena_alloc(&fabric->byte_arena, length)))
            return NULL;
        stored->key = key;
        stored->next = *list ? (*list)->next : NULL;
        *list = stored;
    }
    (*list)->length = (uint32_t)length;
    return memcpy((*list)->bytes, bytes, length);
}

bool node_store(struct fm_fabric *fabric, const struct fm_node *node, attribute_key key,
                const uint8_t *bytes, size_t length)
{
    struct fm_node *edited = node_edit(node);
    uint8_t *kept = keep(fabric, &((struct node *)edited)->attributes, key, bytes, length);
    if (!kept)
        return false;
    /* Fabrics are saved and shared, so they hold no keys. */
    if (key == FM_ATTR_MELLANOX_GENERAL_INFO)
        memset(kept, 0, VS_KEY_SIZE);
    if (key == FM_ATTR_NODE_DESCRIPTION)
        return node_set_description(fabric, node, (const char *)bytes, length);
    if (key == FM_ATTR_SWITCH_INFO)
        edited->enhanced_port0 = (int8_t)fm_field_get(bytes, FM_SWITCH_INFO_ENHANCED_PORT0);
    if (key == FM_ATTR_NODE_INFO) {
        edited->system_guid = fm_field_get(bytes, FM_NODE_INFO_SYSTEM_GUID);
        edited->vendor_id = (int32_t)fm_field_get(bytes, FM_NODE_INFO_VENDOR_ID);
        edited->device_id = (int32_t)fm_field_get(bytes, FM_NODE_INFO_DEVICE_ID);
    }
    return true;
}

static unsigned last_sharing_address(const struct fm_port *port)
{
    return port->node->type == FM_NODE_SWITCH ? port->node->port_count : port->number;
}

void port_set_guid(const struct fm_port *port, uint64_t guid)
{
    for (unsigned n = fm_port_end_port(port)->number; n <= last_sharing_address(port); n++)
        port_edit(fm_node_port(port->node, n))->guid = guid;
}

void port_set_lid(const struct fm_port *port, int32_t lid, int lmc)
{
    for (unsigned n = fm_port_end_port(port)->number; n <= last_sharing_address(port); n++) {
        struct fm_port *sharing = port_edit(fm_node_port(port->node, n));
        sharing->lid = lid;
        sharing->lmc = (int8_t)lmc;
    }
}

static const uint8_t *port_info_of(const struct fm_port *port)
{
    return fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL);
}

static const uint8_t *mellanox_info_of(const struct fm_port *port)
{
    return fm_port_attribute(port, FM_ATTR_MELLANOX_PORT_INFO, NULL);
}

const uint8_t *fm_port_capabilities(const struct fm_port *port)
{
    return port_info_of(fm_port_end_port(port));
}

static void decode_link(struct fm_port *port)
{
    const uint8_t *info = port_info_of(port);
    if (!info)
        return;
    port->state = (uint8_t)fm_field_get(info, FM_PORT_INFO_STATE);
    port->physical_state = (uint8_t)fm_field_get(info, FM_PORT_INFO_PHYSICAL_STATE);
    /* A port that is down reports a meaningless width and speed. Its peer may not be known yet. */
    port->rate = port->physical_state && fm_port_is_up(port)
                     ? fm_rate_active(info, fm_port_capabilities(port), mellanox_info_of(port))
                     : (struct fm_rate){0};
}

bool port_store(struct fm_fabric *fabric, const struct fm_port *port, attribute_key key,
                const uint8_t *bytes, size_t length)
{
    struct fm_port *edited = port_edit(port);
    uint8_t *kept = keep(fabric, &((struct port *)edited)->attributes, key, bytes, length);
    if (!kept)
        return false;
    if (key == FM_ATTR_PORT_INFO)
        fm_field_set(kept, FM_PORT_INFO_M_KEY, 0);
    if (key == FM_ATTR_SM_INFO)
        fm_field_set(kept, FM_SM_INFO_KEY, 0);

    if (key == FM_ATTR_PORT_INFO && port == fm_port_end_port(port)) {
        port_set_lid(port, (int32_t)fm_field_get(bytes, FM_PORT_INFO_LID),
                     (int)fm_field_get(bytes, FM_PORT_INFO_LMC));
        for (unsigned n = port->number; n <= last_sharing_address(port); n++)
            decode_link(port_edit(fm_node_port(port->node, n)));
    } else if (key == FM_ATTR_PORT_INFO || key == FM_ATTR_MELLANOX_PORT_INFO) {
        decode_link(edited);
    }
    return true;
}

struct fm_rate_set fm_port_rates_supported(const struct fm_port *port)
{
    const uint8_t *info = port_info_of(port);
    return info ? fm_rates_supported(info, fm_port_capabilities(port), mellanox_info_of(port))
                : (struct fm_rate_set){0};
}

struct fm_rate_set fm_port_rates_enabled(const struct fm_port *port)
{
    const uint8_t *info = port_info_of(port);
    return info ? fm_rates_enabled(info, fm_port_capabilities(port), mellanox_info_of(port))
                : (struct fm_rate_set){0};
}
