/* The metrics that fabricmap adds: links, subnet managers, findings and the sweep itself. */
#include "report/counters/exposition.h"
#include "report/counters/rows.h"

#include <stdlib.h>
#include <string.h>

static void family(struct exposition *out, const char *name, const char *help)
{
    metric_family(out, fm_label_format("fabricmap_%s", name), help);
}

static void single(struct exposition *out, const char *name, const char *help, double value)
{
    family(out, name, help);
    metric_begin(out);
    metric_end(out, value);
}

static void write_sweep(struct exposition *out, const struct fm_sweep *sweep)
{
    single(out, "sweep_success", "Whether the sweep could run", sweep->fabric != NULL);
    single(out, "sweep_duration_seconds", "How long the sweep took", sweep->seconds);
    single(out, "sweep_discovered", "Whether the sweep discovered the fabric anew",
           sweep->discovered);
    single(out, "sweep_mads", "MADs that the sweep sent", (double)sweep->mads);
    single(out, "sweep_smps", "SMPs among those MADs", (double)sweep->smps);
    single(out, "sweep_timeouts", "MADs of the sweep that got no answer", (double)sweep->timeouts);
    single(out, "sweeps_total", "Sweeps", (double)sweep->sweeps);
    single(out, "sweep_failures_total", "Sweeps that could not run", (double)sweep->failures);
    if (!sweep->fabric)
        return;
    single(out, "sweep_unread", "Reads that the sweep gave up",
           (double)fm_fabric_gap_count(sweep->fabric));
    if (fm_fabric_time(sweep->fabric) > 0)
        single(out, "sweep_timestamp_seconds", "When the sweep began",
               (double)fm_fabric_time(sweep->fabric) / 1e6);
}

static void write_link(struct exposition *out, const struct fm_seen_link *link, double value)
{
    metric_begin(out);
    metric_label_guid(out, "guid", link->ends[0].guid);
    metric_label_number(out, "port", link->ends[0].port);
    metric_label(out, "node", link->ends[0].node);
    metric_label_number(out, "peer_port", link->ends[1].port);
    metric_label(out, "peer", link->ends[1].node);
    metric_end(out, value);
}

#define FOR_EACH_LINK(link, monitor)                                                               \
    for (const struct fm_seen_link *link = fm_monitor_next_link(monitor, NULL); link;              \
         link = fm_monitor_next_link(monitor, link))

static void write_links(struct exposition *out, const struct fm_monitor *monitor)
{
    family(out, "link_up", "1 for a link that is up, 0 for one that was there and is down");
    FOR_EACH_LINK (link, monitor)
        if (link->up != FM_UNKNOWN)
            write_link(out, link, link->up);
    family(out, "link_flaps_total", "Times that the link went down while it was watched");
    FOR_EACH_LINK (link, monitor)
        write_link(out, link, (double)link->flaps);
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static int64_t place_number(int64_t node_index, int port)
{
    return node_index * (FM_MAX_PORT + 1) + port;
}

static bool write_degraded(struct exposition *out, const struct fm_monitor *monitor,
                           const struct fm_findings *findings)
{
    ARRAY(int64_t) places = {0};
    bool ok = true;
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(findings, i)); i++)
        if (strcmp(finding->code, "link-degraded") == 0)
            for (const struct fm_place *place = finding->places; place; place = place->next)
                ok = ok && ARRAY_PUSH(places, place_number(place->node_index, place->port));
    ARRAY_SORT(places, compare_numbers);
    family(out, "link_degraded", "1 for each link that runs slower than it should");
    FOR_EACH_LINK (link, monitor) {
        int64_t place = link->port ? place_number(link->port->node->index, link->port->number) : 0;
        if (link->port && places.count &&
            bsearch(&place, places.items, places.count, sizeof place, compare_numbers))
            write_link(out, link, 1);
    }
    free(places.items);
    return ok;
}

static void write_managers(struct exposition *out, const struct fm_fabric *fabric)
{
    family(out, "sm_state",
           "A subnet manager that answers: 0 not active, 1 discovering, 2 standby, 3 master");
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        const uint8_t *info = fm_port_attribute(port, FM_ATTR_SM_INFO, NULL);
        if (!info)
            continue;
        metric_begin(out);
        metric_label_guid(out, "guid", port->guid);
        metric_label(out, "node", port->node->name);
        metric_label_number(out, "priority", (int)fm_field_get(info, FM_SM_INFO_PRIORITY));
        metric_end(out, (double)fm_field_get(info, FM_SM_INFO_STATE));
    }
}

struct tally {
    const struct fm_finding *first;
    size_t count;
};

static bool write_findings(struct exposition *out, const struct fm_findings *findings)
{
    ARRAY(struct tally) tallies = {0};
    bool ok = true;
    const struct fm_finding *finding;
    for (size_t i = 0; ok && (finding = fm_findings_get(findings, i)); i++) {
        size_t kind = 0;
        while (kind < tallies.count &&
               (tallies.items[kind].first->severity != finding->severity ||
                strcmp(tallies.items[kind].first->code, finding->code) != 0))
            kind++;
        if (kind < tallies.count)
            tallies.items[kind].count++;
        else
            ok = ARRAY_PUSH(tallies, (struct tally){finding, 1});
    }
    family(out, "findings", "Findings of fabricmap check");
    for (size_t kind = 0; kind < tallies.count; kind++) {
        metric_begin(out);
        metric_label(out, "code", tallies.items[kind].first->code);
        metric_label(out, "severity", fm_severity_name(tallies.items[kind].first->severity));
        metric_end(out, (double)tallies.items[kind].count);
    }
    free(tallies.items);
    return ok;
}

bool fm_report_metrics(const struct fm_monitor *monitor, const struct fm_findings *findings,
                       FILE *stream, struct fm_error *error)
{
    const struct fm_sweep *sweep = fm_monitor_latest(monitor);
    struct exposition out = {.stream = stream};
    bool ok = true;
    flockfile(stream);
    write_sweep(&out, sweep);
    write_collector_metrics(&out, sweep->fabric);
    if (sweep->fabric) {
        write_managers(&out, sweep->fabric);
        write_links(&out, monitor);
        ok = (!findings ||
              (write_findings(&out, findings) && write_degraded(&out, monitor, findings))) &&
             write_port_metrics(&out, monitor);
    }
    funlockfile(stream);
    return ok || fm_fail_memory(error);
}
