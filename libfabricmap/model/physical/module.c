/* The cable or module in a port, from PDDR's module page. */
#include "base/memory.h"
#include "model/physical/decoders.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { TYPE_ACTIVE = 1, TYPE_TRANSCEIVER, TYPE_PASSIVE, TYPE_UNPLUGGED };
enum { FORM_QSFP28 = 0, FORM_QSFP_PLUS = 1, FORM_QSFP_CMIS = 7 };

/* Where a measure's values and its limits are, and its bit in the mask of monitors. */
struct monitor {
    unsigned values, count, limits, bit;
};

static const struct monitor temperature = {0x4c, 1, 0x80, 8};
static const struct monitor voltage = {0x4e, 1, 0x84, 9};
static const struct monitor tx_power = {0x60, PHY_MAX_LANES, 0x8c, 10};
static const struct monitor rx_power = {0x50, PHY_MAX_LANES, 0x88, 11};
static const struct monitor bias = {0x70, PHY_MAX_LANES, 0x90, 12};

enum unit { UNIT_UNKNOWN, CELSIUS_256THS, VOLTS_10000THS, MICROWATTS, WHOLE_DBM, BIAS_STEPS };

static const struct phy_limits no_limits = {NAN, NAN};

const char *phy_medium_name(enum phy_medium medium)
{
    static const char *const names[] = {"", "passive copper", "active copper", "active optical",
                                        "transceiver"};
    return names[medium];
}

enum fm_speed phy_rating(const struct phy_module *module)
{
    enum fm_speed fastest = FM_SPEED_UNKNOWN;
    for (enum fm_speed speed = FM_SPEED_SDR; fm_speed_name(speed); speed++)
        fastest = module->speeds >> speed & 1 ? speed : fastest;
    return fastest;
}

unsigned phy_weakest_lane(const struct phy_lanes *lanes)
{
    unsigned weakest = 0;
    for (unsigned lane = 1; lane < lanes->count; lane++)
        weakest = lanes->values[lane] < lanes->values[weakest] ? lane : weakest;
    return weakest;
}

struct fm_label phy_power_label(double dbm)
{
    /* Adding 0 turns -0.0 into 0.0. */
    return dbm <= PHY_DARK_DBM ? (struct fm_label){"dark"}
                               : fm_label_format("%.1f", round(10 * dbm) / 10 + 0.0);
}

static uint16_t half_at(const uint8_t *page, unsigned offset)
{
    return (uint16_t)register_bits(page, offset, 31, 16);
}

static unsigned form_of(const uint8_t *page)
{
    return register_bits(page, 4, 15, 8);
}

static bool is_cmis(const uint8_t *page)
{
    return (form_of(page) >= 5 && form_of(page) <= 8) || form_of(page) == 10;
}

static enum phy_medium medium_of(const uint8_t *page)
{
    /* SFF-8636 has the technology in the upper half of its byte. Both number copper from 0xa. */
    unsigned technology = register_bits(page, 0, 31, is_cmis(page) ? 24 : 28);
    bool is_copper =
        (technology >= 0xa && technology <= 0xf) || (technology >= 0x12 && technology <= 0x14);
    switch (register_bits(page, 4, 31, 28)) {
    case TYPE_ACTIVE:
        return is_copper ? MEDIUM_ACTIVE_COPPER : MEDIUM_ACTIVE_OPTICAL;
    case TYPE_TRANSCEIVER:
        return MEDIUM_TRANSCEIVER;
    case TYPE_PASSIVE:
        return MEDIUM_PASSIVE_COPPER;
    default:
        return MEDIUM_UNKNOWN;
    }
}

/* A transceiver cannot know the length of its fibre, and gives 0. */
static double length_of(const uint8_t *page)
{
    static const double decimetres[] = {1, 10, 100, 1000};
    unsigned field = register_bits(page, 4, 23, 16);
    double metres = is_cmis(page) ? (field & 0x3f) * decimetres[field >> 6] / 10 : field;
    return metres > 0 ? metres : NAN;
}

