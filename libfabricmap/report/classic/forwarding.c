#include "report/classic/forwarding.h"

#include "base/memory.h"
#include "model/lids.h"
#include "report/classic/text.h"

#include <fabricmap/json.h>
#include <inttypes.h>
#include <stdlib.h>

struct forwarding_writer {
    struct fm_forwarding options;
    FILE *stream;
    struct fm_json *json;
    struct lid_owners *owners;
    const char *unknown;
    /* Kept by LID, since a large fabric has each destination in millions of lines. */
    char *destinations[FM_MAX_UNICAST_LID + 1];
};

static bool leads_somewhere(const struct forwarding_table *table, unsigned lid)
{
    return forwarding_exit_port(table, lid) <= table->node->port_count;
}

static const char *destination_text(struct forwarding_writer *writer, unsigned lid)
{
    const struct fm_port *port = writer->owners->port[lid];
    char **text = &writer->destinations[lid];
    if (!port)
        return writer->unknown;
    if (!*text && asprintf(text, ": (%s portguid 0x%016" PRIx64 ": '%s')",
                           classic_type_name(port->node->type), port->guid,
                           classic_name(writer->options.names, port->node).text) < 0)
        *text = NULL;
    return *text;
}

/* "0x0012 003 ", without printf, which would take most of the time. */
static void write_entry(FILE *stream, unsigned lid, unsigned port)
{
    static const char digits[] = "0123456789abcdef";
    const char text[] = {'0',
                         'x',
                         digits[lid >> 12 & 15],
                         digits[lid >> 8 & 15],
                         digits[lid >> 4 & 15],
                         digits[lid & 15],
                         ' ',
                         digits[port / 100],
                         digits[port / 10 % 10],
                         digits[port % 10],
                         ' '};
    fwrite(text, sizeof text, 1, stream);
}

/* *named is the last port that was named in full. Its further LIDs refer back to it. */
static bool write_destination(struct forwarding_writer *writer, unsigned lid, bool valid,
                              const struct fm_port **named)
{
    const struct fm_port *port = *named;
    unsigned path = lid - (port ? (unsigned)port->lid : 0);
    unsigned paths = port ? 1U << port->lmc : 1;
    if (path < paths && !valid) {
        fprintf(writer->stream, ": (path #%u - illegal port)", path);
    } else if (path < paths && !port) {
        fputs(": (path #1 out of 1)", writer->stream);
    } else if (path < paths) {
        fprintf(writer->stream, ": (path #%u out of %u: portguid 0x%016" PRIx64 ")", path + 1,
                paths, port->guid);
    } else {
        const char *text = valid ? destination_text(writer, lid) : ": (illegal port)";
        if (!text)
            return false;
        fputs(text, writer->stream);
        *named = valid ? writer->owners->port[lid] : NULL;
    }
    return true;
}

static bool write_unicast(struct forwarding_writer *writer, const struct forwarding_table *table)
{
    const struct fm_forwarding *options = &writer->options;
    const struct fm_port *named = NULL;
    unsigned count = 0;
    fputs("  Lid  Out   Destination\n       Port     Info \n", writer->stream);
    for (unsigned lid = table->first; lid <= table->last; lid++) {
        if (!options->all && !leads_somewhere(table, lid))
            continue;
        write_entry(writer->stream, lid, forwarding_exit_port(table, lid));
        if (!options->brief && !write_destination(writer, lid, leads_somewhere(table, lid), &named))
            return false;
        fputc('\n', writer->stream);
        count++;
    }
    fprintf(writer->stream, "%u %slids dumped \n", count, options->all ? "" : "valid ");
    return true;
}

static void write_port_numbers(FILE *stream, unsigned port_count)
{
    if (port_count > 9) {
        fprintf(stream, "%12s", "");
        for (unsigned port = 0; port <= port_count; port++)
            fprintf(stream, "%c ", port % 10 ? ' ' : '0' + port / 10);
        fputc('\n', stream);
    }
    fputs("     Ports: ", stream);
    for (unsigned port = 0; port <= port_count; port++)
        fprintf(stream, "%u ", port % 10);
    fputs("\n MLid\n", stream);
}

static bool shows_group(const struct fm_forwarding *options, const struct forwarding_table *table,
                        unsigned mlid)
{
    bool shown = options->all;
    for (unsigned index = 0; !shown && index < forwarding_mask_count(table); index++)
        shown = forwarding_mask(table, mlid, index);
    return shown;
}

