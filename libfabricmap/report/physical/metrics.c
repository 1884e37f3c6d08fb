/* The physical layer for Prometheus. A switch's chassis has the names of infiniband_exporter. */
#include "report/counters/exposition.h"
#include "report/physical/cells.h"

#include "base/memory.h"

#include <private/chassis.h>
#include <private/each.h>
#include <private/phy.h>
#include <private/phy_report.h>
#include <stdlib.h>
#include <string.h>

struct sampled_port {
    const struct fm_port *port;
    struct phy phy;
};

struct sampled_node {
    const struct fm_port *port; /* that has its GUID */
    struct chassis chassis;
};

struct sampling {
    struct exposition out;
    ARRAY(struct sampled_port) ports;
    ARRAY(struct sampled_node) nodes;
};

static void family(struct sampling *sampling, const char *name, const char *help)
{
    metric_family(&sampling->out, fm_label_format("%s", name), help);
}

static void begin_port(struct exposition *out, const struct fm_port *port)
{
    metric_begin(out);
    metric_label_guid(out, "guid", port->guid);
    metric_label_number(out, "port", port->number);
    metric_label(out, "node", port->node->name);
}

static double known(int64_t count)
{
    return count < 0 ? NAN : (double)count;
}

static double raw_errors(const struct phy_errors *errors)
{
    double sum = errors->lanes ? 0 : NAN;
    for (unsigned lane = 0; lane < errors->lanes; lane++)
        sum += (double)errors->lane_errors[lane];
    return sum;
}

struct measure {
    const char *name, *help;
    double value;
};

/* Its name is NULL past the last. */
static struct measure port_measure(const struct phy *phy, size_t index)
{
    const struct phy_errors *errors = &phy->errors;
    const struct phy_module *module = &phy->module;
    const struct measure measures[] = {
        {"phy_raw_ber", "Bit error rate before FEC, since the device cleared it", errors->raw_ber},
        {"phy_effective_ber", "The same after FEC", errors->effective_ber},
        {"phy_symbol_ber", "The same after retransmission too", errors->symbol_ber},
        {"phy_received_bytes_total", "All that was received, in which those errors are counted",
         errors->bits ? (double)errors->bits / 8 : NAN},
        {"phy_raw_errors_total", "Bit errors before FEC", raw_errors(errors)},
        {"phy_effective_errors_total", "Errors after FEC", known(errors->effective)},
        {"phy_symbol_errors_total", "Errors after retransmission too", known(errors->symbol)},
        {"module_temperature_celsius", "The module's temperature",
         to_hundredths(module->temperature_c)},
        {"module_temperature_limit_celsius", "Its upper limit",
         to_hundredths(module->temperature_limits.high)},
        {"module_rx_power_low_limit_dbm", "The least light that it should receive",
         to_hundredths(module->rx_dbm.limits.low)},
        {"module_tx_power_low_limit_dbm", "The least light that it should send",
         to_hundredths(module->tx_dbm.limits.low)},
        {0},
    };
    return measures[index];
}

static void write_port_measures(struct sampling *sampling)
{
    struct measure kind;
    for (size_t i = 0; (kind = port_measure(&(struct phy){0}, i)).name; i++) {
        metric_family(&sampling->out, fm_label_format("fabricmap_%s", kind.name), kind.help);
        FOR_EACH_ITEM (each, sampling->ports) {
            double value = port_measure(&each->phy, i).value;
            if (isnan(value))
                continue;
            begin_port(&sampling->out, each->port);
            metric_end(&sampling->out, value);
        }
    }
}

static void write_light(struct sampling *sampling, bool received)
{
    family(sampling, received ? "fabricmap_module_rx_power_dbm" : "fabricmap_module_tx_power_dbm",
           received ? "Light received on a lane; -40 is dark"
                    : "Light sent on a lane; -40 is dark");
    FOR_EACH_ITEM (each, sampling->ports) {
        const struct phy_lanes *lanes =
            received ? &each->phy.module.rx_dbm : &each->phy.module.tx_dbm;
        for (unsigned lane = 0; lane < lanes->count; lane++) {
            begin_port(&sampling->out, each->port);
            metric_label_number(&sampling->out, "lane", (int)lane);
            metric_end(&sampling->out, to_hundredths(lanes->values[lane]));
        }
    }
}

