/* A result for people. */
#include "base/memory.h"
#include "rdma/bw/result.h"

#include <inttypes.h>
#include <math.h>
#include <private/cells.h>
#include <private/labels.h>
#include <sys/param.h>

static void write_checked(const struct fm_bw_result *result, FILE *stream)
{
    uint64_t messages = 0;
    uint32_t depth = 0;
    for (size_t i = 0; i < result->measurement_count; i++) {
        messages += result->measurements[i].checked;
        depth = MAX(depth, result->measurements[i].checked_depth);
    }
    fprintf(stream, "Checked %s, byte for byte, with up to %u in flight\n",
            count_label(messages, "message").text, depth);
}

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
        if (settings->pkey)
            fprintf(stream, "P_Key 0x%04x, ", settings->pkey);
        if (settings->hop_limit)
            fprintf(stream, "hop limit %u, traffic class %u, ", settings->hop_limit,
                    settings->traffic_class);
        fprintf(stream, "connected %s rdma_cm\n", summary->rdma_cm ? "with" : "without");
    }
    fprintf(stream, "Test    RC %s", fm_bw_operation_name(plan->operation));
    if (plan->latency)
        fprintf(stream, " latency, as %s round trip",
                plan->operation == FM_BW_READ ? "a whole" : "half a");
    else
        fprintf(stream, ", %s, %s", plan->bidirectional ? "both ways" : "one way",
                count_label(plan->queue_pairs, "queue pair").text);
    fputs(summary->passed ? ", data verified\n" : "\n", stream);
    if (summary->passed)
        write_checked(result, stream);
    for (enum side side = CLIENT; side < SIDES; side++) {
        struct fm_label grown = counters_label(&summary->growth[side], COUNTS_ANYTHING);
        if (*grown.text)
            fprintf(stream, "Counted at the %s: %s\n", side_name(side), grown.text);
    }
    fputc('\n', stream);
}

static void add_row(struct fm_table *table, const struct fm_bw_measurement *row, bool latency)
{
    fm_table_add(table, "%u", row->message_size);
    fm_table_add(table, "%" PRIu64, row->messages);
    if (latency) {
        const double times[] = {row->min_us, row->median_us, row->p99_us, row->max_us};
        for (size_t i = 0; i < COUNT_OF(times); i++)
            fm_table_add(table, "%.2f us", times[i]);
        return;
    }
    fm_table_add(table, "%.3f", row->seconds);
    add_cell(table, gbps_label(row->gbps).text);
    add_cell(table, isnan(row->percent) ? "" : fm_label_format("%.1f%%", row->percent).text);
    fm_table_add(table, "%.0f", (double)row->messages / row->seconds);
}

bool fm_bw_report_text(const struct fm_bw_result *result, FILE *stream, struct fm_error *error)
{
    static const char *const rates[] = {"BYTES",   "MESSAGES",   "SECONDS", "RATE",
                                        "OF PORT", "MESSAGES/S", NULL};
    static const char *const times[] = {"BYTES", "MESSAGES", "MIN", "MEDIAN", "99%", "MAX", NULL};
    if (result->summary.chosen)
        write_choices(result, stream);
    if (!fm_bw_result_measurement(result, 0))
        return true;
    struct fm_table *table = fm_table_new(result->plan.latency ? times : rates, error);
    if (!table)
        return false;
    for (size_t i = 0; i < result->measurement_count; i++)
        add_row(table, &result->measurements[i], result->plan.latency);
    bool ok = finish_table(table, false, stream, error);
    fputc('\n', stream);
    return ok;
}
