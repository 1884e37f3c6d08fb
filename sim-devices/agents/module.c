/* What a cable or module says about itself. */
#include "agents/agents.h"

#include <stdio.h>
#include <sys/param.h>

enum { MODULE_LANES = 8 };
enum { SALT_TEMPERATURE = 200, SALT_VOLTAGE, SALT_DATE, SALT_BIAS = 210 };

struct limits {
    double high, low;
};

static const struct limits temperature_limits = {MODULE_HOTTEST, MODULE_COLDEST};
static const struct limits volt_limits = {3.5, 3.1};
static const struct limits received_limits = {5.4, -10.4}, sent_limits = {5.4, -8.4}; /* dBm */
static const struct limits bias_limits = {11, 4};                                     /* mA */

/* By the module's lanes, which several ports may share. */
struct lanes {
    unsigned used; /* a bit for each */
    double received[MODULE_LANES], sent[MODULE_LANES], bias[MODULE_LANES];
};

unsigned module_number(const struct port *port)
{
    return (port->number - 1U) / hw_device(port)->ports_per_cage;
}

unsigned first_module_lane(const struct port *port)
{
    unsigned place = (unsigned)(port - hw_first_in_cage(port));
    return place * (hw_device(port)->is_split ? PORT_LANES / 2 : PORT_LANES);
}

struct port *port_of_module(const struct device *device, unsigned module)
{
    unsigned number = module * device->ports_per_cage + 1;
    return number <= device->front_ports ? hw_port(device, number) : NULL;
}

double module_temperature(const struct port *port)
{
    const struct plug *plug = hw_plug_in_cage(port);
    if (!plug || plug->piece.kind == CABLE_COPPER)
        return 0;
    return hw_planted_or(plug->faults.temperature,
                         round(4 * hw_varied(plug->seed, SALT_TEMPERATURE, 41, 54)) / 4);
}

static struct lanes measure_lanes(const struct port *any, const struct plug *plug)
{
    struct lanes lanes = {0};
    FOR_EACH_IN_CAGE (port, any) {
        for (unsigned own = 0; own < port->lanes; own++) {
            unsigned lane = first_module_lane(port) + own;
            /* A port of full width takes the lanes of the half beside it. */
            if (lane >= MODULE_LANES || lanes.used >> lane & 1)
                continue;
            lanes.used |= 1U << lane;
            lanes.received[lane] = hw_light_received(port, own);
            lanes.sent[lane] = hw_light_sent(port, own);
            lanes.bias[lane] =
                isinf(lanes.sent[lane]) ? 0 : hw_varied(plug->seed, SALT_BIAS + lane, 7, 8.2);
        }
    }
    return lanes;
}

static uint32_t half_word(double value)
{
    return (uint16_t)lround(value);
}

static uint32_t power_code(double dbm, bool in_microwatts)
{
    enum { FAINTEST_DBM = -40 };
    return half_word(in_microwatts ? 1000 * pow(10, dbm / 10) : MAX(dbm, FAINTEST_DBM));
}

static void put_lane(uint8_t *page, unsigned offset, unsigned lane, uint32_t value)
{
    unsigned low = lane % 2 ? 0 : 16;
    put_bits(page, offset + lane / 2 * 4, low + 15, low, value);
}

static void put_limits(uint8_t *page, unsigned offset, struct limits limits, double scale)
{
    put_word(page, offset, half_word(limits.high * scale) << 16 | half_word(limits.low * scale));
}

static void put_power_limits(uint8_t *page, unsigned offset, struct limits limits,
                             bool in_microwatts)
{
    put_word(page, offset,
             power_code(limits.high, in_microwatts) << 16 | power_code(limits.low, in_microwatts));
}

static void describe_monitors(const struct port *port, const struct plug *plug, bool in_microwatts,
                              uint8_t *page)
{
    enum { PER_DEGREE = 256, PER_VOLT = 10000, PER_MILLIAMPERE = 500, ALL_MONITORS = 0x1f };
    struct lanes lanes = measure_lanes(port, plug);
    put_bits(page, 0x4c, 31, 16, half_word(module_temperature(port) * PER_DEGREE));
    put_bits(page, 0x4c, 15, 0,
             half_word(hw_varied(plug->seed, SALT_VOLTAGE, 3.23, 3.31) * PER_VOLT));
    for (unsigned lane = 0; lane < MODULE_LANES; lane++) {
        if (!(lanes.used >> lane & 1))
            continue;
        put_lane(page, 0x50, lane, power_code(lanes.received[lane], in_microwatts));
        put_lane(page, 0x60, lane, power_code(lanes.sent[lane], in_microwatts));
        put_lane(page, 0x70, lane, half_word(lanes.bias[lane] * PER_MILLIAMPERE));
    }
    put_limits(page, 0x80, temperature_limits, PER_DEGREE);
    put_limits(page, 0x84, volt_limits, PER_VOLT);
    put_power_limits(page, 0x88, received_limits, in_microwatts);
    put_power_limits(page, 0x8c, sent_limits, in_microwatts);
    put_limits(page, 0x90, bias_limits, PER_MILLIAMPERE);
    put_bits(page, 0x94, 15, 0, 850);
    put_bits(page, 0x94, 28, 28, 1); /* the power is an average */
    put_bits(page, 0x9c, 15, 8, ALL_MONITORS);
}

