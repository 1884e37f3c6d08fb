/* A result for programs. */
#include "rdma/bw/result.h"

#include <private/cells.h>

#include <math.h>

static void write_end(const struct fm_bw_result *result, enum side side, struct fm_json *json)
{
    const struct offer *end = &result->summary.ends[side];
    if (!json_object_if(json, side_name(side), result->summary.chosen))
        return;
    fm_json_text(json, "host", result->hosts[side]);
    fm_json_text(json, "device", end->device);
    fm_json_integer(json, "port", end->port);
    fm_json_guid(json, "guid", end->node_guid);
    fm_json_text(json, "transport",
                 !end->ethernet ? "InfiniBand"
                 : end->roce_v2 ? "RoCE v2"
                                : "RoCE v1");
    fm_json_integer(json, "lid", end->ethernet ? FM_UNKNOWN : (int64_t)end->lid);
    fm_json_integer(json, "gid_index", end->gid_index);
    fm_json_text(json, "gid", end->gid);
    json_known_text(json, "ip", end->ip);
    fm_json_real(json, "port_gbps", end->mbps ? end->mbps / 1e3 : NAN);
    fm_json_real(json, "pcie_gbps", end->pcie_mbps ? end->pcie_mbps / 1e3 : NAN);
    fm_json_integer(json, "numa_node", end->numa_node);
    fm_json_object(json, "counters");
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        if (result->summary.growth[side].values[i])
            fm_json_counter(json, counter_name(i), result->summary.growth[side].values[i]);
    fm_json_end(json);
    fm_json_end(json);
}

static void write_path(const struct summary *summary, struct fm_json *json)
{
    const struct settings *settings = &summary->settings;
    if (!json_object_if(json, "path", summary->connected))
        return;
    fm_json_integer(json, "mtu", settings->mtu);
    fm_json_integer(json, "service_level", settings->service_level);
    fm_json_integer(json, "hop_limit",
                    settings->hop_limit ? (int64_t)settings->hop_limit : FM_UNKNOWN);
    fm_json_integer(json, "traffic_class", settings->traffic_class);
    fm_json_integer(json, "pkey", settings->pkey ? (int64_t)settings->pkey : FM_UNKNOWN);
    fm_json_bool(json, "rdma_cm", summary->rdma_cm);
    fm_json_end(json);
}

static void write_measurement(const struct fm_bw_measurement *row, bool latency,
                              struct fm_json *json)
{
    fm_json_object(json, NULL);
    fm_json_integer(json, "size", row->message_size);
    fm_json_integer(json, "depth", row->depth);
    fm_json_integer(json, "messages", (int64_t)row->messages);
    fm_json_integer(json, "bytes", (int64_t)row->bytes);
    fm_json_real(json, "seconds", row->seconds);
    fm_json_integer(json, "checked", (int64_t)row->checked);
    fm_json_integer(json, "checked_depth", row->checked_depth);
    if (latency) {
        fm_json_real(json, "min_us", row->min_us);
        fm_json_real(json, "median_us", row->median_us);
        fm_json_real(json, "p99_us", row->p99_us);
        fm_json_real(json, "max_us", row->max_us);
        fm_json_real(json, "mean_us", row->mean_us);
    } else {
        fm_json_real(json, "gbps", row->gbps);
        fm_json_real(json, "percent", row->percent);
    }
    fm_json_end(json);
}

void fm_bw_report_json(const struct fm_bw_result *result, struct fm_json *json)
{
    const struct summary *summary = &result->summary;
    fm_json_object(json, "test");
    fm_json_text(json, "operation", fm_bw_operation_name(result->plan.operation));
    fm_json_bool(json, "latency", result->plan.latency);
    fm_json_bool(json, "bidirectional", result->plan.bidirectional);
    fm_json_integer(json, "queue_pairs", result->plan.queue_pairs);
    fm_json_end(json);
    for (enum side side = CLIENT; side < SIDES; side++)
        write_end(result, side, json);
    write_path(summary, json);
    fm_json_bool(json, "verified", summary->passed);
    fm_json_integer(json, "largest_size_passed",
                    summary->largest_passed ? (int64_t)summary->largest_passed : FM_UNKNOWN);
    fm_json_array(json, "results");
    const struct fm_bw_measurement *row;
    for (size_t i = 0; (row = fm_bw_result_measurement(result, i)); i++)
        write_measurement(row, result->plan.latency, json);
    fm_json_end(json);
}
