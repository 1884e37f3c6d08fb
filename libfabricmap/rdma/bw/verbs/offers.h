/* The addresses that an end could use. No I/O. */
#ifndef RDMA_BW_OFFERS_H
#define RDMA_BW_OFFERS_H

#include "rdma/bw/control/protocol.h"
#include "rdma/bw/verbs/inventory.h"

/* A port that is down, or has no GID, is one offer with no GID. */
struct offers {
    struct offer items[MAX_OFFERS];
    uint32_t count;
};

/* control_ip is this end of the control connection, or empty. Fails if nothing fits the options. */
bool offers_list(const struct inventory *inventory, const struct fm_bw_options *options,
                 const char *control_ip, struct offers *offers, struct fm_error *error);

bool offer_is_usable(const struct offer *offer);
/* Whether it has an IP address that means something beyond its own link. */
bool offer_has_routable_ip(const struct offer *offer);
/* Whether any is usable and not excluded. */
bool offers_usable(const struct offers *offers);

#endif
