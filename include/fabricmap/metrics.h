/* A monitor's latest sweep, for people, scripts and Prometheus. */
#ifndef FABRICMAP_METRICS_H
#define FABRICMAP_METRICS_H

#include <fabricmap/monitor.h>
#include <fabricmap/report.h>

FM_BEGIN_DECLS

struct fm_counter_view {
    size_t size;
    enum fm_format format;
    const struct fm_port *port; /* only this one, with every counter on a line of its own as text */
    bool growth;                /* rates and growth since the sweep before, in place of totals */
    bool only_errors;           /* leave out the ports that have none */
    bool no_heading;            /* for CSV that goes on */
    bool planes; /* a row for each plane of an XDR port, and not one with their sums */
};

/* One row for each port that was read, by name. The sweep must have succeeded. */
bool fm_report_counters(const struct fm_monitor *monitor, const struct fm_counter_view *view,
                        FILE *stream, struct fm_error *error);

/* The busiest and the most faulty links since the sweep before, at most `rows` of each. */
bool fm_report_top(const struct fm_monitor *monitor, size_t rows, FILE *stream,
                   struct fm_error *error);

/*
 * Prometheus's text format. findings are those of the sweep's fabric, or NULL. After a failed
 * sweep, there are only the metrics about sweeps.
 */
bool fm_report_metrics(const struct fm_monitor *monitor, const struct fm_findings *findings,
                       FILE *stream, struct fm_error *error);

FM_END_DECLS
#endif
