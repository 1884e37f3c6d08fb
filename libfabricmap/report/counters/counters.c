/* Counters as text, CSV and JSON. */
#include "model/planes.h"
#include "report/counters/rows.h"
#include "report/order.h"

#include <fabricmap/table.h>
#include <private/lost_links.h>
#include <private/panel.h>

#include <math.h>
#include <stdlib.h>

static const enum fm_counter directions[] = {FM_COUNTER_TRANSMIT_DATA, FM_COUNTER_RECEIVE_DATA};
static const char *const rate_keys[] = {"transmit_bytes_per_second", "receive_bytes_per_second"};
static const char *const utilisation_keys[] = {"transmit_utilisation", "receive_utilisation"};

struct listing {
    const struct fm_monitor *monitor;
    const struct fm_fabric *fabric;
    struct fm_counter_view view;
    ARRAY(const struct fm_port *) ports;
};

static bool collect(struct listing *listing)
{
    struct counter_row row;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(listing->fabric, port));) {
        if (listing->view.port ? port != listing->view.port : !is_listed(listing->monitor, port))
            continue;
        if (counter_row_read(&row, listing->monitor, port, listing->view.growth) &&
            (!listing->view.only_errors || counter_row_errors(&row) > 0) &&
            !ARRAY_PUSH(listing->ports, port))
            return false;
    }
    ARRAY_SORT(listing->ports, compare_listed_ports);
    return true;
}

static struct counter_row row_at(const struct listing *listing, size_t index)
{
    struct counter_row row;
    counter_row_read(&row, listing->monitor, listing->ports.items[index], listing->view.growth);
    return row;
}

static const char *count_text(const struct counter_row *row, enum fm_counter counter,
                              char buffer[DECIMAL_SIZE])
{
    struct fm_count count = row->counts[counter];
    return count.bits ? counter_decimal(counter, count.value, buffer) : "";
}

static void write_json_row(struct fm_json *json, const struct counter_row *row, bool growth)
{
    fm_json_object(json, NULL);
    fm_json_port_keys(json, row->port);
    fm_json_integer(json, "lid", row->port->lid);
    fm_json_rate_keys(json, fm_link_rate(row->port));
    if (row->port->peer) {
        fm_json_object(json, "peer");
        fm_json_port_keys(json, row->port->peer);
        fm_json_end(json);
    } else {
        fm_json_null(json, "peer");
    }
    for (size_t way = 0; growth && way < COUNT_OF(directions); way++) {
        fm_json_real(json, rate_keys[way], counter_row_bytes_per_second(row, directions[way]));
        fm_json_real(json, utilisation_keys[way], counter_row_utilisation(row, directions[way]));
    }
    if (growth)
        fm_json_real(json, "seconds", row->seconds > 0 ? row->seconds : NAN);
    fm_json_object(json, growth ? "growth" : "counters");
    char buffer[DECIMAL_SIZE];
    for (enum fm_counter counter = 1; counter_key(counter); counter++) {
        struct fm_count count = row->counts[counter];
        fm_json_text(json, counter_key(counter),
                     count.bits ? counter_decimal(counter, count.value, buffer) : NULL);
    }
    fm_json_end(json);
    fm_json_array(json, "saturated");
    for (enum fm_counter counter = 1; counter_key(counter); counter++)
        if (row->counts[counter].saturated)
            fm_json_text(json, NULL, counter_key(counter));
    fm_json_end(json);
    fm_json_end(json);
}

static void write_lost_links(struct fm_json *json, const struct listing *listing)
{
    const struct fm_port *only = listing->view.port ? port_beneath(listing->view.port) : NULL;
    fm_json_array(json, "went_down");
    for (const struct fm_seen_link *link = NULL;
         (link = lost_link_next(listing->monitor, only, link));) {
        fm_json_object(json, NULL);
        fm_json_port_keys(json, link->went_down);
        fm_json_object(json, "peer");
        fm_json_text(json, "node", lost_link_peer(link)->node);
        fm_json_integer(json, "port", lost_link_peer(link)->port);
        fm_json_guid(json, "port_guid", lost_link_peer(link)->guid);
        fm_json_end(json);
        fm_json_end(json);
    }
    fm_json_end(json);
}

static bool write_json(const struct listing *listing, FILE *stream, struct fm_error *error)
{
    struct fm_json *json = fm_json_open(stream, error);
    if (!json)
        return false;
    fm_json_gap_keys(json, listing->fabric);
    if (listing->view.growth)
        write_lost_links(json, listing);
    fm_json_array(json, "ports");
    for (size_t i = 0; i < listing->ports.count; i++) {
        struct counter_row row = row_at(listing, i);
        write_json_row(json, &row, listing->view.growth);
    }
    return fm_json_close(json, error);
}

static void add_real(struct fm_table *table, int decimals, double value)
{
    fm_table_add(table, "%s", isnan(value) ? "" : fm_label_format("%.*f", decimals, value).text);
}

static void add_csv_row(struct fm_table *table, const struct counter_row *row, bool growth)
{
    const struct fm_port *peer = row->port->peer;
    fm_table_add(table, "%s", row->port->node->name);
    fm_table_add(table, "%s",
                 row->port->node->guid ? fm_guid_label(row->port->node->guid).text : "");
    fm_table_add(table, "%u", row->port->number);
    fm_table_add(table, "%s", peer ? peer->node->name : "");
    add_real(table, 0, peer ? (double)peer->number : NAN);
    struct fm_label saturated = {""};
    for (enum fm_counter counter = 1; counter_key(counter); counter++) {
        fm_table_add(table, "%s", count_text(row, counter, (char[DECIMAL_SIZE]){0}));
        if (row->counts[counter].saturated)
            saturated = fm_label_format("%s%s%s", saturated.text, *saturated.text ? " " : "",
                                        counter_key(counter));
    }
    fm_table_add(table, "%s", saturated.text);
    for (size_t way = 0; growth && way < COUNT_OF(directions); way++) {
        add_real(table, 0, counter_row_bytes_per_second(row, directions[way]));
        add_real(table, 4, counter_row_utilisation(row, directions[way]));
    }
    if (growth)
        add_real(table, 3, row->seconds > 0 ? row->seconds : NAN);
}

