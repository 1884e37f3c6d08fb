/* ibroute and dump_fts: reads tables a few at a time, and writes each as soon as it is whole. */
#include "report/classic/forwarding.h"

#include "model/probes.h"
#include "query/visit.h"
#include "scan/sweeps.h"

/* Enough to keep the window full until nearly the end of each round. */
enum { TABLES_AT_ONCE = 32, LIDS_AT_ONCE = 1024 };

static bool ask_some(struct fm_context *context, const struct forwarding_table *table,
                     unsigned first, struct fm_fabric *fabric, struct fm_error *error)
{
    struct fm_batch *batch = fm_batch_new(context, error);
    uint16_t asked[LIDS_AT_ONCE];
    size_t count = 0;
    bool ok = batch != NULL;
    for (unsigned lid = first; ok && lid <= table->last && lid < first + LIDS_AT_ONCE; lid++) {
        if (!lid || forwarding_exit_port(table, lid) > table->node->port_count)
            continue;
        asked[count++] = (uint16_t)lid;
        ok = visit_ask(batch, &(struct fm_address){.lid = (uint16_t)lid}, error);
    }
    const struct fm_port *found = NULL;
    for (size_t i = 0; ok && i < count; i++) {
        struct fm_error why;
        if (!found || !port_answers_at(found, asked[i]))
            ok = (found = visit_add(fabric, batch, i * VISIT_REQUESTS, &why)) ||
                 !visit_is_fatal(&why, error);
    }
    fm_batch_free(batch);
    return ok;
}

/* Adds the nodes that answer at a unicast table's LIDs. */
static bool ask_destinations(struct fm_context *context, const struct forwarding_table *table,
                             struct fm_fabric *fabric, struct fm_error *error)
{
    bool ok = true;
    /* Without a LID of its own, this port gets no answer from any. */
    for (unsigned lid = table->first; ok && fm_context_port(context)->lid && lid <= table->last;
         lid += LIDS_AT_ONCE)
        ok = ask_some(context, table, lid, fabric, error);
    return ok;
}

static bool read_switch(struct fm_context *context, struct fm_fabric *fabric,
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
    return forwarding_read_one(context, fabric, options, table, error);
}

bool fm_forwarding_dump_switch(struct fm_context *context, const struct fm_address *address,
                               const char *label, const struct fm_forwarding *given, FILE *stream,
                               struct fm_error *error)
{
    struct fm_forwarding options;
    sized_copy(&options, sizeof options, given);
    struct fm_fabric *fabric = fabric_new(error);
    struct fm_fabric *destinations = fabric_new(error);
    struct forwarding_table table = {.address = *address};
    bool ok = fabric && destinations && read_switch(context, fabric, &options, &table, error) &&
              (options.multicast || options.brief ||
               ask_destinations(context, &table, destinations, error)) &&
              fm_name_map_apply(options.names, destinations, error);
    struct forwarding_writer *writer =
        ok ? forwarding_writer_new(&options, destinations, ": (unknown node and type)", stream,
                                   error)
           : NULL;
    ok = writer && forwarding_write(writer, &table, label, error);
    ok = forwarding_writer_finish(writer, fabric, ok, error);
    free(table.blocks);
    fm_fabric_free(destinations);
    fm_fabric_free(fabric);
    return ok;
}

struct dump {
    struct scan scan;
    struct fm_forwarding options;
    ARRAY(struct forwarding_table) tables;
};

/* A switch without SwitchInfo already has a gap. */
static void note_switch(const struct probe *probe, void *user)
{
    struct dump *dump = user;
    struct forwarding_table table = {.address.route = probe->route, .node = probe->reached->node};
    if (probe->first && fm_node_attribute(table.node, FM_ATTR_SWITCH_INFO, NULL))
        scan_allocated(&dump->scan, ARRAY_PUSH(dump->tables, table));
}

/* Takes switches from the end of the list, so the farthest come first. */
static bool dump_some(struct dump *dump, struct forwarding_writer *writer)
{
    size_t count = dump->tables.count < TABLES_AT_ONCE ? dump->tables.count : TABLES_AT_ONCE;
    dump->tables.count -= count;
    struct forwarding_table *tables = dump->tables.items + dump->tables.count;
    bool ok = forwarding_read(&dump->scan, &dump->options, tables, count);
    while (count) {
        struct forwarding_table *table = &tables[--count];
        struct fm_label label = fm_label_format("DR path slid 0; dlid 0; %s",
                                                fm_route_label(&table->address.route).text);
        ok = ok &&
             (!table->blocks || forwarding_write(writer, table, label.text, &dump->scan.error));
        free(table->blocks);
    }
    return ok;
}

bool fm_forwarding_dump_fabric(struct fm_context *context, struct fm_fabric *fabric,
                               const struct fm_forwarding *options, FILE *stream,
                               struct fm_error *error)
{
    struct dump dump = {
        .scan = {.context = context, .fabric = fabric, .unrouted = !fabric->origin}};
    sized_copy(&dump.options, sizeof dump.options, options);
    scan_begin(&dump.scan);
    struct forwarding_writer *writer = forwarding_writer_new(
        &dump.options, fabric, ": (node info not available fabric scan)", stream, &dump.scan.error);
    bool ok = writer && probes_walk(fabric, note_switch, &dump, &dump.scan.error);
    /* Once the reader has gone, the switches are left in peace. */
    while (ok && dump.tables.count && !ferror(stream))
        ok = dump_some(&dump, writer);
    free(dump.tables.items);
    return forwarding_writer_finish(writer, fabric, scan_end(&dump.scan, error), error);
}
