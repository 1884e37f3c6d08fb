/* The registers that number a port and give its state. */
#include "agents/agents.h"

#include <string.h>
#include <sys/param.h>

/*
 * A chip numbers its ports by its own lanes, which reach the front panel in another order. It keeps
 * a number free after each port that could be split.
 */
static unsigned local_number(const struct port *port)
{
    const struct device *device = hw_device(port);
    if (!device->is_switch)
        return port->number;
    unsigned count = device->front_ports;
    unsigned place = (count + count / 2 - port->number) % count;
    bool could_split =
        hw_model(device->device_id)->speed >= FM_SPEED_HDR && !device->is_split && count <= 64;
    return 1 + place * (could_split ? 2 : 1);
}

static unsigned asked_number(const struct access *access)
{
    return get_bits(access->asked, 0, 13, 12) << 8 | get_bits(access->asked, 0, 23, 16);
}

static struct port *port_with_local_number(const struct device *device, unsigned local)
{
    for (unsigned number = 1; number <= device->front_ports; number++)
        if (local_number(hw_port(device, number)) == local)
            return hw_port(device, number);
    return NULL;
}

/* For a register that knows only local numbers. */
static struct port *local_port(const struct access *access)
{
    put_word(access->out, 0, get_word(access->asked, 0) & 0x00ff3000);
    return port_with_local_number(access->device, asked_number(access));
}

struct port *addressed_port(const struct access *access)
{
    enum { BY_LOCAL_NUMBER, BY_IB_NUMBER };
    const struct device *device = access->device;
    unsigned number = asked_number(access);
    unsigned naming = get_bits(access->asked, 0, 15, 14);
    put_word(access->out, 0, get_word(access->asked, 0));
    if (naming == BY_IB_NUMBER && device->features & HAS_IB_NUMBERS)
        return number && number <= device->front_ports ? hw_port(device, number) : NULL;
    return naming == BY_LOCAL_NUMBER ? port_with_local_number(device, number) : NULL;
}

uint32_t speeds_up_to(unsigned speed)
{
    return (1U << speed) - 1;
}

/* The widths are 1, 2 and 4 lanes, and each is its own bit. */
static uint32_t rates_up_to(unsigned lanes, unsigned speed)
{
    return (2 * lanes - 1) << 16 | speeds_up_to(speed);
}

static uint32_t active_rate(const struct port *port)
{
    return hw_is_up(port) ? hw_lanes(port) << 16 | 1U << (hw_rate(port).speed - 1) : 0;
}

/* A local number that is not in use maps to nothing. */
static enum status unless_beyond_chip(const struct access *access)
{
    unsigned local = asked_number(access);
    unsigned usual = 2U * hw_model(access->device->device_id)->cages *
                     hw_model(access->device->device_id)->ports_per_cage;
    return local && local <= MAX(usual, 2U * access->device->front_ports) ? STATUS_OK
                                                                          : STATUS_BAD_VALUE;
}

enum status read_plib(const struct access *access)
{
    const struct port *port = local_port(access);
    put_bits(access->out, 0, 9, 0, port ? port->number : 0);
    return unless_beyond_chip(access);
}

enum status read_pllp(const struct access *access)
{
    const struct port *port = local_port(access);
    if (!port)
        return unless_beyond_chip(access);
    unsigned halves = access->device->is_split ? 2 : 1;
    unsigned place = (unsigned)(port - hw_first_in_cage(port));
    put_bits(access->out, 0, 9, 0, module_number(port) + 1);
    if (halves > 1)
        put_bits(access->out, 4, 3, 0, place % halves + 1);
    if (access->device->ports_per_cage > halves)
        put_bits(access->out, 4, 11, 8, place / halves + 1);
    return STATUS_OK;
}

enum status read_pmlp(const struct access *access)
{
    const struct port *port = local_port(access);
    if (!port)
        return access->device->is_switch ? unless_beyond_chip(access) : STATUS_BAD_VALUE;
    put_bits(access->out, 0, 7, 0, port->lanes);
    for (unsigned lane = 0; lane < port->lanes; lane++) {
        unsigned in_module = first_module_lane(port) + lane;
        put_word(access->out, 4 + 4 * lane,
                 in_module << 24 | in_module << 16 | module_number(port));
    }
    return STATUS_OK;
}

enum status read_paos(const struct access *access)
{
    enum { UP = 1, DOWN = 2 };
    const struct port *port = local_port(access);
    if (!port)
        return STATUS_BAD_VALUE;
    put_bits(access->out, 0, 11, 8, port->disabled ? DOWN : UP);
    put_bits(access->out, 0, 3, 0, hw_is_up(port) ? UP : DOWN);
    return STATUS_OK;
}

enum status read_ptys(const struct access *access)
{
    enum { INFINIBAND = 1 };
    const struct port *port = local_port(access);
    if (!port)
        return STATUS_BAD_VALUE;
    put_bits(access->out, 0, 2, 0, INFINIBAND);
    put_word(access->out, 0x10, rates_up_to(port->lanes, port->fastest));
    put_word(access->out, 0x1c, rates_up_to(port->lanes, port->fastest_enabled));
    put_word(access->out, 0x28, active_rate(port));
    return STATUS_OK;
}

/* Only the kind of transmitter, from which tools tell what else to expect. */
enum status read_sltp(const struct access *access)
{
    unsigned process = hw_model(access->device->device_id)->process;
    if (!addressed_port(access))
        return STATUS_BAD_VALUE;
    put_bits(access->out, 0, 27, 24, process == PROCESS_28_NM ? 1 : process);
    return STATUS_OK;
}

