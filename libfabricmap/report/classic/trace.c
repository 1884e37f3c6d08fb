/* The output of ibtracert, as text or JSON. */
#include "model/trace.h"

#include "report/classic/text.h"

#include <inttypes.h>
#include <private/cells.h>
#include <private/counter_table.h>

/* The port by which the path comes to a node; NULL past its end. */
static const struct fm_port *entry_of(const struct fm_trace *trace, size_t index)
{
    const struct fm_node *node = fm_fabric_node(trace->path, index);
    for (unsigned number = 1; node && number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        if (port->peer && port->peer->node->index + 1 == index)
            return port;
    }
    return NULL;
}

static const char *type_word(const struct fm_node *node)
{
    return node->type == FM_NODE_ADAPTER ? "ca" : fm_node_type_name(node->type);
}

static int last_lid(const struct fm_port *port)
{
    return port->lid + (1 << port->lmc) - 1;
}

static void write_end(const struct fm_trace_options *options, const char *word,
                      const struct fm_port *port, FILE *stream)
{
    const struct fm_node *node = port->node;
    unsigned number = fm_port_end_port(port)->number;
    if (options->multicast_lid) {
        /* Here a switch shows the port by which the trace came to it. */
        const uint8_t *info = fm_node_attribute(node, FM_ATTR_NODE_INFO, NULL);
        fprintf(stream, "%s %s 0x%" PRIx64 " port %" PRIu64, word, type_word(node), node->guid,
                port->number ? port->number : fm_field_get(info, FM_NODE_INFO_LOCAL_PORT));
    } else if (options->brief) {
        fprintf(stream, "%s {0x%016" PRIx64 "}[%u]\n", word, node->guid, number);
        return;
    } else {
        fprintf(stream, "%s %s {0x%016" PRIx64 "} portnum %u", word, type_word(node), node->guid,
                number);
    }
    fprintf(stream, " lid %d-%d \"%s\"\n", port->lid, last_lid(port),
            classic_name(options->names, node).text);
}

static void write_hop(const struct fm_trace_options *options, const struct fm_port *port,
                      FILE *stream)
{
    const struct fm_node *node = port->node;
    struct fm_label name = classic_name(options->names, node);
    fprintf(stream, "[%u] -> ", port->peer->number);
    if (options->multicast_lid && options->brief)
        fprintf(stream, "%s {0x%016" PRIx64 "}[%u]\n", type_word(node), node->guid, port->number);
    else if (options->multicast_lid)
        fprintf(stream, "%s 0x%" PRIx64 "[%u] lid %d \"%s\"\n", type_word(node), node->guid,
                port->number, port->lid, name.text);
    else if (options->brief)
        fprintf(stream, "{0x%016" PRIx64 "}[%u]\n", port->guid, port->number);
    else
        fprintf(stream, "%s port {0x%016" PRIx64 "}[%u] lid %d-%d \"%s\"\n", type_word(node),
                port->guid, port->number, port->lid, last_lid(port), name.text);
}

static bool was_read(const struct fm_port *port)
{
    return fm_port_counter(port, FM_COUNTER_SYMBOL_ERRORS).bits;
}

static void write_counters(const struct fm_port *port, FILE *stream)
{
    bool any = false;
    fprintf(stream, "      %s:", fm_port_label(port).text);
    FOR_EACH_COUNTER (counter) {
        struct fm_count count = fm_port_counter(port, counter);
        if (!is_classic_error(counter) || !count.value)
            continue;
        fprintf(stream, "%s %s %s%" PRIu64, any ? "," : "", fm_counter_name(counter),
                count.saturated ? "at least " : "", count.value);
        any = true;
    }
    if (!any)
        fputs(was_read(port) ? " no errors" : " counters not read", stream);
    fputc('\n', stream);
}

static double fastest_gbps(const struct fm_trace *trace)
{
    double fastest = 0;
    const struct fm_port *port;
    for (size_t i = 1; (port = entry_of(trace, i)); i++)
        if (fm_rate_data_gbps(fm_link_rate(port)) > fastest)
            fastest = fm_rate_data_gbps(fm_link_rate(port));
    return fastest;
}

static void write_health(const struct fm_port *port, double fastest, FILE *stream)
{
    struct fm_rate rate = fm_link_rate(port);
    double gbps = fm_rate_data_gbps(rate);
    fprintf(stream, "      link: %s", fm_rate_label(rate).text);
    if (gbps > 0)
        fprintf(stream, ", %.0f Gb/s", gbps);
    if (gbps > 0 && gbps < fastest)
        fprintf(stream, ", slower than the path's best of %.0f Gb/s", fastest);
    fputc('\n', stream);
    write_counters(port->peer, stream);
    write_counters(port, stream);
}

void fm_trace_write(const struct fm_trace *trace, FILE *stream)
{
    const struct fm_trace_options *options = &((const struct trace *)trace)->options;
    const struct fm_port *last = fm_fabric_origin(trace->path);
    write_end(options, "From", last, stream);
    const struct fm_port *port;
    for (size_t i = 1; (port = entry_of(trace, i)); i++) {
        write_hop(options, port, stream);
        if (options->counters)
            write_health(port, fastest_gbps(trace), stream);
        last = port;
    }
    if (trace->arrived)
        write_end(options, "To", last, stream);
}

static void write_json_port(struct fm_json *json, const char *key, const struct fm_port *port,
                            bool counters)
{
    fm_json_object(json, key);
    json_link_end_keys(json, port);
    if (counters) {
        fm_json_object(json, "counters");
        FOR_EACH_COUNTER (counter) {
            if (!is_classic_error(counter))
                continue;
            struct fm_count count = fm_port_counter(port, counter);
            if (count.bits)
                fm_json_counter(json, fm_counter_name(counter), count.value);
            else
                fm_json_null(json, fm_counter_name(counter));
        }
        fm_json_end(json);
    }
    fm_json_end(json);
}

void fm_json_trace_keys(struct fm_json *json, const struct fm_trace *trace)
{
    bool counters = ((const struct trace *)trace)->options.counters;
    fm_json_bool(json, "arrived", trace->arrived);
    fm_json_text(json, "fault", trace->arrived ? NULL : trace->fault.message);
    write_json_port(json, "source", fm_fabric_origin(trace->path), false);
    fm_json_array(json, "hops");
    const struct fm_port *port;
    for (size_t i = 1; (port = entry_of(trace, i)); i++) {
        fm_json_object(json, NULL);
        write_json_port(json, "from", port->peer, counters);
        write_json_port(json, "to", port, counters);
        fm_json_rate_keys(json, fm_link_rate(port));
        fm_json_end(json);
    }
    fm_json_end(json);
    fm_json_gap_keys(json, trace->path);
}
