/* Which address of the client is likeliest to reach which address of the server. */
#ifndef RDMA_BW_PAIRING_H
#define RDMA_BW_PAIRING_H

#include "rdma/bw/verbs/offers.h"

enum { MAX_PAIRS = 4 };

struct pairs {
    struct pair {
        const struct offer *ends[SIDES];
        uint64_t score;
    } items[MAX_PAIRS];
    size_t count;
};

/* As ip_route_source. */
typedef struct fm_label route_finder(const char *destination, const char *netdev);

/* The likeliest pairs, best first: those that the user allows, or else those that were excluded. */
struct pairs pairs_rank(const struct offers offers[SIDES], bool excluded, route_finder *find_route);

#endif
