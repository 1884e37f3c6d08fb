/* Actions that change a cable, or what crosses it. A bad setting changes nothing. */
#include "native/sim/devices.h"

#include <string.h>

enum { COLDEST = -50, HOTTEST = 125, FAINTEST_DBM = -40, BRIGHTEST_DBM = 15, LONGEST_M = 255 };

static const struct fm_port *in_fabric(const struct sim *sim, const struct port *port)
{
    return fm_node_port(fm_fabric_node(sim->fabric, port->device), port->number);
}

static bool needs_optics(struct sim *sim, const struct port *port, enum cable_kind kind)
{
    return kind != CABLE_COPPER ||
           fm_fail(sim->error, FM_ERROR_INPUT,
                   "%s has a copper cable, with no light and no sensors; use set-cable with "
                   "type=active or type=optical",
                   fm_port_label(in_fabric(sim, port)).text);
}

/* Leaves a bit for the lane that is named, or for each. */
static bool choose_lanes(struct sim *sim, const struct port *port, char *const *settings,
                         unsigned *lanes)
{
    const char *text = sim_setting(settings, "lane");
    uint64_t lane = 0;
    bool ok = !text || cli_parse_number(sim->cli, "a lane", text, 0, port->lanes - 1U, &lane);
    *lanes = text ? 1U << lane : ~0U;
    return ok;
}

static bool read_light(struct sim *sim, char *const *settings, const char *key, double *dbm)
{
    const char *text = sim_setting(settings, key);
    if (!text || strcmp(text, "dark") != 0)
        return sim_level_setting(sim, settings, key, FAINTEST_DBM, BRIGHTEST_DBM, dbm);
    *dbm = -INFINITY;
    return true;
}

bool sim_set_light(struct sim *sim, char *const *operands, int count)
{
    (void)count;
    struct port *port = sim_take_plugged_port(sim, &operands);
    unsigned lanes = 0;
    if (!port || !sim_check_keys(sim, operands, "lane, tx, rx") ||
        !needs_optics(sim, port, port->plug.piece.kind) ||
        !choose_lanes(sim, port, operands, &lanes))
        return false;
    struct faults faults = port->plug.faults;
    for (unsigned lane = 0; lane < PORT_LANES; lane++)
        if (lanes >> lane & 1 && !(read_light(sim, operands, "tx", &faults.sent_dbm[lane]) &&
                                   read_light(sim, operands, "rx", &faults.received_dbm[lane])))
            return false;
    port->plug.faults = faults;
    return true;
}

bool sim_set_ber(struct sim *sim, char *const *operands, int count)
{
    (void)count;
    const double worst = 0.5;
    struct port *port = sim_take_plugged_port(sim, &operands);
    unsigned lanes = 0;
    if (!port || !sim_check_keys(sim, operands, "lane, raw, effective, symbol, since") ||
        !choose_lanes(sim, port, operands, &lanes))
        return false;
    const char *since = sim_setting(operands, "since");
    if (since && strcmp(since, "now") != 0)
        return cli_misuse(sim->cli, "since takes only 'now', not '%s'", since);
    struct faults faults = port->plug.faults;
    for (unsigned lane = 0; lane < PORT_LANES; lane++)
        if (lanes >> lane & 1 &&
            !sim_level_setting(sim, operands, "raw", 0, worst, &faults.raw_ber[lane]))
            return false;
    if (!sim_level_setting(sim, operands, "effective", 0, worst, &faults.effective_ber) ||
        !sim_level_setting(sim, operands, "symbol", 0, worst, &faults.symbol_ber))
        return false;
    /* An error that is left after retransmission was also left after FEC. */
    if (faults.symbol_ber > hw_planted_or(faults.effective_ber, 0))
        faults.effective_ber = faults.symbol_ber;
    hw_errors_settle(port);
    port->plug.faults = faults;
    if (!since && hw_is_up(port))
        hw_errors_replace(port, hw_errors_in(port, hw_now() - port->cleared_at));
    return true;
}

