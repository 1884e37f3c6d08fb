#include <fabricmap/report.h>

#include "report/order.h"

#include <private/cells.h>
#include <private/each.h>
#include <private/panel.h>

#include <stdlib.h>

static bool write_json(const struct link_list *list, const struct fm_fabric *fabric, FILE *stream,
                       struct fm_error *error)
{
    struct fm_json *json = fm_json_open(stream, error);
    if (!json)
        return false;
    fm_json_gap_keys(json, fabric);
    fm_json_array(json, "links");
    FOR_EACH_POINTER (end, list->ends) {
        fm_json_object(json, NULL);
        fm_json_array(json, "ports");
        json_link_end(json, NULL, end);
        json_link_end(json, NULL, end->peer);
        fm_json_end(json);
        fm_json_rate_keys(json, fm_link_rate(end));
        fm_json_text(json, "state", fm_port_state_name(fm_link_state(end)));
        fm_json_end(json);
    }
    return fm_json_close(json, error);
}

static void add_end(struct fm_table *table, const struct fm_port *port, bool csv)
{
    if (csv) {
        add_cell(table, port->node->name);
        add_guid(table, port->node->guid);
        fm_table_add(table, "%u", port->number);
    } else {
        add_cell(table, fm_node_label(port->node).text);
        add_cell(table, port_number_label(port).text);
    }
    add_number(table, port->lid);
}

static bool write_table(const struct link_list *list, bool csv, FILE *stream,
                        struct fm_error *error)
{
    static const char *const text_headings[] = {"NODE", "PORT",  "LID",   "PEER",  "PORT",
                                                "LID",  "WIDTH", "SPEED", "STATE", NULL};
    static const char *const csv_headings[] = {"node",      "guid",      "port",      "lid",
                                               "peer_node", "peer_guid", "peer_port", "peer_lid",
                                               "width",     "speed",     "state",     NULL};
    struct fm_table *table = fm_table_new(csv ? csv_headings : text_headings, error);
    for (size_t i = 0; table && i < list->ends.count; i++) {
        const struct fm_port *end = list->ends.items[i];
        struct fm_rate rate = fm_link_rate(end);
        add_end(table, end, csv);
        add_end(table, end->peer, csv);
        add_cell(table, rate.lanes || rate.width_code ? fm_width_label(rate).text : "");
        add_cell(table, rate.speed || rate.speed_code ? fm_speed_label(rate).text : "");
        add_cell(table, fm_port_state_name(fm_link_state(end)));
    }
    return finish_table(table, csv, stream, error);
}

bool fm_report_links(const struct fm_fabric *fabric, fm_link_selector *select, void *user,
                     enum fm_format format, FILE *stream, struct fm_error *error)
{
    struct link_list list = {0};
    bool ok =
        list_links(&list, fabric, select, user, error) &&
        (format == FM_FORMAT_JSON ? write_json(&list, fabric, stream, error)
                                  : write_table(&list, format == FM_FORMAT_CSV, stream, error));
    free(list.ends.items);
    return ok;
}
