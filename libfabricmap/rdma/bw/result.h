/* What a test leaves behind, and the findings that both ends make in the same words. */
#ifndef RDMA_BW_RESULT_H
#define RDMA_BW_RESULT_H

#include "rdma/bw/control/channel.h"
#include "rdma/bw/labels.h"

struct fm_bw_result {
    struct fm_findings *findings;
    bool started;
    struct plan plan;
    char hosts[SIDES][NAME_SIZE];
    struct summary summary;
    struct fm_bw_measurement measurements[MAX_MEASUREMENTS];
    size_t measurement_count;
};

struct fm_bw_result *result_new(struct fm_error *error);

/* Returns the result with its findings in order, or frees it and fails. */
struct fm_bw_result *result_finish(struct fm_bw_result *result, struct fm_error *error);

/* "the server's mlx5_0 port 1" */
struct fm_label result_port_label(const struct fm_bw_result *result, enum side side);

/* The slower port's data rate; NaN unless both are known. */
double result_port_gbps(const struct fm_bw_result *result);

/* These add to the newest finding. */
void result_at_offer(const struct fm_bw_result *result, enum side side, const struct offer *offer);
void result_at_end(const struct fm_bw_result *result, enum side side);
void result_at_ends(const struct fm_bw_result *result);

void result_no_device(const struct fm_bw_result *result, const struct fm_error *why);

/* Adds the finding for a control connection that failed. own is this end's last outcome. */
void result_lost_peer(const struct fm_bw_result *result, enum side peer,
                      const struct channel *channel, const struct outcome *own);

#endif
