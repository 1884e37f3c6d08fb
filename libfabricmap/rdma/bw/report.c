/* A result for people, for programs, and for scripts that were written for perftest. */
#include "rdma/bw/offers.h"
#include "rdma/bw/plan.h"
#include "rdma/bw/result.h"

#include <fabricmap/table.h>
#include <inttypes.h>
#include <math.h>

static void write_choices(const struct fm_bw_result *result, FILE *stream)
{
    const struct summary *summary = &result->summary;
    const struct plan *plan = &result->plan;
    for (enum side side = CLIENT; side < SIDES; side++) {
        const struct offer *end = &summary->ends[side];
        fprintf(stream, "%s  %s %s", side == CLIENT ? "Client" : "Server", result->hosts[side],
                offer_label(end).text);
        fprintf(stream, end->mbps ? ", %g Gb/s\n" : "\n", end->mbps / 1e3);
    }
    const struct settings *settings = &summary->settings;
    if (summary->connected) {
        fprintf(stream, "Path    MTU %u, SL %u, ", settings->mtu, settings->service_level);
        if (settings->hop_limit)
            fprintf(stream, "hop limit %u, traffic class %u, ", settings->hop_limit,
                    settings->traffic_class);
        fprintf(stream, "connected %s rdma_cm\n", summary->rdma_cm ? "with" : "without");
    }
    fprintf(stream, "Test    RC %s%s, %s, %u queue pair%s%s\n",
            fm_bw_operation_name(plan->operation), plan->latency ? " latency" : "",
            plan->bidirectional ? "both ways" : "one way", plan->queue_pairs,
            plan->queue_pairs == 1 ? "" : "s", summary->passed ? ", data verified" : "");
    for (enum side side = CLIENT; side < SIDES; side++) {
        struct fm_label grown = counters_label(&summary->growth[side], COUNTS_ANYTHING);
        if (*grown.text)
            fprintf(stream, "Counted at the %s: %s\n", side_name(side), grown.text);
    }
    fputc('\n', stream);
}

static double million_messages_a_second(const struct fm_bw_measurement *row)
{
    return (double)row->messages / row->seconds / 1e6;
}

static void add_row(struct fm_table *table, const struct fm_bw_measurement *row, bool latency)
{
    fm_table_add(table, "%u", row->message_size);
    fm_table_add(table, "%" PRIu64, row->messages);
    if (latency) {
        const double times[] = {row->min_us, row->median_us, row->p99_us, row->max_us};
        for (size_t i = 0; i < sizeof times / sizeof *times; i++)
            fm_table_add(table, "%.2f us", times[i]);
        return;
    }
    fm_table_add(table, "%.3f", row->seconds);
    fm_table_add(table, "%s", gbps_label(row->gbps).text);
    fm_table_add(table, "%s",
                 isnan(row->percent) ? "" : fm_label_format("%.1f%%", row->percent).text);
    fm_table_add(table, "%.0f", million_messages_a_second(row) * 1e6);
}

bool fm_bw_report_text(const struct fm_bw_result *result, FILE *stream, struct fm_error *error)
{
    static const char *const rates[] = {"BYTES",   "MESSAGES",   "SECONDS", "RATE",
                                        "OF PORT", "MESSAGES/S", NULL};
    static const char *const times[] = {"BYTES", "MESSAGES", "MIN", "MEDIAN", "99%", "MAX", NULL};
    if (result->summary.chosen)
        write_choices(result, stream);
    if (!fm_bw_measurement(result, 0))
        return true;
    struct fm_table *table = fm_table_new(result->plan.latency ? times : rates, error);
    if (!table)
        return false;
    for (size_t i = 0; i < result->measurement_count; i++)
        add_row(table, &result->measurements[i], result->plan.latency);
    bool ok = fm_table_write_text(table, stream, error);
    fm_table_free(table);
    fputc('\n', stream);
    return ok;
}

static const char *text_or_null(const char *text)
{
    return *text ? text : NULL;
}

static void write_end(const struct fm_bw_result *result, enum side side, struct fm_json *json)
{
    const struct offer *end = &result->summary.ends[side];
    fm_json_object(json, side_name(side));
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
    fm_json_text(json, "ip", text_or_null(end->ip));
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
    fm_json_object(json, "path");
    fm_json_integer(json, "mtu", settings->mtu);
    fm_json_integer(json, "service_level", settings->service_level);
    fm_json_integer(json, "hop_limit",
                    settings->hop_limit ? (int64_t)settings->hop_limit : FM_UNKNOWN);
    fm_json_integer(json, "traffic_class", settings->traffic_class);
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
    for (enum side side = CLIENT; side < SIDES; side++) {
        if (summary->chosen)
            write_end(result, side, json);
        else
            fm_json_null(json, side_name(side));
    }
    if (summary->connected)
        write_path(summary, json);
    else
        fm_json_null(json, "path");
    fm_json_bool(json, "verified", summary->passed);
    fm_json_integer(json, "largest_size_passed",
                    summary->largest_passed ? (int64_t)summary->largest_passed : FM_UNKNOWN);
    fm_json_array(json, "results");
    const struct fm_bw_measurement *row;
    for (size_t i = 0; (row = fm_bw_measurement(result, i)); i++)
        write_measurement(row, result->plan.latency, json);
    fm_json_end(json);
}

static void write_perftest_row(const struct fm_bw_result *result,
                               const struct fm_bw_measurement *row, bool gigabits, FILE *stream)
{
    /* perftest counts the iterations of one direction, and its MB is 2^20 bytes. */
    uint64_t iterations = row->messages / (1 + result->plan.bidirectional);
    double scale = gigabits ? 1 : 1e9 / 8 / (1 << 20);
    if (result->plan.latency)
        fprintf(stream,
                " %-7u %" PRIu64 "          %-7.2f        %-7.2f      %-7.2f  \t       %-7.2f     "
                "\t%-7.2f\t\t%-7.2f \t\t%-7.2f\n",
                row->message_size, iterations, row->min_us, row->max_us, row->median_us,
                row->mean_us, row->deviation_us, row->p99_us, row->p999_us);
    else
        fprintf(stream, " %-7u    %-10" PRIu64 "       %-7.2f            %-7.2f\t\t   %-7.6f\n",
                row->message_size, iterations, row->peak_gbps * scale, row->gbps * scale,
                million_messages_a_second(row));
}

void fm_bw_report_perftest(const struct fm_bw_result *result, bool gigabits, FILE *stream)
{
    static const char rule[] = "--------------------------------------------"
                               "-------------------------------------------\n";
    if (!fm_bw_measurement(result, 0))
        return;
    const char *unit = gigabits ? "Gb/sec" : "MB/sec";
    fputs(rule, stream);
    if (result->plan.latency)
        fputs(
            " #bytes #iterations    t_min[usec]    t_max[usec]  t_typical[usec]    t_avg[usec]    "
            "t_stdev[usec]   99% percentile[usec]   99.9% percentile[usec] \n",
            stream);
    else
        fprintf(stream,
                " #bytes     #iterations    BW peak[%s]    BW average[%s]   MsgRate[Mpps]\n", unit,
                unit);
    for (size_t i = 0; i < result->measurement_count; i++)
        write_perftest_row(result, &result->measurements[i], gigabits, stream);
    fputs(rule, stream);
}
