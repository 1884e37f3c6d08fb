/*
 * A scan reads attributes into a fabric. Each read is a job. The scan finds it a route, retries it
 * by another when that fails, and records a gap when nothing helps. What to read, and what follows
 * from a reply, is up to the job's `struct reading`.
 */
#ifndef SCAN_SCAN_H
#define SCAN_SCAN_H

#include "model/build.h"
#include "model/forwarding.h"
#include "model/lids.h"
#include "transport/submit.h"

#include <fabricmap/scan.h>

struct scan;
struct job;

struct reading {
    enum fm_attribute attribute;
    enum fm_attribute gap_attribute; /* what its failure leaves unread, if not the attribute */
    bool probe;                      /* goes through the job's port, to whatever is beyond */

    bool of_node;       /* asked at a port, and kept at its node */
    bool optional;      /* a device may refuse it, and that is no gap */
    bool extra;         /* a second opinion: its failure is no gap */
    bool recheck;       /* explains another job's silence, so it goes first and gets one round */
    uint8_t tries;      /* if not the usual number */
    uint8_t kept_bytes; /* if fewer than the table of attributes says */
    /* Writes the first FM_SMP_DATA_SIZE bytes of the request's data. */
    void (*fill)(const struct job *job, uint8_t *data);
    /* Each hook may be NULL. prepare adds a modifier or data, or drops the job by returning false.
     */
    bool (*prepare)(struct scan *scan, const struct job *job, struct fm_request *request);
    /* False if the reply cannot be right. Without this hook, the reply is just stored. */
    bool (*answered)(struct scan *scan, const struct job *job, const struct fm_reply *reply);
    /* Called after the job is given up. */
    void (*failed)(struct scan *scan, const struct job *job);
};

struct job {
    struct job *next;
    struct scan *scan;
    const struct reading *reading;
    const struct fm_node *node;
    const struct fm_port *port; /* NULL for an SMP about the whole node */
    const struct fm_port *goal; /* of a recheck: the last port that it is to read */
    uint32_t selector;          /* with the attribute, the key of its reply or its gap */
    uint32_t turn;              /* the scan's count of jobs sent, when this one was */
    uint16_t block;             /* of a table */
    uint8_t tries, rounds;
    uint8_t cause;    /* an enum fm_error_kind, once it has failed */
    bool confirming;  /* it has failed, and now asks whether its node answers at all */
    bool route_works; /* the answer to that */
    uint16_t status;  /* of a refusal */
};

struct job_queue {
    struct job *first, *last;
};

struct tally {
    uint32_t answered, lost;
};

/* What a scan knows of a node besides the fabric. */
struct node_state {
    const struct fm_port *entry; /* the port by which its route arrives; NULL at the origin */
    uint8_t *port_failures;      /* failed routes that left by each port; NULL if none did */
    struct job_queue awaiting_clearance;
    struct tally to, through; /* apart, since a node may forward well and answer badly */
    uint32_t failures;        /* failed routes to it or through it */
    uint32_t rechecked;       /* the turn of the last recheck that found its entry's link up */
    uint8_t hops;
    bool stalled;   /* its route failed in this round */
    uint8_t stalls; /* rounds running in which it did */
    bool rerouted;
    uint8_t silent_by_lid; /* in a row */
    /* For discovery. */
    uint8_t lowest_unchecked, highest_unchecked;
    bool new_twin;
    bool fec_summed; /* one sum stands for its ports, unless the reply says otherwise */
    bool verified;   /* for a refresh: its LID is still its own */
};

/* Probes wait for reads: a link that is found from its other end meanwhile needs none. */
enum queue_kind { URGENT_READS, SMP_READS, PROBES, GMP_READS, QUEUE_COUNT };

struct scan {
    struct fm_context *context;
    struct fm_fabric *fabric;
    struct fm_scan_options options;
    ARRAY(struct node_state) nodes;
    struct job_queue queues[QUEUE_COUNT];
    /* A large fabric has 100,000 probes waiting at once, so each becomes a job only in its turn. */
    struct {
        const struct reading *reading;
        ARRAY(const struct fm_port *) ports;
        size_t next;
    } probes;
    struct job_queue failed;
    struct job_queue awaiting_paths;
    size_t submitted[LANE_COUNT];
    uint32_t turns;
    bool down_ports;         /* also read the error counters of switch ports that are down */
    struct lid_owners *lids; /* if all are known beforehand; scan_end frees them */
    struct forwarding_table *ranges; /* if tables are read into these, and not into the fabric */
    /* May be NULL. Called when a port's PortCounters or PortCountersExtended has arrived. */
    void (*counted)(struct scan *scan, const struct job *job);
    bool unrouted;       /* everything goes by LID, and the fabric need not have an origin */
    bool abandoned;      /* the fabric will be thrown away, so nothing more is sent */
    bool may_start_over; /* if the fabric changes */
    bool asks_no_paths;  /* GMPs take the service levels that are known, or 0 */
    bool has_sought_clearance;
    bool sa_is_dead; /* it left this scan's last question about one path unanswered */
    bool changed;
    bool stopped;
    struct fm_error error; /* its kind is set once the scan has failed */
};

