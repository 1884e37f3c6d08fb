/* What to say about a test that ran to its end. No I/O. */
#include "rdma/bw/client/client.h"

#include <math.h>

enum {
    FULL_RATE_PERCENT = 90,
    /* Packet headers take 10 to 25% of a PCIe link, so a rate above this share is held by it. */
    PCIE_BOUND_PERCENT = 65,
    /* Smaller messages are limited by how many can be posted, wherever the adapter sits. */
    BULK_SIZE = 4096,
};

static const struct fm_bw_measurement *fastest(const struct fm_bw_result *result)
{
    const struct fm_bw_measurement *best = &result->measurements[0];
    for (size_t i = 1; i < result->measurement_count; i++)
        if (result->measurements[i].gbps > best->gbps)
            best = &result->measurements[i];
    return best;
}

static void judge_minimum(const struct fm_bw_result *result, const struct fm_bw_options *options,
                          const struct fm_bw_measurement *best)
{
    struct fm_findings *findings = result->findings;
    if (options->min_percent > 0 && isnan(best->percent)) {
        fm_findings_add(
            findings, "port-rate-unknown", FM_SEVERITY_ERROR,
            "a port does not tell its data rate, so a minimum of %g%% cannot be checked",
            options->min_percent);
        fm_findings_advise(findings, "Give --min a rate, such as 180Gb/s.");
        result_at_ends(result);
    }
    bool low_share = best->percent < options->min_percent;
    if (!low_share && best->gbps >= options->min_gbps)
        return;
    fm_findings_add(findings, "bandwidth-low", FM_SEVERITY_ERROR, "%s at %s",
                    gbps_label(best->gbps).text, size_label(best->message_size).text);
    if (low_share)
        fm_findings_append(findings,
                           " is %.1f%% of the slower port's rate, below the minimum of %g%%",
                           best->percent, options->min_percent);
    else
        fm_findings_append(findings, " is below the minimum of %s",
                           gbps_label(options->min_gbps).text);
    fm_findings_advise(findings,
                       "%sRun --loopback on each host: if both are fast, look for a degraded or "
                       "shared link between them.",
                       best->message_size < BULK_SIZE ? "Small messages cannot fill a link. " : "");
    result_at_ends(result);
}

static bool judge_pcie(const struct fm_bw_result *result, enum side side, double one_way_gbps)
{
    const struct offer *end = &result->summary.ends[side];
    double pcie_gbps = end->pcie_mbps / 1e3;
    if (!end->pcie_mbps || pcie_gbps * FULL_RATE_PERCENT / 100 >= result_port_gbps(result) ||
        one_way_gbps < pcie_gbps * PCIE_BOUND_PERCENT / 100)
        return false;
    fm_findings_add(result->findings, "pcie-limit", FM_SEVERITY_WARNING,
                    "PCIe is the likely limit: %s runs at %g Gb/s, but its PCIe link (%s) carries "
                    "%.0f Gb/s before headers",
                    result_port_label(result, side).text, end->mbps / 1e3, end->pcie, pcie_gbps);
    fm_findings_advise(result->findings, "Run 'fabricmap local' there; reseat the adapter, or move "
                                         "it to a faster or wider slot.");
    result_at_end(result, side);
    return true;
}

static void judge_numa(const struct fm_bw_result *result, enum side side, int32_t cpu_node)
{
    int32_t node = result->summary.ends[side].numa_node;
    if (node == FM_UNKNOWN || cpu_node == FM_UNKNOWN || node == cpu_node)
        return;
    fm_findings_add(
        result->findings, "numa-remote", FM_SEVERITY_WARNING,
        "NUMA placement is the likely limit: %s is on node %d, but the %s ran on node %d",
        result_port_label(result, side).text, node, side_name(side), cpu_node);
    fm_findings_advise(result->findings, "Run it under 'numactl --cpunodebind=%d --membind=%d'.",
                       node, node);
    result_at_end(result, side);
}

void verdict_judge(const struct fm_bw_result *result, const struct fm_bw_options *options,
                   const int32_t cpu_nodes[SIDES])
{
    if (result->plan.latency)
        return;
    const struct fm_bw_measurement *best = fastest(result);
    judge_minimum(result, options, best);
    if (!(best->percent < FULL_RATE_PERCENT) || best->message_size < BULK_SIZE)
        return;
    double one_way_gbps = best->gbps / (result->plan.bidirectional ? 2 : 1);
    bool explained = false;
    for (enum side side = CLIENT; side < SIDES; side++)
        explained |= judge_pcie(result, side, one_way_gbps);
    for (enum side side = CLIENT; !explained && side < SIDES; side++)
        judge_numa(result, side, cpu_nodes[side]);
}

void verdict_counters(const struct fm_bw_result *result)
{
    for (enum side side = CLIENT; side < SIDES; side++) {
        struct fm_label grown = counters_label(&result->summary.growth[side], COUNTS_LINK_ERRORS);
        if (!*grown.text)
            continue;
        fm_findings_add(result->findings, "link-errors", FM_SEVERITY_WARNING,
                        "%s counted errors during the test: %s",
                        result_port_label(result, side).text, grown.text);
        fm_findings_advise(result->findings, "Reseat both ends of its cable, then swap the cable.");
        result_at_end(result, side);
    }
}
