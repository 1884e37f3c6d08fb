/* What the client asks of both ends: to connect, and to run a trial. */
#include "rdma/bw/client/client.h"
#include "rdma/bw/clock.h"
#include "rdma/bw/verbs/trial.h"

#include <string.h>
#include <sys/param.h>

enum {
    STALL_MS = 4000,
    SLOWEST_BYTES_PER_MS = 1000,
    BURST_BYTES = 256 * 1024,
    BURST_MS = 1000,
    BURST_PINGS = 100,
    TOLERATED_LOSS_ONE_IN = 200,
};

static bool both_passed(const struct client *client)
{
    return client->channel.state == CHANNEL_OPEN && !client->outcomes[CLIENT].fault &&
           !client->outcomes[SERVER].fault;
}

/* It follows the server's DETAILS or, after a fault, comes in their place. */
static bool take_outcome(struct client *client, struct message *reply)
{
    if (reply->type == MESSAGE_DETAILS) {
        if (!channel_expect(&client->channel, MESSAGE_OUTCOME, reply))
            return false;
    } else if (reply->type != MESSAGE_OUTCOME || !reply->outcome.fault) {
        return channel_reject(&client->channel);
    }
    client->outcomes[SERVER] = reply->outcome;
    return both_passed(client);
}

bool client_join(struct client *client)
{
    struct channel *channel = &client->channel;
    struct link *link = &client->link;
    memset(client->outcomes, 0, sizeof client->outcomes);
    link_close(link);
    struct message reply;
    if (!link_open(link, client->plan, CLIENT, &client->path,
                   &client->offers[SERVER].items[client->path.server_offer],
                   &client->outcomes[CLIENT]) ||
        !channel_send(channel, MESSAGE(PATH, .path = client->path)) ||
        !channel_send(channel, MESSAGE(DETAILS, .details = link->details)) ||
        !channel_receive(channel, &reply))
        return false;
    if (reply.type == MESSAGE_DETAILS)
        link_connect(link, &reply.details, channel, &client->outcomes[CLIENT]);
    return take_outcome(client, &reply);
}

static double ack_timeout_ns(const struct client *client)
{
    return 4096.0 * (double)(1ULL << client->path.ack_timeout);
}

/* Long enough for the adapter to give up first, and for all that is in flight to arrive slowly. */
static uint32_t stall_ms_for(const struct client *client, const struct trial *trial)
{
    double in_flight = (double)trial->size * trial->depth * client->plan->queue_pairs;
    double retries_ms = MAX(STALL_MS, 14 * ack_timeout_ns(client) / NS_PER_MS);
    return (uint32_t)MIN(
        retries_ms + 4 * in_flight / MAX(client->bytes_per_ms, SLOWEST_BYTES_PER_MS), MAX_MS);
}

bool client_prove(struct client *client)
{
    struct channel *channel = &client->channel;
    struct link *link = &client->link;
    struct outcome *own = &client->outcomes[CLIENT];
    uint32_t wait_ms = stall_ms_for(client, &(struct trial){0});
    if (proof_give(link, channel, wait_ms, own))
        link_fill_receive_queues(link, own);
    struct message reply;
    if (!channel_receive(channel, &reply))
        return false;
    if (reply.type == MESSAGE_DETAILS) {
        link->peer.address = reply.details.address;
        link->peer.rkey = reply.details.rkey;
    }
    return take_outcome(client, &reply);
}

bool client_connect(struct client *client)
{
    return client_join(client) && client_prove(client);
}

static void account(struct client *client)
{
    const struct outcome *own = &client->outcomes[CLIENT];
    struct summary *summary = &client->result->summary;
    uint32_t size = client->trial.size;
    for (enum side side = CLIENT; side < SIDES; side++) {
        counters_add(&summary->growth[side], &client->outcomes[side].growth);
        client->packets +=
            client->outcomes[side].messages * howmany(size, client->link.settings.mtu);
    }
    /* The timer may be running already when a message is posted, so a wait can be shorter. */
    for (size_t i = 0; client->round_trips && i < own->messages; i++)
        client->timeouts += client->round_trips[i] >= ack_timeout_ns(client) / 4;
    if (!both_passed(client))
        return;
    summary->largest_passed = MAX(summary->largest_passed, size);
    client->bytes_per_ms =
        (double)own->messages * size * NS_PER_MS / (double)MAX(own->nanoseconds, 1);
}

bool client_trial(struct client *client, struct trial trial)
{
    struct channel *channel = &client->channel;
    trial.seed = client->trial.seed + 1;
    trial.stall_ms = stall_ms_for(client, &trial);
    trial.limit_ms = (uint32_t)MIN(MAX(client->deadline - now_ms(), 1), MAX_MS);
    client->trial = trial;
    memset(client->outcomes, 0, sizeof client->outcomes);
    struct run run = {.link = &client->link,
                      .channel = channel,
                      .trial = trial,
                      .round_trips = client->round_trips};
    if (now_ms() >= client->deadline)
        return outcome_fail(&client->outcomes[CLIENT], FAULT_OVERTIME, "ran out of time");
    trial_prepare(&run);
    struct message reply;
    if (!channel_send(channel, MESSAGE(TRIAL, .trial = trial)) ||
        !channel_expect(channel, MESSAGE_READY, &reply))
        return false;
    trial_execute(&run);
    client->outcomes[CLIENT] = run.outcome;
    if (channel_expect(channel, MESSAGE_OUTCOME, &reply))
        client->outcomes[SERVER] = reply.outcome;
    account(client);
    return both_passed(client);
}

bool client_probe(struct client *client, uint32_t size)
{
    return client_trial(client, (struct trial){.size = size, .depth = 1, .count = 1});
}

bool client_burst(struct client *client, uint32_t size)
{
    uint32_t fitting = BURST_BYTES / size / client->plan->queue_pairs;
    uint32_t depth = MAX(MIN(fitting, client->plan->depth), 1);
    uint64_t count = client->plan->latency ? MIN(fitting, BURST_PINGS) : 2 * MIN(fitting, depth);
    return client_trial(
        client, (struct trial){
                    .size = size, .depth = depth, .count = MAX(count, 1), .duration_ms = BURST_MS});
}

bool client_sees_loss(const struct client *client, unsigned fewest)
{
    /* The lost answer to a read shows only as a request that comes again. */
    unsigned kinds = COUNTS_LOSS | (client->plan->operation == FM_BW_READ ? COUNTS_DUPLICATES : 0);
    uint64_t losses = 0;
    for (enum side side = CLIENT; side < SIDES; side++) {
        const struct counters *growth = &client->result->summary.growth[side];
        /* A lone packet leaves no gap in the sequence, only a wait and a retry. */
        uint64_t retried = MIN(client->timeouts, counters_most(growth, COUNTS_RETRIES));
        losses = MAX(losses, MAX(counters_lost_on_path(growth, kinds), retried));
    }
    return losses >= fewest && losses > client->packets / TOLERATED_LOSS_ONE_IN;
}

bool client_got_no_answer(const struct client *client)
{
    bool unanswered = false;
    for (enum side side = CLIENT; side < SIDES; side++) {
        enum fault fault = client->outcomes[side].fault;
        /* An end that gives up makes the other's requests fail in any number of ways. */
        if (fault == FAULT_SETUP || fault == FAULT_MEMLOCK || fault == FAULT_PORT_DOWN ||
            fault == FAULT_CORRUPT || fault == FAULT_PROTECTION)
            return false;
        unanswered |= fault != FAULT_NONE && fault != FAULT_STOPPED;
    }
    return unanswered && client->channel.state == CHANNEL_OPEN;
}
