/* A port's true widths, speeds and capabilities, in PortInfo and the attributes beside it. */
#include "agents/agents.h"

#include <string.h>
#include <sys/param.h>

/* Bytes of PortInfo. */
enum {
    CAPABILITIES = 20,
    WIDTH_ENABLED = 29,
    WIDTH_SUPPORTED = 30,
    WIDTH_ACTIVE = 31,
    STATES = 32,
    SPEED = 35,
    SPEED_2 = 56,
    CAPABILITIES_2 = 60,
    EXTENDED_SPEED = 62,
    EXTENDED_ENABLED = 63,
};

enum { WIDTH_1X = 1, WIDTH_4X = 2, WIDTH_8X = 4, WIDTH_12X = 8, WIDTH_2X = 16 };
enum { EXTENDED_HDR = 4, EXTENDED_NDR = 8, EXTENDED_MASKS = 15 };
enum { XDR_ACTIVE = 0x20, XDR_SUPPORTED = 0x08, XDR_ENABLED = 0x01 };
enum { PHYSICAL_DISABLED = 3, PHYSICAL_UP = 5 };
enum { CAN_VENDOR_CLASS = 1 << 19, HAS_MASK_2 = 1 << 15 };
enum { CAN_EXTENDED_INFO = 0x2, CAN_NDR = 0x400, CAN_SPEED_2 = 0x800, CAN_XDR = 0x1000 };

static const uint8_t width_codes[] = {
    [1] = WIDTH_1X, [2] = WIDTH_2X, [4] = WIDTH_4X, [8] = WIDTH_8X, [12] = WIDTH_12X};

/* Each field shows the nearest speed that it has. */
static unsigned plain_code(unsigned speed)
{
    return 1U << (MIN(speed, FM_SPEED_QDR) - FM_SPEED_SDR);
}

static unsigned extended_code(unsigned speed)
{
    return speed < FM_SPEED_FDR ? 0 : 1U << (MIN(speed, FM_SPEED_NDR) - FM_SPEED_FDR);
}

static unsigned and_slower(unsigned code)
{
    return code ? 2 * code - 1 : 0;
}

/* A Set or the console can change a port behind the supervisor's back. */
static void observe(struct port *port, const uint8_t *info)
{
    unsigned physical_state = get_bits(info, STATES, 23, 20);
    port->disabled = physical_state == PHYSICAL_DISABLED;
    if (physical_state != PHYSICAL_UP)
        return;
    for (size_t lanes = 1; lanes < sizeof width_codes; lanes++)
        if (width_codes[lanes] && width_codes[lanes] == info[WIDTH_ACTIVE])
            port->trained.lanes = (uint8_t)lanes;
    unsigned extended = info[EXTENDED_SPEED] >> 4;
    int speed = extended ? FM_SPEED_FDR10 + ffs((int)extended) : ffs(info[SPEED] >> 4);
    if (speed && (speed != FM_SPEED_QDR || port->trained.speed != FM_SPEED_FDR10))
        port->trained.speed = (uint8_t)speed;
}

/* The vendor class is what tells a program that this is no plain ibsim. */
static void amend_capabilities(const struct port *port, uint8_t *info)
{
    unsigned mask_2 = get_bits(info, CAPABILITIES_2, 31, 16);
    if (hw_device(port)->features & HAS_FEC_COUNTERS)
        mask_2 |= CAN_EXTENDED_INFO;
    if (port->fastest >= FM_SPEED_NDR)
        mask_2 |= CAN_NDR;
    if (port->fastest >= FM_SPEED_XDR)
        mask_2 |= CAN_SPEED_2 | CAN_XDR;
    put_bits(info, CAPABILITIES_2, 31, 16, mask_2);
    put_word(info, CAPABILITIES,
             get_word(info, CAPABILITIES) | CAN_VENDOR_CLASS | (mask_2 ? HAS_MASK_2 : 0));
}

static void amend_widths(const struct port *port, uint8_t *info)
{
    unsigned supported = WIDTH_1X | width_codes[port->widest];
    if (port->widest >= 4)
        supported |= WIDTH_4X;
    if (port->fastest >= FM_SPEED_HDR || port->trained.lanes == 2)
        supported |= WIDTH_2X;
    info[WIDTH_SUPPORTED] = (uint8_t)supported;
    info[WIDTH_ENABLED] &= (uint8_t)supported;
}

