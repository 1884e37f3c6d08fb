/* The hot loop. It allocates only for a control message, about once a second. */
#include "rdma/bw/clock.h"
#include "rdma/bw/verbs/trial.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum {
    MAX_LIST = 32,
    LIST_BYTES = 256 * 1024, /* so that completions keep coming on a slow path */
    POLL_BATCH = 32,
    IDLE_POLLS = 1024, /* between looks at the clock */
    WATCH_NS = 20 * NS_PER_MS,
    PEAK_NS = 100 * NS_PER_MS,
};

/* A request's id: whether it is a receive, how many messages it stands for, and its queue pair. */
enum { ID_INDEX_MASK = 0xffff, ID_COUNT_SHIFT = 16, ID_RECEIVE = 1 << 30 };

struct traffic {
    struct run *run;
    struct link *link;
    struct layout layout;
    uint32_t list_length;
    uint64_t target; /* messages for each queue pair */
    uint64_t posted, completed, received;
    bool peer_is_done;
    int64_t started, now, progress_at, watched_at, peak_from;
    uint64_t completed_before_peak;
    struct ibv_send_wr requests[MAX_LIST];
    struct ibv_sge pieces[MAX_LIST];
};

static bool post_receives(struct link *link, size_t index, uint32_t count, struct outcome *outcome)
{
    struct queue_pair *pair = &link->pairs[index];
    uint32_t size = plan_largest(link->plan, link->path.checking);
    struct ibv_sge pieces[MAX_LIST];
    struct ibv_recv_wr requests[MAX_LIST], *refused;
    for (uint32_t length; (length = MIN(count, MAX_LIST)); count -= length) {
        for (uint32_t i = 0; i < length; i++) {
            uint8_t *place = link->sink.bytes + layout_sink(&link->layout, index, pair->receives++);
            pieces[i] = (struct ibv_sge){(uintptr_t)place, size, link->sink.region->lkey};
            requests[i] = (struct ibv_recv_wr){
                ID_RECEIVE | index, i + 1 < length ? &requests[i + 1] : NULL, &pieces[i], 1};
        }
        int cause = ibv_post_recv(pair->qp, requests, &refused);
        if (cause)
            return outcome_fail(outcome, FAULT_COMPLETION, "cannot post a receive: %s",
                                strerror(cause));
    }
    return true;
}

bool link_fill_receive_queues(struct link *link, struct outcome *outcome)
{
    for (size_t i = 0; i < link->plan->queue_pairs; i++)
        if (!post_receives(link, i, link->queues.receive, outcome))
            return false;
    return true;
}

static enum ibv_wr_opcode opcode_of(const struct plan *plan)
{
    if (plan->operation == FM_BW_WRITE)
        return plan->latency ? IBV_WR_RDMA_WRITE_WITH_IMM : IBV_WR_RDMA_WRITE;
    return plan->operation == FM_BW_READ ? IBV_WR_RDMA_READ : IBV_WR_SEND;
}

static void prepare_requests(struct traffic *traffic)
{
    const struct link *link = traffic->link;
    uint32_t size = traffic->run->trial.size;
    const struct buffer *local = link->plan->operation == FM_BW_READ ? &link->sink : &link->source;
    for (size_t i = 0; local->region && i < MAX_LIST; i++) {
        traffic->pieces[i] = (struct ibv_sge){.length = size, .lkey = local->region->lkey};
        traffic->requests[i] = (struct ibv_send_wr){
            .next = &traffic->requests[i + 1],
            .sg_list = &traffic->pieces[i],
            .num_sge = 1,
            .opcode = opcode_of(link->plan),
            .send_flags = size <= link->max_inline ? IBV_SEND_INLINE : 0,
            .wr.rdma.rkey = link->peer.rkey,
        };
    }
    /* Every list is a tail of this one, and only its end is signalled. */
    traffic->requests[MAX_LIST - 1].next = NULL;
    traffic->requests[MAX_LIST - 1].send_flags |= IBV_SEND_SIGNALED;
}

static bool post_list(struct traffic *traffic, size_t index, uint32_t length)
{
    struct link *link = traffic->link;
    struct queue_pair *pair = &link->pairs[index];
    bool reading = link->plan->operation == FM_BW_READ;
    uint64_t local = (uintptr_t)(reading ? link->sink.bytes : link->source.bytes);
    for (size_t i = MAX_LIST - length; i < MAX_LIST; i++, pair->posted++) {
        size_t source = layout_source(&traffic->layout, index, pair->posted);
        size_t sink = layout_sink(&traffic->layout, index, pair->posted);
        traffic->pieces[i].addr = local + (reading ? sink : source);
        traffic->requests[i].wr.rdma.remote_addr = link->peer.address + (reading ? source : sink);
    }
    traffic->requests[MAX_LIST - 1].wr_id = length << ID_COUNT_SHIFT | index;
    traffic->posted += length;
    struct ibv_send_wr *refused;
    int cause = ibv_post_send(pair->qp, &traffic->requests[MAX_LIST - length], &refused);
    return !cause || outcome_fail(&traffic->run->outcome, FAULT_COMPLETION,
                                  "cannot post a message: %s", strerror(cause));
}

