/* Which ports are listed, and the table that has a row for each. */
#include "report/physical/listing.h"

#include "report/order.h"
#include "report/physical/cells.h"

#include <private/cable_ends.h>
#include <private/each.h>
#include <private/panel.h>
#include <private/selection.h>
#include <stdlib.h>

static bool is_listed(const struct selection *selection, const struct fm_port *port)
{
    struct phy phy;
    if (!port_is_physical(port) || !selection_has_port(selection, port))
        return false;
    return fm_port_is_up(port) || !selection_has_whole(selection, port->node) ||
           (phy_of(port, &phy) && phy.cage == CAGE_PLUGGED);
}

static int by_port(const void *a, const void *b)
{
    return compare_ports_by_name(((const struct listed_end *)a)->port,
                                 ((const struct listed_end *)b)->port);
}

static bool list_ends(struct phy_listing *listing, const struct selection *selection,
                      const struct cable_ends *cables)
{
    ARRAY(struct listed_end) firsts = {0};
    bool ok = true;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(listing->fabric, port));) {
        const struct fm_port *far = cable_far_end(cables, port);
        if (is_listed(selection, port) &&
            !(far && compare_ports_by_name(far, port) < 0 && is_listed(selection, far)))
            ok = ok && ARRAY_PUSH(firsts, (struct listed_end){.port = port, .far = far});
    }
    ARRAY_SORT(firsts, by_port);
    for (size_t i = 0; ok && i < firsts.count; i++) {
        struct listed_end first = firsts.items[i];
        struct listed_end second = {first.far, first.port, .is_second = true};
        ok = ARRAY_PUSH(listing->ends, first) &&
             (!first.far || first.far == first.port || ARRAY_PUSH(listing->ends, second));
    }
    free(firsts.items);
    return ok;
}

struct phy_listing *phy_listing_new(const struct fm_fabric *fabric,
                                    const struct selection *selection, struct fm_error *error)
{
    struct phy_listing *listing = calloc(1, sizeof *listing);
    struct cable_ends *cables = cable_ends_find(fabric);
    if (listing)
        listing->fabric = fabric;
    bool ok = listing && cables && list_ends(listing, selection, cables);
    cable_ends_free(cables);
    if (ok)
        return listing;
    phy_listing_free(listing);
    fm_fail_memory(error);
    return NULL;
}

void phy_listing_free(struct phy_listing *listing)
{
    if (listing)
        free(listing->ends.items);
    free(listing);
}

void phy_listing_start_window(struct phy_listing *listing)
{
    FOR_EACH_ITEM (end, listing->ends) {
        struct phy phy;
        phy_of(end->port, &phy);
        end->at_start = phy.errors;
    }
    listing->has_window = true;
}

bool listed_phy(const struct phy_listing *listing, const struct listed_end *end, struct phy *phy)
{
    bool was_read = phy_of(end->port, phy);
    if (listing->has_window)
        phy->errors = phy_errors_between(&end->at_start, &phy->errors);
    return was_read;
}

struct fm_label listed_state(const struct fm_port *port)
{
    return fm_port_is_up(port) ? fm_rate_label(fm_link_rate(port)) : (struct fm_label){"down"};
}

static void add_row(struct fm_table *table, const struct listed_end *end, const struct phy *phy)
{
    const struct phy_module *module = &phy->module;
    const struct phy_lanes *light = &module->rx_dbm;
    add_cell(table, fm_node_label(end->port->node).text);
    add_cell(table, port_number_label(end->port).text);
    add_cell(table, listed_state(end->port).text);
    add_cell(table, phy->cage == CAGE_EMPTY ? "empty" : phy_medium_name(module->medium));
    add_cell(table, module->part);
    add_cell(table, module->serial);
    add_cell(table, measure_label(round(module->temperature_c), "").text);
    add_cell(table,
             light->count ? phy_power_label(light->values[phy_weakest_lane(light)]).text : "");
    add_cell(table, phy_ber_label(phy->errors.raw_ber).text);
    add_cell(table, phy_ber_label(phy->errors.effective_ber).text);
    add_cell(table, end->far ? fm_port_label(end->far).text : "");
}

bool phy_listing_write(const struct phy_listing *listing, enum fm_format format, FILE *stream,
                       struct fm_error *error)
{
    static const char *const headings[] = {"NODE",    "PORT",    "RATE",    "TYPE",
                                           "PART",    "SERIAL",  "TEMP_C",  "RX_DBM",
                                           "RAW_BER", "EFF_BER", "FAR_END", NULL};
    if (format == FM_FORMAT_JSON)
        return write_phy_json(listing, stream, error);
    if (format == FM_FORMAT_CSV)
        return write_phy_csv(listing, stream, error);
    struct fm_table *table = fm_table_new(headings, error);
    for (size_t i = 0; table && i < listing->ends.count; i++) {
        struct phy phy;
        listed_phy(listing, &listing->ends.items[i], &phy);
        add_row(table, &listing->ends.items[i], &phy);
    }
    return finish_table(table, false, stream, error);
}
