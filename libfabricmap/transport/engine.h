/*
 * The engine's state. queue.c decides what is sent next, timing.c how long to wait, engine.c runs
 * the loop, and replies.c decides what each reply or silence means.
 */
#ifndef TRANSPORT_ENGINE_H
#define TRANSPORT_ENGINE_H

#include "base/hash.h"
#include "transport/submit.h"
#include "transport/wire.h"

#include <stdatomic.h>

/* A node, as one class of MAD sees it. */
struct target {
    struct target_key {
        uint64_t kind, id;
    } key;
    struct transaction *waiting; /* a utlist */
    unsigned started, cap;
    bool ready;
    struct target *prev, *next; /* in its lane's ready list */
    int64_t slowest_us;
    struct envelope redirect; /* in force if its LID is not 0 */
    UT_hash_handle hh;
};

struct transaction {
    struct transaction *prev, *next; /* in its target's waiting list, or its lane's retries */
    struct target *target;
    struct submission submission;
    uint32_t tid;
    unsigned failed_tries, busy_replies, redirects;
    bool reading_back;
    bool had_bad_reply;
    int64_t sent_at, due_at; /* due to be given up, or, among the retries, to be sent */
    uint8_t data[];
};

/* SMPs and GMPs each have a lane, so that neither waits for the other. */
struct lane {
    unsigned window;
    struct transaction *in_flight[FM_MAX_WINDOW];
    unsigned in_flight_count;
    struct target *ready;        /* those that have waiting transactions and room for one */
    struct transaction *retries; /* they keep their place in their target's cap */
    size_t pending;
    int64_t mean_us, deviation_us; /* of round trips; 0 before the first */
};

struct fm_context {
    struct wire *wire;
    struct fm_options options;
    struct fm_statistics statistics;
    struct lane lanes[LANE_COUNT];
    struct target *targets;
    uint32_t last_tid;
    int64_t gmps_sent_at;
    atomic_bool stopped;
    int64_t deadline; /* 0 for none */
    bool running;
    struct fm_reply last_reply;
    uint8_t *last_mad;
};

/* queue.c */
struct lane *lane_of(struct fm_context *context, const struct transaction *transaction);
struct transaction *queue_take(struct lane *lane, int64_t now);
void queue_retry(struct fm_context *context, struct transaction *transaction, int64_t delay_us);
/* Frees a started transaction, and lets the next one for its target start. */
void queue_release(struct fm_context *context, struct transaction *transaction);
void queue_free_targets(struct fm_context *context);

/* timing.c */
unsigned timing_timeout_ms(const struct fm_context *context, const struct lane *lane,
                           const struct transaction *transaction);
void timing_note_round_trip(struct lane *lane, struct target *target, int64_t elapsed_us);

/* replies.c; each takes a transaction that has left the window. */
void transaction_answered(struct fm_context *context, struct transaction *transaction,
                          const struct packet *packet);
void transaction_timed_out(struct fm_context *context, struct transaction *transaction);
void transaction_finish(struct fm_context *context, struct transaction *transaction,
                        const struct fm_reply *reply, const struct fm_error *error);
void transaction_trace(const struct fm_context *context, const struct transaction *transaction,
                       const char *event, bool trouble);

#endif
