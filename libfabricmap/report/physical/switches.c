/* Each switch's model, temperatures, fans and power supplies. */
#include "report/order.h"
#include "report/physical/cells.h"

#include <private/chassis.h>
#include <private/each.h>
#include <private/phy.h>
#include <private/phy_report.h>
#include <private/selection.h>
#include <stdlib.h>
#include <sys/param.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

static void json_sensors(struct fm_json *json, const struct chassis *chassis)
{
    json_measure(json, "temperature_c", chassis->chip.celsius);
    json_measure(json, "temperature_peak_c", chassis->chip.peak_celsius);
    json_measure(json, "temperature_limit_c", chassis->chip.limit_celsius);
    fm_json_array(json, "sensors");
    for (unsigned i = 0; i < chassis->sensor_count; i++) {
        fm_json_object(json, NULL);
        fm_json_integer(json, "number", chassis->sensors[i].number);
        json_known_text(json, "name", chassis->sensors[i].name);
        json_measure(json, "temperature_c", chassis->sensors[i].celsius);
        json_measure(json, "temperature_limit_c", chassis->sensors[i].limit_celsius);
        fm_json_end(json);
    }
    fm_json_end(json);
}

static void json_fans_and_supplies(struct fm_json *json, const struct chassis *chassis)
{
    fm_json_array(json, "fans_rpm");
    for (unsigned i = 0; i < chassis->fan_count; i++)
        fm_json_integer(json, NULL, chassis->fans[i].rpm);
    fm_json_end(json);
    fm_json_array(json, "failed_fans");
    for (unsigned i = 0; i < chassis->fan_count; i++)
        if (chassis->fans[i].failed)
            fm_json_integer(json, NULL, chassis->fans[i].number);
    fm_json_end(json);
    fm_json_array(json, "supplies");
    for (unsigned i = 0; i < CHASSIS_SUPPLIES; i++) {
        fm_json_object(json, NULL);
        json_known_text(json, "state", supply_state_name(chassis->supplies[i].state));
        fm_json_integer(json, "watts", chassis->supplies[i].watts);
        json_known_text(json, "part", chassis->supplies[i].part);
        json_known_text(json, "serial", chassis->supplies[i].serial);
        fm_json_end(json);
    }
    fm_json_end(json);
}

static bool write_json(const struct fm_fabric *fabric, const struct node_list *list, FILE *stream,
                       struct fm_error *error)
{
    struct fm_json *json = fm_json_open(stream, error);
    if (!json)
        return false;
    fm_json_gap_keys(json, fabric);
    fm_json_array(json, "switches");
    FOR_EACH_POINTER (node, list->nodes) {
        struct chassis chassis;
        fm_json_object(json, NULL);
        fm_json_text(json, "node", node->name);
        fm_json_guid(json, "guid", node->guid);
        fm_json_bool(json, "offered", chassis_of(node, &chassis));
        json_known_text(json, "product", chassis.product);
        json_known_text(json, "part", chassis.part);
        json_known_text(json, "revision", chassis.revision);
        json_known_text(json, "serial", chassis.serial);
        json_known_text(json, "psid", chassis.psid);
        json_known_text(json, "firmware", chassis.firmware);
        fm_json_integer(json, "uptime_s", chassis.uptime_s);
        json_sensors(json, &chassis);
        json_fans_and_supplies(json, &chassis);
        fm_json_end(json);
    }
    return fm_json_close(json, error);
}

static struct fm_label uptime_label(int64_t seconds)
{
    if (seconds >= DAY)
        return fm_label_format("%" PRId64 "d %" PRId64 "h", seconds / DAY, seconds % DAY / HOUR);
    if (seconds >= HOUR)
        return fm_label_format("%" PRId64 "h %" PRId64 "m", seconds / HOUR,
                               seconds % HOUR / MINUTE);
    return seconds < 0 ? (struct fm_label){""} : amount_or_none(seconds / MINUTE, "m");
}

/* "5400-6100, fan 3 failed" */
static struct fm_label fans_summary(const struct chassis *chassis)
{
    int32_t slowest = INT32_MAX;
    int32_t fastest = FM_UNKNOWN;
    struct fm_label failed = {""};
    for (const struct chassis_fan *fan = chassis->fans; fan < chassis->fans + chassis->fan_count;
         fan++) {
        if (fan->failed) {
            label_append(&failed, ", ", fm_label_format("fan %u failed", fan->number).text);
        } else if (fan->rpm >= 0) {
            slowest = MIN(slowest, fan->rpm);
            fastest = MAX(fastest, fan->rpm);
        }
    }
    struct fm_label label = {""};
    if (fastest >= 0)
        label = fm_label_format("%d-%d", slowest, fastest);
    label_append(&label, ", ", failed.text);
    return label;
}

static struct fm_label supplies_summary(const struct chassis_supply *supplies)
{
    struct fm_label label = {""};
    for (unsigned i = 0; (supplies[0].state || supplies[1].state) && i < CHASSIS_SUPPLIES; i++)
        label_append(&label, ", ",
                     supplies[i].state ? supply_state_name(supplies[i].state) : "unknown");
    return label;
}

