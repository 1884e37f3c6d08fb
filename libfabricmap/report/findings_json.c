#include <fabricmap/report.h>

static void write_place(const struct fm_place *place, struct fm_json *json)
{
    fm_json_object(json, NULL);
    fm_json_text(json, "node", place->node);
    fm_json_guid(json, "guid", place->guid);
    fm_json_integer(json, "port", place->port);
    if (place->panel)
        fm_json_text(json, "panel", place->panel);
    if (place->location)
        fm_json_text(json, "location", place->location);
    if (place->cable)
        fm_json_text(json, "cable", place->cable);
    if (place->port_guid)
        fm_json_guid(json, "port_guid", place->port_guid);
    fm_json_end(json);
}

static void write_places(const char *key, const struct fm_place *place, struct fm_json *json)
{
    fm_json_array(json, key);
    for (; place; place = place->next)
        write_place(place, json);
    fm_json_end(json);
}

static void write_finding(const struct fm_finding *finding, struct fm_json *json)
{
    fm_json_object(json, NULL);
    fm_json_text(json, "code", finding->code);
    fm_json_text(json, "severity", fm_severity_name(finding->severity));
    fm_json_text(json, "message", finding->message);
    fm_json_text(json, "advice", finding->advice);
    write_places("ports", finding->places, json);
    if (finding->affected)
        write_places("affects", finding->affected, json);
    if (finding->touched)
        write_places("touches", finding->touched, json);
    if (*finding->explains) {
        fm_json_array(json, "explains");
        for (const char *const *code = finding->explains; *code; code++)
            fm_json_text(json, NULL, *code);
        fm_json_end(json);
    }
    fm_json_end(json);
}

void fm_report_json(const struct fm_findings *findings, struct fm_json *json)
{
    fm_json_bool(json, "complete", !fm_findings_unread(findings, 0));
    fm_json_array(json, "unread");
    const char *unread;
    for (size_t i = 0; (unread = fm_findings_unread(findings, i)); i++)
        fm_json_text(json, NULL, unread);
    fm_json_end(json);

    fm_json_array(json, "skipped");
    const struct fm_skip *skip;
    for (size_t i = 0; (skip = fm_findings_skipped(findings, i)); i++) {
        fm_json_object(json, NULL);
        fm_json_text(json, "rule", skip->rule);
        fm_json_text(json, "reason", skip->reason);
        fm_json_end(json);
    }
    fm_json_end(json);

    fm_json_integer(json, "silenced", (int64_t)fm_findings_silenced(findings));
    fm_json_array(json, "findings");
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(findings, i)); i++)
        write_finding(finding, json);
    fm_json_end(json);
}
