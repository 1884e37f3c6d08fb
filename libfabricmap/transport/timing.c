/*
 * How long to wait for a reply. A node serves one MAD at a time, and spends that time also on a
 * copy that we have given up. So impatience can bury a slow node, and a first try waits the whole
 * timeout unless the fabric is known to lose MADs. docs/architecture.md has the rules.
 */
#include "transport/engine.h"

#include <sys/param.h>

enum {
    SHORTEST_US = 50000,
    SLOW_US = SHORTEST_US / 2,
    /* What waiting for lost MADs may cost, on average over all MADs. */
    LOSS_BUDGET_US = 500,
    REMEMBERED_ANSWERS = 1 << 15,
    LONG_WAITS_FOR_A_SLOW_NODE = 3,
    OF_OTHER_CLASSES = 6, /* MADs that may be ahead of ours, if one processor serves them all */
    MAX_BACKLOG = 16,     /* in timeouts */
};

static int64_t whole_us(const struct fm_context *context)
{
    return context->options.timeout_ms * INT64_C(1000);
}

/* Follows the round trips seen, and doubles after every second loss, up to eight times. */
static int64_t short_wait_us(const struct lane *lane, const struct transaction *transaction,
                             int64_t whole)
{
    int64_t usual = MAX(2 * lane->mean_us, lane->mean_us + 4 * lane->deviation_us);
    int64_t wait = MAX(lane->mean_us ? usual : whole / 4, 2 * transaction->target->slowest_us);
    return MIN(MAX(wait, SHORTEST_US) << MIN(transaction->failed_tries / 2, 3), whole);
}

static int64_t first_wait_us(const struct lane *lane, const struct transaction *transaction,
                             int64_t whole)
{
    if (!lane->lost || transaction->submission.request.tries == 1)
        return whole;
    int64_t affordable = (int64_t)LOSS_BUDGET_US * lane->answered / lane->lost;
    return MIN(MAX(affordable, short_wait_us(lane, transaction, whole)), whole);
}

static int64_t strays_served_at(const struct lane *lane, int64_t whole)
{
    return lane->last_stray_at + MIN(lane->strays, MAX_BACKLOG) * whole;
}

/* How long the node may still be busy with what we sent before. Any unanswered probe may be there.
 */
static int64_t backlog_us(const struct fm_context *context, const struct transaction *transaction)
{
    const struct lane *smps = &context->lanes[SMP_LANE];
    const struct target *target = transaction->target;
    int64_t whole = whole_us(context);
    int64_t now = transaction->sent_at;
    int64_t behind_strays = strays_served_at(smps, whole) - now;
    if (is_probe(transaction))
        return MAX(behind_strays, 0);
    int64_t unseen = OF_OTHER_CLASSES + (behind_strays > 0 ? smps->strays : 0);
    int64_t backlog = MAX(target->served_at - now, 0) + unseen * MIN(target->slowest_us, whole);
    return MIN(backlog, MAX_BACKLOG * whole);
}

/* The try, counted from 0, that is the first to wait the whole timeout. */
static unsigned first_long_try(const struct transaction *transaction)
{
    return transaction->hurried ? transaction->submission.request.tries / 2 : 0;
}

/*
 * The first may have been lost. Another costs little if nothing waits for the window, but an urgent
 * request is a second opinion already.
 */
static bool deserves_second_long_try(const struct lane *lane, const struct transaction *transaction)
{
    return transaction->hurried ||
           (lane->pending <= lane->window && !transaction->submission.urgent);
}

static int64_t wait_us(const struct fm_context *context, const struct lane *lane,
                       struct transaction *transaction)
{
    int64_t whole = whole_us(context);
    const struct fm_request *request = &transaction->submission.request;
    unsigned try = transaction->failed_tries;
    if (transaction->target->slowest_us && transaction->long_waits < LONG_WAITS_FOR_A_SLOW_NODE)
        return backlog_us(context, transaction) + whole;
    /* The SA may think for long, and a Set is costly to give up on. */
    if (request->method == FM_METHOD_SET || FM_ATTRIBUTE_CLASS(request->attribute) == FM_CLASS_SA)
        return whole;
    if (!try) {
        int64_t wait = first_wait_us(lane, transaction, whole);
        transaction->hurried = wait < whole;
        return wait;
    }
    if (try == first_long_try(transaction))
        return backlog_us(context, transaction) + whole;
    if (try == first_long_try(transaction) + 1 && deserves_second_long_try(lane, transaction))
        return whole;
    return short_wait_us(lane, transaction, whole);
}

