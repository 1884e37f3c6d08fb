#include <fabricmap/rate.h>

#include "base/memory.h"

#include <fabricmap/smp.h>

#include <stdlib.h>
#include <string.h>

/* PortInfo gained a speed field twice. A later one, where it is valid and set, overrides. */
enum speed_field { BASE = 0x00, EXTENDED = 0x10, EXTENDED2 = 0x20, NO_FIELD = 0xf0 };

enum { NO_EXTENDED_SPEED_ENABLED = 30, VENDOR_BULL = 0x119f };

static const struct {
    const char *name;
    uint8_t code;
    double data_gbps, signal_gbps; /* of one lane */
} speeds[] = {
    [FM_SPEED_UNKNOWN] = {NULL, NO_FIELD, 0, 0},
    [FM_SPEED_SDR] = {"SDR", BASE | 1, 2, 2.5},
    [FM_SPEED_DDR] = {"DDR", BASE | 2, 4, 5},
    [FM_SPEED_QDR] = {"QDR", BASE | 4, 8, 10},
    [FM_SPEED_FDR10] = {"FDR10", NO_FIELD, 10, 10.3125},
    [FM_SPEED_FDR] = {"FDR", EXTENDED | 1, 14.0625 * 64 / 66, 14.0625},
    [FM_SPEED_EDR] = {"EDR", EXTENDED | 2, 25, 25.78125},
    [FM_SPEED_HDR] = {"HDR", EXTENDED | 4, 50, 53.125},
    [FM_SPEED_NDR] = {"NDR", EXTENDED | 8, 100, 106.25},
    [FM_SPEED_XDR] = {"XDR", EXTENDED2 | 1, 200, 212.5},
};

/* By bit of the width fields. */
static const uint8_t lanes_by_bit[] = {1, 4, 8, 12, 2};

static bool has_extended(const uint8_t *capabilities)
{
    return fm_field_get(capabilities, FM_PORT_INFO_CAPABILITIES) & FM_PORT_CAP_EXTENDED_SPEEDS;
}

uint32_t fm_smp_port_modifier(unsigned port, const uint8_t *capabilities)
{
    return port | (capabilities && has_extended(capabilities) ? FM_MODIFIER_EXTENDED_SPEEDS : 0);
}

static bool has_extended2(const uint8_t *capabilities)
{
    return has_extended(capabilities) &&
           fm_field_get(capabilities, FM_PORT_INFO_CAPABILITIES) & FM_PORT_CAP_HAS_MASK2 &&
           fm_field_get(capabilities, FM_PORT_INFO_CAPABILITIES2) & FM_PORT_CAP2_EXTENDED_SPEEDS2;
}

static uint8_t active_speed_code(const uint8_t *port_info, const uint8_t *capabilities)
{
    uint64_t extended2 = fm_field_get(port_info, FM_PORT_INFO_EXT2_SPEED_ACTIVE);
    if (extended2 && has_extended2(capabilities))
        return (uint8_t)(EXTENDED2 | extended2);
    uint64_t extended = fm_field_get(port_info, FM_PORT_INFO_EXT_SPEED_ACTIVE);
    if (extended && has_extended(capabilities))
        return (uint8_t)(EXTENDED | extended);
    return (uint8_t)fm_field_get(port_info, FM_PORT_INFO_SPEED_ACTIVE);
}

struct fm_rate fm_rate_active(const uint8_t *port_info, const uint8_t *capabilities,
                              const uint8_t *mellanox)
{
    struct fm_rate rate = {0};
    uint8_t width = (uint8_t)fm_field_get(port_info, FM_PORT_INFO_WIDTH_ACTIVE);
    for (unsigned bit = 0; bit < COUNT_OF(lanes_by_bit); bit++)
        if (width == 1U << bit)
            rate.lanes = lanes_by_bit[bit];
    rate.width_code = rate.lanes ? 0 : width;
    if (!capabilities)
        return rate;

    uint8_t code = active_speed_code(port_info, capabilities);
    for (size_t speed = 0; speed < COUNT_OF(speeds); speed++)
        if (speeds[speed].code == code)
            rate.speed = (uint8_t)speed;
    rate.speed_code = rate.speed ? 0 : code;
    if (rate.speed == FM_SPEED_QDR && mellanox && fm_field_get(mellanox, FM_MELLANOX_FDR10_ACTIVE))
        rate.speed = FM_SPEED_FDR10;
    return rate;
}

static uint32_t speeds_in(enum speed_field field, uint64_t mask)
{
    uint32_t set = 0;
    for (size_t speed = 0; speed < COUNT_OF(speeds); speed++)
        if ((speeds[speed].code & 0xf0) == field && (speeds[speed].code & 0x0f & mask))
            set |= 1U << speed;
    return set;
}

struct set_fields {
    enum fm_field width, base, extended, extended2, fdr10;
};