static void add_row(struct fm_table *table, const struct fm_node *node, bool csv)
{
    struct chassis chassis;
    chassis_of(node, &chassis);
    add_cell(table, csv ? node->name : fm_node_label(node).text);
    if (csv)
        add_cell(table, fm_guid_label(node->guid).text);
    add_cell(table, chassis.part);
    add_cell(table, chassis.serial);
    add_cell(table, chassis.firmware);
    add_cell(table,
             (csv ? amount_or_none(chassis.uptime_s, "") : uptime_label(chassis.uptime_s)).text);
    bool is_hot = !csv && chassis.chip.celsius >= chassis.chip.limit_celsius;
    add_cell(table, measure_label(chassis.chip.celsius, is_hot ? "!" : "").text);
    add_cell(table, fans_summary(&chassis).text);
    add_cell(table, supplies_summary(chassis.supplies).text);
}

static bool write_table(const struct node_list *list, bool csv, FILE *stream,
                        struct fm_error *error)
{
    static const char *const text_headings[] = {
        "SWITCH", "PART", "SERIAL", "FIRMWARE", "UPTIME", "CHIP_C", "FANS_RPM", "SUPPLIES", NULL};
    static const char *const csv_headings[] = {"node",     "guid",     "part",          "serial",
                                               "firmware", "uptime_s", "temperature_c", "fans_rpm",
                                               "supplies", NULL};
    struct fm_table *table = fm_table_new(csv ? csv_headings : text_headings, error);
    for (size_t i = 0; table && i < list->nodes.count; i++)
        add_row(table, list->nodes.items[i], csv);
    return finish_table(table, csv, stream, error);
}

static void add_detail(struct fm_table *table, const char *name, const char *value)
{
    if (!*value)
        return;
    fm_table_add(table, "  %s", name);
    add_cell(table, value);
}

static void add_sensor(struct fm_table *table, const struct chassis_sensor *sensor)
{
    struct fm_label value = measure_label(sensor->celsius, " C");
    if (!isnan(sensor->peak_celsius))
        label_append(&value, ", at most ", measure_label(sensor->peak_celsius, " so far").text);
    label_append(&value, ", limit ", measure_label(sensor->limit_celsius, "").text);
    if (!isnan(sensor->celsius))
        add_detail(table, sensor_label(sensor).text, value.text);
}

static void add_fans_and_supplies(struct fm_table *table, const struct chassis *chassis)
{
    for (const struct chassis_fan *fan = chassis->fans; fan < chassis->fans + chassis->fan_count;
         fan++) {
        struct fm_label value = amount_or_none(fan->rpm, " rpm");
        label_append(&value, ", ", fan->failed ? "failed" : fan->too_fast ? "too fast" : "");
        add_detail(table, fm_label_format("fan %u", fan->number).text, value.text);
    }
    for (unsigned i = 0; i < CHASSIS_SUPPLIES; i++) {
        const struct chassis_supply *supply = &chassis->supplies[i];
        struct fm_label value = fm_label_format("%s", supply_state_name(supply->state));
        label_append(&value, ", ", amount_or_none(supply->watts, " W").text);
        label_append(&value, ", ", supply->part);
        label_append(&value, ", serial ", supply->serial);
        add_detail(table, fm_label_format("supply %u", i + 1).text, value.text);
    }
}

static bool write_details(const struct fm_node *node, bool is_first, FILE *stream,
                          struct fm_error *error)
{
    struct chassis chassis;
    bool was_read = chassis_of(node, &chassis);
    struct fm_table *table = fm_table_new((const char *[]){"", "", NULL}, error);
    if (!table)
        return false;
    fprintf(stream, "%s%s%s\n", is_first ? "" : "\n", fm_node_label(node).text,
            was_read ? "" : " (not read)");
    fm_table_hide_headings(table);
    add_detail(table, "product", chassis.product);
    add_detail(table, "part", chassis.part);
    add_detail(table, "revision", chassis.revision);
    add_detail(table, "serial", chassis.serial);
    add_detail(table, "PSID", chassis.psid);
    add_detail(table, "firmware", chassis.firmware);
    add_detail(table, "uptime", uptime_label(chassis.uptime_s).text);
    add_sensor(table, &chassis.chip);
    for (unsigned i = 0; i < chassis.sensor_count; i++)
        add_sensor(table, &chassis.sensors[i]);
    add_fans_and_supplies(table, &chassis);
    return finish_table(table, false, stream, error);
}

bool write_switches(const struct fm_fabric *fabric, const struct selection *selection,
                    enum fm_format format, bool details, FILE *stream, struct fm_error *error)
{
    struct node_list list = {0};
    bool ok = list_nodes(&list, fabric, error);
    size_t kept = 0;
    for (size_t i = 0; i < list.nodes.count; i++)
        if (list.nodes.items[i]->type == FM_NODE_SWITCH &&
            selection_has_node(selection, list.nodes.items[i]))
            list.nodes.items[kept++] = list.nodes.items[i];
    list.nodes.count = kept;

    if (format == FM_FORMAT_JSON)
        ok = ok && write_json(fabric, &list, stream, error);
    else if (format == FM_FORMAT_CSV || !details)
        ok = ok && write_table(&list, format == FM_FORMAT_CSV, stream, error);
    else
        for (size_t i = 0; ok && i < list.nodes.count; i++)
            ok = write_details(list.nodes.items[i], i == 0, stream, error);
    free(list.nodes.items);
    return ok;
}