enum status read_pmaos(const struct access *access)
{
    enum { ENABLED = 1, PLUGGED = 1, UNPLUGGED = 2 };
    unsigned module = get_bits(access->asked, 0, 23, 16);
    const struct port *port = port_of_module(access->device, module);
    if (!port)
        return STATUS_BAD_VALUE;
    put_word(access->out, 0,
             module << 16 | ENABLED << 8 | (hw_plug_in_cage(port) ? PLUGGED : UNPLUGGED));
    return STATUS_OK;
}

enum status read_pcam(const struct access *access)
{
    enum { FEATURES = 0x28, STATISTICS = 0, PDDR = 43, SYMBOL_BER = 51, EFFECTIVE_ERRORS = 54 };
    enum { MODULE_FLAGS = 65, MICROWATTS = 66 };
    const bool features[] = {
        [STATISTICS] = true,
        [PDDR] = true,
        [SYMBOL_BER] = hw_model(access->device->device_id)->process > PROCESS_28_NM,
        [EFFECTIVE_ERRORS] = hw_model(access->device->device_id)->process > PROCESS_28_NM,
        [MODULE_FLAGS] = true,
        [MICROWATTS] = access->device->features & HAS_MICROWATTS};
    for (unsigned bit = 0; bit < sizeof features; bit++)
        put_bits(access->out, FEATURES + 12 - bit / 32 * 4, bit % 32, bit % 32, features[bit]);
    return STATUS_OK;
}

static unsigned fec_mode(unsigned speed)
{
    enum { NO_FEC = 0, RS_528 = 2, RS_544 = 7, RS_544_WITH_RETRANSMISSION = 12 };
    if (speed >= FM_SPEED_NDR)
        return RS_544_WITH_RETRANSMISSION;
    return speed == FM_SPEED_HDR ? RS_544 : speed == FM_SPEED_EDR ? RS_528 : NO_FEC;
}

static void describe_operation(const struct port *port, uint8_t *page)
{
    enum { INFINIBAND = 1, NEGOTIATED = 4 };
    enum { DISABLED = 0, POLLING = 2, ACTIVE = 3, IB_UP = 7, IB_POLLING = 8 };
    const struct plug *plug = hw_plug_in_cage(port);
    bool is_up = hw_is_up(port);
    put_bits(page, 0, 23, 20, INFINIBAND);
    put_bits(page, 0, 19, 16, is_up ? NEGOTIATED : 0);
    put_bits(page, 4, 31, 24, is_up ? ACTIVE : port->disabled ? DISABLED : POLLING);
    put_bits(page, 4, 15, 8, is_up ? IB_UP : port->disabled ? DISABLED : IB_POLLING);
    put_word(page, 0x08, rates_up_to(port->lanes, port->fastest_enabled));
    put_word(page, 0x0c, rates_up_to(port->lanes, port->fastest_enabled));
    put_word(page, 0x10, plug ? rates_up_to(port->lanes, plug->piece.rating) : 0);
    put_word(page, 0x14, active_rate(port));
    put_bits(page, 0x1c, 31, 16, is_up ? fec_mode(hw_rate(port).speed) : 0);
}

static void describe_trouble(const struct port *port, uint8_t *page)
{
    struct trouble {
        unsigned opcode;
        const char *text;
    } trouble = {57, "No signal arrives"};
    const struct plug *plug = hw_plug_in_cage(port);
    if (hw_is_up(port))
        trouble = (struct trouble){0, "No issue was observed"};
    else if (port->disabled)
        trouble = (struct trouble){1, "The port is closed by a command"};
    else if (!plug)
        trouble = (struct trouble){1024, "No cable is plugged in"};
    else if (plug->piece.kind == CABLE_COPPER)
        trouble = (struct trouble){2, "No partner answers the negotiation"};
    put_bits(page, 4, 15, 0, trouble.opcode);
    put_text(page, 0x0c, strlen(trouble.text), trouble.text, 0);
}

static void describe_last_down(const struct port *port, uint8_t *page)
{
    enum { BLAME_LOCAL = 1, BLAME_REMOTE = 2, REMOTE_SIDE = 100 };
    if (port->down_reason == DOWN_NEVER)
        return;
    put_bits(page, 0, 3, 0, port->down_by_peer ? BLAME_REMOTE : BLAME_LOCAL);
    put_bits(page, port->down_by_peer ? 8 : 4, 7, 0, port->down_reason);
    put_bits(page, 0x0c, 7, 0, port->down_reason + (port->down_by_peer ? REMOTE_SIDE : 0));
}

enum status read_pddr(const struct access *access)
{
    enum { OPERATION = 0, TROUBLE = 1, MODULE = 3, LAST_DOWN = 6, MODULE_FLAGS = 9 };
    const struct port *port = addressed_port(access);
    uint8_t *page = access->out + 8;
    if (!port)
        return STATUS_BAD_VALUE;
    put_word(access->out, 4, get_word(access->asked, 4));
    bool in_microwatts =
        get_bits(access->asked, 4, 30, 29) == 1 && access->device->features & HAS_MICROWATTS;
    switch (get_bits(access->asked, 4, 7, 0)) {
    case OPERATION:
        describe_operation(port, page);
        break;
    case TROUBLE:
        describe_trouble(port, page);
        break;
    case MODULE:
        describe_module(port, in_microwatts, page);
        break;
    case LAST_DOWN:
        describe_last_down(port, page);
        break;
    case MODULE_FLAGS:
        describe_module_flags(port, page);
        break;
    default:
        return STATUS_BAD_VALUE;
    }
    return STATUS_OK;
}