static void write_modules(struct sampling *sampling)
{
    struct exposition *out = &sampling->out;
    family(sampling, "fabricmap_module_info", "The cable or module in a port");
    FOR_EACH_ITEM (each, sampling->ports) {
        const struct phy_module *module = &each->phy.module;
        if (each->phy.cage != CAGE_PLUGGED)
            continue;
        begin_port(out, each->port);
        metric_label(out, "type", phy_medium_name(module->medium));
        metric_label(out, "vendor", module->vendor);
        metric_label(out, "part", module->part);
        metric_label(out, "serial", module->serial);
        metric_label(out, "firmware", module->firmware);
        metric_end(out, 1);
    }
    write_light(sampling, true);
    write_light(sampling, false);
}

static void begin_node(struct exposition *out, const struct fm_port *port, bool with_name)
{
    metric_begin(out);
    metric_label_guid(out, "guid", port->guid);
    if (with_name)
        metric_label(out, "node", port->node->name);
}

static struct measure node_measure(const struct chassis *chassis, size_t index)
{
    const struct measure measures[] = {
        {"fabricmap_chip_temperature_celsius", "The temperature of a switch's or adapter's chip",
         chassis->chip.celsius},
        {"fabricmap_chip_temperature_limit_celsius", "Its limit", chassis->chip.limit_celsius},
        {"fabricmap_chip_uptime_seconds", "The time since its firmware started",
         known(chassis->uptime_s)},
        {"infiniband_switch_temperature_celsius", "The chip's temperature", chassis->chip.celsius},
        {"infiniband_switch_uptime_seconds", "The time since the firmware started",
         known(chassis->uptime_s)},
        {0},
    };
    return measures[index];
}

static void write_node_measures(struct sampling *sampling)
{
    struct measure kind;
    for (size_t i = 0; (kind = node_measure(&(struct chassis){0}, i)).name; i++) {
        bool is_ours = strncmp(kind.name, "fabricmap", strlen("fabricmap")) == 0;
        family(sampling, kind.name, kind.help);
        FOR_EACH_ITEM (each, sampling->nodes) {
            double value = node_measure(&each->chassis, i).value;
            if (isnan(value) || !(is_ours || each->port->node->type == FM_NODE_SWITCH))
                continue;
            begin_node(&sampling->out, each->port, is_ours);
            metric_end(&sampling->out, value);
        }
    }
}

static void write_fans(struct sampling *sampling)
{
    struct exposition *out = &sampling->out;
    family(sampling, "infiniband_switch_fan_rpm", "A fan's speed");
    FOR_EACH_ITEM (each, sampling->nodes) {
        for (unsigned i = 0; i < each->chassis.fan_count; i++) {
            if (each->chassis.fans[i].rpm < 0)
                continue;
            begin_node(out, each->port, false);
            metric_label_number(out, "fan", (int)each->chassis.fans[i].number);
            metric_end(out, each->chassis.fans[i].rpm);
        }
    }
    family(sampling, "infiniband_switch_fan_status_info", "OK, or ERROR if a fan has failed");
    FOR_EACH_ITEM (each, sampling->nodes) {
        const char *status = NULL;
        for (unsigned i = 0; i < each->chassis.fan_count; i++)
            if (each->chassis.fans[i].failed || (!status && each->chassis.fans[i].rpm > 0))
                status = each->chassis.fans[i].failed ? "ERROR" : "OK";
        if (!status)
            continue;
        begin_node(out, each->port, false);
        metric_label(out, "status", status);
        metric_end(out, 1);
    }
}

