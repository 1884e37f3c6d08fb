/* What the views of counters share: a port's values, as totals or as growth. */
#ifndef REPORT_COUNTERS_ROWS_H
#define REPORT_COUNTERS_ROWS_H

#include "base/memory.h"

#include <fabricmap/metrics.h>
#include <private/counter_table.h>

enum { BYTES_PER_WORD = 4 };

/* A counter's name in CSV, JSON and metrics, where data is in bytes. NULL past the last. */
static inline const char *counter_key(enum fm_counter counter)
{
    return counter_facts(counter) ? counter_facts(counter)->key : NULL;
}

/* A count in decimal; words become bytes, which can pass 64 bits. Returns the start, in buffer. */
enum { DECIMAL_SIZE = 24 };
const char *counter_decimal(enum fm_counter counter, uint64_t value, char buffer[DECIMAL_SIZE]);

/* Whether the monitor's options select a port. A switch's port 0 must be asked for by number. */
bool is_listed(const struct fm_monitor *monitor, const struct fm_port *port);

/* As fm_fabric_join_planes, but with no view if only some chips of a switch were read. */
bool join_counted_planes(const struct fm_monitor *monitor, struct fm_fabric **joined,
                         struct fm_error *error);

struct counter_row {
    const struct fm_port *port;
    struct fm_count counts[FM_COUNTER_LIMIT];
    double seconds; /* that the growth took; 0 for totals, and where it is unknown */
};

/* False if the port's counters were not read. */
bool counter_row_read(struct counter_row *row, const struct fm_monitor *monitor,
                      const struct fm_port *port, bool growth);

/* Of a row of growth; NaN if unknown. Utilisation is the share of the link's data rate. */
double counter_row_bytes_per_second(const struct counter_row *row, enum fm_counter data);
double counter_row_utilisation(const struct counter_row *row, enum fm_counter data);

/* The sum of the counters of faults, which leaves out waits and what FEC corrected. */
double counter_row_errors(const struct counter_row *row);

/* "symbol_error=3 link_downed=255+", "none", or "" if unknown. */
struct fm_label counter_row_errors_label(const struct counter_row *row);

/* "1.25 GB" or "97.3 Gb/s"; "" for NaN. */
struct fm_label scaled_label(double value, const char *unit);
struct fm_label percent_label(double share);

#endif
