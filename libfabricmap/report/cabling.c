/* The outcome of a cabling check: a summary, the work list, and what changed since the last. */
#include "model/work_list.h"

#include <private/cells.h>
#include <private/each.h>
#include <private/labels.h>

static const struct {
    const char *key;   /* in JSON and CSV */
    const char *words; /* after a number */
} outcomes[CABLE_OUTCOMES] = {
    [CABLE_IN_PLACE] = {"in_place", "in place"},
    [CABLE_SWAPPED] = {"swapped", "swapped"},
    [CABLE_MISWIRED] = {"miswired", "miswired"},
    [CABLE_MISSING] = {"missing", "missing"},
    [CABLE_WRONG_RATE] = {"wrong_rate", "at another rate"},
    [CABLE_IN_CONFLICT] = {"in_conflict", "in conflict"},
    [CABLE_UNCHECKED] = {"unchecked", "unchecked"},
    [CABLE_UNPLANNED] = {"unplanned", "unplanned"},
};

struct fm_label fm_report_cabling_summary(const struct fm_cabling *cabling)
{
    struct fm_label summary =
        fm_label_format("%s planned", count_label(cabling->planned, "cable").text);
    const char *separator = ":";
    for (int outcome = CABLE_IN_PLACE; outcome <= CABLE_UNPLANNED; outcome++) {
        if (!cabling->counts[outcome] && (outcome != CABLE_IN_PLACE || !cabling->has_fabric))
            continue;
        summary = fm_label_format("%s%s %zu %s", summary.text,
                                  outcome == CABLE_UNPLANNED ? "; and" : separator,
                                  cabling->counts[outcome], outcomes[outcome].words);
        separator = ",";
    }
    return summary;
}

static void add_port(struct fm_table *table, const struct work_port *port)
{
    add_cell(table, port->node);
    add_cell(table, port->port > 0 ? fm_label_format("%d", port->port).text : "");
    add_cell(table, port->panel);
    add_cell(table, port->location);
}

bool fm_report_cabling_csv(const struct fm_cabling *cabling, FILE *stream, struct fm_error *error)
{
    static const char *const headings[] = {"job",           "problem",
                                           "node",          "port",
                                           "panel",         "location",
                                           "planned_node",  "planned_port",
                                           "planned_panel", "planned_location",
                                           "found_node",    "found_port",
                                           "found_panel",   "found_location",
                                           "action",        "plan_row",
                                           "cable_id",      NULL};
    struct fm_table *table = fm_table_new(headings, error);
    for (size_t i = 0; table && i < cabling->work.count; i++) {
        const struct work_item *item = &cabling->work.items[i];
        fm_table_add(table, "%u", item->job);
        add_cell(table, outcomes[item->outcome].key);
        add_port(table, &item->from);
        add_port(table, &item->planned);
        add_port(table, &item->found);
        add_cell(table, item->action);
        add_cell(table, item->row);
        add_cell(table, item->id);
    }
    return finish_table(table, true, stream, error);
}

static void write_port(struct fm_json *json, const char *key, const struct work_port *port)
{
    if (!json_object_if(json, key, port->node))
        return;
    fm_json_text(json, "node", port->node);
    fm_json_guid(json, "guid", port->guid);
    fm_json_integer(json, "port", port->port);
    fm_json_text(json, "panel", port->panel);
    fm_json_text(json, "location", port->location);
    fm_json_end(json);
}

static void write_item(struct fm_json *json, const struct work_item *item)
{
    fm_json_object(json, NULL);
    fm_json_integer(json, "job", item->job);
    fm_json_text(json, "problem", outcomes[item->outcome].key);
    write_port(json, "from", &item->from);
    write_port(json, "planned", &item->planned);
    write_port(json, "found", &item->found);
    fm_json_text(json, "action", item->action);
    fm_json_text(json, "plan_row", item->row);
    fm_json_text(json, "cable_id", item->id);
    fm_json_end(json);
}

void fm_report_cabling_json(const struct fm_cabling *cabling, struct fm_json *json)
{
    fm_json_object(json, "summary");
    fm_json_integer(json, "planned", (int64_t)cabling->planned);
    for (int outcome = CABLE_IN_PLACE; outcome <= CABLE_UNPLANNED; outcome++)
        fm_json_integer(json, outcomes[outcome].key,
                        cabling->has_fabric || outcome == CABLE_IN_CONFLICT
                            ? (int64_t)cabling->counts[outcome]
                            : FM_UNKNOWN);
    fm_json_end(json);

    fm_json_array(json, "inferred");
    FOR_EACH_ITEM (inference, cabling->inferences) {
        fm_json_object(json, NULL);
        fm_json_text(json, "planned", inference->planned);
        fm_json_text(json, "node", inference->node);
        fm_json_guid(json, "guid", inference->guid);
        fm_json_text(json, "by", inference->basis);
        fm_json_end(json);
    }
    fm_json_end(json);

    fm_json_array(json, "labels");
    FOR_EACH_ITEM (learnt, cabling->labels) {
        fm_json_object(json, NULL);
        fm_json_text(json, "label", learnt->label);
        fm_json_text(json, "means", learnt->meaning);
        fm_json_integer(json, "count", (int64_t)learnt->count);
        fm_json_end(json);
    }
    fm_json_end(json);

    fm_json_array(json, "work");
    FOR_EACH_ITEM (item, cabling->work)
        write_item(json, item);
    fm_json_end(json);
}

static size_t write_change(const char *change, const struct work_item *item, bool with_action,
                           FILE *stream)
{
    const struct work_port *far = item->planned.node ? &item->planned : &item->found;
    if (stream)
        fprintf(stream, "%s: %s%s to %s%s%s\n", change, cable_id_words(item->id).text,
                item->from.words, far->words, with_action ? ". " : "",
                with_action ? item->action : "");
    return 1;
}

static bool is_unchanged(const struct work_item *before, const struct work_item *after)
{
    return before && before->outcome == after->outcome && before->found.guid == after->found.guid &&
           before->found.port == after->found.port;
}

size_t fm_report_cabling_changes(const struct fm_cabling *before, const struct fm_cabling *after,
                                 FILE *stream)
{
    size_t count = 0;
    FOR_EACH_ITEM (item, before->work)
        if (!work_list_find(after, item->key))
            count +=
                write_change(item->outcome == CABLE_UNPLANNED ? "no longer unplanned" : "mended",
                             item, false, stream);
    FOR_EACH_ITEM (item, after->work)
        if (!is_unchanged(work_list_find(before, item->key), item))
            count += write_change(fm_label_format("now %s", outcomes[item->outcome].words).text,
                                  item, true, stream);
    return count;
}
