/* What two readings of a port's counters say about its link, so that PortInfo need not be read. */
#ifndef SCAN_PULSE_H
#define SCAN_PULSE_H

#include <fabricmap/fabric.h>

struct pulse {
    uint64_t packets, faults;
    uint8_t packet_bits;
    bool counts_downs; /* LinkDownedCounter was read, and has not stopped at its top */
};

struct pulse pulse_of(const struct fm_port *port);

/* Whether anything went wrong at the port between them, or its counters were reset. */
bool pulse_shows_trouble(struct pulse before, struct pulse now);

/* Whether packets passed, and nothing went wrong. */
bool pulse_is_steady(struct pulse before, struct pulse now);

/* Whether no packet passed, and nothing went wrong. */
bool pulse_is_still(struct pulse before, struct pulse now);

#endif
