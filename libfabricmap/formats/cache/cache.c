#include "formats/cache/cache.h"

#include "formats/cache/layout.h"
#include "model/build.h"

struct loaded_port {
    const struct cache_port *record;
    const struct fm_port *port;
};

struct loader {
    const char *path;
    struct input *input;
    struct fm_fabric *fabric;
    ARRAY(struct loaded_port) ports;
    struct fm_error *error;
};

bool cache_recognises(const struct input *input)
{
    uint32_t magic = htole32(CACHE_MAGIC);
    return input->length >= sizeof magic && memcmp(input->bytes, &magic, sizeof magic) == 0;
}

static bool refuse(const struct loader *loader, const char *fault)
{
    return fm_fail_at(loader->error, loader->path, 0,
                      "this cache %s; save it again with 'ibnetdiscover --cache'", fault);
}

static const void *take(struct loader *loader, size_t size)
{
    struct input *input = loader->input;
    if (input->length - input->position < size) {
        refuse(loader, "is cut off");
        return NULL;
    }
    input->position += size;
    return input->bytes + input->position - size;
}

static bool is_blank(const uint8_t *attribute)
{
    static const uint8_t zeros[FM_SMP_DATA_SIZE];
    return memcmp(attribute, zeros, sizeof zeros) == 0;
}

static bool add_gap(struct loader *loader, const struct fm_node *node, const struct fm_port *port,
                    enum fm_attribute attribute)
{
    struct fm_gap gap = {.node = node, .port = port, .attribute = attribute};
    return fabric_add_gap(loader->fabric, gap) || fm_fail_memory(loader->error);
}

static bool keep(struct loader *loader, const struct fm_node *node, enum fm_attribute attribute,
                 const uint8_t *bytes, bool was_read)
{
    if (!was_read)
        return add_gap(loader, node, NULL, attribute);
    return node_store(loader->fabric, node, attribute, bytes, FM_SMP_DATA_SIZE) ||
           fm_fail_memory(loader->error);
}

static bool read_node(struct loader *loader)
{
    const struct cache_node *record = take(loader, sizeof *record);
    if (!record || !take(loader, record->key_count * sizeof(struct cache_key)))
        return false;
    uint64_t guid = le64toh(record->guid);
    if (!fm_node_type_name(record->type) || !record->port_count || record->port_count > FM_MAX_PORT)
        return refuse(loader, "has a node of no known type or size");
    if (fm_fabric_next_with_guid(loader->fabric, guid, NULL))
        return refuse(loader, "has one node twice");
    const struct fm_node *node =
        fabric_add_node(loader->fabric, record->type, guid, record->port_count, loader->error);
    if (!node)
        return false;
    if (node->type == FM_NODE_SWITCH) {
        port_set_guid(fm_node_port(node, 0),
                      fm_field_get(record->node_info, FM_NODE_INFO_PORT_GUID));
        if (!keep(loader, node, FM_ATTR_SWITCH_INFO, record->switch_info,
                  !is_blank(record->switch_info)))
            return false;
    }
    return keep(loader, node, FM_ATTR_NODE_INFO, record->node_info, true) &&
           keep(loader, node, FM_ATTR_NODE_DESCRIPTION, record->description,
                memcmp(record->description, CACHE_UNREAD_DESCRIPTION,
                       sizeof CACHE_UNREAD_DESCRIPTION) != 0);
}

static bool read_port(struct loader *loader)
{
    const struct cache_port *record = take(loader, sizeof *record);
    if (!record)
        return false;
    const struct fm_node *node =
        fm_fabric_next_with_guid(loader->fabric, le64toh(record->node_guid), NULL);
    const struct fm_port *port = node ? fm_node_port(node, record->key.number) : NULL;
    if (!port)
        return refuse(loader, "has a port that belongs to none of its nodes");
    if (port == fm_port_end_port(port))
        port_set_guid(port, le64toh(record->key.port_guid));
    bool stored = is_blank(record->port_info) || port_store(loader->fabric, port, FM_ATTR_PORT_INFO,
                                                            record->port_info, FM_SMP_DATA_SIZE);
    return (stored && ARRAY_PUSH(loader->ports, (struct loaded_port){record, port})) ||
           fm_fail_memory(loader->error);
}

