/* A caller's options, and the plan that they ask for. */
#ifndef RDMA_BW_OPTIONS_H
#define RDMA_BW_OPTIONS_H

#include "rdma/bw/control/protocol.h"

/* Checks a caller's options, and fills in the defaults. */
bool options_complete(struct fm_bw_options *options, const struct fm_bw_options *given,
                      struct fm_error *error);

struct plan plan_from(const struct fm_bw_options *options);

#endif
