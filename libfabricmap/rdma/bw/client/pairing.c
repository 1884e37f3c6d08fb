#include "rdma/bw/client/pairing.h"

#include <string.h>
#include <sys/param.h>

enum { GID_BYTES = 16, SUBNET_PREFIX_BYTES = 8 };

static struct in6_addr gid_of(const struct offer *offer)
{
    struct in6_addr gid = {0};
    inet_pton(AF_INET6, offer->gid, &gid);
    return gid;
}

static unsigned common_bytes(const struct offer *a, const struct offer *b)
{
    struct in6_addr left = gid_of(a), right = gid_of(b);
    unsigned count = 0;
    while (count < GID_BYTES && left.s6_addr[count] == right.s6_addr[count])
        count++;
    return count;
}

enum reach { REACH_LINK, REACH_IPV6, REACH_IPV4 };

static enum reach reach_of(const struct offer *offer)
{
    struct in6_addr gid = gid_of(offer);
    if (IN6_IS_ADDR_V4MAPPED(&gid))
        return REACH_IPV4;
    return IN6_IS_ADDR_LINKLOCAL(&gid) ? REACH_LINK : REACH_IPV6;
}

static bool compatible(const struct offer *client, const struct offer *server)
{
    if (!offer_is_usable(client) || !offer_is_usable(server) ||
        client->ethernet != server->ethernet)
        return false;
    if (client->ethernet)
        return client->roce_v2 == server->roce_v2 && reach_of(client) == reach_of(server);
    /* A LID means nothing in another subnet, but rdma_cm can find a router. */
    return common_bytes(client, server) >= SUBNET_PREFIX_BYTES ||
           (client->on_route && server->on_route);
}

static uint64_t score_of(const struct offer *client, const struct offer *server,
                         route_finder *find_route)
{
    bool routed =
        client->ethernet && strcmp(find_route(server->ip, client->netdev).text, client->ip) == 0;
    bool same_name = strcmp(client->device, server->device) == 0;
    /*
     * Weightiest first. The client's route means nothing unless it leads to an RDMA port. Hosts of
     * one kind have like-named adapters on the same rail.
     */
    uint64_t score = server->on_route ? 1 + client->on_route : 0;
    score = score << 1 | (client->ethernet ? reach_of(client) != REACH_LINK && routed
                                           : client->sm_lid == server->sm_lid);
    score = score << 1 | (client->roce_v2 || !client->ethernet);
    score = score << 32 | MIN(client->mbps, server->mbps);
    score = score << 2 | reach_of(client);
    score = score << 1 | same_name;
    return score << 5 | (client->ethernet ? common_bytes(client, server) : 0);
}

static void insert(struct pairs *pairs, struct pair pair)
{
    size_t place = pairs->count;
    pairs->count = MIN(pairs->count + 1, MAX_PAIRS);
    for (; place && pairs->items[place - 1].score < pair.score; place--)
        if (place < MAX_PAIRS)
            pairs->items[place] = pairs->items[place - 1];
    if (place < MAX_PAIRS)
        pairs->items[place] = pair;
}

struct pairs pairs_rank(const struct offers offers[SIDES], bool excluded, route_finder *find_route)
{
    struct pairs pairs = {0};
    for (size_t i = 0; i < offers[CLIENT].count; i++) {
        for (size_t j = 0; j < offers[SERVER].count; j++) {
            const struct offer *client = &offers[CLIENT].items[i];
            const struct offer *server = &offers[SERVER].items[j];
            if ((client->excluded || server->excluded) == excluded && compatible(client, server))
                insert(&pairs,
                       (struct pair){{client, server}, score_of(client, server, find_route)});
        }
    }
    return pairs;
}
