/* One end's part in a trial: fill the buffers, move the data, and check what arrived. */
#ifndef RDMA_BW_TRIAL_H
#define RDMA_BW_TRIAL_H

#include "rdma/bw/verbs/link.h"

struct run {
    struct link *link;
    struct channel *channel;
    struct trial trial;
    float *round_trips; /* for the client of a latency test: room for trial.count, in ns */
    struct outcome outcome;
    struct done own, peer;
};

void trial_prepare(struct run *run);

/* Both ends must have prepared. Fills the outcome, and halts the link if either end failed. */
void trial_execute(struct run *run);

/* traffic.c. The timed part, and the exchange of DONE. */
bool traffic_run(struct run *run);

#endif
