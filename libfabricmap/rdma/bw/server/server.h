/* The serving end. */
#ifndef RDMA_BW_SERVER_H
#define RDMA_BW_SERVER_H

#include "rdma/bw/result.h"
#include "rdma/bw/verbs/offers.h"

enum { LOBBY_SEATS = 16 };

/* Connections that have not yet asked for a test. None of them can hold up another. */
struct lobby {
    const struct fm_bw_options *options;
    int listener;
    int64_t patience_ms;
    struct channel seats[LOBBY_SEATS];
};

/* Takes over the listening socket. */
void lobby_open(struct lobby *lobby, int listener, const struct fm_bw_options *options);
void lobby_close(struct lobby *lobby);

/* Waits up to a second. True if a client asked for a test that is allowed; its channel is yours. */
bool lobby_admit(struct lobby *lobby, struct channel *channel, struct plan *plan);

/* What the server grants a client. */
struct limits {
    unsigned max_seconds;
    uint64_t max_memory;
};

/* Carries out the client's requests until it says BYE or is lost. */
void session_serve(struct channel *channel, const struct plan *plan, const struct offers *offers,
                   struct limits limits, struct fm_bw_result *result);

#endif
