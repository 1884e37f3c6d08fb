/* A copy of a fabric that starts empty, so that it has only what was chosen for it. */
#include <fabricmap/snapshot.h>

#include "formats/anonymous/anonymous.h"
#include "model/build.h"

#include <stdlib.h>
#include <string.h>

struct copier {
    struct stand_ins table;
    struct fm_fabric *copy;
    ARRAY(uint8_t) bytes;
};

static const struct fm_port *port_in(const struct fm_fabric *copy, const struct fm_port *port)
{
    return port ? fm_node_port(fm_fabric_node(copy, port->node->index), port->number) : NULL;
}

/* They go to the port or, if that is NULL, to the node. */
static bool copy_attributes(struct copier *copier, const struct stored_attribute *stored,
                            const struct fm_node *node, const struct fm_port *port)
{
    for (; stored; stored = stored->next) {
        if (!array_reserve(&copier->bytes.items, &copier->bytes.capacity, stored->length + 1, 1))
            return false;
        uint8_t *bytes = memcpy(copier->bytes.items, stored->bytes, stored->length);
        if (anonymize_attribute(&copier->table, stored->key, bytes, stored->length) &&
            !(port ? port_store(copier->copy, port, stored->key, bytes, stored->length)
                   : node_store(copier->copy, node, stored->key, bytes, stored->length)))
            return false;
    }
    return true;
}

/* A description that has outgrown the attribute is kept only as text. */
static bool describe(struct fm_fabric *copy, const struct fm_node *from, const struct fm_node *node,
                     const char *description)
{
    uint8_t bytes[FM_SMP_DATA_SIZE] = {0};
    size_t length = strlen(description);
    if (length > sizeof bytes || !fm_node_attribute(from, FM_ATTR_NODE_DESCRIPTION, NULL))
        return node_set_description(copy, node, description, length);
    memcpy(bytes, description, strnlen(description, sizeof bytes));
    return node_store(copy, node, FM_ATTR_NODE_DESCRIPTION, bytes, sizeof bytes);
}

static bool copy_names(struct copier *copier, const struct fm_node *from,
                       const struct fm_node *node)
{
    struct stand_ins *table = &copier->table;
    char *id = from->file_id ? anonymous_name(table, from->file_id) : NULL;
    char *description = from->description ? anonymous_name(table, from->description) : NULL;
    char *name = anonymous_name(table, from->name);
    bool ok = name && (!id || node_set_file_id(copier->copy, node, id)) &&
              (!description || describe(copier->copy, from, node, description)) &&
              node_set_name(copier->copy, node, name);
    free(id);
    free(description);
    free(name);
    return ok;
}

static bool copy_port(struct copier *copier, const struct fm_port *from)
{
    struct fm_port *port = port_edit(port_in(copier->copy, from));
    if (from == fm_port_end_port(from)) {
        port_set_guid(port, stand_in_guid(&copier->table, from->guid));
        port_set_lid(port, from->lid, from->lmc);
    }
    port->peer = port_in(copier->copy, from->peer);
    port->state = from->state;
    port->physical_state = from->physical_state;
    port->rate = from->rate;
    return copy_attributes(copier, ((const struct port *)from)->attributes, port->node, port);
}

static bool copy_node(struct copier *copier, const struct fm_node *from)
{
    struct fm_node *node =
        fabric_add_node(copier->copy, from->type, stand_in_guid(&copier->table, from->guid),
                        from->port_count, NULL);
    if (!node)
        return false;
    node->system_guid = stand_in_guid(&copier->table, from->system_guid);
    node->vendor_id = from->vendor_id;
    node->device_id = from->device_id;
    node->enhanced_port0 = from->enhanced_port0;
    return copy_attributes(copier, ((const struct node *)from)->attributes, node, NULL) &&
           copy_names(copier, from, node);
}

static bool copy_gap(struct copier *copier, struct fm_gap gap)
{
    gap.node = fm_fabric_node(copier->copy, gap.node->index);
    gap.port = port_in(copier->copy, gap.port);
    if (gap.cause == FM_ERROR_PARTITION)
        gap.mad_status = stand_in_pkey(&copier->table, gap.mad_status);
    return fabric_add_gap(copier->copy, gap);
}

static bool copy_fabric(struct copier *copier, const struct fm_fabric *fabric)
{
    fm_fabric_free(copier->copy);
    copier->copy = fabric_new(NULL);
    bool ok = copier->copy != NULL;
    for (size_t i = 0; ok && i < fm_fabric_node_count(fabric); i++)
        ok = copy_node(copier, fm_fabric_node(fabric, i));
    for (const struct fm_port *port = NULL; ok && (port = fm_fabric_next_port(fabric, port));)
        ok = copy_port(copier, port);
    for (size_t i = 0; ok && i < fm_fabric_gap_count(fabric); i++)
        ok = copy_gap(copier, *fm_fabric_gap(fabric, i));
    if (!ok || copier->table.out_of_memory)
        return false;
    copier->copy->origin = port_in(copier->copy, fabric->origin);
    copier->copy->parts = fabric->parts;
    copier->copy->time = fabric->time;
    copier->copy->is_anonymous = true;
    return true;
}

static bool write_mapping(const struct copier *copier, const struct fm_fabric *fabric, FILE *stream)
{
    struct fm_json *json = fm_json_open(stream, NULL);
    if (!json)
        return false;
    fm_json_array(json, "names");
    const struct fm_node *node;
    for (size_t i = 0; (node = fm_fabric_node(fabric, i)); i++)
        write_stand_in(json, fm_fabric_node(copier->copy, i)->name, node->name);
    fm_json_end(json);
    stand_ins_write(&copier->table, json);
    return fm_json_close(json, NULL);
}

struct fm_fabric *fm_fabric_anonymize(const struct fm_fabric *fabric, FILE *mapping,
                                      struct fm_error *error)
{
    struct copier copier = {0};
    /* The first copy serves only to show the table all that it must rank. */
    bool ok = copy_fabric(&copier, fabric);
    if (ok)
        stand_ins_settle(&copier.table);
    ok = ok && copy_fabric(&copier, fabric) && stand_ins_are_all_used(&copier.table) &&
         (!mapping || write_mapping(&copier, fabric, mapping));
    stand_ins_free(&copier.table);
    free(copier.bytes.items);
    if (ok)
        return copier.copy;
    fm_fabric_free(copier.copy);
    fm_fail_memory(error);
    return NULL;
}
