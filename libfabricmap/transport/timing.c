/*
 * How long to wait for a reply. Early tries wait little, so that a lost MAD costs little. The wait
 * follows the round trips seen so far, or retries to slow switches would become a flood.
 */
#include "transport/engine.h"

#include <sys/param.h>

enum { SHORTEST_US = 50000 };

static int64_t usual_wait_us(const struct lane *lane, int64_t longest_us)
{
    if (!lane->mean_us)
        return longest_us / 4;
    return MAX(2 * lane->mean_us, lane->mean_us + 4 * lane->deviation_us);
}

unsigned timing_timeout_ms(const struct fm_context *context, const struct lane *lane,
                           const struct transaction *transaction)
{
    const struct fm_request *request = &transaction->submission.request;
    unsigned longest_ms = context->options.timeout_ms;
    /* The SA may think for long, and a Set is costly to give up on. */
    if (transaction->failed_tries + 1 >= request->tries || request->method == FM_METHOD_SET ||
        FM_ATTRIBUTE_CLASS(request->attribute) == FM_CLASS_SA)
        return longest_ms;

    int64_t longest_us = longest_ms * INT64_C(1000);
    int64_t wait_us = MAX(usual_wait_us(lane, longest_us), 2 * transaction->target->slowest_us);
    /* Twice as long after every second loss, up to eight times. */
    wait_us = MAX(wait_us, SHORTEST_US) << MIN(transaction->failed_tries / 2, 3);
    return (unsigned)(MIN(wait_us, longest_us) / 1000);
}

void timing_note_round_trip(struct lane *lane, struct target *target, int64_t elapsed_us)
{
    elapsed_us = MAX(elapsed_us, 1);
    /* One slow switch among fast ones is lost in the mean, so it is remembered by itself. */
    target->slowest_us = MAX(elapsed_us, target->slowest_us - target->slowest_us / 8);
    if (target->slowest_us < SHORTEST_US / 2)
        target->slowest_us = 0;

    if (!lane->mean_us)
        lane->mean_us = elapsed_us;
    /* As TCP does, in RFC 6298. */
    int64_t difference = elapsed_us - lane->mean_us;
    lane->deviation_us += (llabs(difference) - lane->deviation_us) / 4;
    lane->mean_us += difference / 8;
}
