/* Prometheus's text format. A family's heading is written with its first sample, if it gets one. */
#ifndef REPORT_COUNTERS_EXPOSITION_H
#define REPORT_COUNTERS_EXPOSITION_H

#include <fabricmap/metrics.h>

struct exposition {
    FILE *stream;
    struct fm_label name, help;
    bool headed;
    bool labelled; /* the sample that is being written has a label */
};

/* A name that ends in _total is a counter's; any other is a gauge's. */
void metric_family(struct exposition *out, struct fm_label name, const char *help);

void metric_begin(struct exposition *out);
void metric_label(struct exposition *out, const char *name, const char *value);
void metric_label_number(struct exposition *out, const char *name, int value);
void metric_label_guid(struct exposition *out, const char *name, uint64_t guid);
void metric_end(struct exposition *out, double value);

/* A whole sample in one write, from labels that are ready, braces and all. */
void metric_sample(struct exposition *out, const char *labels, const char *digits);

/* metrics_ports.c: the families that infiniband_exporter has. */
bool write_port_metrics(struct exposition *out, const struct fm_monitor *monitor);

/* metrics_collectors.c. fabric is NULL after a sweep that could not run. */
void write_collector_metrics(struct exposition *out, const struct fm_fabric *fabric);

#endif
