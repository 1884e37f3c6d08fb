/* The data of the page. page/data.js reads it; nothing else may rely on its form. */
#include <fabricmap/html.h>

#include "model/planes.h"
#include "model/tiers.h"
#include "report/page.h"

#include <fabricmap/report.h>
#include <private/panel.h>
#include <stdlib.h>
#include <string.h>

static const char *state_of(const struct fm_port *port)
{
    return fm_port_is_up(port) ? fm_port_state_name(fm_link_state(port))
                               : fm_physical_state_name(port->physical_state);
}

static void write_addresses(const struct fm_node *node, struct fm_json *json)
{
    fm_json_array(json, "addresses");
    for (unsigned number = 0; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        if (!port || port != fm_port_end_port(port))
            continue;
        fm_json_array(json, NULL);
        fm_json_integer(json, NULL, number);
        fm_json_integer(json, NULL, fm_port_has_lid(port) ? port->lid : FM_UNKNOWN);
        fm_json_guid(json, NULL, port->guid == node->guid ? 0 : port->guid);
        fm_json_end(json);
    }
    fm_json_end(json);
}

/* The label of each port from 1 up, if the panel does not show their numbers. */
static void write_panel(const struct fm_node *node, struct fm_json *json)
{
    if (!node->port_count || !*panel_text(fm_node_port(node, 1)).text)
        return;
    fm_json_array(json, "panel");
    for (unsigned number = 1; number <= node->port_count; number++)
        fm_json_text(json, NULL, panel_text(fm_node_port(node, number)).text);
    fm_json_end(json);
}

static void write_node(const struct fm_node *node, unsigned tier, struct fm_json *json)
{
    fm_json_object(json, NULL);
    fm_json_text(json, "name", fm_node_label(node).text);
    fm_json_guid(json, "guid", node->guid);
    fm_json_text(json, "type",
                 fm_node_is_aggregation(node) ? "aggregation node" : fm_node_type_name(node->type));
    fm_json_integer(json, "tier", tier);
    fm_json_integer(json, "ports", node->port_count);
    write_addresses(node, json);
    write_panel(node, json);
    fm_json_end(json);
}

/* A row is short, since there can be 100,000: node, port, state, rate and, if linked, the peer. */
static void write_port(const struct fm_port *port, struct fm_json *json)
{
    struct fm_rate rate = fm_link_rate(port);
    fm_json_array(json, NULL);
    fm_json_integer(json, NULL, port->node->index);
    fm_json_integer(json, NULL, port->number);
    fm_json_text(json, NULL, state_of(port));
    fm_json_text(json, NULL, rate.lanes || rate.speed ? fm_rate_label(rate).text : NULL);
    if (port->peer) {
        fm_json_integer(json, NULL, port->peer->node->index);
        fm_json_integer(json, NULL, port->peer->number);
    }
    fm_json_end(json);
}

static bool write_fabric(const struct fm_fabric *fabric, struct fm_json *json,
                         struct fm_error *error)
{
    uint8_t *tiers = fabric_tiers(fabric);
    if (!tiers)
        return fm_fail_memory(error);
    fm_json_integer(json, "time", fm_fabric_time(fabric));
    fm_json_array(json, "nodes");
    for (size_t i = 0; i < fm_fabric_node_count(fabric); i++)
        write_node(fm_fabric_node(fabric, i), tiers[i], json);
    fm_json_end(json);
    free(tiers);

    fm_json_array(json, "ports");
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_link(fabric, port));)
        write_port(port, json);
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));)
        if (port->number && !port->peer && state_of(port))
            write_port(port, json);
    fm_json_end(json);
    return true;
}

/* A place may come from a plan or an older fabric, so its index counts only if the GUID agrees. */
static const struct fm_node *node_at(const struct fm_fabric *fabric, const struct fm_place *place)
{
    const struct fm_node *node =
        place->node_index < 0 ? NULL : fm_fabric_node(fabric, place->node_index);
    if (node && node->guid == place->guid)
        return node;
    node = place->guid ? fm_fabric_next_with_guid(fabric, place->guid, NULL) : NULL;
    return node && !fm_fabric_next_with_guid(fabric, place->guid, node) ? node : NULL;
}

/* For each finding, the node of each of its places. */
static void write_places(const struct fm_findings *findings, const struct fm_fabric *fabric,
                         const struct fm_fabric *joined, struct fm_json *json)
{
    fm_json_array(json, "places");
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(findings, i)); i++) {
        fm_json_array(json, NULL);
        for (const struct fm_place *place = finding->places; place; place = place->next) {
            const struct fm_node *node = fabric ? node_at(fabric, place) : NULL;
            node = node ? node_in_view(joined, node) : NULL;
            fm_json_integer(json, NULL, node ? (int64_t)node->index : FM_UNKNOWN);
        }
        fm_json_end(json);
    }
    fm_json_end(json);
}

static bool write_data(const struct fm_findings *findings, const struct fm_fabric *fabric,
                       const char *title, FILE *stream, struct fm_error *error)
{
    struct fm_fabric *joined = NULL;
    if (fabric && !fm_fabric_join_planes(fabric, &joined, error))
        return false;
    struct fm_json *json = fm_json_open(stream, error);
    if (!json) {
        fm_fabric_free(joined);
        return false;
    }
    fm_json_text(json, "title", title);
    fm_json_text(json, "version", fm_version());
    fm_json_text(json, "verdict", fm_report_verdict(findings).text);
    fm_report_json(findings, json);
    write_places(findings, fabric, joined, json);
    bool ok = !fabric || write_fabric(joined ? joined : fabric, json, error);
    fm_fabric_free(joined);
    return fm_json_close(json, error) && ok;
}

/* Only a '<' can end a script element, and JSON has one only inside a string. */
static void put_script_text(const char *json, FILE *stream)
{
    for (const char *bracket; (bracket = strchr(json, '<')); json = bracket + 1) {
        fwrite(json, 1, bracket - json, stream);
        fputs("\\u003c", stream);
    }
    fputs(json, stream);
}

bool fm_report_html(const struct fm_findings *findings, const struct fm_fabric *fabric,
                    const char *title, FILE *stream, struct fm_error *error)
{
    char *data = NULL;
    size_t length;
    FILE *memory = open_memstream(&data, &length);
    if (!memory)
        return fm_fail_memory(error);
    bool ok = write_data(findings, fabric, title, memory, error);
    bool lost = ferror(memory);
    if (fclose(memory) != 0 || lost || !data)
        ok = fm_fail_memory(error);
    else if (ok) {
        fputs((const char *)page_before_data, stream);
        put_script_text(data, stream);
        fputs((const char *)page_after_data, stream);
    }
    free(data);
    return ok;
}
