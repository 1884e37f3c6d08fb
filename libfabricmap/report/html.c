/* The data of the page. page/data.js reads it; nothing else may rely on its form. */
#include <fabricmap/html.h>

#include "base/memory.h"
#include "model/findings.h"
#include "model/planes.h"
#include "report/html_fabric.h"
#include "report/page.h"

#include <fabricmap/report.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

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

/* Its node's index or, if the fabric lacks that, its label; and its port. */
static void write_place(const struct fm_place *place, const struct fm_fabric *fabric,
                        const struct fm_fabric *joined, struct fm_json *json)
{
    const struct fm_node *node = fabric ? node_at(fabric, place) : NULL;
    const struct fm_port *port = node ? fm_node_port(node, (unsigned)place->port) : NULL;
    node = node ? node_in_view(joined, node) : NULL;
    port = port ? port_in_view(joined, port) : NULL;
    if (node)
        fm_json_integer(json, NULL, node->index);
    else
        fm_json_text(json, NULL, place->label);
    fm_json_integer(json, NULL, port ? port->number : place->port);
}

static void write_places(const struct fm_findings *findings, const struct fm_fabric *fabric,
                         const struct fm_fabric *joined, struct fm_json *json)
{
    fm_json_array(json, "places");
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(findings, i)); i++) {
        fm_json_array(json, NULL);
        for (const struct fm_place *place = finding->places; place; place = place->next) {
            fm_json_array(json, NULL);
            write_place(place, fabric, joined, json);
            fm_json_bool(json, NULL, place_is_joined(place));
            if (place_joined_to(place))
                write_place(place_joined_to(place), fabric, joined, json);
            fm_json_end(json);
        }
        fm_json_end(json);
    }
    fm_json_end(json);
}

static void write_about(const struct fm_html_about *about, struct fm_json *json)
{
    fm_json_text(json, "title", about->title);
    fm_json_text(json, "version", fm_version());
    fm_json_text(json, "summary", about->summary);
    fm_json_array(json, "about");
    for (const struct fm_html_fact *fact = about->facts; fact && fact->name; fact++) {
        fm_json_array(json, NULL);
        fm_json_text(json, NULL, fact->name);
        fm_json_text(json, NULL, fact->value);
        fm_json_end(json);
    }
    fm_json_end(json);
}

static bool write_data(const struct fm_findings *findings, const struct fm_fabric *fabric,
                       const struct fm_html_about *about, FILE *stream, struct fm_error *error)
{
    struct fm_fabric *joined = NULL;
    if (fabric && !fm_fabric_join_planes(fabric, &joined, error))
        return false;
    struct fm_json *json = fm_json_open(stream, error);
    if (!json) {
        fm_fabric_free(joined);
        return false;
    }
    write_about(about, json);
    fm_json_integer(json, "read_us", fabric ? fm_fabric_time(fabric) : FM_UNKNOWN);
    fm_json_integer(json, "made_us", time(NULL) * INT64_C(1000000));
    fm_json_text(json, "verdict", fm_report_verdict(findings).text);
    fm_report_json(findings, json);
    write_places(findings, fabric, joined, json);
    bool ok = !fabric || html_write_fabric(joined ? joined : fabric, json, error);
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

bool fm_report_html_about(const struct fm_findings *findings, const struct fm_fabric *fabric,
                          const struct fm_html_about *about, FILE *stream, struct fm_error *error)
{
    struct fm_html_about given;
    sized_copy(&given, sizeof given, about);
    char *data = NULL;
    size_t length;
    FILE *memory = open_memstream(&data, &length);
    if (!memory)
        return fm_fail_memory(error);
    bool ok = write_data(findings, fabric, &given, memory, error);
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

bool fm_report_html(const struct fm_findings *findings, const struct fm_fabric *fabric,
                    const char *title, FILE *stream, struct fm_error *error)
{
    return fm_report_html_about(findings, fabric, &FM_INIT(fm_html_about, .title = title), stream,
                                error);
}
