/* Counters and topology, under the names and labels of infiniband_exporter. */
#include "base/hash.h"
#include "monitor/state.h"
#include "report/counters/exposition.h"
#include "report/counters/rows.h"

#include <inttypes.h>

enum { LABELS_SIZE = sizeof "{guid=\"0x0123456789abcdef\",port=\"254\"}" };

/* Each port has some 25 samples, far apart, so its labels and counts are made once. */
struct sampled_port {
    const struct fm_port *port;
    char labels[LABELS_SIZE];
    uint64_t known;         /* a bit for each counter */
    const uint64_t *values; /* its place in the first counter's column */
};

struct port_group {
    const char *kind; /* "switch", or "hca", which takes in routers */
    bool switches;
    ARRAY(struct sampled_port) ports;
};

struct claimed_guid {
    uint64_t guid;
    UT_hash_handle hh;
};

struct sampling {
    const struct fm_monitor *monitor;
    struct arena arena;
    struct claimed_guid *claimed;
    struct port_group groups[2];
    unsigned counters;
    /* A column for each counter, since that is the order in which they are written. */
    uint64_t *values;
    size_t column_length, rows;
};

static bool sample_port(struct sampling *sampling, const struct fm_port *port)
{
    struct fm_count counts[FM_COUNTER_LIMIT];
    struct sampled_port sampled = {.port = port};
    if (port->number && is_watched(sampling->monitor, port) &&
        fm_port_counters(port, counts, sampling->counters)) {
        uint64_t *values = sampling->values + sampling->rows++;
        sampled.values = values;
        for (size_t counter = 0; counter < sampling->counters; counter++) {
            values[counter * sampling->column_length] = counts[counter].value;
            sampled.known |= (uint64_t)(counts[counter].bits != 0) << counter;
        }
        snprintf(sampled.labels, sizeof sampled.labels, "{guid=\"0x%016" PRIx64 "\",port=\"%u\"}",
                 port->guid, port->number);
    }
    return ARRAY_PUSH(sampling->groups[port->node->type != FM_NODE_SWITCH].ports, sampled);
}

/* Two series with the same labels spoil a whole scrape, so only the first owner of a GUID is shown.
 */
static bool sample_end_port(struct sampling *sampling, const struct fm_port *end_port)
{
    struct claimed_guid *claim;
    HASH_FIND(hh, sampling->claimed, &end_port->guid, sizeof end_port->guid, claim);
    if (claim)
        return true;
    claim = arena_alloc(&sampling->arena, sizeof *claim);
    if (!claim)
        return false;
    claim->guid = end_port->guid;
    HASH_ADD(hh, sampling->claimed, guid, sizeof claim->guid, claim);
    bool ok = HASH_ADDED(claim) && sample_port(sampling, end_port);
    for (unsigned number = 1; ok && !end_port->number && number <= end_port->node->port_count;
         number++)
        ok = sample_port(sampling, fm_node_port(end_port->node, number));
    return ok;
}

static void write_counter(struct exposition *out, const struct port_group *group,
                          enum fm_counter counter, size_t column_length)
{
    metric_family(
        out, fm_label_format("infiniband_%s_port_%s_total", group->kind, counter_key(counter)),
        fm_label_format("%s%s", fm_counter_name(counter), counts_words(counter) ? ", in bytes" : "")
            .text);
    char buffer[DECIMAL_SIZE];
    for (size_t i = 0; i < group->ports.count; i++) {
        const struct sampled_port *sampled = &group->ports.items[i];
        if (sampled->known >> counter & 1)
            metric_sample(
                out, sampled->labels,
                counter_decimal(counter, sampled->values[counter * column_length], buffer));
    }
}

