/* What is sent next: targets take turns, each within its cap. */
#include "base/memory.h"
#include "transport/engine.h"

#include <limits.h>
#include <sys/param.h>
#include <utlist.h>

/* SMPs have no flow control, and a switch serves them with a small processor. */
enum { SMPS_PER_NODE = 2, GMPS_PER_NODE = 4 };

struct lane *lane_of(struct fm_context *context, const struct transaction *transaction)
{
    return &context->lanes[lane_for(transaction->submission.request.attribute)];
}

static struct target_key key_of(const struct submission *submission)
{
    const struct fm_address *to = &submission->request.to;
    struct target_key key = {
        .kind = (uint64_t)submission->capped_by << 8 |
                FM_ATTRIBUTE_CLASS(submission->request.attribute),
        .id = submission->capped_by == CAP_BY_GUID ? submission->guid : 0,
    };
    if (submission->capped_by == CAP_BY_ADDRESS) {
        unsigned route_hash = 0;
        if (to->directed)
            HASH_VALUE(to->route.ports, to->route.hops, route_hash);
        key.id = (uint64_t)route_hash << 16 | to->lid;
    }
    return key;
}

static unsigned cap_for(const struct submission *submission)
{
    if (submission->capped_by == CAP_BY_WINDOW)
        return UINT_MAX;
    return lane_for(submission->request.attribute) == SMP_LANE ? SMPS_PER_NODE : GMPS_PER_NODE;
}

static struct target *find(const struct fm_context *context, struct target_key key)
{
    struct target *target;
    HASH_FIND(hh, context->targets, &key, sizeof key, target);
    return target;
}

static struct target *target_for(struct fm_context *context, const struct submission *submission)
{
    struct target_key key = key_of(submission);
    struct target *target = find(context, key);
    if (target)
        return target;
    target = calloc(1, sizeof *target);
    if (!target)
        return NULL;
    target->key = key;
    target->cap = cap_for(submission);
    HASH_ADD(hh, context->targets, key, sizeof key, target);
    if (HASH_ADDED(target))
        return target;
    free(target);
    return NULL;
}

#define SMP_FOR(node_guid)                                                                         \
    (&(struct submission){                                                                         \
        .request.attribute = FM_ATTR_NODE_INFO, .capped_by = CAP_BY_GUID, .guid = (node_guid)})

struct target *queue_find_node(const struct fm_context *context, uint64_t guid)
{
    return find(context, key_of(SMP_FOR(guid)));
}

struct target *queue_add_node(struct fm_context *context, uint64_t guid)
{
    return target_for(context, SMP_FOR(guid));
}

static bool is_urgent(const struct target *target)
{
    return target->waiting->submission.urgent;
}

static void offer(struct lane *lane, struct target *target)
{
    if (target->ready || !target->waiting ||
        target->started >= (target->one_at_a_time ? 1 : target->cap))
        return;
    target->ready = true;
    if (is_urgent(target))
        DL_PREPEND(lane->ready, target);
    else
        DL_APPEND(lane->ready, target);
}

static void withdraw(struct lane *lane, struct target *target)
{
    if (target->ready)
        DL_DELETE(lane->ready, target);
    target->ready = false;
}

bool engine_submit(struct fm_context *context, const struct submission *submission,
                   struct fm_error *error)
{
    const struct fm_request *request = &submission->request;
    struct target *target = target_for(context, submission);
    struct transaction *transaction =
        target ? calloc(1, sizeof *transaction + request->data_length) : NULL;
    if (!transaction)
        return fm_fail_memory(error);
    transaction->target = target;
    transaction->submission = *submission;
    if (request->data_length)
        memcpy(transaction->data, request->data, request->data_length);
    transaction->submission.request.data = transaction->data;

    struct lane *lane = lane_of(context, transaction);
    if (submission->urgent) {
        DL_PREPEND(target->waiting, transaction);
        withdraw(lane, target);
    } else {
        DL_APPEND(target->waiting, transaction);
    }
    lane->pending++;
    offer(lane, target);
    return true;
}

static struct transaction *take_new(struct lane *lane)
{
    struct target *target = lane->ready;
    struct transaction *transaction = target->waiting;
    DL_DELETE(target->waiting, transaction);
    target->started++;
    withdraw(lane, target);
    offer(lane, target);
    return transaction;
}

static unsigned retries_in_flight(const struct lane *lane)
{
    unsigned count = 0;
    for (unsigned i = 0; i < lane->in_flight_count; i++)
        count += lane->in_flight[i]->failed_tries > 0;
    return count;
}

/*
 * Unanswered probes may all have reached one slow switch, and more copies would only bury it. By
 * the time that all else is done, it has been read, and their links are known from its side.
 */
static bool held_are_due(const struct lane *lane)
{
    return lane->held && lane->suspects == lane->pending;
}

int64_t queue_due_at(const struct lane *lane)
{
    int64_t due_at = lane->ready || held_are_due(lane) ? 0 : INT64_MAX;
    for (const struct transaction *retry = lane->retries; retry; retry = retry->next)
        due_at = MIN(due_at, retry->due_at);
    return due_at;
}

struct transaction *queue_take(struct lane *lane, int64_t now)
{
    if (held_are_due(lane)) {
        struct transaction *probe = lane->held;
        DL_DELETE(lane->held, probe);
        return probe;
    }
    if (lane->ready && is_urgent(lane->ready))
        return take_new(lane);
    struct transaction *retry = lane->retries;
    while (retry && retry->due_at > now)
        retry = retry->next;
    /* Silent nodes may fill the window only while no other node has work. */
    if (retry && (!lane->ready || 2 * retries_in_flight(lane) < lane->window)) {
        DL_DELETE(lane->retries, retry);
        return retry;
    }
    return lane->ready ? take_new(lane) : NULL;
}

void queue_retry(struct fm_context *context, struct transaction *transaction, int64_t delay_us)
{
    transaction->due_at = context_now_us(context) + delay_us;
    struct lane *lane = lane_of(context, transaction);
    if (is_probe(transaction) && transaction->failed_tries && !delay_us)
        DL_APPEND(lane->held, transaction);
    else
        DL_APPEND(lane->retries, transaction);
}

void queue_release(struct fm_context *context, struct transaction *transaction)
{
    struct lane *lane = lane_of(context, transaction);
    struct target *target = transaction->target;
    lane->suspects -= is_probe(transaction) && transaction->failed_tries;
    free(transaction);
    lane->pending--;
    target->started--;
    offer(lane, target);
    bool worth_remembering = target->slowest_us || target->redirect.lid;
    if (!target->started && !target->waiting && !worth_remembering) {
        HASH_DELETE(hh, context->targets, target);
        free(target);
    }
}

void queue_free_targets(struct fm_context *context)
{
    HASH_FREE_ALL(context->targets);
}
