/*
 * Timed messages overwrite each other, so only the last at each place can be compared. This pass
 * follows them, at the same depth, and compares every message. Each size gets fresh queue pairs,
 * since receive requests that are already posted cannot be given other places.
 */
#include "rdma/bw/client/client.h"
#include "rdma/bw/clock.h"

#include <sys/param.h>

enum {
    WANTED_MESSAGES = 1024,
    /* Each batch costs two exchanges over TCP. */
    SMALLEST_BATCH = 128,
    MAX_BATCH_BYTES = 256 * MIB,
    MAX_BYTES = GIB, /* at one size */
    PASS_MS = 10000, /* for all sizes; it comes out of the session's margin */
};

/* On each queue pair. No more than were timed, so that a slow path takes at most twice as long. */
static uint64_t wanted_count(const struct plan *plan, const struct fm_bw_measurement *timed)
{
    uint64_t count = MAX(howmany(WANTED_MESSAGES, plan->queue_pairs), timed->depth);
    count = MIN(count, MAX_BYTES / timed->message_size / plan->queue_pairs);
    count = MIN(count, timed->messages / plan->queue_pairs / (1 + plan->bidirectional));
    return MAX(count, 1);
}

static struct checking wanted_buffers(const struct client *client,
                                      const struct fm_bw_measurement *timed, uint64_t count)
{
    const struct plan *plan = client->plan;
    uint64_t batch = MIN(MAX(timed->depth, SMALLEST_BATCH / plan->queue_pairs), count);
    struct checking checking = {timed->message_size, 1};
    while (checking.places < batch) {
        struct checking more = {checking.size, 2 * checking.places};
        if ((uint64_t)more.places * more.size * plan->queue_pairs > MAX_BATCH_BYTES ||
            !plan_allows(plan, more, client->allowed_memory))
            break;
        checking = more;
    }
    return checking;
}

/* An end that may lock little memory is checked at the depth that it can hold. */
static bool connect_with(struct client *client, struct checking checking)
{
    for (; checking.places; checking.places /= 2) {
        client->path.checking = checking;
        if (client_connect(client))
            return true;
        if (client->outcomes[CLIENT].fault != FAULT_MEMLOCK &&
            client->outcomes[SERVER].fault != FAULT_MEMLOCK)
            break;
    }
    return false;
}

static bool check_size(struct client *client, struct fm_bw_measurement *row, int64_t allowed_ms)
{
    uint64_t left = wanted_count(client->plan, row);
    client->trial.size = row->message_size;
    if (!connect_with(client, wanted_buffers(client, row, left)))
        return false;
    uint32_t places = client->path.checking.places;
    row->checked_depth = (uint32_t)MIN(MIN(row->depth, places), left);
    int64_t end = now_ms() + allowed_ms;
    do {
        struct trial batch = {.size = row->message_size,
                              .depth = row->checked_depth,
                              .count = MIN(left, places),
                              .duration_ms = (uint32_t)MAX(end - now_ms(), 1)};
        if (!client_trial(client, batch))
            return false;
        uint64_t here = client->outcomes[CLIENT].checked, there = client->outcomes[SERVER].checked;
        /* A message and its echo count as one, as they do when timed. */
        row->checked += client->plan->bidirectional ? here + there : MAX(here, there);
        left -= batch.count;
    } while (left && now_ms() < end);
    return true;
}

bool check_all_sizes(struct client *client)
{
    struct fm_bw_result *result = client->result;
    client->deadline += 2L * PASS_MS;
    client->agreed_deadline += 2L * PASS_MS;
    bool ok = true;
    for (size_t i = 0; ok && i < result->measurement_count; i++)
        ok = check_size(client, &result->measurements[i],
                        PASS_MS / (int64_t)result->measurement_count);
    client->path.checking = (struct checking){0};
    return ok;
}