/* scan.c */
/* These go round a scan of a fabric that is already known. scan_end says whether it failed. */
void scan_begin(struct scan *scan);
bool scan_end(struct scan *scan, struct fm_error *error);
/* As scan_run, for work that is of no use in part: a stop fails the scan. */
bool scan_run_to_end(struct scan *scan);

void scan_fail(struct scan *scan, const struct fm_error *error);
void scan_fail_memory(struct scan *scan);
/* An attribute is no longer as it was read. The scan starts over if it may, and else has a gap. */
void scan_note_change(struct scan *scan, const struct fm_port *port, enum fm_attribute attribute);

/* Fails the scan unless an allocation succeeded, and returns that. */
static inline bool scan_allocated(struct scan *scan, bool succeeded)
{
    if (!succeeded)
        scan_fail_memory(scan);
    return succeeded;
}

/* Stores a reply at its job's port or node. */
bool scan_store(struct scan *scan, const struct job *job, const struct fm_reply *reply);
/* A prepare hook that makes the job's port the modifier. */
bool scan_select_port(struct scan *scan, const struct job *job, struct fm_request *request);
/* Unless a prepare hook gave the request an address, gives it the port's. False if it has none. */
bool scan_address(const struct scan *scan, const struct job *job, struct fm_request *request);
/* The LID, and the service level of the path to it. */
struct fm_address port_address(struct fm_context *context, const struct fm_port *port);
/* Whether to send the vendor SMP that tells FDR10 from QDR. */
bool port_may_be_fdr10(const struct fm_context *context, const struct fm_port *port);
bool port_answers_by_lid(const struct fm_port *port);
/* Whether an SM has set up the local port. Known once the origin's PortInfo has been read. */
bool scan_can_use_lids(const struct scan *scan);
void fabric_set_time(struct fm_fabric *fabric);

/* jobs.c */
void scan_read_node(struct scan *scan, const struct reading *reading, const struct fm_node *node);
void scan_read_port(struct scan *scan, const struct reading *reading, const struct fm_port *port);
/* Queues a copy of a job, of which reading, node, port, goal, selector and block count. */
void scan_read(struct scan *scan, struct job job);
/* Runs until every job is done or given up. False if the scan failed or was abandoned. */
bool scan_run(struct scan *scan);
void scan_free(struct scan *scan);
void job_queue_push(struct job_queue *queue, struct job *job);
/* Lets the jobs that were made to wait go on. */
void scan_release(struct scan *scan, struct job_queue *waiting);

/* For a job that was given up. A node that stayed busy has not said that it lacks the attribute. */
static inline bool job_was_refused(const struct job *job)
{
    return job->cause == FM_ERROR_REFUSED && !(job->status & FM_STATUS_BUSY);
}

static inline bool goes_by_lid(const struct job *job)
{
    return job->scan->unrouted || lane_for(job->reading->attribute) == GMP_LANE;
}

/*
 * recheck.c. Reads the state of a port's link, and of those on the way to it that have not been
 * rechecked since a turn. Takes NULL.
 */
void recheck_links_to(struct scan *scan, const struct fm_port *goal, uint32_t since);

/* clearance.c. Whether a job may be sent. One that must wait is kept, and released later. */
enum clearance { CLEARED, WAITING, BARRED };
enum clearance clearance_seek(struct job *job);
/* The one gap that stands for all the barred jobs of a kind. */
struct fm_gap clearance_gap(const struct job *job);

/* directed_routes.c */
static inline struct node_state *state_of(const struct scan *scan, const struct fm_node *node)
{
    return &scan->nodes.items[node->index];
}
/* Gives a node that was just added its state. entry is already linked, or NULL at the origin. */
bool route_add_node(struct scan *scan, const struct fm_port *entry);
/* False if the job has no route within FM_MAX_HOPS. */
bool route_build(const struct scan *scan, const struct job *job, bool beyond,
                 struct fm_route *route);
/* The port by which the job's SMP leaves the last node before its target; NULL if there is none. */
const struct fm_port *route_last_exit(const struct scan *scan, const struct job *job);
/* The port by which the way to `goal` leaves a node; NULL if it does not pass there. */
const struct fm_port *route_exit_towards(const struct scan *scan, const struct fm_node *node,
                                         const struct fm_port *goal);
bool route_is_stalled(const struct scan *scan, const struct job *job);
bool route_has_changed(const struct scan *scan, const struct job *job);
/* Enough tries that a silence is not chance, given the loss seen on the job's route. */
unsigned route_tries(const struct scan *scan, const struct job *job);
/* Whether the job's node must answer it, and has answered too little else to show a loss. */
bool route_may_be_lossy(const struct scan *scan, const struct job *job);
void route_note_answer(struct scan *scan, const struct job *job, unsigned lost_tries);
void route_note_failure(struct scan *scan, const struct job *job);
void route_note_dead_link(struct scan *scan, const struct fm_port *exit);
/* Chooses every node's route anew, away from those that failed. */
void routes_plan(struct scan *scan);

#endif
