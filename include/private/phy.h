/*
 * A port's physical layer, decoded from the registers that the fabric holds. Every output and rule
 * takes it from here. A number that was not read, or that the device does not measure, is NaN or
 * FM_UNKNOWN, and such text is empty. All text is printable ASCII.
 */
#ifndef PRIVATE_PHY_H
#define PRIVATE_PHY_H

#include <fabricmap/fabric.h>

enum { PHY_MAX_LANES = 8 };

/* The power of a lane that has no light at all. */
#define PHY_DARK_DBM (-40.0)

enum phy_cage { CAGE_UNKNOWN, CAGE_EMPTY, CAGE_PLUGGED };

enum phy_medium {
    MEDIUM_UNKNOWN,
    MEDIUM_PASSIVE_COPPER,
    MEDIUM_ACTIVE_COPPER,
    MEDIUM_ACTIVE_OPTICAL, /* one part with both ends, so both give the same serial number */
    MEDIUM_TRANSCEIVER,    /* the fibre and the far end's module are parts of their own */
};

/* The module's own alarm limits. */
struct phy_limits {
    double low, high;
};

/* One measure of each of the port's own lanes. Either all of them are known, or none. */
struct phy_lanes {
    unsigned count; /* 0 if they are not known */
    double values[PHY_MAX_LANES];
    struct phy_limits limits;
};

/* What is plugged into a port. The two ports of a twin-port module give the same serial number. */
struct phy_module {
    enum phy_medium medium;
    const char *form; /* "QSFP28", "OSFP" */
    char vendor[17], part[17], serial[17], revision[5];
    char firmware[16]; /* "46.130.23" */
    char date[11];     /* of manufacture, "2023-04-17" */
    double length_m;
    int32_t wavelength_nm;
    uint32_t speeds; /* that it is rated for: bit n is enum fm_speed n; 0 if unknown */
    double temperature_c, voltage_v;
    struct phy_limits temperature_limits, voltage_limits;
    struct phy_lanes rx_dbm, tx_dbm, bias_ma;
    uint8_t module_lanes[PHY_MAX_LANES]; /* the module's number for each of those lanes */
};

/*
 * What the port's receiver has counted since the device last cleared its counters. Raw errors are
 * before FEC, effective errors after it, and symbol errors after retransmission too.
 */
struct phy_errors {
    double seconds; /* NaN if none of this was read, as on a port that is down */
    uint64_t bits;  /* received; 0 if unknown */
    double raw_ber, effective_ber, symbol_ber;
    int64_t effective, symbol;
    unsigned lanes; /* that the link runs on; 0 if unknown */
    uint64_t lane_errors[PHY_MAX_LANES];
    double lane_ber[PHY_MAX_LANES];
};

/* The vendor's code for a cause, and words that can follow "because". */
struct phy_cause {
    int32_t code;
    const char *text; /* "" if the code is unknown, or says that there is nothing to tell */
};

/* What a port's status says about a link that is down, from the least telling to the most. */
enum status_kind { STATUS_UNKNOWN, STATUS_NOBODY_THERE, STATUS_ON_PURPOSE, STATUS_FAULT };

enum status_kind phy_status_kind(struct phy_cause status);

enum phy_blame { BLAME_UNKNOWN, BLAME_THIS_END, BLAME_FAR_END };

/* The last time that the link went down. It may be up again. */
struct phy_last_down {
    enum phy_blame blame;
    struct phy_cause here, there; /* as this end and the far end saw it */
};

struct phy {
    enum phy_cage cage;
    struct phy_module module; /* all unknown unless the cage is CAGE_PLUGGED */
    const char *fec;          /* "RS(544,514)", "none"; "" while the link is down */
    struct phy_errors errors;
    struct phy_cause status;  /* why the link is down now */
    char status_message[200]; /* the same in the firmware's own words */
    struct phy_last_down last_down;
};

/* Always fills *phy. False if the fabric has no register of this port, or that is NULL. */
bool phy_of(const struct fm_port *port, struct phy *phy);

/*
 * What was counted between two readings of one port. Its seconds are NaN if either is missing, or
 * the counters were cleared in between.
 */
struct phy_errors phy_errors_between(const struct phy_errors *before,
                                     const struct phy_errors *after);

/* Whether the node has answered a register. If not, it offers none, was not asked, or has a gap. */
bool phy_is_offered(const struct fm_node *node);

/* Whether it is of a make that could. */
bool phy_may_be_offered(const struct fm_node *node);

/* Whether the port can have a physical layer: not port 0, nor a link to an aggregation node. */
bool port_is_physical(const struct fm_port *port);

/* Whether it is a whole cable, and not a transceiver at the end of a fibre. */
static inline bool phy_is_one_piece(const struct phy_module *module)
{
    return module->medium != MEDIUM_UNKNOWN && module->medium != MEDIUM_TRANSCEIVER;
}

/* The fastest speed that it is rated for, or FM_SPEED_UNKNOWN. */
enum fm_speed phy_rating(const struct phy_module *module);

/* The lane with the least, of lanes that are known. */
unsigned phy_weakest_lane(const struct phy_lanes *lanes);

/* "-3.1", or "dark". */
struct fm_label phy_power_label(double dbm);

/* "passive copper"; "" for MEDIUM_UNKNOWN. */
const char *phy_medium_name(enum phy_medium medium);

/* "3e-07", "0", or "" for NaN. */
struct fm_label phy_ber_label(double ber);

#endif