static struct fm_table *new_csv_table(bool growth, struct fm_error *error)
{
    const char *headings[2 * FM_COUNTER_LIMIT] = {"node", "guid", "port", "peer_node", "peer_port"};
    size_t count = 5;
    for (enum fm_counter counter = 1; counter_key(counter); counter++)
        headings[count++] = counter_key(counter);
    headings[count++] = "saturated";
    for (size_t way = 0; growth && way < COUNT_OF(directions); way++) {
        headings[count++] = rate_keys[way];
        headings[count++] = utilisation_keys[way];
    }
    headings[count] = growth ? "seconds" : NULL;
    return fm_table_new(headings, error);
}

static struct fm_label data_label(const struct counter_row *row, enum fm_counter data, bool growth)
{
    struct fm_count count = row->counts[data];
    if (!count.bits)
        return (struct fm_label){""};
    if (!growth)
        return fm_label_format("%s%s", scaled_label((double)count.value * BYTES_PER_WORD, "B").text,
                               count.saturated ? "+" : "");
    return fm_label_format("%s %s",
                           scaled_label(8 * counter_row_bytes_per_second(row, data), "b/s").text,
                           percent_label(counter_row_utilisation(row, data)).text);
}

static void add_text_row(struct fm_table *table, const struct counter_row *row, bool growth)
{
    const struct fm_port *port = row->port;
    fm_table_add(table, "%s", fm_node_label(port->node).text);
    fm_table_add(table, "%s", port_number_label(port).text);
    fm_table_add(table, "%s", port->peer ? fm_port_label(port->peer).text : "");
    for (size_t way = 0; way < COUNT_OF(directions); way++)
        fm_table_add(table, "%s", data_label(row, directions[way], growth).text);
    fm_table_add(table, "%s", count_text(row, FM_COUNTER_TRANSMIT_WAIT, (char[DECIMAL_SIZE]){0}));
    fm_table_add(table, "%s", counter_row_errors_label(row).text);
}

static void add_each_counter(struct fm_table *table, const struct counter_row *row, bool growth)
{
    for (enum fm_counter counter = 1; counter_key(counter); counter++) {
        struct fm_count count = row->counts[counter];
        if (!count.bits && !count.saturated &&
            (!growth || !fm_port_counter(row->port, counter).bits))
            continue;
        struct fm_label note =
            counts_words(counter) ? data_label(row, counter, growth) : (struct fm_label){""};
        if (count.saturated)
            note = fm_label_format("saturated");
        fm_table_add(table, "%s", counter_key(counter));
        fm_table_add(table, *note.text ? "%s (%s)" : "%s%s",
                     count_text(row, counter, (char[DECIMAL_SIZE]){0}), note.text);
    }
}

static bool write_table(const struct listing *listing, FILE *stream, struct fm_error *error)
{
    const struct fm_counter_view *view = &listing->view;
    struct fm_table *table;
    void (*add_row)(struct fm_table *, const struct counter_row *, bool);
    if (view->format == FM_FORMAT_CSV) {
        table = new_csv_table(view->growth, error);
        add_row = add_csv_row;
    } else if (view->port) {
        struct fm_label peer = view->port->peer
                                   ? fm_label_format("to %s", fm_port_label(view->port->peer).text)
                                   : fm_label_format("no link");
        table =
            fm_table_new((const char *[]){fm_port_label(view->port).text, peer.text, NULL}, error);
        add_row = add_each_counter;
    } else {
        table = fm_table_new(
            (const char *[]){"NODE", "PORT", "PEER", "SENT", "RECEIVED", "WAITS", "ERRORS", NULL},
            error);
        add_row = add_text_row;
    }
    if (!table)
        return false;
    if (view->no_heading)
        fm_table_hide_headings(table);
    for (size_t i = 0; i < listing->ports.count; i++) {
        struct counter_row row = row_at(listing, i);
        add_row(table, &row, view->growth);
    }
    bool ok = (view->format == FM_FORMAT_CSV ? fm_table_write_csv
                                             : fm_table_write_text)(table, stream, error);
    fm_table_free(table);
    return ok;
}

bool fm_report_counters(const struct fm_monitor *monitor, const struct fm_counter_view *view,
                        FILE *stream, struct fm_error *error)
{
    struct listing listing = {.monitor = monitor, .fabric = fm_monitor_latest(monitor)->fabric};
    sized_copy(&listing.view, sizeof listing.view, view);
    if (!listing.fabric)
        return fm_fail(error, FM_ERROR_INPUT, "no sweep has succeeded");
    struct fm_fabric *joined = NULL;
    if (!listing.view.planes && !join_counted_planes(monitor, &joined, error))
        return false;
    listing.fabric = joined ? joined : listing.fabric;
    listing.view.port = listing.view.port ? port_in_view(joined, listing.view.port) : NULL;
    bool ok =
        (collect(&listing) || fm_fail_memory(error)) &&
        (listing.view.format == FM_FORMAT_JSON ? write_json : write_table)(&listing, stream, error);
    free(listing.ports.items);
    fm_fabric_free(joined);
    return ok;
}