static void write_supplies_and_models(struct sampling *sampling)
{
    struct exposition *out = &sampling->out;
    family(sampling, "infiniband_switch_power_supply_status_info",
           "OK, or ERROR if the supply delivers nothing while the other does");
    FOR_EACH_ITEM (each, sampling->nodes) {
        for (int i = 0; i < CHASSIS_SUPPLIES; i++) {
            enum supply_state state = each->chassis.supplies[i].state;
            if (state != SUPPLY_OK && state != SUPPLY_NO_POWER)
                continue;
            begin_node(out, each->port, false);
            metric_label_number(out, "psu", i);
            metric_label(out, "status", state == SUPPLY_OK ? "OK" : "ERROR");
            metric_end(out, 1);
        }
    }
    family(sampling, "infiniband_switch_hardware_info", "A switch's model and firmware");
    FOR_EACH_ITEM (each, sampling->nodes) {
        if (each->port->node->type != FM_NODE_SWITCH)
            continue;
        begin_node(out, each->port, false);
        metric_label(out, "switch", each->port->node->name);
        metric_label(out, "part_number", each->chassis.part);
        metric_label(out, "serial_number", each->chassis.serial);
        metric_label(out, "psid", each->chassis.psid);
        metric_label(out, "firmware_version", each->chassis.firmware);
        metric_end(out, 1);
    }
}

/* Two series with the same labels spoil a whole scrape, so only the first owner of a GUID is shown.
 */
static bool is_first_owner(const struct fm_fabric *fabric, const struct fm_node *node)
{
    return node && fm_fabric_next_with_guid(fabric, node->guid, NULL) == node;
}

/* Findings with one code and severity are in the order of their first places. */
static void write_faults(struct sampling *sampling, const struct fm_fabric *fabric,
                         const struct fm_findings *findings)
{
    struct exposition *out = &sampling->out;
    family(sampling, "fabricmap_phy_fault", "1 at the first place of each finding of check --phy");
    const struct fm_finding *last = NULL;
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(findings, i)); last = finding, i++) {
        const struct fm_place *place = finding->places;
        if (!place || !is_first_owner(fabric, fm_fabric_node(fabric, (size_t)place->node_index)) ||
            (last && last->places && last->severity == finding->severity &&
             strcmp(last->code, finding->code) == 0 &&
             last->places->node_index == place->node_index && last->places->port == place->port))
            continue;
        metric_begin(out);
        metric_label_guid(out, "guid", place->port_guid ? place->port_guid : place->guid);
        metric_label_number(out, "port", place->port);
        metric_label(out, "node", place->node);
        metric_label(out, "code", finding->code);
        metric_label(out, "severity", fm_severity_name(finding->severity));
        metric_end(out, 1);
    }
}

static bool sample(struct sampling *sampling, const struct fm_fabric *fabric)
{
    const struct fm_node *sampled = NULL;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        if (!is_first_owner(fabric, port->node) || !port->guid)
            continue;
        struct sampled_port one = {.port = port};
        if (phy_of(port, &one.phy) && !ARRAY_PUSH(sampling->ports, one))
            return false;
        if (port->node == sampled)
            continue;
        sampled = port->node;
        struct sampled_node node = {.port = port};
        if (chassis_of(port->node, &node.chassis) && !ARRAY_PUSH(sampling->nodes, node))
            return false;
    }
    return true;
}

static void write_single(struct sampling *sampling, const char *name, const char *help,
                         double value)
{
    family(sampling, name, help);
    metric_begin(&sampling->out);
    metric_end(&sampling->out, value);
}

bool write_phy_metrics(const struct fm_fabric *fabric, const struct fm_findings *findings,
                       FILE *stream, struct fm_error *error)
{
    struct sampling sampling = {.out.stream = stream};
    bool ok = sample(&sampling, fabric);
    if (ok) {
        write_single(&sampling, "fabricmap_phy_timestamp_seconds",
                     "When the reading of the physical layer began",
                     (double)fm_fabric_time(fabric) / 1e6);
        write_single(&sampling, "fabricmap_phy_unread", "Reads that it gave up",
                     (double)fm_fabric_gap_count(fabric));
        write_faults(&sampling, fabric, findings);
        write_port_measures(&sampling);
        write_modules(&sampling);
        write_node_measures(&sampling);
        write_fans(&sampling);
        write_supplies_and_models(&sampling);
    }
    free(sampling.ports.items);
    free(sampling.nodes.items);
    return ok || fm_fail_memory(error);
}