/* Both masks count from SDR, but the module page has that meaning only for CMIS. */
static uint32_t speeds_of(const struct fm_port *port, const uint8_t *page)
{
    const uint8_t *operation = port_page(port, PDDR_OPERATION);
    uint32_t mask = operation ? register_bits(operation, 0x10, 8, 0) : 0;
    if (!mask && is_cmis(page))
        mask = register_bits(page, 0x98, 8, 0);
    return mask << FM_SPEED_SDR;
}

static void decode_identity(const uint8_t *page, struct phy_module *module)
{
    static const char *const forms[] = {"QSFP28",    "QSFP+",  "SFP28",   "QSA",
                                        "backplane", "SFP-DD", "QSFP-DD", "QSFP (CMIS)",
                                        "OSFP",      "C2C",    "DSFP",    "split QSFP"};
    module->form = form_of(page) < COUNT_OF(forms) ? forms[form_of(page)] : "";
    register_text(module->vendor, sizeof module->vendor, page + 0x14);
    register_text(module->part, sizeof module->part, page + 0x24);
    register_text(module->revision, sizeof module->revision, page + 0x34);
    register_text(module->serial, sizeof module->serial, page + 0x3c);
    if (register_bits(page, 0x38, 31, 0))
        snprintf(module->firmware, sizeof module->firmware, "%u.%u.%u", page[0x38], page[0x39],
                 half_at(page, 0x3a));
    char date[sizeof "YYMMDD"];
    register_text(date, sizeof date, page + 0xb0);
    if (strspn(date, "0123456789") == strlen("YYMMDD"))
        snprintf(module->date, sizeof module->date, "20%.2s-%.2s-%.2s", date, date + 2, date + 4);
}

/* Older firmware leaves the mask empty. A monitor that reads 0 is then taken as absent. */
static bool has_monitor(const uint8_t *page, const struct monitor *monitor)
{
    if (register_bits(page, 0x9c, 12, 8))
        return register_bits(page, 0x9c, monitor->bit, monitor->bit);
    for (unsigned i = 0; i < monitor->count; i++)
        if (half_at(page, monitor->values + 2 * i))
            return true;
    return false;
}

/*
 * Firmware may ignore the request for microwatts, and give whole dBm. No module reaches 32 dBm, and
 * none has its upper limits as low as 32 microwatts, so the numbers tell which.
 */
static enum unit power_unit(const uint8_t *page)
{
    static const struct {
        unsigned offset, count;
    } runs[] = {{0x88, 4}, {0x50, 2 * PHY_MAX_LANES}}; /* the limits, and then the lanes */
    for (size_t run = 0; run < COUNT_OF(runs); run++) {
        bool any_negative = false;
        for (unsigned i = 0; i < runs[run].count; i++) {
            int16_t value = (int16_t)half_at(page, runs[run].offset + 2 * i);
            if (value >= 32)
                return MICROWATTS;
            any_negative |= value < 0;
        }
        if (any_negative)
            return WHOLE_DBM;
    }
    return UNIT_UNKNOWN;
}

static double value_at(const uint8_t *page, unsigned offset, enum unit unit)
{
    uint16_t value = half_at(page, offset);
    switch (unit) {
    case CELSIUS_256THS:
        return (int16_t)value / 256.0;
    case VOLTS_10000THS:
        return value / 10000.0;
    case MICROWATTS:
        return value ? 10 * log10(value / 1000.0) : PHY_DARK_DBM;
    case WHOLE_DBM:
        return fmax((int16_t)value, PHY_DARK_DBM);
    case BIAS_STEPS:
        return (2U * value << (is_cmis(page) ? register_bits(page, 0x98, 11, 10) : 0)) / 1000.0;
    default:
        return NAN;
    }
}

/* A module that sets no limits leaves both alike. */
static struct phy_limits limits_of(const uint8_t *page, const struct monitor *monitor,
                                   enum unit unit)
{
    struct phy_limits limits = {value_at(page, monitor->limits + 2, unit),
                                value_at(page, monitor->limits, unit)};
    return limits.low < limits.high ? limits : no_limits;
}

