/* The physical layer of ports, for scripts and spreadsheets. */
#include "report/physical/cells.h"
#include "report/physical/listing.h"

#include <private/each.h>
#include <private/panel.h>
#include <stdlib.h>

static void json_limits(struct fm_json *json, const char *key, struct phy_limits limits)
{
    if (!json_object_if(json, key, !isnan(limits.low)))
        return;
    json_measure(json, "low", limits.low);
    json_measure(json, "high", limits.high);
    fm_json_end(json);
}

static void json_lanes(struct fm_json *json, const char *key, const char *limits_key,
                       const struct phy_lanes *lanes)
{
    if (lanes->count) {
        fm_json_array(json, key);
        for (unsigned lane = 0; lane < lanes->count; lane++)
            json_measure(json, NULL, lanes->values[lane]);
        fm_json_end(json);
    } else {
        fm_json_null(json, key);
    }
    json_limits(json, limits_key, lanes->limits);
}

static void json_module(struct fm_json *json, const struct phy_module *module)
{
    fm_json_object(json, "module");
    json_known_text(json, "type", phy_medium_name(module->medium));
    json_known_text(json, "form", module->form);
    json_known_text(json, "vendor", module->vendor);
    json_known_text(json, "part", module->part);
    json_known_text(json, "revision", module->revision);
    json_known_text(json, "serial", module->serial);
    json_known_text(json, "date", module->date);
    json_known_text(json, "firmware", module->firmware);
    json_measure(json, "length_m", module->length_m);
    json_known_text(json, "rated_speed", fm_speed_name(phy_rating(module)));
    fm_json_integer(json, "wavelength_nm", module->wavelength_nm);
    json_measure(json, "temperature_c", module->temperature_c);
    json_limits(json, "temperature_limits_c", module->temperature_limits);
    fm_json_real(json, "voltage_v", module->voltage_v);
    json_limits(json, "voltage_limits_v", module->voltage_limits);
    json_lanes(json, "rx_power_dbm", "rx_power_limits_dbm", &module->rx_dbm);
    json_lanes(json, "tx_power_dbm", "tx_power_limits_dbm", &module->tx_dbm);
    json_lanes(json, "bias_ma", "bias_limits_ma", &module->bias_ma);
    fm_json_end(json);
}

static void json_ber(struct fm_json *json, const char *key, double ber)
{
    fm_json_real(json, key, isnan(ber) ? ber : strtod(fm_label_format("%.3g", ber).text, NULL));
}

static void json_count(struct fm_json *json, const char *key, int64_t count)
{
    if (count < 0)
        fm_json_null(json, key);
    else
        fm_json_counter(json, key, (uint64_t)count);
}

static void json_errors(struct fm_json *json, const struct phy_errors *errors)
{
    fm_json_real(json, "seconds", round(1000 * errors->seconds) / 1000);
    json_ber(json, "raw_ber", errors->raw_ber);
    json_ber(json, "effective_ber", errors->effective_ber);
    json_ber(json, "symbol_ber", errors->symbol_ber);
    json_count(json, "effective_errors", errors->effective);
    json_count(json, "symbol_errors", errors->symbol);
    fm_json_array(json, "lane_raw_ber");
    for (unsigned lane = 0; lane < errors->lanes; lane++)
        json_ber(json, NULL, errors->lane_ber[lane]);
    fm_json_end(json);
    fm_json_array(json, "lane_raw_errors");
    for (unsigned lane = 0; lane < errors->lanes; lane++)
        fm_json_counter(json, NULL, errors->lane_errors[lane]);
    fm_json_end(json);
}

static void json_causes(struct fm_json *json, const struct phy *phy)
{
    static const char *const blamed[] = {"", "local", "remote"};
    const struct phy_last_down *last = &phy->last_down;
    fm_json_integer(json, "down_code", phy->status.code);
    json_known_text(json, "down_reason", phy->status.text);
    json_known_text(json, "down_message", phy->status_message);
    if (!json_object_if(json, "last_down", last->here.code > 0 || last->there.code > 0))
        return;
    json_known_text(json, "blames", blamed[last->blame]);
    fm_json_integer(json, "local_code", last->here.code);
    json_known_text(json, "local_reason", last->here.text);
    fm_json_integer(json, "remote_code", last->there.code);
    json_known_text(json, "remote_reason", last->there.text);
    fm_json_end(json);
}

