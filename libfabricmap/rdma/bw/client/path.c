/* Finding a pair of addresses that carries RDMA, and an MTU that it carries. */
#include "rdma/bw/client/client.h"
#include "rdma/bw/client/pairing.h"
#include "rdma/bw/clock.h"
#include "rdma/bw/control/ip.h"

#include <string.h>
#include <sys/param.h>

/* No further pair is tried after this long. */
enum { SEARCH_MS = 7000, SMALLEST_MTU = 256 };

/* The likeliest pair, and how it failed. */
struct first_try {
    struct pair pair;
    struct outcome outcomes[SIDES];
};

static uint32_t common_mtu(const struct pair *pair)
{
    return MIN(pair->ends[CLIENT]->mtu, pair->ends[SERVER]->mtu);
}

static void record(struct client *client, const struct pair *pair)
{
    client->packets = client->timeouts = 0;
    client->result->summary =
        (struct summary){.chosen = true, .ends = {*pair->ends[CLIENT], *pair->ends[SERVER]}};
}

static bool attempt(struct client *client, const struct pair *pair, bool rdma_cm)
{
    const struct fm_bw_options *options = &client->options;
    client->path = (struct path){
        .client = *pair->ends[CLIENT],
        .server_offer = (uint32_t)(pair->ends[SERVER] - client->offers[SERVER].items),
        .rdma_cm = rdma_cm,
        .with_grh = options->gid_index || options->traffic_class,
        .mtu = options->mtu ? MIN(options->mtu, common_mtu(pair)) : common_mtu(pair),
        .service_level = (int32_t)options->service_level - 1,
        .traffic_class = (int32_t)options->traffic_class - 1,
        .ack_timeout = options->ack_timeout,
    };
    record(client, pair);
    if (!client_join(client))
        return false;
    struct summary *summary = &client->result->summary;
    for (enum side side = CLIENT; side < SIDES; side++)
        summary->ends[side].gid_index = client->outcomes[side].settings.gid_index;
    summary->settings = client->link.settings;
    summary->rdma_cm = rdma_cm;
    return summary->connected = client_prove(client) && client_probe(client, 1);
}

/* As against a connection that was made, and then carried nothing. */
static bool failed_to_connect(const struct client *client)
{
    return !client->result->summary.settings.mtu && client->channel.state == CHANNEL_OPEN;
}

static bool is_on_route(const struct pair *pair)
{
    return pair->ends[CLIENT]->on_route && pair->ends[SERVER]->on_route;
}

static bool names_a_gid(const struct offers *offers)
{
    for (size_t i = 0; i < offers->count; i++)
        if (offers->items[i].excluded)
            return true;
    return false;
}

/*
 * Where the user named the ports' own IP addresses, rdma_cm knows what the site has set up: the
 * subnet manager's path record, or the traffic class for RoCE. It takes no index of a GID or a
 * P_Key, though.
 */
static bool try_pair(struct client *client, const struct pair *pair, bool is_first)
{
    /* rdma_cm waits longer to repeat a lost request than this test can. */
    if (client->options.rdma_cm)
        return attempt(client, pair, true) ||
               (is_first && failed_to_connect(client) && client_got_no_answer(client) &&
                attempt(client, pair, true));
    bool free_choice = !names_a_gid(&client->offers[CLIENT]) &&
                       !names_a_gid(&client->offers[SERVER]) && !pair->ends[CLIENT]->pkey_index &&
                       !pair->ends[SERVER]->pkey_index;
    if (is_first && free_choice && is_on_route(pair)) {
        bool passed = attempt(client, pair, true);
        if (passed || !failed_to_connect(client))
            return passed;
    }
    return attempt(client, pair, false);
}

/* A rate through any other port than the one whose address was named would mislead. */
static bool may_stand_in(const struct pair *pair, const struct pair *first)
{
    for (enum side side = CLIENT; first->ends[SERVER]->on_route && side < SIDES; side++) {
        const struct offer *named = first->ends[side], *other = pair->ends[side];
        if (named->on_route &&
            (named->port != other->port || strcmp(named->device, other->device) != 0))
            return false;
    }
    return pair->ends[CLIENT] != first->ends[CLIENT] || pair->ends[SERVER] != first->ends[SERVER];
}

/* Goes on for as long as the failure is a lack of answers. The best pair always gets its try. */
static const struct pair *try_rest(struct client *client, const struct pairs *pairs,
                                   const struct pair *first, int64_t give_up)
{
    for (size_t i = 0; i < pairs->count && client_got_no_answer(client); i++) {
        if (i && now_ms() > give_up)
            break;
        if (may_stand_in(&pairs->items[i], first) && try_pair(client, &pairs->items[i], false))
            return &pairs->items[i];
    }
    return NULL;
}

static void report_detour(struct client *client, const struct first_try *first,
                          const struct pair *found, enum fm_severity severity)
{
    struct fm_findings *findings = client->result->findings;
    fm_findings_add(findings, "gid-unroutable", severity,
                    "there is no route from %s to %s, but there is one from %s to %s",
                    offer_label(first->pair.ends[CLIENT]).text,
                    offer_label(first->pair.ends[SERVER]).text,
                    offer_label(found->ends[CLIENT]).text, offer_label(found->ends[SERVER]).text);
    explain_views(client, first->outcomes);
    if (severity == FM_SEVERITY_ERROR)
        fm_findings_advise(findings, "Leave out -x, or give the client -x %u and the server -x %u.",
                           found->ends[CLIENT]->gid_index, found->ends[SERVER]->gid_index);
    else
        fm_findings_advise(findings, "The test used the second path. Programs that choose the "
                                     "first will fail until its routes are mended.");
}