static void write_infos(struct exposition *out, const struct port_group *group)
{
    metric_family(out, fm_label_format("infiniband_%s_info", group->kind), "Name and LID");
    for (size_t i = 0; i < group->ports.count; i++) {
        const struct fm_port *port = group->ports.items[i].port;
        if (port != fm_port_end_port(port))
            continue;
        metric_begin(out);
        metric_label_guid(out, "guid", port->guid);
        metric_label(out, group->kind, port->node->name);
        metric_label_number(out, "lid", port->lid);
        metric_end(out, 1);
    }
}

/* From HDR on, infiniband_exporter gives the data rate here too, and its dashboards divide by that.
 */
static double raw_gbps(struct fm_rate rate)
{
    return rate.speed >= FM_SPEED_HDR ? fm_rate_data_gbps(rate) : fm_rate_signal_gbps(rate);
}

static void write_rates(struct exposition *out, const struct port_group *group, bool raw)
{
    metric_family(out,
                  fm_label_format("infiniband_%s%s_rate_bytes_per_second",
                                  group->switches ? "switch_port" : "hca", raw ? "_raw" : ""),
                  raw ? "Signalling rate of the link; from HDR on, its data rate"
                      : "Data rate of the link");
    for (size_t i = 0; i < group->ports.count; i++) {
        const struct fm_port *port = group->ports.items[i].port;
        double gbps = (raw ? raw_gbps : fm_rate_data_gbps)(fm_link_rate(port));
        if (!port->peer || gbps <= 0)
            continue;
        metric_begin(out);
        metric_label_guid(out, "guid", port->guid);
        if (group->switches)
            metric_label_number(out, "port", port->number);
        metric_end(out, gbps * 1e9 / 8);
    }
}

static void write_uplinks(struct exposition *out, const struct port_group *group)
{
    static const char *const types[] = {
        [FM_NODE_ADAPTER] = "CA", [FM_NODE_SWITCH] = "SW", [FM_NODE_ROUTER] = "RT"};
    metric_family(out, fm_label_format("infiniband_%s_uplink_info", group->kind),
                  "The far end of the link");
    for (size_t i = 0; i < group->ports.count; i++) {
        const struct fm_port *port = group->ports.items[i].port;
        if (!port->peer)
            continue;
        metric_begin(out);
        metric_label_guid(out, "guid", port->guid);
        metric_label_number(out, "port", port->number);
        metric_label(out, group->kind, port->node->name);
        metric_label(out, "uplink", port->peer->node->name);
        metric_label_guid(out, "uplink_guid", port->peer->guid);
        metric_label(out, "uplink_type", types[port->peer->node->type]);
        metric_label_number(out, "uplink_port", port->peer->number);
        metric_label_number(out, "uplink_lid", port->peer->lid);
        metric_end(out, 1);
    }
}

bool write_port_metrics(struct exposition *out, const struct fm_monitor *monitor)
{
    const struct fm_fabric *fabric = fm_monitor_latest(monitor)->fabric;
    struct sampling sampling = {.monitor = monitor,
                                .groups = {{.kind = "switch", .switches = true}, {.kind = "hca"}},
                                .counters = counter_end(),
                                .column_length = fabric->port_count};
    sampling.values =
        arena_alloc(&sampling.arena, sampling.counters * sampling.column_length * sizeof(uint64_t));
    bool ok = sampling.values;
    for (const struct fm_port *port = NULL; ok && (port = fm_fabric_next_port(fabric, port));)
        if (port == fm_port_end_port(port) && port->guid)
            ok = sample_end_port(&sampling, port);

    for (struct port_group *group = sampling.groups; group < sampling.groups + 2; group++) {
        for (enum fm_counter counter = 1; ok && counter_key(counter); counter++)
            write_counter(out, group, counter, sampling.column_length);
        write_infos(out, group);
        write_rates(out, group, false);
        write_rates(out, group, true);
        write_uplinks(out, group);
        free(group->ports.items);
    }
    HASH_CLEAR(hh, sampling.claimed);
    arena_free(&sampling.arena);
    return ok;
}
