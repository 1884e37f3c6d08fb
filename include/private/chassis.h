/*
 * A node's identity, temperatures, fans and power supplies, decoded from the registers that the
 * fabric holds. As in phy.h, an unknown number is NaN or FM_UNKNOWN, and unknown text is empty.
 */
#ifndef PRIVATE_CHASSIS_H
#define PRIVATE_CHASSIS_H

#include <fabricmap/fabric.h>

enum { CHASSIS_MAX_SENSORS = 64, CHASSIS_MAX_FANS = 16, CHASSIS_SUPPLIES = 2 };

struct chassis_sensor {
    unsigned number; /* 0 is the chip; the others are on the board */
    char name[9];
    double celsius, peak_celsius;
    double limit_celsius; /* above which the device itself warns */
};

/* A tachometer. A fan unit often has two. */
struct chassis_fan {
    unsigned number;
    int32_t rpm;
    bool too_slow, too_fast; /* by the switch's own limits */
    bool failed;             /* it is too slow, or it stands still while others turn */
};

/*
 * No source documents a supply's state, so a fault needs more than a flag: the supply must deliver
 * nothing, while the other one reports that it is well and how much it delivers.
 */
enum supply_state { SUPPLY_UNKNOWN, SUPPLY_OK, SUPPLY_NO_POWER, SUPPLY_ABSENT };

struct chassis_supply {
    enum supply_state state;
    int32_t watts;
    char part[21], serial[25];
};

/* An adapter has only its firmware, its uptime and the sensor in its chip. */
struct chassis {
    char product[65], part[21], serial[25], revision[5];
    char psid[17], firmware[36];
    int64_t uptime_s;
    struct chassis_sensor chip;
    unsigned sensor_count, fan_count;
    struct chassis_sensor sensors[CHASSIS_MAX_SENSORS]; /* besides the chip */
    struct chassis_fan fans[CHASSIS_MAX_FANS];
    struct chassis_supply supplies[CHASSIS_SUPPLIES];
};

/* Always fills *chassis. False if the fabric has no register of this node. */
bool chassis_of(const struct fm_node *node, struct chassis *chassis);

/* "chip", "sensor 2" or "sensor 2 (Ambient)" */
struct fm_label sensor_label(const struct chassis_sensor *sensor);

/* "ok", "no power" or "absent"; "" for SUPPLY_UNKNOWN. */
const char *supply_state_name(enum supply_state state);

#endif
