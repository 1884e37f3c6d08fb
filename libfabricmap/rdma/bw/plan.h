/* A test's plan, and what follows from it for each end. */
#ifndef RDMA_BW_PLAN_H
#define RDMA_BW_PLAN_H

#include "rdma/bw/control/protocol.h"

/* Beyond a plan's deadline, for connecting and for explaining a failure. */
enum { SESSION_MARGIN_MS = 30000 };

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

/* The length of each queue pair's queues. */
struct queues {
    uint32_t send, receive;
};

struct queues plan_queues(const struct plan *plan, enum side side);

/* The bytes that an end locks: its buffers, and an estimate for its queues. */
uint64_t plan_memory(const struct plan *plan, enum side side);

void host_name(char name[NAME_SIZE]);

#endif