static struct fm_rate_set decode_set(const struct set_fields *fields, const uint8_t *port_info,
                                     const uint8_t *capabilities, const uint8_t *mellanox)
{
    struct fm_rate_set set = {0};
    for (unsigned bit = 0; bit < COUNT_OF(lanes_by_bit); bit++)
        if (fm_field_get(port_info, fields->width) >> bit & 1)
            set.widths |= 1U << lanes_by_bit[bit];
    if (!capabilities)
        return set;

    set.speeds = speeds_in(BASE, fm_field_get(port_info, fields->base));
    uint64_t extended = fm_field_get(port_info, fields->extended);
    if (has_extended(capabilities) && extended != NO_EXTENDED_SPEED_ENABLED)
        set.speeds |= speeds_in(EXTENDED, extended);
    if (has_extended2(capabilities))
        set.speeds |= speeds_in(EXTENDED2, fm_field_get(port_info, fields->extended2));
    if (mellanox && fm_field_get(mellanox, fields->fdr10))
        set.speeds |= 1U << FM_SPEED_FDR10;
    return set;
}

struct fm_rate_set fm_rates_supported(const uint8_t *port_info, const uint8_t *capabilities,
                                      const uint8_t *mellanox)
{
    static const struct set_fields fields = {
        FM_PORT_INFO_WIDTH_SUPPORTED, FM_PORT_INFO_SPEED_SUPPORTED,
        FM_PORT_INFO_EXT_SPEED_SUPPORTED, FM_PORT_INFO_EXT2_SPEED_SUPPORTED,
        FM_MELLANOX_FDR10_SUPPORTED};
    return decode_set(&fields, port_info, capabilities, mellanox);
}

struct fm_rate_set fm_rates_enabled(const uint8_t *port_info, const uint8_t *capabilities,
                                    const uint8_t *mellanox)
{
    static const struct set_fields fields = {
        FM_PORT_INFO_WIDTH_ENABLED, FM_PORT_INFO_SPEED_ENABLED, FM_PORT_INFO_EXT_SPEED_ENABLED,
        FM_PORT_INFO_EXT2_SPEED_ENABLED, FM_MELLANOX_FDR10_ENABLED};
    return decode_set(&fields, port_info, capabilities, mellanox);
}

bool fm_device_reports_fdr10(int32_t vendor_id, int32_t device_id)
{
    static const struct {
        int32_t first, last;
    } devices[] = {{0x1003, 0x101b}, {0xa2d2, 0xa2d2}, {0xc738, 0xc73b}, {0xc839, 0xc839},
                   {0xcb20, 0xcb20}, {0xcf08, 0xcf09}, {0xd2f0, 0xd2f0}};
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        if (device_id >= devices[i].first && device_id <= devices[i].last)
            return true;
    return vendor_id == VENDOR_BULL;
}

const char *fm_speed_name(enum fm_speed speed)
{
    return (size_t)speed < COUNT_OF(speeds) ? speeds[speed].name : NULL;
}

struct fm_label fm_width_label(struct fm_rate rate)
{
    if (rate.lanes)
        return fm_label_format("%ux", rate.lanes);
    return rate.width_code ? fm_label_format("(width 0x%x)", rate.width_code)
                           : fm_label_format("?");
}

struct fm_label fm_speed_label(struct fm_rate rate)
{
    if (fm_speed_name(rate.speed))
        return fm_label_format("%s", fm_speed_name(rate.speed));
    if (!rate.speed_code)
        return fm_label_format("?");
    const char *field = rate.speed_code & EXTENDED2 ? "ext2 " : "";
    if (rate.speed_code & EXTENDED)
        field = "ext ";
    return fm_label_format("(%sspeed 0x%x)", field, rate.speed_code & 0x0f);
}

struct fm_label fm_rate_label(struct fm_rate rate)
{
    return fm_label_format("%s%s", fm_width_label(rate).text, fm_speed_label(rate).text);
}

bool fm_rate_parse(const char *text, struct fm_rate *rate)
{
    struct fm_rate parsed = {0};
    if (*text >= '1' && *text <= '9') {
        char *end;
        unsigned long lanes = strtoul(text, &end, 10);
        if ((*end != 'x' && *end != 'X') || lanes > UINT8_MAX ||
            !memchr(lanes_by_bit, (int)lanes, sizeof lanes_by_bit))
            return false;
        parsed.lanes = (uint8_t)lanes;
        text = end + 1 + strspn(end + 1, " ");
    }
    for (size_t speed = FM_SPEED_SDR; speed < COUNT_OF(speeds); speed++)
        if (strcasecmp(text, speeds[speed].name) == 0)
            parsed.speed = (uint8_t)speed;
    if (!parsed.speed && (*text || !parsed.lanes))
        return false;
    *rate = parsed;
    return true;
}

double fm_rate_data_gbps(struct fm_rate rate)
{
    return fm_speed_name(rate.speed) ? rate.lanes * speeds[rate.speed].data_gbps : 0;
}

double fm_rate_signal_gbps(struct fm_rate rate)
{
    return fm_speed_name(rate.speed) ? rate.lanes * speeds[rate.speed].signal_gbps : 0;
}
