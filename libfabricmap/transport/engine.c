/* The loop that sends, receives and keeps time. */
#include "transport/engine.h"

#include "base/memory.h"
#include "mad/header.h"
#include "transport/pkeys.h"

#include <sys/param.h>

enum {
    /* The kernel reports timeouts, but says nothing of some failed sends. */
    GRACE_US = 500000,
    /* The kernel's timeout ends at the first segment of an SA table; the rest may take long. */
    TABLE_GRACE_US = 10000000,
    STOP_CHECK_US = 100000,
    BURST_US = 1000,
};

#define GSI_QKEY 0x80010000U

static bool address(const struct fm_context *context, const struct transaction *transaction,
                    struct envelope *envelope, struct fm_error *error)
{
    const struct fm_request *request = &transaction->submission.request;
    if (lane_for(request->attribute) == SMP_LANE) {
        *envelope = (struct envelope){.lid = request->to.lid ? request->to.lid : PERMISSIVE_LID};
        return true;
    }
    bool redirected = transaction->target->redirect.lid;
    *envelope = redirected ? transaction->target->redirect
                           : (struct envelope){request->to.lid, DEFAULT_PKEY, request->to.sl,
                                               .qp = 1, .qkey = GSI_QKEY};
    if (!redirected && !transaction->submission.in_default_partition)
        return pkey_choose(context, &envelope->pkey_index, error);
    envelope->pkey_index = pkey_index_of(context, envelope->pkey);
    return true;
}

static void count_send(struct fm_statistics *statistics, const struct fm_request *request)
{
    statistics->smps += lane_for(request->attribute) == SMP_LANE;
    statistics->gmps += lane_for(request->attribute) == GMP_LANE;
    statistics->sets += request->method == FM_METHOD_SET;
}

static bool send_try(struct fm_context *context, struct lane *lane, struct transaction *transaction,
                     struct fm_error *error)
{
    struct fm_request request = transaction->submission.request;
    if (transaction->reading_back)
        request.method = FM_METHOD_GET;
    /* Each try has a TID of its own: the kernel refuses one that is still in flight. */
    transaction->tid = ++context->last_tid;
    bool is_smp = lane_for(request.attribute) == SMP_LANE;
    uint64_t key = is_smp ? m_keys_find(&context->m_keys, context->wire->port.guid, &request.to,
                                        context->options.m_key)
                          : context->options.sa_key;

    transaction->sent_at = context_now_us(context);
    unsigned timeout_ms = timing_start_try(context, lane, transaction);
    transaction->due_at = transaction->sent_at + timeout_ms * INT64_C(1000) +
                          (request.method == FM_METHOD_GET_TABLE ? TABLE_GRACE_US : GRACE_US);
    lane->in_flight[lane->in_flight_count++] = transaction;
    count_send(&context->statistics, &request);
    if (!is_smp)
        context->gmps_sent_at = transaction->sent_at;
    uint8_t mad[FM_MAD_SIZE];
    struct envelope envelope;
    if (!address(context, transaction, &envelope, error) ||
        !fm_mad_build(&request, transaction->tid, key, mad, error))
        return false;
    if (FM_ATTRIBUTE_CLASS(request.attribute) == FM_CLASS_MELLANOX)
        fm_field_set(mad, VS_KEY,
                     port_keys_find(&context->vs_keys, transaction->submission.guid,
                                    fm_field_get(mad, VS_KEY)));
    /* The reply to a route that starts at a LID finds its way back by ours. */
    if (request.to.directed && request.to.lid)
        fm_field_set(mad, SMP_DIRECTED_SLID, context->wire->port.lid);
    return context->wire->send(context->wire, &envelope, mad, timeout_ms, error);
}

static bool still_wanted(struct transaction *transaction)
{
    struct submission *submission = &transaction->submission;
    if (transaction->sent_at)
        return true;
    if (submission->prepare && !submission->prepare(&submission->request, submission->user))
        return false;
    if (!submission->request.method)
        submission->request.method = FM_METHOD_GET;
    if (!submission->request.tries)
        submission->request.tries = DEFAULT_TRIES;
    return true;
}

static bool is_futile(const struct transaction *transaction)
{
    const struct submission *submission = &transaction->submission;
    return transaction->failed_tries && submission->worth_retrying &&
           !submission->worth_retrying(submission->user);
}

