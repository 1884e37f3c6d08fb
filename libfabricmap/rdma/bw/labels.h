/* The words for sizes, rates and ends, which reports and findings share. */
#ifndef RDMA_BW_LABELS_H
#define RDMA_BW_LABELS_H

#include "rdma/bw/control/protocol.h"

/* "64 KiB", or "65537 bytes". */
struct fm_label size_label(uint64_t bytes);
/* "19.8 Mb/s" or "196.41 Gb/s". */
struct fm_label gbps_label(double gbps);

/* "mlx5_0 port 1, GID 3 (10.1.0.2, RoCE v2)" or "mlx5_0 port 1, LID 12". */
struct fm_label offer_label(const struct offer *offer);

static inline bool offer_awaits_manager(const struct offer *offer)
{
    return offer->state == FM_PORT_INIT || offer->state == FM_PORT_ARMED;
}

/* Why a port cannot be used, as in "is down". */
const char *offer_trouble(const struct offer *offer);
const char *side_name(enum side side);

#endif
