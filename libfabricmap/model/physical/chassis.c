#include <private/chassis.h>

#include "model/physical/decoders.h"

#include <math.h>
#include <stdio.h>

enum { SUPPLY_SIZE = 0x50 };

const char *supply_state_name(enum supply_state state)
{
    static const char *const names[] = {"", "ok", "no power", "absent"};
    return names[state];
}

struct fm_label sensor_label(const struct chassis_sensor *sensor)
{
    if (!sensor->number)
        return (struct fm_label){"chip"};
    return *sensor->name ? fm_label_format("sensor %u (%s)", sensor->number, sensor->name)
                         : fm_label_format("sensor %u", sensor->number);
}

static void decode_identity(const struct fm_node *node, struct chassis *chassis)
{
    const uint8_t *general = node_register(node, MGIR);
    if (general) {
        chassis->uptime_s = register_bits(general, 0x1c, 31, 0);
        register_text(chassis->psid, sizeof chassis->psid, general + 0x30);
        if (register_bits(general, 0x44, 31, 0))
            snprintf(chassis->firmware, sizeof chassis->firmware, "%u.%u.%04u",
                     register_bits(general, 0x44, 31, 0), register_bits(general, 0x48, 31, 0),
                     register_bits(general, 0x4c, 31, 0));
    }
    const uint8_t *system = node_register(node, MSGI);
    if (system) {
        register_text(chassis->serial, sizeof chassis->serial, system);
        register_text(chassis->part, sizeof chassis->part, system + 0x20);
        register_text(chassis->revision, sizeof chassis->revision, system + 0x38);
        register_text(chassis->product, sizeof chassis->product, system + 0x40);
    }
}

/* Firmware gives 0 for what it does not measure or limit. */
static double celsius_at(const uint8_t *sensor, unsigned offset)
{
    int16_t eighths = sensor ? (int16_t)register_bits(sensor, offset, 15, 0) : 0;
    return eighths ? eighths / 8.0 : NAN;
}

static struct chassis_sensor sensor_of(const struct fm_node *node, unsigned number)
{
    const uint8_t *bytes = node_register(node, MTMP(number));
    struct chassis_sensor sensor = {.number = number,
                                    .celsius = celsius_at(bytes, 4),
                                    .peak_celsius = celsius_at(bytes, 8),
                                    .limit_celsius = celsius_at(bytes, 0xc)};
    if (bytes)
        register_text(sensor.name, sizeof sensor.name, bytes + 0x18);
    return sensor;
}

static void decode_fans(const struct fm_node *node, struct chassis *chassis)
{
    const uint8_t *present = node_register(node, MFCR);
    const uint8_t *alarms = node_register(node, FORE);
    bool any_turns = false;
    for (unsigned number = 0; present && number < CHASSIS_MAX_FANS; number++) {
        if (!(fm_field_get(present, MFCR_TACHOMETERS) >> number & 1))
            continue;
        const uint8_t *speed = node_register(node, MFSM(number));
        struct chassis_fan fan = {
            .number = number,
            .rpm = speed ? (int32_t)register_bits(speed, 4, 15, 0) : FM_UNKNOWN,
            .too_slow = alarms && register_bits(alarms, 0, 16 + number, 16 + number),
            .too_fast = alarms && register_bits(alarms, 4, 16 + number, 16 + number),
        };
        any_turns |= fan.rpm > 0;
        chassis->fans[chassis->fan_count++] = fan;
    }
    /* Where another processor drives the fans, the chip may read 0 for them all. */
    for (unsigned i = 0; i < chassis->fan_count; i++) {
        struct chassis_fan *fan = &chassis->fans[i];
        if (!any_turns && !fan->too_slow)
            fan->rpm = FM_UNKNOWN;
        fan->failed = fan->too_slow || fan->rpm == 0;
    }
}

static struct chassis_supply supply_at(const uint8_t *bytes)
{
    bool is_well = register_bits(bytes, 0, 31, 28) == 5 && register_bits(bytes, 0, 7, 4) == 1;
    struct chassis_supply supply = {
        .state = is_well ? SUPPLY_OK : SUPPLY_UNKNOWN,
        .watts =
            register_bits(bytes, 8, 31, 31) ? (int32_t)register_bits(bytes, 8, 15, 0) : FM_UNKNOWN,
    };
    register_text(supply.serial, sizeof supply.serial, bytes + 0x10);
    register_text(supply.part, sizeof supply.part, bytes + 0x30);
    return supply;
}

static void decode_supplies(const uint8_t *bytes, struct chassis_supply *supplies)
{
    for (size_t i = 0; i < CHASSIS_SUPPLIES; i++)
        supplies[i] = bytes ? supply_at(bytes + i * SUPPLY_SIZE)
                            : (struct chassis_supply){.watts = FM_UNKNOWN};
    for (size_t i = 0; bytes && i < CHASSIS_SUPPLIES; i++) {
        struct chassis_supply *supply = &supplies[i];
        const struct chassis_supply *other = &supplies[!i];
        if (supply->state || supply->watts > 0 || other->state != SUPPLY_OK || other->watts <= 0)
            continue;
        bool is_there = *supply->serial || register_bits(bytes + i * SUPPLY_SIZE, 0, 31, 28) == 5;
        supply->state = is_there ? SUPPLY_NO_POWER : SUPPLY_ABSENT;
    }
}

bool chassis_of(const struct fm_node *node, struct chassis *chassis)
{
    *chassis = (struct chassis){.uptime_s = FM_UNKNOWN, .chip = sensor_of(node, 0)};
    decode_identity(node, chassis);
    for (unsigned number = 1; number < CHASSIS_MAX_SENSORS; number++)
        if (node_register(node, MTMP(number)))
            chassis->sensors[chassis->sensor_count++] = sensor_of(node, number);
    decode_fans(node, chassis);
    decode_supplies(node_register(node, MSPS), chassis->supplies);
    return phy_is_offered(node);
}
