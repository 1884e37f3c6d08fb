/* One end's verbs objects: buffers, a completion queue, and queue pairs connected to the peer's. */
#ifndef RDMA_BW_LINK_H
#define RDMA_BW_LINK_H

#include "rdma/bw/control/channel.h"
#include "rdma/bw/plan.h"

#include <infiniband/verbs.h>

/* The parts of a P_Key. */
enum { PARTITION_BITS = 0x7fff, FULL_MEMBER = 0x8000 };

struct buffer {
    uint8_t *bytes;
    size_t length;
    struct ibv_mr *region;
};

struct queue_pair {
    struct ibv_qp *qp;
    struct rdma_cm_id *cm_id;
    uint64_t posted, completed; /* in this trial */
    uint64_t receives;          /* ever posted */
    uint32_t spent_receives;    /* not yet posted again */
};

/* All zeros is a closed link. Each call that fails says why in the outcome. */
struct link {
    const struct plan *plan;
    enum side side;
    struct role role;
    struct offer local, remote;
    struct path path;
    struct details details, peer;
    struct settings settings;
    struct ibv_context *device;
    struct ibv_pd *domain;
    struct ibv_cq *completions;
    struct buffer source, sink;
    struct buffer numbers; /* for the proof of the client's address */
    struct layout layout;  /* for the largest message */
    uint16_t pkey_index;
    struct queues queues;
    uint32_t max_inline;
    struct rdma_event_channel *cm_events;
    struct rdma_cm_id *cm_listener;
    struct counter_reading counters;
    struct queue_pair pairs[FM_BW_MAX_QUEUE_PAIRS];
};

/* link.c. Close the link whether or not this succeeds. */
bool link_open(struct link *link, const struct plan *plan, enum side side, const struct path *path,
               const struct offer *server, struct outcome *outcome);
void link_close(struct link *link);

/* The server calls it only once the client's address is proven, so until then it has no key. */
bool link_make_buffers(struct link *link, struct outcome *outcome);

/* Stops all traffic for good, and adds what the device has to say about the failure. */
void link_halt(struct link *link, struct outcome *outcome);

/* connect.c */
bool link_connect(struct link *link, const struct details *peer, struct channel *channel,
                  struct outcome *outcome);

/* Starts a queue pair: by its rdma_cm route if it has one, else by the offers. */
bool link_make_ready(struct link *link, size_t index, struct outcome *outcome);

/* proof.c. The first follows the start of a queue pair; the others are the two ends' parts. */
enum { PROOF_BYTES = sizeof(uint64_t) * 2 * FM_BW_MAX_QUEUE_PAIRS };
bool proof_expect(struct link *link, size_t index, struct outcome *outcome);
bool proof_give(struct link *link, struct channel *channel, uint32_t wait_ms,
                struct outcome *outcome);
bool proof_demand(struct link *link, struct channel *channel, uint32_t wait_ms,
                  struct outcome *outcome);

/* cm.c */
bool cm_open(struct link *link, struct outcome *outcome);
bool cm_connect(struct link *link, size_t index, struct outcome *outcome);
bool cm_accept(struct link *link, size_t index, struct outcome *outcome);
void cm_stop_listening(struct link *link);
void cm_close(struct link *link);

/* traffic.c */
bool link_fill_receive_queues(struct link *link, struct outcome *outcome);
bool fail_completion(struct outcome *outcome, enum ibv_wc_status status, uint64_t after_messages);

#endif
