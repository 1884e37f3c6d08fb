/* The registers of a whole device: its identity, temperatures, fans and power supplies. */
#include "agents/agents.h"

#include <stdio.h>

enum { CHIP_SENSOR = 0, AMBIENT_SENSOR = 1, FIRST_MODULE_SENSOR = 64 };
enum { SLOWEST_RPM = 2500, FASTEST_RPM = 25000 };
enum { SALT_CHIP = 300, SALT_AMBIENT, SALT_FANS, SALT_SUPPLY = 310, SALT_FAN = 320 };

static const struct model *model_of(const struct access *access)
{
    return hw_model(access->device->device_id);
}

enum status read_mgir(const struct access *access)
{
    const struct device *device = access->device;
    uint8_t *out = access->out;
    put_bits(out, 0, 15, 0, device->device_id);
    put_bits(out, 4, 23, 16, device->front_ports);
    put_bits(out, 4, 15, 11, model_of(access)->process);
    put_bits(out, 8, 15, 0, model_of(access)->chip_id);
    put_word(out, 0x1c, (uint32_t)(hw_now() - device->booted_at));
    put_word(out, 0x28, 0x06152024); /* the firmware's month, day and year */
    put_text(out, 0x30, 16, device->psid, 0);
    for (unsigned part = 0; part < 3; part++) {
        put_bits(out, 0x20, 23 - 8 * part, 16 - 8 * part, device->firmware[part]);
        put_word(out, 0x44 + 4 * part, device->firmware[part]);
    }
    return STATUS_OK;
}

enum status read_mgpir(const struct access *access)
{
    unsigned modules = module_number(hw_port(access->device, access->device->front_ports)) + 1;
    put_bits(access->out, 0, 15, 8, modules);
    put_bits(access->out, 4, 7, 0, modules);
    return STATUS_OK;
}

enum status read_msgi(const struct access *access)
{
    put_text(access->out, 0, 24, access->device->serial, 0);
    put_text(access->out, 0x20, 20, model_of(access)->part, 0);
    put_text(access->out, 0x38, 4, "A7", 0);
    put_text(access->out, 0x40, 64, model_of(access)->product, 0);
    return STATUS_OK;
}

static unsigned own_sensors(const struct device *device)
{
    return device->is_switch && device->features & HAS_CHASSIS ? 2 : 1;
}

enum status read_mtcap(const struct access *access)
{
    put_bits(access->out, 0, 6, 0, own_sensors(access->device));
    put_long(access->out, 8, (1U << own_sensors(access->device)) - 1);
    return STATUS_OK;
}

struct sensor {
    const char *name;
    double now, high, low;
};

static struct sensor find_sensor(const struct device *device, unsigned index)
{
    const struct port *port =
        index >= FIRST_MODULE_SENSOR ? port_of_module(device, index - FIRST_MODULE_SENSOR) : NULL;
    if (port && module_temperature(port) != 0)
        return (struct sensor){"module", module_temperature(port), MODULE_HOTTEST,
                               MODULE_HOTTEST - 10};
    if (port)
        return (struct sensor){.name = "module"};
    if (index == CHIP_SENSOR)
        return (struct sensor){
            "asic",
            hw_planted_or(device->temperature, round(hw_varied(device->seed, SALT_CHIP, 48, 62))),
            105, 95};
    if (index == AMBIENT_SENSOR && own_sensors(device) > 1)
        return (struct sensor){"ambient", round(hw_varied(device->seed, SALT_AMBIENT, 24, 32)), 70,
                               60};
    return (struct sensor){0};
}

static uint32_t in_eighths(double degrees)
{
    return (uint16_t)lround(8 * degrees);
}

