#include <fabricmap/snapshot.h>

#include "formats/snapshot/snapshot.h"
#include "model/build.h"
#include "model/parts.h"

#include <fabricmap/json.h>

struct writer {
    struct fm_json *json;
    ARRAY(char) digits;
    bool out_of_memory;
};

static struct fm_label key_text(attribute_key key)
{
    return KEY_SELECTOR(key)
               ? fm_label_format("0x%06x:0x%08x", KEY_ATTRIBUTE(key), KEY_SELECTOR(key))
               : fm_label_format("0x%06x", KEY_ATTRIBUTE(key));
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
    fm_json_text(writer->json, key_text(stored->key).text, writer->digits.items);
}

/* The order in which they were stored depends on timing. */
static const struct stored_attribute *next_by_number(const struct stored_attribute *list,
                                                     const struct stored_attribute *previous)
{
    const struct stored_attribute *next = NULL;
    for (; list; list = list->next)
        if ((!previous || list->key > previous->key) && (!next || list->key < next->key))
            next = list;
    return next;
}

static void write_attributes(struct writer *writer, const struct stored_attribute *list)
{
    bool selected = false; /* keys with a selector come last */
    fm_json_object(writer->json, SNAPSHOT_ATTRIBUTES(false));
    for (const struct stored_attribute *stored = NULL; (stored = next_by_number(list, stored));) {
        if (KEY_SELECTOR(stored->key) && !selected) {
            selected = true;
            fm_json_end(writer->json);
            fm_json_object(writer->json, SNAPSHOT_ATTRIBUTES(true));
        }
        write_attribute(writer, stored);
    }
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
    fm_json_text(json, "attribute", key_text(gap_key(gap)).text);
    fm_json_text(json, "cause", snapshot_cause_name(gap->cause));
    fm_json_integer(json, "mad_status", gap->mad_status);
    fm_json_text(json, "message", fm_gap_label(gap).text);
    fm_json_end(json);
}

/* Returns how many it wrote. */
static size_t write_gaps(struct fm_json *json, const struct fm_fabric *fabric, bool selected)
{
    size_t written = 0;
    fm_json_array(json, SNAPSHOT_GAPS(selected));
    for (size_t i = 0; i < fabric->gaps.count; i++) {
        if ((fabric->gaps.items[i].selector != 0) == selected) {
            write_gap(json, &fabric->gaps.items[i]);
            written++;
        }
    }
    fm_json_end(json);
    return written;
}

static void write_head(struct fm_json *json, const struct fm_fabric *fabric)
{
    fm_json_text(json, "format", SNAPSHOT_FORMAT);
    fm_json_integer(json, "version", SNAPSHOT_VERSION);
    if (fabric->is_anonymous)
        fm_json_bool(json, SNAPSHOT_ANONYMOUS, true);
    fm_json_integer(json, "time_us", fabric->time);
    fm_json_array(json, "parts");
    for (const struct part_kind *kind = part_kinds; kind->part; kind++)
        if (fabric->parts & kind->part)
            fm_json_text(json, NULL, kind->key);
    fm_json_end(json);
    if (fabric->origin) {
        fm_json_object(json, "origin");
        write_place(json, fabric->origin->node, fabric->origin);
        fm_json_end(json);
    } else {
        fm_json_null(json, "origin");
    }
    fm_json_bool(json, "complete", !fabric->gaps.count);
    if (write_gaps(json, fabric, false) < fabric->gaps.count)
        write_gaps(json, fabric, true);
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