/* Six bits, and two that say whether they count 0.1, 1, 10 or 100 m. */
static uint32_t cmis_length(double metres)
{
    unsigned scale = 0;
    double count = metres * 10;
    for (; scale < 3 && count > 63.5; scale++)
        count /= 10;
    return scale << 6 | (uint32_t)lround(count);
}

static void describe_label(const struct port *port, const struct piece *piece, uint8_t *page)
{
    enum { QSFP28 = 0, OSFP = 8, VCSEL_850_NM = 0, COPPER = 0x0a, MELLANOX = 1, READY = 3 };
    static const uint8_t types[] = {[CABLE_ACTIVE] = 1, [CABLE_OPTICAL] = 2, [CABLE_COPPER] = 3};
    bool is_cmis = port->fastest >= FM_SPEED_NDR;
    unsigned technology = piece->kind == CABLE_COPPER ? COPPER : VCSEL_850_NM;
    put_bits(page, 0, 31, 24, is_cmis ? technology : technology << 4);
    put_bits(page, 4, 31, 28, types[piece->kind]);
    put_bits(page, 4, 27, 24, MELLANOX);
    put_bits(page, 4, 23, 16,
             is_cmis ? cmis_length(piece->length_m) : (uint32_t)lround(piece->length_m));
    put_bits(page, 4, 15, 8, is_cmis ? OSFP : QSFP28);
    put_text(page, 0x14, 16, piece->vendor, ' ');
    put_text(page, 0x24, 16, piece->part, ' ');
    put_text(page, 0x36, 2, "A2", 0);
    put_word(page, 0x38, piece->firmware[0] << 24 | piece->firmware[1] << 16 | piece->firmware[2]);
    put_text(page, 0x3c, 16, piece->serial, ' ');
    put_bits(page, 0x94, 31, 29, is_cmis ? READY : 0);
    /* Before CMIS, the same bits had no FDR10 among them. */
    put_bits(page, 0x98, 9, 0,
             speeds_up_to(piece->rating - (!is_cmis && piece->rating >= FM_SPEED_FDR10)));
    put_bits(page, 0x9c, 5, 0, 2U * port->lanes - 1);
    char date[16];
    unsigned day = (unsigned)(hw_seed_with(piece->id, SALT_DATE) % (12 * 28));
    snprintf(date, sizeof date, "24%02u%02u", day / 28 + 1, day % 28 + 1);
    put_text(page, 0xb0, 8, date, ' ');
    put_bits(page, 0xb8, 23, 0, 0x0002c9);
}

void describe_module(const struct port *port, bool in_microwatts, uint8_t *page)
{
    enum { UNPLUGGED = 4 };
    const struct plug *plug = hw_plug_in_cage(port);
    if (!plug) {
        put_bits(page, 4, 31, 28, UNPLUGGED);
        return;
    }
    describe_label(port, &plug->piece, page);
    if (plug->piece.kind != CABLE_COPPER)
        describe_monitors(port, plug, in_microwatts, page);
}

/* A byte of lanes each for the high and the low alarm, and the same again for the warnings. */
static uint32_t lane_flags(const struct lanes *lanes, const double *values, struct limits limits)
{
    uint32_t flags = 0;
    for (unsigned lane = 0; lane < MODULE_LANES; lane++)
        if (lanes->used >> lane & 1)
            flags |= (values[lane] > limits.high ? 0x01000100U << lane : 0) |
                     (values[lane] < limits.low ? 0x00010001U << lane : 0);
    return flags;
}

void describe_module_flags(const struct port *port, uint8_t *page)
{
    enum { TOO_HIGH = 0x5, TOO_LOW = 0xa };
    const struct plug *plug = hw_plug_in_cage(port);
    if (!plug || plug->piece.kind == CABLE_COPPER)
        return;
    struct lanes lanes = measure_lanes(port, plug);
    double temperature = module_temperature(port);
    put_bits(page, 0, 31, 28,
             temperature > MODULE_HOTTEST   ? TOO_HIGH
             : temperature < MODULE_COLDEST ? TOO_LOW
                                            : 0);
    put_word(page, 0x08, lane_flags(&lanes, lanes.sent, sent_limits));
    put_word(page, 0x0c, lane_flags(&lanes, lanes.bias, bias_limits));
    put_word(page, 0x14, lane_flags(&lanes, lanes.received, received_limits));
    for (unsigned lane = 0; lane < MODULE_LANES; lane++)
        put_bits(page, 0x10, 24 + lane, 24 + lane, isinf(lanes.received[lane]) != 0);
}
