#include <fabricmap/snapshot.h>

#include "formats/snapshot/snapshot.h"
#include "model/build.h"

#include <fabricmap/json.h>

struct writer {
    struct fm_json *json;
    ARRAY(char) digits;
    bool out_of_memory;
};

static struct fm_label attribute_key(enum fm_attribute attribute)
{
    return fm_label_format("0x%06x", attribute);
}

static void write_attribute(struct writer *writer, const struct stored_attribute *stored)
{
    static const char digits[] = "0123456789abcdef";
    if (!array_reserve(&writer->digits.items, &writer->digits.capacity, 2 * stored->length + 1,
                       1)) {
        writer->out_of_memory = true;
        return;
    }
    char *at = writer->digits.items;
    for (size_t i = 0; i < stored->length; i++) {
        *at++ = digits[stored->bytes[i] >> 4];
        *at++ = digits[stored->bytes[i] & 0xf];
    }
    *at = '\0';
    fm_json_text(writer->json, attribute_key(stored->attribute).text, writer->digits.items);
}

/* The order in which they were stored depends on timing. */
static const struct stored_attribute *next_by_number(const struct stored_attribute *list,
                                                     const struct stored_attribute *previous)
{
    const struct stored_attribute *next = NULL;
    for (; list; list = list->next)
        if ((!previous || list->attribute > previous->attribute) &&
            (!next || list->attribute < next->attribute))
            next = list;
    return next;
}

static void write_attributes(struct writer *writer, const struct stored_attribute *list)
{
    fm_json_object(writer->json, "attributes");
    for (const struct stored_attribute *stored = NULL; (stored = next_by_number(list, stored));)
        write_attribute(writer, stored);
    fm_json_end(writer->json);
}

static void write_port(struct writer *writer, const struct fm_port *port)
{
    struct fm_json *json = writer->json;
    fm_json_object(json, NULL);
    fm_json_integer(json, "port", port->number);
    if (port == fm_port_end_port(port)) {
        fm_json_guid(json, "guid", port->guid);
        fm_json_integer(json, "lid", port->lid);
        fm_json_integer(json, "lmc", port->lmc);
    }
    fm_json_text(json, "state", fm_port_state_name(port->state));
    fm_json_text(json, "physical_state", fm_physical_state_name(port->physical_state));
    fm_json_rate_keys(json, port->rate);
    if (port->peer) {
        fm_json_integer(json, "peer_node", port->peer->node->index);
        fm_json_integer(json, "peer_port", port->peer->number);
    }
    write_attributes(writer, ((const struct port *)port)->attributes);
    fm_json_end(json);
}

static void write_node(struct writer *writer, const struct fm_node *node)
{
    struct fm_json *json = writer->json;
    fm_json_object(json, NULL);
    fm_json_integer(json, "node", node->index);
    fm_json_text(json, "name", node->name);
    fm_json_text(json, "type", fm_node_type_name(node->type));
    fm_json_guid(json, "guid", node->guid);
    fm_json_guid(json, "system_guid", node->system_guid);
    fm_json_integer(json, "vendor_id", node->vendor_id);
    fm_json_integer(json, "device_id", node->device_id);
    fm_json_text(json, "description", node->description);
    if (node->file_id)
        fm_json_text(json, "file_id", node->file_id);
    if (node->type == FM_NODE_SWITCH)
        fm_json_integer(json, "enhanced_port0", node->enhanced_port0);
    write_attributes(writer, ((const struct node *)node)->attributes);
    fm_json_array(json, "ports");
    for (unsigned number = 0; number <= node->port_count; number++)
        if (fm_node_port(node, number))
            write_port(writer, fm_node_port(node, number));
    fm_json_end(json);
    fm_json_end(json);
}

static void write_place(struct fm_json *json, const struct fm_node *node,
                        const struct fm_port *port)
{
    fm_json_integer(json, "node", node->index);
    fm_json_integer(json, "port", port ? port->number : FM_UNKNOWN);
}

static void write_gap(struct fm_json *json, const struct fm_gap *gap)
{
    fm_json_object(json, NULL);
    write_place(json, gap->node, gap->port);
    fm_json_text(json, "attribute", attribute_key(gap->attribute).text);
    fm_json_text(json, "cause", snapshot_cause_name(gap->cause));
    fm_json_integer(json, "mad_status", gap->mad_status);
    fm_json_text(json, "message", fm_gap_label(gap).text);
    fm_json_end(json);
}

static void write_head(struct fm_json *json, const struct fm_fabric *fabric)
{
    fm_json_text(json, "format", SNAPSHOT_FORMAT);
    fm_json_integer(json, "version", SNAPSHOT_VERSION);
    fm_json_integer(json, "time_us", fabric->time);
    fm_json_array(json, "parts");
    for (unsigned bit = 0; snapshot_part_name(bit); bit++)
        if (fabric->parts & 1U << bit)
            fm_json_text(json, NULL, snapshot_part_name(bit));
    fm_json_end(json);
    if (fabric->origin) {
        fm_json_object(json, "origin");
        write_place(json, fabric->origin->node, fabric->origin);
        fm_json_end(json);
    } else {
        fm_json_null(json, "origin");
    }
    fm_json_bool(json, "complete", !fabric->gaps.count);
    fm_json_array(json, "gaps");
    for (size_t i = 0; i < fabric->gaps.count; i++)
        write_gap(json, &fabric->gaps.items[i]);
    fm_json_end(json);
}

bool fm_snapshot_write(const struct fm_fabric *fabric, FILE *stream, struct fm_error *error)
{
    struct writer writer = {.json = fm_json_open(stream, error)};
    if (!writer.json)
        return false;
    write_head(writer.json, fabric);
    fm_json_array(writer.json, "nodes");
    for (size_t i = 0; i < fm_fabric_node_count(fabric); i++)
        write_node(&writer, fm_fabric_node(fabric, i));
    free(writer.digits.items);
    return fm_json_close(writer.json, error) && (!writer.out_of_memory || fm_fail_memory(error));
}