static void json_end(struct fm_json *json, const struct listed_end *end, const struct phy *phy)
{
    fm_json_port_keys(json, end->port);
    fm_json_bool(json, "offered", phy_is_offered(end->port->node));
    fm_json_bool(json, "up", fm_port_is_up(end->port));
    fm_json_rate_keys(json, fm_link_rate(end->port));
    json_port(json, "peer", end->far);
    json_known_text(json, "fec", phy->fec);
    json_errors(json, &phy->errors);
    json_causes(json, phy);
    if (phy->cage == CAGE_PLUGGED)
        json_module(json, &phy->module);
    else
        fm_json_null(json, "module");
}

bool write_phy_json(const struct phy_listing *listing, FILE *stream, struct fm_error *error)
{
    struct fm_json *json = fm_json_open(stream, error);
    if (!json)
        return false;
    fm_json_gap_keys(json, listing->fabric);
    fm_json_array(json, "ports");
    FOR_EACH_ITEM (end, listing->ends) {
        struct phy phy;
        listed_phy(listing, end, &phy);
        fm_json_object(json, NULL);
        json_end(json, end, &phy);
        fm_json_end(json);
    }
    return fm_json_close(json, error);
}

static void csv_port(struct fm_table *table, const struct fm_port *port)
{
    add_cell(table, port ? port->node->name : "");
    add_cell(table, port ? fm_guid_label(port->node->guid).text : "");
    add_number(table, port ? port->number : FM_UNKNOWN);
    add_cell(table, port ? panel_text(port).text : "");
}

static void csv_weakest(struct fm_table *table, const struct phy_lanes *lanes)
{
    add_cell(table,
             measure_label(lanes->count ? lanes->values[phy_weakest_lane(lanes)] : NAN, "").text);
}

static void csv_end(struct fm_table *table, const struct listed_end *end, const struct phy *phy)
{
    const struct phy_module *module = &phy->module;
    csv_port(table, end->port);
    csv_port(table, end->far);
    add_cell(table, listed_state(end->port).text);
    add_cell(table, phy_medium_name(module->medium));
    add_cell(table, module->vendor);
    add_cell(table, module->part);
    add_cell(table, module->revision);
    add_cell(table, module->serial);
    add_cell(table, module->firmware);
    add_cell(table, measure_label(module->length_m, "").text);
    add_cell(table, fm_speed_name(phy_rating(module)));
    add_cell(table, measure_label(module->temperature_c, "").text);
    csv_weakest(table, &module->rx_dbm);
    csv_weakest(table, &module->tx_dbm);
    add_cell(table, phy->fec);
    add_cell(table, phy_ber_label(phy->errors.raw_ber).text);
    add_cell(table, phy_ber_label(phy->errors.effective_ber).text);
    add_cell(table, phy_ber_label(phy->errors.symbol_ber).text);
    add_cell(table, phy->status.text);
}

bool write_phy_csv(const struct phy_listing *listing, FILE *stream, struct fm_error *error)
{
    static const char *const headings[] = {"node",
                                           "guid",
                                           "port",
                                           "panel",
                                           "peer_node",
                                           "peer_guid",
                                           "peer_port",
                                           "peer_panel",
                                           "rate",
                                           "type",
                                           "vendor",
                                           "part",
                                           "revision",
                                           "serial",
                                           "firmware",
                                           "length_m",
                                           "rated_speed",
                                           "temperature_c",
                                           "lowest_rx_power_dbm",
                                           "lowest_tx_power_dbm",
                                           "fec",
                                           "raw_ber",
                                           "effective_ber",
                                           "symbol_ber",
                                           "down_reason",
                                           NULL};
    struct fm_table *table = fm_table_new(headings, error);
    for (size_t i = 0; table && i < listing->ends.count; i++) {
        struct phy phy;
        listed_phy(listing, &listing->ends.items[i], &phy);
        csv_end(table, &listing->ends.items[i], &phy);
    }
    return finish_table(table, true, stream, error);
}
