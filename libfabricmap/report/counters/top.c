/* The busiest and the most faulty links. */
#include "report/counters/rows.h"
#include "report/order.h"

#include <fabricmap/table.h>

#include <math.h>
#include <stdlib.h>

struct ranked {
    const struct fm_port *port;
    double score;
};

struct ranking {
    ARRAY(struct ranked) entries;
};

struct top {
    const struct fm_monitor *monitor;
    size_t rows;
    struct ranking busy, faulty;
    size_t ports;
    double bytes_per_second;
};

static int highest_first(const void *left, const void *right)
{
    const struct ranked *a = left;
    const struct ranked *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score)
                                : compare_ports_by_name(a->port, b->port);
}

static bool enter(struct ranking *ranking, const struct fm_port *port, double score)
{
    return !(score > 0) || ARRAY_PUSH(ranking->entries, (struct ranked){port, score});
}

/* What a port sends, its peer receives, so sending alone ranks each direction once. */
static bool rank(struct top *top, const struct fm_fabric *fabric)
{
    struct counter_row row;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        if (!is_listed(top->monitor, port) || !counter_row_read(&row, top->monitor, port, true))
            continue;
        double sent = counter_row_bytes_per_second(&row, FM_COUNTER_TRANSMIT_DATA);
        top->ports++;
        top->bytes_per_second += isnan(sent) || port->node->type == FM_NODE_SWITCH ? 0 : sent;
        if (!enter(&top->busy, port, sent) || !enter(&top->faulty, port, counter_row_errors(&row)))
            return false;
    }
    ARRAY_SORT(top->busy.entries, highest_first);
    ARRAY_SORT(top->faulty.entries, highest_first);
    return true;
}

static bool write_ranking(const struct top *top, bool busy, FILE *stream, struct fm_error *error)
{
    static const char *const busy_headings[] = {"BUSIEST", "SENDS TO", "RATE",
                                                "USED",    "WAITS",    NULL};
    static const char *const faulty_headings[] = {"MOST FAULTY", "PEER", "NEW ERRORS", NULL};
    const struct ranking *ranking = busy ? &top->busy : &top->faulty;
    if (!ranking->entries.count) {
        fputs(busy ? "\nNo traffic.\n" : "\nNo new errors.\n", stream);
        return true;
    }
    struct fm_table *table = fm_table_new(busy ? busy_headings : faulty_headings, error);
    if (!table)
        return false;
    for (size_t i = 0; i < ranking->entries.count && i < top->rows; i++) {
        const struct ranked *entry = &ranking->entries.items[i];
        struct counter_row row;
        counter_row_read(&row, top->monitor, entry->port, true);
        fm_table_add(table, "%s", fm_port_label(entry->port).text);
        fm_table_add(table, "%s", entry->port->peer ? fm_port_label(entry->port->peer).text : "");
        if (!busy) {
            fm_table_add(table, "%s", counter_row_errors_label(&row).text);
            continue;
        }
        struct fm_count waits = row.counts[FM_COUNTER_TRANSMIT_WAIT];
        fm_table_add(table, "%s", scaled_label(8 * entry->score, "b/s").text);
        fm_table_add(table, "%s",
                     percent_label(counter_row_utilisation(&row, FM_COUNTER_TRANSMIT_DATA)).text);
        fm_table_add(table, "%s",
                     waits.bits ? fm_label_format("%ju", (uintmax_t)waits.value).text : "");
    }
    fputc('\n', stream);
    bool ok = fm_table_write_text(table, stream, error);
    fm_table_free(table);
    return ok;
}

static void write_summary(const struct top *top, const struct fm_sweep *sweep, FILE *stream)
{
    size_t down = 0;
    for (const struct fm_seen_link *link = NULL; (link = fm_monitor_next_link(top->monitor, link));)
        down += link->up == 0;
    fprintf(stream, "%zu ports in %.2f s; hosts send %s; links gone down: %zu; failed reads: %zu\n",
            top->ports, sweep->seconds, scaled_label(8 * top->bytes_per_second, "b/s").text, down,
            fm_fabric_gap_count(sweep->fabric));
}

bool fm_report_top(const struct fm_monitor *monitor, size_t rows, FILE *stream,
                   struct fm_error *error)
{
    const struct fm_sweep *sweep = fm_monitor_latest(monitor);
    if (!sweep->fabric)
        return fm_fail(error, FM_ERROR_INPUT, "no sweep has succeeded");
    struct top top = {.monitor = monitor, .rows = rows};
    struct fm_fabric *joined;
    bool ok = join_counted_planes(monitor, &joined, error) &&
              (rank(&top, joined ? joined : sweep->fabric) || fm_fail_memory(error));
    if (ok)
        write_summary(&top, sweep, stream);
    ok =
        ok && write_ranking(&top, true, stream, error) && write_ranking(&top, false, stream, error);
    free(top.busy.entries.items);
    free(top.faulty.entries.items);
    fm_fabric_free(joined);
    return ok;
}