static int compare_ports(const void *a, const void *b)
{
    return cache_key_compare(((const struct loaded_port *)a)->record->key,
                             ((const struct loaded_port *)b)->record->key);
}

/* Ends that disagree, as they do when ibnetdiscover meets one GUID twice, stay unlinked. */
static bool link_ports(struct loader *loader)
{
    ARRAY_SORT(loader->ports, compare_ports);
    for (size_t i = 0; i < loader->ports.count; i++) {
        const struct loaded_port *near = &loader->ports.items[i];
        if (i && compare_ports(near - 1, near) == 0)
            return refuse(loader, "has one port twice");
        if (!near->record->has_peer)
            continue;
        struct cache_port wanted = {.key = near->record->peer};
        const struct loaded_port *far =
            bsearch(&(struct loaded_port){.record = &wanted}, loader->ports.items,
                    loader->ports.count, sizeof *far, compare_ports);
        if (far && far->port != near->port && far->record->has_peer && near->port->number &&
            far->port->number && !near->port->peer && !far->port->peer &&
            cache_key_compare(far->record->peer, near->record->key) == 0)
            port_link(near->port, far->port);
    }
    return true;
}

static bool find_gaps(struct loader *loader)
{
    bool ok = true;
    for (const struct fm_port *port = NULL;
         ok && (port = fm_fabric_next_port(loader->fabric, port));) {
        /* Of an adapter, a scan reads only the ports that it comes to. */
        bool expected = port->node->type == FM_NODE_SWITCH || port->guid;
        if (expected && !fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL))
            ok = add_gap(loader, port->node, port, FM_ATTR_PORT_INFO);
        else if (port->number && !port->peer && fm_port_is_up(port))
            ok = add_gap(loader, port->node, port, FM_ATTR_NODE_INFO);
    }
    return ok;
}

static bool set_origin(struct loader *loader, uint64_t guid)
{
    const struct fm_node *node = fm_fabric_next_with_guid(loader->fabric, guid, NULL);
    if (!node)
        return refuse(loader, "lacks the node that its scan started from");
    const uint8_t *info = fm_node_attribute(node, FM_ATTR_NODE_INFO, NULL);
    const struct fm_port *entry =
        fm_node_port(node, (unsigned)fm_field_get(info, FM_NODE_INFO_LOCAL_PORT));
    loader->fabric->origin = entry ? fm_port_end_port(entry) : NULL;
    return fabric_sort_from_origin(loader->fabric) || fm_fail_memory(loader->error);
}

static bool load(struct loader *loader)
{
    const struct cache_header *header = take(loader, sizeof *header);
    if (!header)
        return false;
    if (le32toh(header->version) != CACHE_VERSION)
        return refuse(loader, "is of an unknown version");
    bool ok = true;
    for (uint32_t i = 0; ok && i < le32toh(header->node_count); i++)
        ok = read_node(loader);
    for (uint32_t i = 0; ok && i < le32toh(header->port_count); i++)
        ok = read_port(loader);
    if (ok && loader->input->position != loader->input->length)
        return refuse(loader, "is longer than its header says");
    return ok && link_ports(loader) && find_gaps(loader) &&
           set_origin(loader, le64toh(header->origin_guid));
}

struct fm_fabric *cache_read(const char *path, struct input *input, struct fm_error *error)
{
    struct loader loader = {
        .path = path, .input = input, .fabric = fabric_new(error), .error = error};
    bool ok = loader.fabric && load(&loader);
    free(loader.ports.items);
    if (!ok) {
        fm_fabric_free(loader.fabric);
        return NULL;
    }
    loader.fabric->parts = FM_PART_PORT_INFO;
    fabric_tidy_gaps(loader.fabric);
    return loader.fabric;
}
