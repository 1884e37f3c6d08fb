/*
 * A client names the RDMA address that the server's packets go to, and could name a stranger's. So
 * on each queue pair, before any test:
 *
 *   1. The client sends the server's token from that address. Until then the server sends nothing.
 *   2. The server answers with a random number, of 8 bytes.
 *   3. The client returns the numbers' sum over TCP. A sender's address can be forged, but only
 *      the owner of an address sees what is sent to it.
 */
#include "rdma/bw/clock.h"
#include "rdma/bw/verbs/link.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/random.h>

enum { ID_RECEIVE = 1 << 30 };

/* Big-endian, one of each for every queue pair. */
struct numbers {
    uint64_t in[FM_BW_MAX_QUEUE_PAIRS], out[FM_BW_MAX_QUEUE_PAIRS];
};
_Static_assert(sizeof(struct numbers) == PROOF_BYTES, "the link's buffer holds them");

struct exchange {
    struct link *link;
    struct channel *channel;
    struct outcome *outcome;
    uint32_t wait_ms;
    bool has_proof;
    struct proof proof;
};

static struct numbers *numbers_of(const struct link *link)
{
    return (struct numbers *)(void *)link->numbers.bytes;
}

static struct ibv_sge piece_of(const struct link *link, const uint64_t *number)
{
    return (struct ibv_sge){(uintptr_t)number, sizeof *number, link->numbers.region->lkey};
}

static uint64_t sum_of(const struct link *link, const uint64_t *numbers)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < link->plan->queue_pairs; i++)
        sum += be64toh(numbers[i]);
    return sum;
}

static bool was_posted(int cause, struct outcome *outcome)
{
    return !cause ||
           outcome_fail(outcome, FAULT_COMPLETION, "cannot post a request: %s", strerror(cause));
}

bool proof_expect(struct link *link, size_t index, struct outcome *outcome)
{
    struct ibv_sge piece = piece_of(link, &numbers_of(link)->in[index]);
    struct ibv_recv_wr request = {ID_RECEIVE | index, NULL, &piece, 1}, *refused;
    return was_posted(ibv_post_recv(link->pairs[index].qp, &request, &refused), outcome);
}

static bool send_number(const struct exchange *exchange, size_t index)
{
    const struct link *link = exchange->link;
    struct ibv_sge piece = piece_of(link, &numbers_of(link)->out[index]);
    struct ibv_send_wr *refused, request = {.sg_list = &piece,
                                            .num_sge = 1,
                                            .opcode = IBV_WR_SEND,
                                            .send_flags = IBV_SEND_SIGNALED};
    return was_posted(ibv_post_send(link->pairs[index].qp, &request, &refused), exchange->outcome);
}

static bool fail_wrong_number(struct outcome *outcome)
{
    return outcome_fail(outcome, FAULT_CORRUPT,
                        "the number that proves the client's address came wrong");
}

static bool complete(const struct exchange *exchange, const struct ibv_wc *completion)
{
    const struct link *link = exchange->link;
    if (completion->status != IBV_WC_SUCCESS)
        return fail_completion(exchange->outcome, completion->status, 0);
    if (link->side == CLIENT || !(completion->wr_id & ID_RECEIVE))
        return true;
    size_t index = completion->wr_id - ID_RECEIVE;
    return be64toh(numbers_of(link)->in[index]) == link->details.token
               ? send_number(exchange, index)
               : fail_wrong_number(exchange->outcome);
}

static bool take_proof(struct exchange *exchange, const struct message *message)
{
    if (message->type != MESSAGE_PROOF)
        return channel_reject(exchange->channel);
    exchange->has_proof = true;
    exchange->proof = message->proof;
    return !message->proof.failed;
}

/* Whether to go on waiting. */
static bool idle(struct exchange *exchange, int64_t give_up)
{
    struct message message;
    if (exchange->link->side == SERVER && !exchange->has_proof &&
        channel_take(exchange->channel, &message) && !take_proof(exchange, &message))
        return false;
    if (now_ms() > give_up)
        return outcome_fail(exchange->outcome, FAULT_STALL, "heard nothing over RDMA for %.0f s",
                            (double)exchange->wait_ms / MS_PER_S);
    poll(NULL, 0, 1);
    return channel_beat(exchange->channel);
}

/* Each queue pair sends one number, and receives one. */
static bool swap_numbers(struct exchange *exchange)
{
    int64_t give_up = now_ms() + exchange->wait_ms;
    for (uint32_t left = 2 * exchange->link->plan->queue_pairs; left;) {
        struct ibv_wc completion;
        int count = ibv_poll_cq(exchange->link->completions, 1, &completion);
        if (count < 0)
            return outcome_fail(exchange->outcome, FAULT_COMPLETION, "cannot poll for completions");
        if (!(count ? complete(exchange, &completion) : idle(exchange, give_up)))
            return false;
        left -= count;
    }
    return true;
}

static bool halt(const struct exchange *exchange)
{
    link_halt(exchange->link, exchange->outcome);
    return outcome_fail(exchange->outcome, FAULT_STOPPED, "saw no error");
}

bool proof_give(struct link *link, struct channel *channel, uint32_t wait_ms,
                struct outcome *outcome)
{
    struct exchange exchange = {link, channel, outcome, .wait_ms = wait_ms};
    struct numbers *numbers = numbers_of(link);
    bool ok = channel_send(channel, MESSAGE(KNOCK, .knock.wait_ms = wait_ms));
    for (size_t i = 0; ok && i < link->plan->queue_pairs; i++) {
        numbers->out[i] = htobe64(link->peer.token);
        ok = send_number(&exchange, i);
    }
    ok = ok && swap_numbers(&exchange);
    channel_send(channel, MESSAGE(PROOF, .proof = {!ok, sum_of(link, numbers->in)}));
    return ok || halt(&exchange);
}

bool proof_demand(struct link *link, struct channel *channel, uint32_t wait_ms,
                  struct outcome *outcome)
{
    struct exchange exchange = {link, channel, outcome, .wait_ms = wait_ms};
    struct numbers *numbers = numbers_of(link);
    bool ok = getrandom(numbers->out, sizeof numbers->out, 0) == sizeof numbers->out ||
              outcome_fail(outcome, FAULT_SETUP, "cannot get random numbers: %s", strerror(errno));
    ok = (ok && swap_numbers(&exchange)) || halt(&exchange);
    struct message message;
    if (!exchange.has_proof && channel_receive(channel, &message))
        take_proof(&exchange, &message);
    if (!ok)
        return false;
    if (exchange.has_proof && !exchange.proof.failed) {
        if (exchange.proof.answer == sum_of(link, numbers->out))
            return true;
        fail_wrong_number(outcome);
    }
    return halt(&exchange);
}
