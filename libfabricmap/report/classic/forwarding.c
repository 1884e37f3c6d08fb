/* ibroute and dump_fts: reads tables a few at a time, and writes each as soon as it is whole. */
#include "report/classic/forwarding_table.h"

#include "model/build.h"
#include "model/probes.h"
#include "query/visit.h"

/* Enough to keep the window full until nearly the end of each round. */
enum { TABLES_AT_ONCE = 32 };

static struct forwarding_writer *writer_new(const struct fm_forwarding *options, FILE *stream,
                                            const char *unknown, struct fm_error *error)
{
    struct forwarding_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        fm_fail_memory(error);
        return NULL;
    }
    sized_copy(&writer->options, sizeof writer->options, options);
    writer->stream = stream;
    writer->unknown = unknown;
    return writer;
}

static bool writer_start(struct forwarding_writer *writer, const struct fm_fabric *destinations,
                         struct fm_error *error)
{
    writer->owners = lid_owners_of(destinations, error);
    if (!writer->owners || !writer->options.json)
        return writer->owners != NULL;
    writer->json = fm_json_open(writer->stream, error);
    if (writer->json)
        fm_json_array(writer->json, "switches");
    return writer->json != NULL;
}

/* Frees the writer, which may be NULL. Returns ok, unless the JSON failed. */
static bool writer_finish(struct forwarding_writer *writer, const struct fm_fabric *fabric, bool ok,
                          struct fm_error *error)
{
    if (!writer)
        return false;
    if (writer->json && ok) {
        fm_json_end(writer->json);
        fm_json_gap_keys(writer->json, fabric);
    }
    if (writer->json)
        ok = fm_json_close(writer->json, ok ? error : NULL) && ok;
    for (size_t lid = 0; lid < COUNT_OF(writer->destinations); lid++)
        free(writer->destinations[lid]);
    free((void *)writer->owners);
    free(writer);
    return ok;
}

static bool write_table(struct forwarding_writer *writer, const struct forwarding_table *table,
                        const char *label, struct fm_error *error)
{
    if (!writer->json)
        return forwarding_write_text(writer, table, label) || fm_fail_memory(error);
    forwarding_write_json(writer, table);
    return true;
}

static bool read_one(struct fm_context *context, struct fm_fabric *fabric,
                     const struct fm_forwarding *options, struct forwarding_table *table,
                     struct fm_error *error)
{
    const struct fm_port *entry = visit_node(context, fabric, &table->address, error);
    if (!entry || !fm_name_map_apply(options->names, fabric, error))
        return false;
    table->node = entry->node;
    if (table->node->type != FM_NODE_SWITCH)
        return fm_fail(error, FM_ERROR_INPUT,
                       "%s is not a switch, so it has no forwarding table; 'fabricmap ibswitches' "
                       "lists the switches",
                       table->node->name);
    if (!forwarding_read(context, options, table, 1, error))
        return false;
    if (!table->blocks && error)
        *error = table->failure;
    return table->blocks != NULL;
}

bool fm_forwarding_dump_switch(struct fm_context *context, const struct fm_address *address,
                               const char *label, const struct fm_forwarding *options, FILE *stream,
                               struct fm_error *error)
{
    struct forwarding_writer *writer =
        writer_new(options, stream, ": (unknown node and type)", error);
    struct fm_fabric *fabric = writer ? fabric_new(error) : NULL;
    struct fm_fabric *destinations = NULL;
    struct forwarding_table table = {.address = *address};
    bool ok = fabric && read_one(context, fabric, &writer->options, &table, error);
    if (ok && !writer->options.multicast && !writer->options.brief)
        ok = (destinations = forwarding_ask_destinations(context, &table, error)) &&
             fm_name_map_apply(writer->options.names, destinations, error);
    ok = ok && writer_start(writer, destinations ? destinations : fabric, error) &&
         write_table(writer, &table, label, error);
    ok = writer_finish(writer, fabric, ok, error);
    free(table.blocks);
    fm_fabric_free(destinations);
    fm_fabric_free(fabric);
    return ok;
}

struct switch_list {
    ARRAY(struct probe) probes;
    bool out_of_memory;
};

/* A switch without SwitchInfo already has a gap. */
static void note_switch(const struct probe *probe, void *user)
{
    struct switch_list *list = user;
    if (probe->first && fm_node_attribute(probe->reached->node, FM_ATTR_SWITCH_INFO, NULL))
        list->out_of_memory |= !ARRAY_PUSH(list->probes, *probe);
}

static bool write_or_note_gap(struct forwarding_writer *writer, struct fm_fabric *fabric,
                              const struct forwarding_table *table, struct fm_error *error)
{
    if (table->blocks) {
        struct fm_label label = fm_label_format("DR path slid 0; dlid 0; %s",
                                                fm_route_label(&table->address.route).text);
        return write_table(writer, table, label.text, error);
    }
    struct fm_gap gap = {table->node, NULL,
                         writer->options.multicast ? FM_ATTR_MULTICAST_FORWARDING
                                                   : FM_ATTR_LINEAR_FORWARDING,
                         table->failure.kind, .mad_status = table->failure.mad_status};
    return fabric_add_gap(fabric, gap) || fm_fail_memory(error);
}

/* Takes switches from the end of the list, so the farthest come first. */
static bool dump_some(struct fm_context *context, struct fm_fabric *fabric,
                      struct forwarding_writer *writer, struct switch_list *list,
                      struct fm_error *error)
{
    struct forwarding_table tables[TABLES_AT_ONCE];
    size_t count = 0;
    while (count < TABLES_AT_ONCE && list->probes.count) {
        const struct probe *probe = &list->probes.items[--list->probes.count];
        tables[count++] = (struct forwarding_table){
            .address = {.directed = true, .route = probe->route}, .node = probe->reached->node};
    }
    bool ok = forwarding_read(context, &writer->options, tables, count, error);
    for (size_t i = 0; i < count; i++) {
        ok = ok && write_or_note_gap(writer, fabric, &tables[i], error);
        free(tables[i].blocks);
    }
    return ok;
}

bool fm_forwarding_dump_fabric(struct fm_context *context, struct fm_fabric *fabric,
                               const struct fm_forwarding *options, FILE *stream,
                               struct fm_error *error)
{
    struct forwarding_writer *writer =
        writer_new(options, stream, ": (node info not available fabric scan)", error);
    struct switch_list list = {0};
    bool ok = writer && probes_walk(fabric, note_switch, &list, error) &&
              (!list.out_of_memory || fm_fail_memory(error)) && writer_start(writer, fabric, error);
    /* Once the reader has gone, the switches are left in peace. */
    while (ok && list.probes.count && !ferror(stream))
        ok = dump_some(context, fabric, writer, &list, error);
    free(list.probes.items);
    fabric_tidy_gaps(fabric);
    return writer_finish(writer, fabric, ok, error);
}
