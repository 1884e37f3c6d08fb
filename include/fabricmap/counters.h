/* Port counters, from whichever attribute holds the widest form of each. */
#ifndef FABRICMAP_COUNTERS_H
#define FABRICMAP_COUNTERS_H

#include <fabricmap/fabric.h>

FM_BEGIN_DECLS

enum fm_counter {
    FM_COUNTER_UNKNOWN,
    FM_COUNTER_SYMBOL_ERRORS,
    FM_COUNTER_LINK_ERROR_RECOVERIES,
    FM_COUNTER_LINK_DOWNED,
    FM_COUNTER_RECEIVE_ERRORS,
    FM_COUNTER_REMOTE_PHYSICAL_ERRORS,
    FM_COUNTER_SWITCH_RELAY_ERRORS,
    FM_COUNTER_TRANSMIT_DISCARDS,
    FM_COUNTER_TRANSMIT_CONSTRAINT_ERRORS,
    FM_COUNTER_RECEIVE_CONSTRAINT_ERRORS,
    FM_COUNTER_LINK_INTEGRITY_ERRORS,
    FM_COUNTER_BUFFER_OVERRUNS,
    FM_COUNTER_VL15_DROPPED,
    FM_COUNTER_QP1_DROPPED,
    FM_COUNTER_TRANSMIT_WAIT,
    FM_COUNTER_TRANSMIT_DATA, /* in words of 4 bytes, whatever the link's width */
    FM_COUNTER_RECEIVE_DATA,
    FM_COUNTER_TRANSMIT_PACKETS,
    FM_COUNTER_RECEIVE_PACKETS,
    FM_COUNTER_UNICAST_TRANSMIT_PACKETS,
    FM_COUNTER_UNICAST_RECEIVE_PACKETS,
    FM_COUNTER_MULTICAST_TRANSMIT_PACKETS,
    FM_COUNTER_MULTICAST_RECEIVE_PACKETS,
    FM_COUNTER_FEC_CORRECTED_BLOCKS,
    FM_COUNTER_FEC_UNCORRECTABLE_BLOCKS,
    FM_COUNTER_FEC_CORRECTED_SYMBOLS,
};

/* No release will have a counter at or above this. */
enum { FM_COUNTER_LIMIT = 64 };

/* Bits of the PMA's FM_CLASS_PORT_INFO_CAPABILITIES and, last, of its second mask. */
enum {
    FM_PMA_CAP_ALL_PORTS = 0x100,
    FM_PMA_CAP_EXTENDED = 0x200,
    FM_PMA_CAP_EXTENDED_WITHOUT_CASTS = 0x400,
    FM_PMA_CAP_TRANSMIT_WAIT = 0x1000,
    FM_PMA_CAP_RS_FEC = 0x4000,
    FM_PMA_CAP_QP1_DROPPED = 0x8000,
    FM_PMA_CAP2_EXTENDED_ERRORS = 0x2,
};

/* The name in the specification, "SymbolErrorCounter". NULL past the last counter. */
const char *fm_counter_name(enum fm_counter counter);

/* By that name, in any case. FM_COUNTER_UNKNOWN if there is none. */
enum fm_counter fm_counter_by_name(const char *name);

struct fm_count {
    uint64_t value;
    uint8_t bits;   /* the counter's width; 0 if it was not read, or the port has none */
    bool saturated; /* it stopped at its top, so the true count is at least this */
};

/* One counter, as the fabric holds it. This sends nothing. */
struct fm_count fm_port_counter(const struct fm_port *port, enum fm_counter counter);

/* Fills counts[counter] for each counter below `limit`. False if none of them was read. */
bool fm_port_counters(const struct fm_port *port, struct fm_count *counts, size_t limit);

/* Limits in the format of ibqueryerrors: lines like SymbolErrorCounter=10, with # comments. */
struct fm_thresholds {
    bool given[FM_COUNTER_LIMIT];
    uint64_t limit[FM_COUNTER_LIMIT];
    unsigned line[FM_COUNTER_LIMIT]; /* where the file gave it */
};

/*
 * Sets the limits that the file names, and leaves the rest. After a failure, all are as they were.
 */
bool fm_thresholds_load(struct fm_thresholds *thresholds, const char *path, struct fm_error *error);

FM_END_DECLS
#endif
