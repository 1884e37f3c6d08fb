/* The output of ibqueryerrors, as text or JSON. */
#include "report/classic/survey_rows.h"

#include "base/memory.h"
#include "report/classic/text.h"

#include <inttypes.h>
#include <private/cells.h>

struct writer {
    struct fm_survey options;
    FILE *stream;
    struct fm_json *json;
    const struct fm_node *headed;
};

/* In single precision and with these limits, so that the last digit is that of ibqueryerrors. */
static void write_scaled(FILE *stream, const struct survey_cell *cell)
{
    static const char *const prefixes[] = {"", "K", "M", "G", "T", "P", "E"};
    size_t power = 0;
    float value = (float)cell->value * (cell->words ? 4.0F : 1.0F);
    for (uint64_t rest = cell->value / 1024; rest; rest /= 1024, power++)
        value /= 1024;
    if (cell->words && value > 1024) {
        value /= 1024;
        power++;
    }
    fprintf(stream, " (%5.3f%s%s)", (double)value, prefixes[power], cell->words ? "B" : "");
}

static void write_heading(struct writer *writer, const struct fm_node *node)
{
    writer->headed = node;
    if (writer->options.traffic_only)
        fprintf(writer->stream, "Data Counters for 0x%" PRIx64, node->guid);
    else if (node->type == FM_NODE_SWITCH)
        fprintf(writer->stream, "Errors for 0x%" PRIx64, fm_node_port(node, 0)->guid);
    else
        fputs("Errors for", writer->stream);
    fprintf(writer->stream, " \"%s\"\n", classic_name(writer->options.names, node).text);
}

static void write_text_row(const struct survey_row *row, void *user)
{
    struct writer *writer = user;
    FILE *stream = writer->stream;
    const struct fm_port *port = row->port ? row->port : fm_node_port(row->node, 0);
    if (writer->headed != row->node)
        write_heading(writer, row->node);
    fprintf(stream, "   GUID 0x%" PRIx64 " port %s:",
            writer->options.traffic_only ? row->node->guid : port->guid,
            row->port ? fm_label_format("%u", port->number).text : "ALL");
    for (size_t i = 0; i < row->count; i++) {
        fprintf(stream, " [%s == %" PRIu64, row->cells[i].name, row->cells[i].value);
        if (row->cells[i].scaled)
            write_scaled(stream, &row->cells[i]);
        fputc(']', stream);
    }
    fputc('\n', stream);
    if (row->port && writer->options.links) {
        fputs("       Link info: ", stream);
        classic_write_link(stream, writer->options.names, port,
                           LINK_TEXT_PEER_GUID | LINK_TEXT_TERSE);
    }
}

/* In the order of their file. */
static void write_thresholds(FILE *stream, const struct fm_thresholds *thresholds)
{
    struct fm_thresholds left = *thresholds;
    for (;;) {
        enum fm_counter first = FM_COUNTER_UNKNOWN;
        for (enum fm_counter counter = 1; fm_counter_name(counter); counter++)
            if (left.given[counter] && (!first || left.line[counter] < left.line[first]))
                first = counter;
        if (!first)
            return;
        fprintf(stream, "[%s = %" PRIu64 "]", fm_counter_name(first), left.limit[first]);
        left.given[first] = false;
    }
}

static void write_summary(const struct writer *writer, struct survey_totals totals)
{
    FILE *stream = writer->stream;
    fprintf(stream,
            "\n## Summary: %u nodes checked, %u bad nodes found\n"
            "##          %u ports checked, %u ports have errors beyond threshold\n"
            "## Thresholds: ",
            totals.nodes, totals.bad_nodes, totals.ports, totals.bad_ports);
    if (writer->options.thresholds)
        write_thresholds(stream, writer->options.thresholds);
    if (totals.failures)
        fprintf(stream, "\n##          %u PMA query failures", totals.failures);
    fputs("\n## Suppressed:", stream);
    for (const enum fm_counter *hidden = writer->options.suppressed; hidden && *hidden; hidden++)
        if (fm_counter_name(*hidden))
            fprintf(stream, " %s", fm_counter_name(*hidden));
    fputc('\n', stream);
}

static void write_json_row(const struct survey_row *row, void *user)
{
    struct fm_json *json = ((struct writer *)user)->json;
    const struct fm_port *port = row->port;
    if (!port)
        return;
    fm_json_object(json, NULL);
    fm_json_port_keys(json, port);
    fm_json_integer(json, "lid", port->lid);
    fm_json_rate_keys(json, fm_link_rate(port));
    json_link_end(json, "peer", port->peer);
    fm_json_object(json, "counters");
    for (size_t i = 0; i < row->count; i++)
        fm_json_counter(json, row->cells[i].name, row->cells[i].value);
    fm_json_end(json);
    fm_json_end(json);
}

bool fm_survey_write(const struct fm_fabric *fabric, const struct fm_survey *survey, FILE *stream,
                     bool *found, struct fm_error *error)
{
    struct writer writer = {.stream = stream};
    sized_copy(&writer.options, sizeof writer.options, survey);
    if (!writer.options.json) {
        struct survey_totals totals =
            survey_each_row(fabric, &writer.options, write_text_row, &writer);
        write_summary(&writer, totals);
        *found = totals.bad_nodes;
        return true;
    }
    struct fm_json *json = writer.json = fm_json_open(stream, error);
    if (!json)
        return false;
    fm_json_gap_keys(json, fabric);
    fm_json_array(json, "ports");
    struct survey_totals totals = survey_each_row(fabric, &writer.options, write_json_row, &writer);
    fm_json_end(json);
    fm_json_integer(json, "nodes_checked", totals.nodes);
    fm_json_integer(json, "bad_nodes", totals.bad_nodes);
    fm_json_integer(json, "ports_checked", totals.ports);
    fm_json_integer(json, "bad_ports", totals.bad_ports);
    *found = totals.bad_nodes;
    return fm_json_close(json, error);
}
