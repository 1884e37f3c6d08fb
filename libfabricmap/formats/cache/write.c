/* A cache tells nodes and ports apart only by GUID, so of two with one GUID it gets the first. */
#include <fabricmap/listing.h>

#include "formats/cache/layout.h"
#include "model/boards.h"
#include "model/probes.h"

#include <stdlib.h>
#include <string.h>

struct writer {
    const struct fm_fabric *fabric;
    ARRAY(const struct fm_port *) ports; /* those that are written, by key */
    FILE *stream;
};

static struct cache_key key_of(const struct fm_port *port)
{
    return (struct cache_key){htole64(port->guid), port->number};
}

static int compare_keys(const void *a, const void *b)
{
    return cache_key_compare(key_of(*(const struct fm_port *const *)a),
                             key_of(*(const struct fm_port *const *)b));
}

static int compare_ports(const void *a, const void *b)
{
    int order = compare_keys(a, b);
    return order ? order
                 : COMPARE((*(const struct fm_port *const *)a)->node->index,
                           (*(const struct fm_port *const *)b)->node->index);
}

static bool has_node(const struct writer *writer, const struct fm_node *node)
{
    for (const struct fm_node *twin = NULL;
         (twin = fm_fabric_next_with_guid(writer->fabric, node->guid, twin));)
        if (twin->index < node->index)
            return false;
    return true;
}

static bool has_port(const struct writer *writer, const struct fm_port *port)
{
    const struct fm_port *const *found =
        port && writer->ports.count ? bsearch(&port, writer->ports.items, writer->ports.count,
                                              sizeof(const struct fm_port *), compare_keys)
                                    : NULL;
    return found && *found == port;
}

/* Other programs expect port 0 of every switch, read or not. */
static bool choose_ports(struct writer *writer)
{
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(writer->fabric, port));) {
        bool known =
            !port->number || port->peer || fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL);
        if (known && has_node(writer, port->node) && !ARRAY_PUSH(writer->ports, port))
            return false;
    }
    ARRAY_SORT(writer->ports, compare_ports);
    const struct fm_port **ports = writer->ports.items;
    size_t kept = 0;
    for (size_t i = 0; i < writer->ports.count; i++)
        if (!kept || compare_keys(&ports[kept - 1], &ports[i]))
            ports[kept++] = ports[i];
    writer->ports.count = kept;
    return true;
}

static void copy_attribute(uint8_t *to, const uint8_t *attribute)
{
    if (attribute)
        memcpy(to, attribute, FM_SMP_DATA_SIZE);
}

static void write_node(const struct writer *writer, const struct fm_node *node)
{
    struct cache_node record = {.guid = htole64(node->guid),
                                .type = (uint8_t)node->type,
                                .port_count = node->port_count,
                                .enhanced_port0 = node->enhanced_port0 == 1,
                                .description = CACHE_UNREAD_DESCRIPTION};
    const struct fm_port *port0 = fm_node_port(node, 0);
    if (port0 && port0->lid != FM_UNKNOWN) {
        record.lid = htole16((uint16_t)port0->lid);
        record.lmc = (uint8_t)port0->lmc;
    }
    copy_attribute(record.switch_info, fm_node_attribute(node, FM_ATTR_SWITCH_INFO, NULL));
    copy_attribute(record.node_info, fm_node_attribute(node, FM_ATTR_NODE_INFO, NULL));
    copy_attribute(record.description, fm_node_attribute(node, FM_ATTR_NODE_DESCRIPTION, NULL));
    struct cache_key keys[FM_MAX_PORT + 1];
    for (unsigned number = 0; number <= node->port_count; number++)
        if (has_port(writer, fm_node_port(node, number)))
            keys[record.key_count++] = key_of(fm_node_port(node, number));
    fwrite(&record, sizeof record, 1, writer->stream);
    fwrite(keys, sizeof *keys, record.key_count, writer->stream);
}

static void write_port(const struct writer *writer, const struct fm_port *port)
{
    struct cache_port record = {.key = key_of(port),
                                .panel_number = (uint8_t)board_external_port(port),
                                .node_guid = htole64(port->node->guid),
                                .has_peer = has_port(writer, port->peer)};
    if (port->lid != FM_UNKNOWN) {
        record.lid = htole16((uint16_t)port->lid);
        record.lmc = (uint8_t)port->lmc;
    }
    if (record.has_peer)
        record.peer = key_of(port->peer);
    copy_attribute(record.port_info, fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL));
    fwrite(&record, sizeof record, 1, writer->stream);
}

static void write_records(const struct writer *writer, unsigned max_hops)
{
    const struct fm_fabric *fabric = writer->fabric;
    uint32_t node_count = 0;
    for (size_t i = 0; i < fm_fabric_node_count(fabric); i++)
        node_count += has_node(writer, fm_fabric_node(fabric, i));
    struct cache_header header = {.magic = htole32(CACHE_MAGIC),
                                  .version = htole32(CACHE_VERSION),
                                  .node_count = htole32(node_count),
                                  .port_count = htole32((uint32_t)writer->ports.count),
                                  .origin_guid = htole64(fm_fabric_origin(fabric)->node->guid),
                                  .max_hops = htole32(max_hops)};
    fwrite(&header, sizeof header, 1, writer->stream);
    for (size_t i = fm_fabric_node_count(fabric); i-- > 0;)
        if (has_node(writer, fm_fabric_node(fabric, i)))
            write_node(writer, fm_fabric_node(fabric, i));
    for (size_t i = 0; i < writer->ports.count; i++)
        write_port(writer, writer->ports.items[i]);
}

bool fm_cache_write(const struct fm_fabric *fabric, FILE *stream, struct fm_error *error)
{
    if (!(fm_fabric_parts(fabric) & FM_PART_PORT_INFO) || !fm_fabric_origin(fabric))
        return fm_fail(error, FM_ERROR_INPUT,
                       "a topology file lacks the port attributes that a cache holds; make the "
                       "cache from a live fabric or a snapshot");
    struct writer writer = {.fabric = fabric, .stream = stream};
    unsigned max_hops;
    bool ok = probes_max_hops(fabric, &max_hops, error) &&
              (choose_ports(&writer) || fm_fail_memory(error));
    if (ok)
        write_records(&writer, max_hops);
    free(writer.ports.items);
    return ok;
}
