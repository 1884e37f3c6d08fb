/* The addresses that an end could use, and which pairs of them are worth trying. */
#ifndef RDMA_BW_OFFERS_H
#define RDMA_BW_OFFERS_H

#include "rdma/bw/protocol.h"

/* A port that is down, or has no GID, is one offer with no GID. */
struct offers {
    struct offer items[MAX_OFFERS];
    uint32_t count;
};

/* control_ip is this end of the control connection, or empty. Fails if nothing fits the options. */
bool offers_list(const struct fm_bw_options *options, const char *control_ip, struct offers *offers,
                 struct fm_error *error);

/* pairing.c */
bool offer_is_usable(const struct offer *offer);
/* Whether any is usable and not excluded. */
bool offers_usable(const struct offers *offers);

/* "mlx5_0 port 1, GID 3 (10.1.0.2, RoCE v2)" or "mlx5_0 port 1, LID 12". */
struct fm_label offer_label(const struct offer *offer);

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
