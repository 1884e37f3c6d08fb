/* How the sweep went, as infiniband_exporter says it. Its stock alerts watch these. */
#include "model/build.h"
#include "report/counters/exposition.h"

enum collector { TOPOLOGY, SWITCHES, ADAPTERS, COLLECTORS };

static void write_family(struct exposition *out, const char *name, const char *help,
                         const double values[COLLECTORS])
{
    static const char *const names[] = {"ibnetdiscover", "switch", "hca"};
    metric_family(out, fm_label_format("infiniband_exporter_%s", name), help);
    for (int collector = 0; collector < COLLECTORS; collector++) {
        metric_begin(out);
        metric_label(out, "collector", names[collector]);
        metric_end(out, values[collector]);
    }
}

void write_collector_metrics(struct exposition *out, const struct fm_fabric *fabric)
{
    double errors[COLLECTORS] = {[TOPOLOGY] = !fabric};
    double timeouts[COLLECTORS] = {0};
    const struct fm_gap *gap;
    for (size_t i = 0; fabric && (gap = fm_fabric_gap(fabric, i)); i++) {
        double *counts =
            gap->cause == FM_ERROR_NO_ANSWER || gap->cause == FM_ERROR_STOPPED ? timeouts : errors;
        if (gap_part(gap) == FM_PART_PORT_INFO)
            counts[TOPOLOGY]++;
        else if (gap_part(gap) == FM_PART_COUNTERS)
            counts[gap->node->type == FM_NODE_SWITCH ? SWITCHES : ADAPTERS]++;
    }
    write_family(out, "collect_errors", "Reads that failed, other than by silence", errors);
    write_family(out, "collect_timeouts", "Reads that got no answer in time", timeouts);
    double time = fabric ? (double)fm_fabric_time(fabric) / 1e6 : 0;
    if (time > 0)
        write_family(out, "last_execution", "When the sweep began", (double[]){time, time, time});
}
