/* What a port's performance management agent offers. */
#ifndef MODEL_PMA_H
#define MODEL_PMA_H

#include <fabricmap/counters.h>

struct pma_offer {
    bool known; /* its ClassPortInfo was read */
    uint16_t capabilities;
    bool all_ports, extended, casts, extended_errors, transmit_wait, fec;
};

struct pma_offer pma_offer_of(const struct fm_port *port);

enum fec_layout { FEC_NONE, FEC_PER_LANE, FEC_REED_SOLOMON, FEC_UNKNOWN };

/* How PortExtendedSpeedsCounters is laid out, by a PortInfoExtended. Takes NULL. */
enum fec_layout fec_layout_of(const uint8_t *port_info_extended);

/* By the PortInfo that has a port's capabilities. */
bool offers_port_info_extended(const uint8_t *capabilities);

bool port_has_fec_counters(const struct fm_port *port);

/* These take a whole PortExtendedSpeedsCounters whose layout is not known. */
bool fec_may_show_losses(const uint8_t *data);
bool fec_shows_reed_solomon_at_work(const uint8_t *data);

#endif