static bool fill_queue(struct traffic *traffic, size_t index)
{
    const struct queue_pair *pair = &traffic->link->pairs[index];
    /* An echo need not wait for the last one's acknowledgement. */
    uint32_t depth = traffic->run->trial.depth + traffic->link->role.echoes;
    while (pair->posted < traffic->target) {
        uint32_t length = (uint32_t)MIN(traffic->list_length, traffic->target - pair->posted);
        if (pair->posted - pair->completed + length > depth)
            break;
        if (!post_list(traffic, index, length))
            return false;
    }
    return true;
}

bool fail_completion(struct outcome *outcome, enum ibv_wc_status status, uint64_t after_messages)
{
    enum fault fault = FAULT_COMPLETION;
    if (status == IBV_WC_RETRY_EXC_ERR)
        fault = FAULT_RETRIES;
    if (status == IBV_WC_LOC_PROT_ERR || status == IBV_WC_LOC_ACCESS_ERR ||
        status == IBV_WC_REM_ACCESS_ERR)
        fault = FAULT_PROTECTION;
    return outcome_fail(outcome, fault, "%s (status %d) after %" PRIu64 " messages",
                        ibv_wc_status_str(status), status, after_messages);
}

static bool complete(struct traffic *traffic, const struct ibv_wc *completion)
{
    if (completion->status != IBV_WC_SUCCESS)
        return fail_completion(&traffic->run->outcome, completion->status,
                               MAX(traffic->completed, traffic->received));
    size_t index = completion->wr_id & ID_INDEX_MASK;
    struct queue_pair *pair = &traffic->link->pairs[index];
    if (!(completion->wr_id & ID_RECEIVE)) {
        pair->completed += completion->wr_id >> ID_COUNT_SHIFT;
        traffic->completed += completion->wr_id >> ID_COUNT_SHIFT;
        return fill_queue(traffic, index);
    }
    traffic->received++;
    traffic->target += traffic->link->role.echoes;
    if (!fill_queue(traffic, index))
        return false;
    if (++pair->spent_receives < MIN(MAX_LIST, traffic->link->queues.receive / 2))
        return true;
    uint32_t spent = pair->spent_receives;
    pair->spent_receives = 0;
    return post_receives(traffic->link, index, spent, &traffic->run->outcome);
}

static bool take_done(struct traffic *traffic, const struct message *message)
{
    if (message->type != MESSAGE_DONE || traffic->peer_is_done)
        return channel_reject(traffic->run->channel);
    traffic->peer_is_done = true;
    traffic->progress_at = traffic->now;
    traffic->run->peer = message->done;
    return !message->done.failed;
}

static void note_peak(struct traffic *traffic)
{
    int64_t elapsed = traffic->now - traffic->peak_from;
    if (elapsed < PEAK_NS)
        return;
    struct run *run = traffic->run;
    double bits =
        8.0 * run->trial.size * (double)(traffic->completed - traffic->completed_before_peak);
    run->outcome.peak_gbps = MAX(run->outcome.peak_gbps, bits / (double)elapsed);
    traffic->peak_from = traffic->now;
    traffic->completed_before_peak = traffic->completed;
}

/* Whether to go on. */
static bool watch(struct traffic *traffic)
{
    struct run *run = traffic->run;
    struct message message;
    traffic->watched_at = traffic->now;
    /* What follows the peer's DONE is not for this loop. */
    if (!traffic->peer_is_done && channel_take(run->channel, &message) &&
        !take_done(traffic, &message))
        return false;
    channel_beat(run->channel);
    bool waiting = traffic->posted > traffic->completed || traffic->peer_is_done ||
                   (traffic->link->plan->latency && traffic->link->side == CLIENT);
    if (waiting && (traffic->now - traffic->progress_at) / NS_PER_MS > run->trial.stall_ms)
        return outcome_fail(
            &run->outcome, FAULT_STALL, "stalled for %.0f s after %" PRIu64 " messages",
            (double)run->trial.stall_ms / MS_PER_S, MAX(traffic->completed, traffic->received));
    if (waiting && (traffic->now - traffic->started) / NS_PER_MS > run->trial.limit_ms)
        return outcome_fail(&run->outcome, FAULT_OVERTIME,
                            "ran out of time after %.0f s and %" PRIu64 " messages",
                            (double)run->trial.limit_ms / MS_PER_S, traffic->completed);
    return run->channel->state == CHANNEL_OPEN;
}