static bool fill_window(struct fm_context *context, struct lane *lane, struct fm_error *error)
{
    while (lane->in_flight_count < lane->window && lane->pending > lane->in_flight_count) {
        struct transaction *transaction = queue_take(lane, context_now_us(context));
        if (!transaction)
            break;
        if (transaction->submission.abandoned && *transaction->submission.abandoned)
            transaction_finish(context, transaction, NULL,
                               &(struct fm_error){.kind = FM_ERROR_STOPPED});
        else if (is_futile(transaction))
            transaction_give_up(context, transaction);
        else if (!still_wanted(transaction))
            queue_release(context, transaction);
        else if (!send_try(context, lane, transaction, error))
            return false;
    }
    return true;
}

static struct transaction *leave_window(struct lane *lane, unsigned slot)
{
    struct transaction *transaction = lane->in_flight[slot];
    lane->in_flight[slot] = lane->in_flight[--lane->in_flight_count];
    return transaction;
}

static bool deliver(struct fm_context *context, const struct packet *packet)
{
    if (packet->length < COMMON_HEADER_SIZE)
        return false;
    uint64_t tid = fm_field_get(packet->mad, MAD_TID);
    for (struct lane *lane = context->lanes; lane < context->lanes + LANE_COUNT; lane++) {
        for (unsigned slot = 0; slot < lane->in_flight_count; slot++) {
            if (lane->in_flight[slot]->tid != tid)
                continue;
            if (packet->timed_out)
                transaction_timed_out(context, leave_window(lane, slot));
            else
                transaction_answered(context, leave_window(lane, slot), packet);
            return true;
        }
    }
    return false;
}

static void expire(struct fm_context *context, struct lane *lane, int64_t now)
{
    for (unsigned slot = lane->in_flight_count; slot-- > 0;)
        if (lane->in_flight[slot]->due_at <= now)
            transaction_timed_out(context, leave_window(lane, slot));
}

/* Never 0 ms: ibsim's preload would then block. */
static unsigned wait_ms(const struct fm_context *context, int64_t now)
{
    int64_t wake = now + STOP_CHECK_US;
    for (const struct lane *lane = context->lanes; lane < context->lanes + LANE_COUNT; lane++)
        if (lane->in_flight_count < lane->window)
            wake = MIN(wake, MAX(queue_due_at(lane), now));
    return (unsigned)MAX((wake - now + 999) / 1000, 1);
}

static bool has_pending(const struct fm_context *context)
{
    return context->lanes[SMP_LANE].pending || context->lanes[GMP_LANE].pending;
}

/*
 * Sending one GMP for each reply costs a context switch each. So the window drains by half, or
 * for a millisecond, before it is filled again; the SMP window is too small for that.
 */
static bool gmps_are_due(const struct fm_context *context)
{
    const struct lane *lane = &context->lanes[GMP_LANE];
    return 2 * lane->in_flight_count <= lane->window ||
           context_now_us(context) - context->gmps_sent_at >= BURST_US;
}

static bool step(struct fm_context *context, struct fm_error *error)
{
    if (context->stopped)
        return fm_fail(error, FM_ERROR_STOPPED, "stopped");
    if (context->deadline && context_now_us(context) >= context->deadline)
        return fm_fail(error, FM_ERROR_STOPPED, "the deadline passed");
    if (!fill_window(context, &context->lanes[SMP_LANE], error) ||
        (gmps_are_due(context) && !fill_window(context, &context->lanes[GMP_LANE], error)))
        return false;
    if (!has_pending(context))
        return true;

    struct packet packet;
    int64_t now = context_now_us(context);
    if (!context->wire->receive(context->wire, wait_ms(context, now), &packet, error))
        return false;

    /* Replies go first: after this process was held up, they are late through no fault of theirs.
     */
    if (packet.mad && deliver(context, &packet))
        return true;
    context->statistics.discarded += packet.mad != NULL;
    expire(context, &context->lanes[SMP_LANE], now);
    expire(context, &context->lanes[GMP_LANE], now);
    return true;
}

static void abandon_all(struct fm_context *context, const struct fm_error *why)
{
    for (size_t turn = 0; has_pending(context); turn++) {
        struct lane *lane = &context->lanes[turn % LANE_COUNT];
        struct transaction *transaction =
            lane->in_flight_count ? leave_window(lane, 0) : queue_take(lane, INT64_MAX);
        if (transaction)
            transaction_finish(context, transaction, NULL, why);
    }
}

bool fm_wait(struct fm_context *context, struct fm_error *error)
{
    if (context->running)
        return fm_fail(error, FM_ERROR_INPUT, "a reply handler may not wait");
    context->running = true;
    struct fm_error why;
    bool ok = true;
    while (ok && has_pending(context))
        ok = step(context, &why);
    if (!ok) {
        abandon_all(context, &why);
        if (error)
            *error = why;
    }
    context->running = false;
    return ok;
}
