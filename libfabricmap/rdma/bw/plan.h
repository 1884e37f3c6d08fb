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
 * Where messages come from and go to. A lane is one queue pair's part of the sink, and its messages
 * take turns at the lane's places. The source holds one long pattern.
 *
 * In the timed part, large messages have one place. Small ones have a few, since an adapter that
 * keeps writing one cache line is slow. In the checked pass, each message of a trial has its own
 * place, and starts at its own offset in the pattern.
 */
struct layout {
    uint32_t places; /* in each lane; a power of two */
    size_t sink_stride, sink_lane;
    size_t source_stride, source_lane;
    size_t source_bytes;
};

struct layout plan_layout(const struct plan *plan, struct checking checking, uint32_t size);

/* The largest message that the buffers must hold. */
uint32_t plan_largest(const struct plan *plan, struct checking checking);

static inline size_t layout_sink(const struct layout *layout, size_t lane, uint64_t message)
{
    return lane * layout->sink_lane + (message & (layout->places - 1)) * layout->sink_stride;
}

static inline size_t layout_source(const struct layout *layout, size_t lane, uint64_t message)
{
    return lane * layout->source_lane + (message & (layout->places - 1)) * layout->source_stride;
}

/* The length of each queue pair's queues. */
struct queues {
    uint32_t send, receive;
};

struct queues plan_queues(const struct plan *plan, enum side side);

/* The bytes that an end locks: its buffers, and an estimate for its queues. */
uint64_t plan_memory(const struct plan *plan, struct checking checking, enum side side);

/* Whether a server that accepted the plan makes these buffers too. One place always fits. */
bool plan_allows(const struct plan *plan, struct checking checking, uint64_t max_memory);

void host_name(char name[NAME_SIZE]);

#endif
