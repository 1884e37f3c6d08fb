/*
 * The engine's state. queue.c decides what is sent next, timing.c how long to wait, engine.c runs
 * the loop, and replies.c decides what each reply or silence means.
 */
#ifndef TRANSPORT_ENGINE_H
#define TRANSPORT_ENGINE_H

#include "base/hash.h"
#include "transport/destinations.h"
#include "transport/m_keys.h"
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
    int64_t slowest_us;         /* of its recent round trips; 0 unless it is slow */
    bool one_at_a_time;
    uint32_t sent;            /* tries */
    int64_t served_at;        /* by then it has served them all, unless it is silent */
    struct envelope redirect; /* in force if its LID is not 0 */
    UT_hash_handle hh;
};

struct transaction {
    struct transaction *prev, *next; /* in its target's waiting list, or its lane's retries */
    struct target *target;
    struct submission submission;
    uint32_t tid;
    uint32_t place; /* of its latest try, among those sent to its target */
    unsigned failed_tries, busy_replies, redirects;
    unsigned long_waits; /* failed tries that had at least the whole timeout */
    bool waits_long;     /* the latest try has that */
    bool hurried;        /* the first did not, because MADs are being lost */
    bool overdue;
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
    struct transaction *held;    /* retries of probes, which wait until all else is done */
    size_t pending;
    size_t suspects; /* pending probes that have failed a try */
    unsigned strays; /* tries of probes that may still be queued at some node */
    int64_t last_stray_at;
    uint32_t answered, lost;
    int64_t mean_us, deviation_us; /* of round trips; 0 before the first */
};

struct fm_context {
    struct wire *wire;
    struct fm_options options;
    struct fm_statistics statistics;
    struct lane lanes[LANE_COUNT];
    struct target *targets;
    bool has_met_slow_node;
    struct port_keys vs_keys;
    struct m_keys m_keys;
    uint32_t last_tid;
    int64_t gmps_sent_at;
    atomic_bool stopped;
    int64_t deadline; /* 0 for none */
    bool running;
    struct fm_reply last_reply;
    uint8_t *last_mad;
    struct destinations destinations;
};

static inline bool is_probe(const struct transaction *transaction)
{
    return transaction->submission.capped_by == CAP_BY_WINDOW;
}

/* queue.c */
/* The target of the SMPs for a node. NULL if there is none, or if memory ran out. */
struct target *queue_find_node(const struct fm_context *context, uint64_t guid);
struct target *queue_add_node(struct fm_context *context, uint64_t guid);
/* When queue_take will next have something; INT64_MAX if that depends on a reply. */
int64_t queue_due_at(const struct lane *lane);
struct lane *lane_of(struct fm_context *context, const struct transaction *transaction);
struct transaction *queue_take(struct lane *lane, int64_t now);
void queue_retry(struct fm_context *context, struct transaction *transaction, int64_t delay_us);
/* Frees a started transaction, and lets the next one for its target start. */
void queue_release(struct fm_context *context, struct transaction *transaction);
void queue_free_targets(struct fm_context *context);

/* timing.c */
/* Call once sent_at is set. Returns the try's timeout in milliseconds. */
unsigned timing_start_try(const struct fm_context *context, struct lane *lane,
                          struct transaction *transaction);
/* After a failed try: whether a long wait is behind it, or about to come. */
bool timing_is_overdue(const struct transaction *transaction);
void timing_note_answer(struct fm_context *context, const struct transaction *transaction,
                        const struct fm_reply *reply);

/* replies.c; each takes a transaction that has left the window. */
void transaction_answered(struct fm_context *context, struct transaction *transaction,
                          const struct packet *packet);
void transaction_timed_out(struct fm_context *context, struct transaction *transaction);
void transaction_give_up(struct fm_context *context, struct transaction *transaction);
void transaction_finish(struct fm_context *context, struct transaction *transaction,
                        const struct fm_reply *reply, const struct fm_error *error);

#endif