static void amend_speeds(const struct port *port, uint8_t *info)
{
    unsigned supported = and_slower(extended_code(port->fastest));
    unsigned enabled = info[EXTENDED_ENABLED] & 0x1f;
    bool above_hdr = enabled <= EXTENDED_MASKS && enabled & EXTENDED_HDR;
    if (above_hdr && port->fastest_enabled >= FM_SPEED_NDR)
        enabled |= EXTENDED_NDR;
    put_bits(info, CAPABILITIES_2, 11, 8, supported);
    if (enabled <= EXTENDED_MASKS)
        put_bits(info, CAPABILITIES_2, 4, 0, enabled & supported);
    if (port->fastest == FM_SPEED_XDR)
        info[SPEED_2] =
            XDR_SUPPORTED | (above_hdr && port->fastest_enabled == FM_SPEED_XDR ? XDR_ENABLED : 0);
}

static void amend_active_rate(const struct port *port, uint8_t *info)
{
    struct fm_rate rate = hw_rate(port);
    info[WIDTH_ACTIVE] = width_codes[rate.lanes];
    if (rate.lanes != port->trained.lanes)
        info[WIDTH_ENABLED] |= width_codes[rate.lanes];
    if (rate.speed == port->trained.speed)
        return;
    put_bits(info, STATES, 7, 4, plain_code(rate.speed));
    put_bits(info, CAPABILITIES_2, 15, 12, extended_code(rate.speed));
    if (rate.speed == FM_SPEED_XDR)
        info[SPEED_2] |= XDR_ACTIVE;
}

void amend_port_info(struct port *port, uint8_t *info)
{
    const struct device *device = hw_device(port);
    if (!port->number || !device->is_switch)
        amend_capabilities(port, info);
    if (!port->number)
        return;
    observe(port, info);
    if (device->device_id)
        amend_widths(port, info);
    amend_speeds(port, info);
    if (port->linked)
        amend_active_rate(port, info);
}

/* ibsim refuses the bit for NDR, so HDR stands in for it. */
void prepare_port_info(uint8_t *request)
{
    uint8_t *enabled = request + MAD_DATA + EXTENDED_ENABLED;
    if (request[MAD_METHOD] == METHOD_SET && *enabled <= EXTENDED_MASKS && *enabled & EXTENDED_NDR)
        *enabled = (uint8_t)((*enabled & ~EXTENDED_NDR) | EXTENDED_HDR);
}

static struct port *asked_port(const struct query *query)
{
    unsigned number = query->modifier & 0xff;
    return number || query->device->is_switch ? hw_port(query->device, number) : query->arrival;
}

enum status answer_port_info(const struct query *query)
{
    struct port *port = asked_port(query);
    if (!port)
        return STATUS_BAD_VALUE;
    unsigned enabled = query->request[MAD_DATA + EXTENDED_ENABLED];
    if (query->is_set && enabled && enabled <= EXTENDED_MASKS)
        port->fastest_enabled = enabled & EXTENDED_NDR ? MAX(port->fastest_enabled, FM_SPEED_NDR)
                                                       : MIN(port->fastest_enabled, FM_SPEED_HDR);
    amend_port_info(port, query->reply + MAD_DATA);
    return STATUS_OK;
}

enum status answer_fdr10_info(const struct query *query)
{
    enum { FDR10_ACTIVE = 15 };
    const struct port *port = asked_port(query);
    if (port && port->linked && hw_rate(port).speed != port->trained.speed)
        query->reply[MAD_DATA + FDR10_ACTIVE] = hw_rate(port).speed == FM_SPEED_FDR10;
    return STATUS_OK;
}

enum status answer_port_info_extended(const struct query *query)
{
    enum { REPORTS_FEC = 1, NO_FEC = 0, RS_528 = 2, RS_544 = 4 };
    const struct port *port = asked_port(query);
    if (!(query->device->features & HAS_FEC_COUNTERS) || query->is_set)
        return STATUS_UNSUPPORTED;
    if (!port)
        return STATUS_BAD_VALUE;
    unsigned speed = hw_is_up(port) ? hw_rate(port).speed : 0;
    uint8_t *info = memset(query->reply + MAD_DATA, 0, 64);
    put_word(info, 0, REPORTS_FEC);
    put_bits(info, 4, 31, 16,
             speed >= FM_SPEED_HDR   ? RS_544
             : speed == FM_SPEED_EDR ? RS_528
                                     : NO_FEC);
    return STATUS_OK;
}
