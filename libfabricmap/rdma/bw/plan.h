/* A test's plan, and what follows from it for each end. */
#ifndef RDMA_BW_PLAN_H
#define RDMA_BW_PLAN_H

#include "rdma/bw/protocol.h"

/* Beyond a plan's deadline, for connecting and for explaining a failure. */
enum { SESSION_MARGIN_MS = 30000 };

/* Checks a caller's options, and fills in the defaults. */
bool options_complete(struct fm_bw_options *options, const struct fm_bw_options *given,
                      struct fm_error *error);

struct plan plan_from(const struct fm_bw_options *options);

/* Why a server with these options will not run a plan; empty if it will. */
struct fm_label plan_objection(const struct plan *plan, const struct fm_bw_options *options);

struct role {
    bool initiates;
    bool echoes;   /* answers each message with one of its own */
    bool receives; /* needs receive requests */
    bool has_source, has_sink;
};

struct role plan_role(const struct plan *plan, enum side side);

/*
 * A lane is one queue pair's part of a buffer. Small messages take turns in several slots of it,
 * since an adapter that keeps writing one cache line is slow. All queue pairs share one source
 * lane.
 */
struct slots {
    uint32_t count; /* a power of two */
    uint32_t stride;
};

size_t plan_lane_bytes(const struct plan *plan);
struct slots plan_slots(const struct plan *plan, uint32_t size);
uint64_t plan_memory(const struct plan *plan, enum side side);

/* "64 KiB", or "65537 bytes". */
struct fm_label size_label(uint64_t bytes);
/* "19.8 Mb/s" or "196.41 Gb/s". */
struct fm_label gbps_label(double gbps);

void host_name(char name[NAME_SIZE]);

#endif