static void report_dead(struct client *client, const struct first_try *first)
{
    struct fm_findings *findings = client->result->findings;
    const struct offer *const *ends = first->pair.ends;
    record(client, &first->pair);
    fm_findings_add(findings, "path-dead", FM_SEVERITY_ERROR,
                    "the path is dead: not even one byte of RDMA passes from %s to %s",
                    offer_label(ends[CLIENT]).text, offer_label(ends[SERVER]).text);
    explain_views(client, first->outcomes);
    if (!ends[CLIENT]->ethernet)
        fm_findings_advise(findings, "Check that both ports are on one subnet and share a "
                                     "partition, then run 'fabricmap check'.");
    else if (is_on_route(&first->pair))
        fm_findings_advise(findings, "TCP passes between the same addresses, so look for a filter "
                                     "on UDP port 4791, or a traffic class that is dropped.");
    else
        fm_findings_advise(findings,
                           "Check the routes in both directions with 'ping -I %s %s', "
                           "or choose other devices with -d.",
                           ends[CLIENT]->ip, ends[SERVER]->ip);
}

static bool report_no_pair(struct client *client)
{
    struct fm_findings *findings = client->result->findings;
    fm_findings_add(findings, "no-common-path", FM_SEVERITY_ERROR,
                    "no address of the client can reach one of the server: they differ in link "
                    "layer, subnet prefix, RoCE version or IP version");
    for (enum side side = CLIENT; side < SIDES; side++) {
        const struct offer *offer = client->offers[side].items;
        while (!offer_is_usable(offer) || offer->excluded)
            offer++;
        fm_findings_append(findings, "; the %s has %s", side_name(side), offer_label(offer).text);
    }
    fm_findings_advise(findings, "Compare 'fabricmap local' on both hosts, and any -d, -i or -x.");
    return false;
}

static bool check_mtu_option(struct client *client, const struct pair *pair)
{
    if (client->options.mtu <= common_mtu(pair))
        return true;
    record(client, pair);
    fm_findings_add(client->result->findings, "mtu-too-large", FM_SEVERITY_ERROR,
                    "an MTU of %u was asked for, but the client's port has %u and the server's %u",
                    client->options.mtu, pair->ends[CLIENT]->mtu, pair->ends[SERVER]->mtu);
    fm_findings_advise(client->result->findings, "Leave out -m, or raise the ports' MTU.");
    result_at_ends(client->result);
    return false;
}

static bool search(struct client *client)
{
    struct pairs allowed = pairs_rank(client->offers, false, ip_route_source);
    if (!allowed.count)
        return report_no_pair(client);
    struct first_try first = {.pair = allowed.items[0]};
    int64_t give_up = now_ms() + SEARCH_MS;
    if (!check_mtu_option(client, &first.pair))
        return false;
    if (try_pair(client, &first.pair, true))
        return true;
    memcpy(first.outcomes, client->outcomes, sizeof first.outcomes);

    const struct pair *found = try_rest(client, &allowed, &first.pair, give_up);
    if (found) {
        /* A wrong guess is no fault, but a dead path between the addresses that were named is. */
        report_detour(client, &first, found,
                      is_on_route(&first.pair) ? FM_SEVERITY_WARNING : FM_SEVERITY_INFO);
        return check_mtu_option(client, found);
    }
    struct pairs excluded = pairs_rank(client->offers, true, ip_route_source);
    found = try_rest(client, &excluded, &first.pair, give_up);
    if (found) {
        record(client, &first.pair);
        report_detour(client, &first, found, FM_SEVERITY_ERROR);
    } else if (client_got_no_answer(client)) {
        report_dead(client, &first);
    } else {
        explain_failure(client);
    }
    return false;
}

/* The same message in smaller packets tells a black hole from loss. */
static bool find_black_hole(struct client *client, uint32_t size)
{
    struct summary before = client->result->summary;
    struct outcome views[SIDES];
    memcpy(views, client->outcomes, sizeof views);
    uint32_t mtu = before.settings.mtu;
    bool passed = false;
    while (!passed && mtu > SMALLEST_MTU && client_got_no_answer(client)) {
        client->path.mtu = mtu /= 2;
        passed = mtu < size && client_connect(client) && client_probe(client, size);
    }
    client->path.mtu = before.settings.mtu;
    client->result->summary = before;
    if (!passed)
        return false;
    struct fm_findings *findings = client->result->findings;
    client->result->summary.largest_passed = mtu;
    fm_findings_add(findings, "mtu-black-hole", FM_SEVERITY_ERROR,
                    "the path is an MTU black hole: both ports allow %u, but packets of %u bytes "
                    "vanish, while the same data passes with an MTU of %u",
                    before.settings.mtu, size, mtu);
    explain_views(client, views);
    fm_findings_advise(findings,
                       "Raise the MTU of each switch and router on the path, or lower "
                       "the hosts'. -m %u tests the path as it is.",
                       mtu);
    return true;
}

bool path_find(struct client *client)
{
    if (!offers_usable(&client->offers[SERVER])) {
        explain_down_ports(client, SERVER);
        return false;
    }
    if (!search(client))
        return false;
    uint32_t full_packet = MIN(client->link.settings.mtu, client->plan->largest);
    if (client_probe(client, full_packet))
        return true;
    if (!find_black_hole(client, full_packet))
        explain_failure(client);
    return false;
}