/* Which of the module's lanes the port receives or sends on. Returns their number, or 0. */
static unsigned map_lanes(const struct fm_port *port, const uint8_t *page, bool receiving,
                          uint8_t *lanes)
{
    const uint8_t *map = port_register(port, PMLP);
    unsigned form = form_of(page);
    bool has_four = form == FORM_QSFP28 || form == FORM_QSFP_PLUS || form == FORM_QSFP_CMIS;
    /* Without the map, only a port that fills its module is sure of its lanes. */
    unsigned count = map ? register_bits(map, 0, 7, 0) : has_four && port->rate.lanes == 4 ? 4 : 0;
    if (count > PHY_MAX_LANES)
        return 0;
    unsigned low = map && receiving && register_bits(map, 0, 31, 31) ? 24 : 16;
    for (unsigned i = 0; i < count; i++) {
        lanes[i] = (uint8_t)(map ? register_bits(map, 4 + 4 * i, low + 3, low) : i);
        if (lanes[i] >= PHY_MAX_LANES)
            return 0;
    }
    return count;
}

static void decode_lanes(const struct fm_port *port, const uint8_t *page,
                         const struct monitor *monitor, enum unit unit, struct phy_lanes *lanes)
{
    /* A port that is down, and whose lasers are measured, may truly receive nothing. */
    bool may_be_dark = monitor == &rx_power && !fm_port_is_up(port) &&
                       !register_bits(page, 0x9c, 12, 8) && half_at(page, rx_power.limits);
    if (!unit || !(has_monitor(page, monitor) || may_be_dark))
        return;
    uint8_t numbers[PHY_MAX_LANES];
    lanes->count = map_lanes(port, page, monitor == &rx_power, numbers);
    for (unsigned i = 0; i < lanes->count; i++)
        lanes->values[i] = value_at(page, monitor->values + 2U * numbers[i], unit);
    lanes->limits = limits_of(page, monitor, unit);
}

static void decode_monitors(const struct fm_port *port, const uint8_t *page,
                            struct phy_module *module)
{
    if (has_monitor(page, &temperature)) {
        module->temperature_c = value_at(page, temperature.values, CELSIUS_256THS);
        module->temperature_limits = limits_of(page, &temperature, CELSIUS_256THS);
    }
    if (has_monitor(page, &voltage)) {
        module->voltage_v = value_at(page, voltage.values, VOLTS_10000THS);
        module->voltage_limits = limits_of(page, &voltage, VOLTS_10000THS);
    }
    if (module->medium == MEDIUM_ACTIVE_COPPER)
        return;
    if (half_at(page, 0x96))
        module->wavelength_nm = half_at(page, 0x96);
    decode_lanes(port, page, &rx_power, power_unit(page), &module->rx_dbm);
    decode_lanes(port, page, &tx_power, power_unit(page), &module->tx_dbm);
    decode_lanes(port, page, &bias, BIAS_STEPS, &module->bias_ma);
    map_lanes(port, page, false, module->module_lanes);
}

enum phy_cage decode_module(const struct fm_port *port, struct phy_module *module)
{
    *module = (struct phy_module){
        .form = "",
        .length_m = NAN,
        .wavelength_nm = FM_UNKNOWN,
        .temperature_c = NAN,
        .voltage_v = NAN,
        .temperature_limits = no_limits,
        .voltage_limits = no_limits,
        .rx_dbm.limits = no_limits,
        .tx_dbm.limits = no_limits,
        .bias_ma.limits = no_limits,
    };
    const uint8_t *page = port_page(port, PDDR_MODULE);
    if (page && register_bits(page, 4, 31, 28) == TYPE_UNPLUGGED)
        return CAGE_EMPTY;
    /* A page of no type and no vendor is what firmware gives when it has not read a module. */
    if (!page || (!register_bits(page, 4, 31, 28) && !page[0x14]))
        return CAGE_UNKNOWN;
    module->medium = medium_of(page);
    module->length_m = length_of(page);
    module->speeds = speeds_of(port, page);
    decode_identity(page, module);
    if (module->medium != MEDIUM_PASSIVE_COPPER)
        decode_monitors(port, page, module);
    return CAGE_PLUGGED;
}
