#include "report/physical/facts.h"

#include "report/physical/cells.h"

#include <private/symptoms.h>

static void add_fact(struct phy_facts *facts, const char *name, const char *value)
{
    facts->rows[facts->count].name = name;
    facts->rows[facts->count++].value = fm_label_format("%s", value ? value : "");
}

static const char *alarm_mark(double value, struct phy_limits limits)
{
    return value < limits.low || value > limits.high ? "!" : "";
}

static struct fm_label with_limits(struct fm_label value, struct phy_limits limits, int decimals)
{
    if (!*value.text || isnan(limits.low))
        return value;
    return fm_label_format("%s (%.*f to %.*f)", value.text, decimals, limits.low, decimals,
                           limits.high);
}

static struct fm_label monitor_label(double value, struct phy_limits limits, int decimals)
{
    struct fm_label label = measure_label(value, alarm_mark(value, limits));
    return with_limits(label, limits, decimals);
}

static struct fm_label lanes_label(const struct phy_lanes *lanes)
{
    struct fm_label label = {""};
    for (unsigned lane = 0; lane < lanes->count; lane++) {
        label_append(&label, " ", phy_power_label(lanes->values[lane]).text);
        label_append(&label, "", alarm_mark(lanes->values[lane], lanes->limits));
    }
    return with_limits(label, lanes->limits, 1);
}

static void add_module(struct phy_facts *facts, const struct phy *phy)
{
    const struct phy_module *module = &phy->module;
    struct fm_label type = {""};
    label_append(&type, "", phy->cage == CAGE_EMPTY ? "empty" : phy_medium_name(module->medium));
    label_append(&type, ", ", module->form);
    label_append(&type, ", ", amount_or_none(module->wavelength_nm, " nm").text);
    add_fact(facts, "Type", type.text);
    add_fact(facts, "Vendor", module->vendor);
    add_fact(facts, "Part", module->part);
    add_fact(facts, "Revision", module->revision);
    add_fact(facts, "Serial", module->serial);
    add_fact(facts, "Made", module->date);
    add_fact(facts, "Firmware", module->firmware);
    add_fact(facts, "Length", measure_label(module->length_m, " m").text);
    add_fact(facts, "Rated for", fm_speed_name(phy_rating(module)));
    add_fact(facts, "Temperature, C",
             monitor_label(module->temperature_c, module->temperature_limits, 0).text);
    add_fact(facts, "Supply, V", monitor_label(module->voltage_v, module->voltage_limits, 2).text);
    add_fact(facts, "Laser bias, mA", lanes_label(&module->bias_ma).text);
    add_fact(facts, "Light sent, dBm", lanes_label(&module->tx_dbm).text);
    add_fact(facts, "Light received, dBm", lanes_label(&module->rx_dbm).text);
}

static struct fm_label ber_and_count(double ber, int64_t count)
{
    struct fm_label label = phy_ber_label(ber);
    if (count > 0)
        label_append(&label, ", ", count_label(count, "error").text);
    return label;
}

static void add_errors(struct phy_facts *facts, const struct phy_errors *errors)
{
    struct fm_label rates = {""};
    struct fm_label counts = {""};
    for (unsigned lane = 0; lane < errors->lanes; lane++) {
        label_append(&rates, " ", phy_ber_label(errors->lane_ber[lane]).text);
        label_append(&counts, " ", fm_label_format("%" PRIu64, errors->lane_errors[lane]).text);
    }
    add_fact(facts, "Errors counted",
             errors->seconds > 0 ? period_label(errors->seconds).text : "");
    add_fact(facts, "Raw BER", phy_ber_label(errors->raw_ber).text);
    add_fact(facts, "Raw BER by lane", rates.text);
    add_fact(facts, "Raw errors by lane", counts.text);
    add_fact(facts, "Effective BER", ber_and_count(errors->effective_ber, errors->effective).text);
    add_fact(facts, "Symbol BER", ber_and_count(errors->symbol_ber, errors->symbol).text);
}

static struct fm_label cause_label(struct phy_cause cause)
{
    if (cause.code <= 0)
        return (struct fm_label){""};
    return fm_label_format("%s (code %d)", *cause.text ? cause.text : "unknown", cause.code);
}

void phy_facts_of(const struct phy *phy, struct phy_facts *facts)
{
    static const char *const blamed[] = {"", "this end", "the far end"};
    facts->count = 0;
    add_module(facts, phy);
    add_fact(facts, "FEC", phy->fec);
    add_errors(facts, &phy->errors);
    add_fact(facts, "Down because", cause_label(phy->status).text);
    add_fact(facts, "Firmware says", phy->status_message);
    add_fact(facts, "Last loss of link", cause_label(phy->last_down.here).text);
    add_fact(facts, "The far end's reason", cause_label(phy->last_down.there).text);
    add_fact(facts, "It blames", blamed[phy->last_down.blame]);
}