static void write_multicast(const struct forwarding_writer *writer,
                            const struct forwarding_table *table)
{
    const struct fm_forwarding *options = &writer->options;
    const uint8_t *info = fm_node_attribute(table->node, FM_ATTR_SWITCH_INFO, NULL);
    FILE *stream = writer->stream;
    if (options->brief)
        fputs(" MLid       Port Mask\n", stream);
    else
        write_port_numbers(stream, table->node->port_count);
    if (options->verbose)
        fprintf(stream, "Switch multicast mlid capability is %" PRIu64 " top is 0x%" PRIx64 "\n",
                fm_field_get(info, SWITCH_INFO_MULTICAST_CAP),
                fm_field_get(info, SWITCH_INFO_MULTICAST_TOP));
    unsigned count = 0;
    for (unsigned mlid = table->first; mlid <= table->last; mlid++) {
        if (!shows_group(options, table, mlid))
            continue;
        fprintf(stream, "0x%04x      ", mlid);
        for (unsigned index = 0; options->brief && index < forwarding_mask_count(table); index++)
            fprintf(stream, "%04x", forwarding_mask(table, mlid, index));
        for (unsigned port = 0; !options->brief && port <= table->node->port_count; port++)
            fputs(forwarding_has_port(table, mlid, port) ? "x " : "  ", stream);
        fputc('\n', stream);
        count++;
    }
    fprintf(stream, "%u %smlids dumped \n", count, options->all ? "" : "valid ");
}

/* False if memory ran out. */
static bool write_text(struct forwarding_writer *writer, const struct forwarding_table *table,
                       const char *label)
{
    fprintf(writer->stream, "%s [0x%x-0x%x] of switch %s guid 0x%016" PRIx64 " (%s):\n",
            writer->options.multicast ? "Multicast mlids" : "Unicast lids", table->first,
            table->last, label, table->node->guid,
            classic_name(writer->options.names, table->node).text);
    if (!writer->options.multicast)
        return write_unicast(writer, table);
    write_multicast(writer, table);
    return true;
}

static void write_json_route(const struct forwarding_writer *writer,
                             const struct forwarding_table *table, unsigned lid)
{
    struct fm_json *json = writer->json;
    const struct fm_port *port = writer->owners->port[lid];
    fm_json_object(json, NULL);
    fm_json_integer(json, "lid", lid);
    fm_json_integer(json, "port",
                    leads_somewhere(table, lid) ? (int)forwarding_exit_port(table, lid)
                                                : FM_UNKNOWN);
    if (!writer->options.brief) {
        fm_json_text(json, "node", port ? port->node->name : NULL);
        fm_json_guid(json, "port_guid", port ? port->guid : 0);
    }
    fm_json_end(json);
}

static void write_json_group(struct fm_json *json, const struct forwarding_table *table,
                             unsigned mlid)
{
    fm_json_object(json, NULL);
    fm_json_integer(json, "lid", mlid);
    fm_json_array(json, "ports");
    for (unsigned port = 0; port <= table->node->port_count; port++)
        if (forwarding_has_port(table, mlid, port))
            fm_json_integer(json, NULL, port);
    fm_json_end(json);
    fm_json_end(json);
}

static void write_json(const struct forwarding_writer *writer, const struct forwarding_table *table)
{
    const struct fm_forwarding *options = &writer->options;
    struct fm_json *json = writer->json;
    fm_json_object(json, NULL);
    fm_json_text(json, "node", table->node->name);
    fm_json_guid(json, "guid", table->node->guid);
    fm_json_integer(json, "lid", fm_node_port(table->node, 0)->lid);
    fm_json_array(json, "entries");
    for (unsigned lid = table->first; lid <= table->last; lid++) {
        if (options->multicast && shows_group(options, table, lid))
            write_json_group(json, table, lid);
        if (!options->multicast && (options->all || leads_somewhere(table, lid)))
            write_json_route(writer, table, lid);
    }
    fm_json_end(json);
    fm_json_end(json);
}

struct forwarding_writer *forwarding_writer_new(const struct fm_forwarding *options,
                                                const struct fm_fabric *destinations,
                                                const char *unknown, FILE *stream,
                                                struct fm_error *error)
{
    struct forwarding_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        fm_fail_memory(error);
        return NULL;
    }
    writer->options = *options;
    writer->stream = stream;
    writer->unknown = unknown;
    writer->owners = lid_owners_of(destinations, error);
    if (writer->owners && options->json && (writer->json = fm_json_open(stream, error)))
        fm_json_array(writer->json, "switches");
    if (writer->owners && (writer->json || !options->json))
        return writer;
    forwarding_writer_finish(writer, NULL, false, NULL);
    return NULL;
}

bool forwarding_write(struct forwarding_writer *writer, const struct forwarding_table *table,
                      const char *label, struct fm_error *error)
{
    if (writer->json)
        write_json(writer, table);
    return writer->json || write_text(writer, table, label) || fm_fail_memory(error);
}

bool forwarding_writer_finish(struct forwarding_writer *writer, const struct fm_fabric *fabric,
                              bool ok, struct fm_error *error)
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
    free(writer->owners);
    free(writer);
    return ok;
}