static void note_probe(struct lane *lane, const struct transaction *transaction, int64_t whole)
{
    if (transaction->sent_at > strays_served_at(lane, whole))
        lane->strays = 0;
    lane->strays++;
    /* A long retry does not make the next suspect wait longer still. */
    if (!transaction->failed_tries || !transaction->waits_long)
        lane->last_stray_at = transaction->sent_at;
}

/* A node's agents often share a processor, so one that is slow with SMPs may be so with GMPs. */
static void borrow_pace(const struct fm_context *context, const struct transaction *transaction)
{
    uint64_t guid = transaction->submission.node_guid;
    if (!context->has_met_slow_node || !guid || transaction->target->slowest_us)
        return;
    const struct target *node = queue_find_node(context, guid);
    if (node)
        transaction->target->slowest_us = node->slowest_us;
}

unsigned timing_start_try(const struct fm_context *context, struct lane *lane,
                          struct transaction *transaction)
{
    struct target *target = transaction->target;
    int64_t whole = whole_us(context);
    borrow_pace(context, transaction);
    int64_t wait = wait_us(context, lane, transaction);
    transaction->waits_long = wait >= whole;
    transaction->place = ++target->sent;
    target->served_at = MAX(target->served_at, transaction->sent_at) + whole;
    if (is_probe(transaction))
        note_probe(lane, transaction, whole);
    return (unsigned)MIN(wait / 1000, INT32_MAX);
}

bool timing_is_overdue(const struct transaction *transaction)
{
    return transaction->long_waits || transaction->failed_tries + 1 >= first_long_try(transaction);
}

/* One slow switch among fast ones is lost in the mean, so it is remembered by itself. */
static void note_pace(struct target *target, int64_t elapsed_us, int64_t whole)
{
    target->slowest_us = MAX(elapsed_us, target->slowest_us - target->slowest_us / 8);
    if (target->slowest_us < SLOW_US)
        target->slowest_us = 0;
    target->one_at_a_time = target->slowest_us > whole / 4;
}

static void note_round_trip(struct lane *lane, int64_t elapsed_us)
{
    if (!lane->mean_us)
        lane->mean_us = elapsed_us;
    /* As TCP does, in RFC 6298. */
    int64_t difference = elapsed_us - lane->mean_us;
    lane->deviation_us += (llabs(difference) - lane->deviation_us) / 4;
    lane->mean_us += difference / 8;
}

/* A node that answers a retry at once was not slow: the earlier tries were lost. */
static void note_loss(struct lane *lane, const struct transaction *transaction, int64_t elapsed_us)
{
    if (elapsed_us < SLOW_US)
        lane->lost += transaction->failed_tries;
    if (++lane->answered == REMEMBERED_ANSWERS) {
        lane->answered /= 2;
        lane->lost /= 2;
    }
}

void timing_note_answer(struct fm_context *context, const struct transaction *transaction,
                        const struct fm_reply *reply)
{
    struct lane *lane = lane_of(context, transaction);
    struct target *target = transaction->target;
    int64_t now = context_now_us(context);
    int64_t whole = whole_us(context);
    int64_t elapsed_us = MAX(now - transaction->sent_at, 1);
    note_round_trip(lane, elapsed_us);
    note_loss(lane, transaction, elapsed_us);
    if (is_probe(transaction)) {
        lane->strays -= MIN(lane->strays, transaction->failed_tries + 1);
        /* The answer says whose pace this was. */
        bool is_news = elapsed_us >= SLOW_US && !reply->status;
        target =
            is_news ? queue_add_node(context, fm_field_get(reply->data, FM_NODE_INFO_GUID)) : NULL;
    } else {
        target->served_at = now + (target->sent - transaction->place) * whole;
    }
    context->has_met_slow_node |= elapsed_us >= SLOW_US;
    if (target)
        note_pace(target, elapsed_us, whole);
}
