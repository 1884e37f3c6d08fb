/* The end that chooses the path, runs the trials and judges them. */
#ifndef RDMA_BW_CLIENT_H
#define RDMA_BW_CLIENT_H

#include "rdma/bw/result.h"
#include "rdma/bw/verbs/link.h"
#include "rdma/bw/verbs/offers.h"

/* Lost packets that explain a failure, and that are worth a warning without one. */
enum { LOSSES_TO_SUSPECT = 3, LOSSES_TO_WARN = 8 };

struct client {
    struct fm_bw_options options;
    struct fm_bw_result *result;
    const struct plan *plan;
    struct inventory inventory;
    struct channel channel;
    struct offers offers[SIDES];
    struct path path;
    struct link link;
    float *round_trips;
    uint32_t allowed_ms; /* for measuring, as the server agreed */
    uint64_t allowed_memory;
    /* For trials, as now_ms counts. On a path that loses packets the first comes sooner. */
    int64_t deadline, agreed_deadline;
    /* The last connection attempt or trial. */
    struct trial trial;
    struct outcome outcomes[SIDES];
    double bytes_per_ms; /* in the last trial that passed */
    /* On the present path. */
    uint64_t packets, timeouts;
};

/* client.c */
struct client *client_new(const struct fm_bw_options *options, struct fm_error *error);
void client_free(struct client *client);
/* Fills one end's offers from this host. With false, a finding says why none is usable. */
bool client_list_ports(struct client *client, enum side side, const struct fm_bw_options *options,
                       const char *control_ip);
/* Runs the whole test. Takes over the socket. */
void client_run(struct client *client, int socket);
/* Frees the client, and returns its result. */
struct fm_bw_result *client_finish(struct client *client, struct fm_error *error);

/* requests.c. With false, the outcomes or the channel say why. */
/* Makes fresh queue pairs and joins them to the server's. */
bool client_join(struct client *client);
/* Shows that their address is the client's, so that the server takes trials. */
bool client_prove(struct client *client);
/* Both. */
bool client_connect(struct client *client);
/* Takes size, depth, count and duration_ms. */
bool client_trial(struct client *client, struct trial trial);
/* One message on each queue pair. */
bool client_probe(struct client *client, uint32_t size);
/* A short burst that cannot clog a slow path. */
bool client_burst(struct client *client, uint32_t size);
/* Whether the path lost more packets than a healthy one reorders, and at least this many. */
bool client_sees_loss(const struct client *client, unsigned fewest);
/* Whether the last failure is one that lost packets would cause. */
bool client_got_no_answer(const struct client *client);

/* These return false only after adding an error. */
bool path_find(struct client *client);
bool measure_all(struct client *client);

/* checked_pass.c. With false, the outcomes or the channel say why. */
bool check_all_sizes(struct client *client);

/* verdict.c. cpu_nodes is where each end ran. */
void verdict_judge(const struct fm_bw_result *result, const struct fm_bw_options *options,
                   const int32_t cpu_nodes[SIDES]);
void verdict_counters(const struct fm_bw_result *result);

/* statistics.c. Sorts the round trips, in ns, and divides each by legs. */
void latency_summarize(float *round_trips, size_t count, unsigned legs,
                       struct fm_bw_measurement *measurement);

/* explain.c. Each adds findings; the first may run more trials. */
void explain_failure(struct client *client);
void explain_loss(const struct client *client);
void explain_down_ports(struct client *client, enum side side);
/* Appends what each end saw, and both ports, to the newest finding. */
void explain_views(const struct client *client, const struct outcome outcomes[SIDES]);

#endif