/* Handles one batch of completions, or polls in vain for a while. */
static bool turn(struct traffic *traffic)
{
    if (traffic->now - traffic->watched_at >= WATCH_NS && !watch(traffic))
        return false;
    struct ibv_wc completions[POLL_BATCH];
    int count = 0;
    for (int polls = 0; !count && polls < IDLE_POLLS; polls++)
        count = ibv_poll_cq(traffic->link->completions, POLL_BATCH, completions);
    traffic->now = now_ns();
    if (count < 0)
        return outcome_fail(&traffic->run->outcome, FAULT_COMPLETION,
                            "cannot poll for completions");
    for (int i = 0; i < count; i++)
        if (!complete(traffic, &completions[i]))
            return false;
    if (count) {
        traffic->progress_at = traffic->now;
        note_peak(traffic);
    }
    return true;
}

static bool time_is_up(const struct traffic *traffic)
{
    int64_t duration = (int64_t)traffic->run->trial.duration_ms * NS_PER_MS;
    return duration && traffic->now - traffic->started >= duration;
}

static bool stream(struct traffic *traffic)
{
    traffic->target = traffic->run->trial.count;
    for (size_t i = 0; i < traffic->link->plan->queue_pairs; i++)
        if (!fill_queue(traffic, i))
            return false;
    while (traffic->completed < traffic->posted) {
        if (!turn(traffic))
            return false;
        if (time_is_up(traffic))
            traffic->target = 0;
    }
    return true;
}

static bool ping(struct traffic *traffic)
{
    const uint64_t *answers =
        traffic->link->role.receives ? &traffic->received : &traffic->completed;
    do {
        if (traffic->now - traffic->watched_at >= WATCH_NS / 2 && !watch(traffic))
            return false;
        int64_t sent_at = now_ns();
        traffic->target++;
        if (!fill_queue(traffic, 0))
            return false;
        while (*answers < traffic->target)
            if (!turn(traffic))
                return false;
        traffic->run->round_trips[traffic->target - 1] = (float)(traffic->now - sent_at);
        while (traffic->completed < traffic->target)
            if (!turn(traffic))
                return false;
    } while (traffic->target < traffic->run->trial.count && !time_is_up(traffic));
    return true;
}

static bool await_done(struct traffic *traffic)
{
    struct message message;
    return traffic->peer_is_done ||
           (channel_receive(traffic->run->channel, &message) && take_done(traffic, &message));
}

/* An end that gets no completions sleeps, and leaves the processor to others. */
static bool serve(struct traffic *traffic)
{
    if (!traffic->link->role.receives)
        return await_done(traffic);
    while (!traffic->peer_is_done || traffic->received < traffic->run->peer.messages ||
           traffic->completed < traffic->posted)
        if (!turn(traffic))
            return false;
    return true;
}

static void send_done(const struct traffic *traffic, bool ok)
{
    struct run *run = traffic->run;
    run->own = (struct done){.failed = !ok, .messages = traffic->completed, .fewest = UINT32_MAX};
    for (size_t i = 0; i < traffic->link->plan->queue_pairs; i++)
        run->own.fewest = (uint32_t)MIN(run->own.fewest, traffic->link->pairs[i].completed);
    channel_send(run->channel, MESSAGE(DONE, .done = run->own));
}

bool traffic_run(struct run *run)
{
    struct link *link = run->link;
    uint32_t list_length = MIN(MIN(MAX_LIST, run->trial.depth / 4), LIST_BYTES / run->trial.size);
    struct traffic traffic = {.run = run,
                              .link = link,
                              .layout =
                                  plan_layout(link->plan, link->path.checking, run->trial.size),
                              .list_length = MAX(list_length, 1)};
    for (size_t i = 0; i < link->plan->queue_pairs; i++)
        link->pairs[i].posted = link->pairs[i].completed = 0;
    prepare_requests(&traffic);
    traffic.started = traffic.now = now_ns();
    traffic.progress_at = traffic.watched_at = traffic.peak_from = traffic.now;

    bool ok = true;
    if (link->role.initiates) {
        ok = link->plan->latency ? ping(&traffic) : stream(&traffic);
        run->outcome.messages = traffic.completed;
        run->outcome.nanoseconds = traffic.now - traffic.started;
        send_done(&traffic, ok);
    }
    ok = ok && serve(&traffic);
    if (!link->role.initiates)
        send_done(&traffic, ok);
    return await_done(&traffic) && ok;
}
