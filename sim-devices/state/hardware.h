/*
 * The hardware that ibsim lacks: devices, cables and light. It lives in a file that two processes
 * map. The supervisor builds it and changes it for actions, and the agents inside ibsim answer MADs
 * from it. It holds no pointers, and the files in this folder are built into both.
 */
#ifndef SIM_DEVICES_STATE_HARDWARE_H
#define SIM_DEVICES_STATE_HARDWARE_H

#include <fabricmap/rate.h>
#include <math.h>

/* In the simulator's folder. */
#define HARDWARE_FILE "hardware"

/* The status with which the agents end an ibsim that does not tell them where a MAD arrived. */
enum { EXIT_UNKNOWN_IBSIM = 78 };

/* In place of a planted value. */
#define NORMAL NAN

enum { PORT_LANES = 4, MOST_FANS = 15, SUPPLIES = 2, NAME_SIZE = 17, NODE_ID_SIZE = 32 };

enum feature {
    HAS_GENERAL_INFO = 1 << 0,
    HAS_REGISTERS = 1 << 1,
    HAS_CHASSIS = 1 << 2,
    HAS_MICROWATTS = 1 << 3,
    HAS_IB_NUMBERS = 1 << 4, /* a register may name a port by its InfiniBand number */
    HAS_WIDE_COUNTERS = 1 << 5,
    HAS_FEC_COUNTERS = 1 << 6,
    HAS_EVERYTHING = (1 << 7) - 1,
};

enum process { PROCESS_40_NM = 1, PROCESS_28_NM, PROCESS_16_NM, PROCESS_7_NM, PROCESS_5_NM };

struct model {
    uint16_t device_id, chip_id;
    uint8_t speed, process;
    uint8_t cages, ports_per_cage, fans; /* of a switch that is not split */
    uint16_t firmware[3];
    const char *psid, *part, *product;
    uint32_t mailbox_pointer, semaphore; /* addresses, for the vendor's own tools */
};

enum supply { SUPPLY_GOOD, SUPPLY_DEAD, SUPPLY_ABSENT };

struct device {
    char id[NODE_ID_SIZE]; /* ibsim's */
    uint64_t seed;
    uint32_t first_port; /* the index of its port 0, which an adapter has too */
    uint16_t device_id;  /* 0 if there is no model of it */
    uint8_t port_count;
    uint8_t front_ports; /* the others lead to chips inside */
    uint8_t ports_per_cage;
    bool is_switch, is_split;
    unsigned features;
    uint32_t firmware[3];
    char psid[NAME_SIZE], serial[NAME_SIZE];
    double booted_at;
    double temperature;
    double fan_rpm[MOST_FANS + 1];
    uint8_t supplies[SUPPLIES];
    uint64_t vendor_key;
    bool semaphore;
};

/* Copper and active cables are of one piece. Optical ones have a module at each end. */
enum cable_kind { CABLE_NONE, CABLE_COPPER, CABLE_ACTIVE, CABLE_OPTICAL };

/* What is printed on a cable or module. */
struct piece {
    uint64_t id;
    uint8_t kind, rating;
    char vendor[NAME_SIZE], part[NAME_SIZE], serial[NAME_SIZE];
    uint32_t firmware[3];
    double length_m;
};

/* What has been planted at one end of a cable, and moves with it. */
struct faults {
    double temperature;
    double sent_dbm[PORT_LANES], received_dbm[PORT_LANES];
    double raw_ber[PORT_LANES], effective_ber, symbol_ber;
    struct fm_rate limit;
};

struct plug {
    struct piece piece; /* kept while it is pulled out */
    uint64_t seed;      /* of its healthy values */
    bool seated, cut;
    struct faults faults;
};

/* In fractions, so that no error is lost between two reads. */
struct bit_errors {
    double bits, raw[PORT_LANES], effective, symbol;
};

/* The first are in the order of their bits in PortCountersExtended's CounterSelect2. */
enum counter {
    SYMBOL_ERRORS,
    LINK_RECOVERIES,
    LINK_DOWNED,
    RECEIVE_ERRORS,
    REMOTE_ERRORS,
    RELAY_ERRORS,
    TRANSMIT_DISCARDS,
    TRANSMIT_CONSTRAINTS,
    RECEIVE_CONSTRAINTS,
    INTEGRITY_ERRORS,
    BUFFER_OVERRUNS,
    VL15_DROPPED,
    TRANSMIT_WAIT,
    FEC_CORRECTED_BLOCKS,
    FEC_LOST_BLOCKS,
    FEC_CORRECTED_SYMBOLS,
    FEC_LANE_SYMBOLS,
    IBSIM_COUNTERS = FEC_CORRECTED_BLOCKS,
    COUNTERS = FEC_LANE_SYMBOLS + PORT_LANES,
};