bool sim_set_rate(struct sim *sim, char *const *operands, int count)
{
    char *const *place = (char *[]){operands[0], count > 2 ? operands[1] : NULL, NULL};
    const char *text = operands[count - 1];
    struct port *port = sim_take_plugged_port(sim, &place);
    struct fm_rate rate = {0};
    if (!port)
        return false;
    if (strcmp(text, "normal") != 0 && !fm_rate_parse(text, &rate))
        return cli_misuse(sim->cli, "'%s' is no rate: give one like 2xHDR, 1x or EDR, or normal",
                          text);
    struct fm_rate best = hw_best_rate(port);
    if (rate.lanes > best.lanes || rate.speed > best.speed)
        return fm_fail(sim->error, FM_ERROR_INPUT,
                       "the link at %s can do at most %s; for more, change the file",
                       fm_port_label(in_fabric(sim, port)).text, fm_rate_label(best).text);
    hw_errors_settle(port);
    hw_errors_settle(hw_far_end(port));
    hw_far_end(port)->plug.faults.limit = (struct fm_rate){0};
    port->plug.faults.limit = rate;
    return sim_sweep(sim);
}

static bool read_label(struct sim *sim, char *const *settings, struct piece *piece)
{
    static const uint32_t largest[] = {UINT8_MAX, UINT8_MAX, UINT16_MAX};
    const char *rating = sim_setting(settings, "rating");
    struct fm_rate rate = {.speed = piece->rating};
    double length = NORMAL;
    if (rating && (!fm_rate_parse(rating, &rate) || !rate.speed))
        return cli_misuse(sim->cli, "rating takes a speed such as EDR, not '%s'", rating);
    piece->rating = rate.speed;
    bool ok = sim_level_setting(sim, settings, "length", 0, LONGEST_M, &length);
    piece->length_m = hw_planted_or(length, piece->length_m);
    return ok && sim_text_setting(sim, settings, "vendor", piece->vendor) &&
           sim_text_setting(sim, settings, "part", piece->part) &&
           sim_text_setting(sim, settings, "serial", piece->serial) &&
           sim_version_setting(sim, settings, largest, piece->firmware);
}

static bool read_kind(struct sim *sim, const struct port *port, const char *text,
                      enum cable_kind *kind)
{
    return sim_parse_cable_kind(sim, text, kind) &&
           (*kind == CABLE_OPTICAL || sim_can_be_one_piece(port) ||
            fm_fail(sim->error, FM_ERROR_INPUT,
                    "no cable of one piece fits %s: the ports that share its cage, or its far "
                    "end's, lead to different cages of several ports",
                    fm_port_label(in_fabric(sim, port)).text));
}

bool sim_set_cable(struct sim *sim, char *const *operands, int count)
{
    (void)count;
    struct port *port = sim_take_plugged_port(sim, &operands);
    if (!port || !sim_check_keys(sim, operands,
                                 "type, rating, length, vendor, part, serial, firmware, "
                                 "temperature"))
        return false;
    const char *type = sim_setting(operands, "type");
    enum cable_kind kind = port->plug.piece.kind;
    struct piece piece = port->plug.piece;
    double temperature = type ? NORMAL : port->plug.faults.temperature;
    if ((type && !read_kind(sim, port, type, &kind)) || !read_label(sim, operands, &piece) ||
        !sim_level_setting(sim, operands, "temperature", COLDEST, HOTTEST, &temperature) ||
        (!isnan(temperature) && !needs_optics(sim, port, kind)))
        return false;
    if (type) {
        sim_renew_cable(port, kind);
        piece = port->plug.piece;
        read_label(sim, operands, &piece);
    }
    for (uint32_t i = 0; i < hardware->port_count; i++) {
        if (hw_port_at(i)->plug.piece.id != piece.id)
            continue;
        hw_errors_settle(hw_port_at(i));
        hw_errors_settle(hw_port_at(hw_port_at(i)->peer));
        hw_port_at(i)->plug.piece = piece;
    }
    FOR_EACH_IN_CAGE (each, port)
        each->plug.faults.temperature = temperature;
    /* These can change the link's rate. */
    return !(type || sim_setting(operands, "rating")) || sim_sweep(sim);
}