enum status read_mtmp(const struct access *access)
{
    enum { KEEPS_PEAK = 31, PEAK_ABOVE = 3 };
    unsigned index = get_bits(access->asked, 0, 11, 0);
    struct sensor sensor = find_sensor(access->device, index);
    if (!sensor.name)
        return STATUS_BAD_VALUE;
    put_word(access->out, 0, index);
    put_word(access->out, 4, in_eighths(sensor.now));
    put_word(access->out, 8,
             1U << KEEPS_PEAK | in_eighths(sensor.high != 0 ? sensor.now + PEAK_ABOVE : 0));
    put_word(access->out, 0x0c, in_eighths(sensor.high));
    put_word(access->out, 0x10, in_eighths(sensor.low));
    put_text(access->out, 0x18, 8, sensor.name, 0);
    return STATUS_OK;
}

/* Tachometers count from 1. Each fan has two rotors, of which the rear one turns more slowly. */
static uint32_t fan_rpm(const struct device *device, unsigned fan)
{
    double front = hw_varied(device->seed, SALT_FANS, 6000, 7500);
    double healthy =
        front * (fan % 2 ? 1 : 0.87) + hw_varied(device->seed, SALT_FAN + fan, -90, 90);
    return (uint32_t)hw_planted_or(device->fan_rpm[fan], healthy);
}

enum status read_mfcr(const struct access *access)
{
    put_bits(access->out, 4, 31, 16, ((1U << model_of(access)->fans) - 1) << 1);
    put_bits(access->out, 4, 4, 0, 1);
    return STATUS_OK;
}

/* 0 if the device has no such fan. */
static unsigned asked_fan(const struct access *access)
{
    unsigned fan = get_bits(access->asked, 0, 27, 24);
    put_bits(access->out, 0, 27, 24, fan);
    return fan <= model_of(access)->fans ? fan : 0;
}

enum status read_mfsm(const struct access *access)
{
    unsigned fan = asked_fan(access);
    put_bits(access->out, 4, 15, 0, fan_rpm(access->device, fan));
    return fan ? STATUS_OK : STATUS_BAD_VALUE;
}

enum status read_mfsl(const struct access *access)
{
    put_word(access->out, 4, SLOWEST_RPM);
    put_word(access->out, 8, FASTEST_RPM);
    return asked_fan(access) ? STATUS_OK : STATUS_BAD_VALUE;
}

enum status read_fore(const struct access *access)
{
    for (unsigned fan = 1; fan <= model_of(access)->fans; fan++) {
        put_bits(access->out, 0, 16 + fan, 16 + fan, fan_rpm(access->device, fan) < SLOWEST_RPM);
        put_bits(access->out, 4, 16 + fan, 16 + fan, fan_rpm(access->device, fan) > FASTEST_RPM);
    }
    return STATUS_OK;
}

/* A good supply is as in captures of real ones. No capture of a dead one is known. */
enum status read_msps(const struct access *access)
{
    enum { SUPPLY_SIZE = 0x50, PRESENT = 5, POWER_GOOD = 1, FAN_GOOD = 2 };
    const struct device *device = access->device;
    for (unsigned i = 0; i < SUPPLIES; i++) {
        uint8_t *supply = access->out + i * SUPPLY_SIZE;
        if (device->supplies[i] == SUPPLY_ABSENT)
            continue;
        char serial[2 * NAME_SIZE];
        snprintf(serial, sizeof serial, "%sP%u", device->serial, i + 1);
        put_bits(supply, 0, 31, 28, PRESENT);
        put_bits(supply, 8, 31, 31, 1);
        put_text(supply, 0x10, 24, serial, 0);
        put_text(supply, 0x30, 20, "MTEF-PSF-AC-C", 0);
        if (device->supplies[i] == SUPPLY_DEAD)
            continue;
        put_bits(supply, 0, 7, 4, POWER_GOOD);
        put_bits(supply, 4, 3, 0, FAN_GOOD);
        put_bits(supply, 8, 15, 0, (uint32_t)hw_varied(device->seed, SALT_SUPPLY + i, 120, 190));
    }
    return STATUS_OK;
}