/* As the registers give them. */
enum down_reason {
    DOWN_NEVER = 0,
    DOWN_LOCK_LOST = 4,
    DOWN_BY_COMMAND = 22,
    DOWN_UNPLUGGED = 23,
    DOWN_BY_RESET = 38,
};

struct port {
    uint32_t device;
    uint32_t peer; /* the index of the port where its cable ends, or last ended; 0 if none */
    uint8_t number;
    uint8_t lanes;                    /* in its cage */
    uint8_t widest;                   /* in lanes */
    uint8_t fastest, fastest_enabled; /* speeds */
    bool linked, disabled;
    struct fm_rate trained; /* by ibsim, which stops at HDR */
    struct plug plug;
    uint8_t down_reason;
    bool down_by_peer;
    uint32_t link_downs;
    double cleared_at, settled_at;
    struct bit_errors settled;
    uint64_t added[COUNTERS]; /* to what ibsim and the bit errors count, modulo 2^64 */
};

struct hardware {
    uint32_t device_count, port_count;
    uint32_t replacements; /* so far, which gives each new cable a new serial */
    double skipped_s;
    bool logs_packets;
    struct device devices[]; /* by node index; the ports follow */
};

/* hardware.c. The file that this process has mapped. */
extern struct hardware *hardware;

size_t hw_size(size_t devices, size_t ports);
double hw_now(void);
struct port *hw_port_at(uint32_t index);
uint32_t hw_index(const struct port *port);
/* NULL if the device has no such port. */
struct port *hw_port(const struct device *device, unsigned number);
struct device *hw_device(const struct port *port);
/* The port at the other end of its cable; else NULL. */
struct port *hw_far_end(const struct port *port);
/* The ports of a cage follow each other. */
struct port *hw_first_in_cage(const struct port *port);
#define FOR_EACH_IN_CAGE(each, any)                                                                \
    for (struct port *each = hw_first_in_cage(any); (each); (each) = hw_next_in_cage(each))
struct port *hw_next_in_cage(const struct port *port);
/* The cable or module in a port's cage, which may be there for another port; else NULL. */
const struct plug *hw_plug_in_cage(const struct port *port);
uint64_t hw_seed_with(uint64_t seed, uint64_t salt);
/* A value between low and high that follows from the seed. */
double hw_varied(uint64_t seed, uint64_t salt, double low, double high);
double hw_planted_or(double planted, double healthy);

/* models.c. NULL for a device that is not modelled. */
const struct model *hw_model(unsigned device_id);
unsigned hw_features(const struct model *model);

/* signal.c */
bool hw_is_up(const struct port *port);
/* Without and with a planted limit. */
struct fm_rate hw_best_rate(const struct port *port);
struct fm_rate hw_rate(const struct port *port);
unsigned hw_lanes(const struct port *port);
/* -INFINITY is no light. */
double hw_light_sent(const struct port *port, unsigned lane);
double hw_light_received(const struct port *port, unsigned lane);
struct bit_errors hw_errors_in(const struct port *port, double seconds);
struct bit_errors hw_errors_now(const struct port *port);
/* Call this before anything changes at what rate errors come. */
void hw_errors_settle(struct port *port);
/* The port's counters do not go back. */
void hw_errors_replace(struct port *port, struct bit_errors errors);
void hw_errors_clear(struct port *port);

/* counters.c */
struct counter_field {
    const char *name;
    uint16_t first_bit; /* in PortCounters, or in PortExtendedSpeedsCounters for FEC */
    uint8_t bits;
};
extern const struct counter_field hw_counter_fields[COUNTERS];
uint64_t hw_counter_limit(enum counter counter);
uint64_t hw_counter_from_errors(const struct bit_errors *errors, enum counter counter);
/* These two leave out what ibsim has counted. */
uint64_t hw_counter_now(const struct port *port, const struct bit_errors *now,
                        enum counter counter);
void hw_counter_set(struct port *port, enum counter counter, uint64_t value);

#endif
