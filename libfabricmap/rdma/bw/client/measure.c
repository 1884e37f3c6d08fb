/* The timed trials. */
#include "rdma/bw/client/client.h"
#include "rdma/bw/clock.h"

#include <math.h>
#include <sys/param.h>

enum {
    DRAIN_MS = 250,
    CLIMB_FACTOR = 16,
    PATIENCE_MS = 8000, /* with loss, beyond the durations that were asked for */
};

/* A burst shows the path's speed, and with that how long larger trials may take. */
static bool warm_up(struct client *client, uint32_t size)
{
    if (!client_burst(client, size))
        return false;
    if (!client_sees_loss(client, LOSSES_TO_SUSPECT))
        client->deadline = client->agreed_deadline;
    else if (client->deadline == client->agreed_deadline)
        client->deadline = MIN(client->deadline, now_ms() + PATIENCE_MS +
                                                     (int64_t)client->plan->duration_s * MS_PER_S);
    return true;
}

static struct trial timed_trial(const struct client *client, uint32_t size)
{
    const struct plan *plan = client->plan;
    double drainable = client->bytes_per_ms * DRAIN_MS / size / plan->queue_pairs;
    uint64_t endless = plan->latency ? FM_BW_MAX_LATENCY_SAMPLES : INT64_MAX;
    return (struct trial){
        .size = size,
        .depth = (uint32_t)MIN(MAX(drainable, 2), plan->depth),
        .count = client->options.iterations ? client->options.iterations : endless,
        .duration_ms = client->options.duration_ms,
    };
}

static struct fm_bw_measurement measurement_of(const struct client *client)
{
    const struct plan *plan = client->plan;
    const struct outcome *own = &client->outcomes[CLIENT];
    const struct outcome *back =
        plan->bidirectional ? &client->outcomes[SERVER] : &(struct outcome){0};
    struct fm_bw_measurement made = {
        .message_size = client->trial.size,
        .depth = client->trial.depth,
        .messages = own->messages + back->messages,
        .seconds = (double)MAX(own->nanoseconds, back->nanoseconds) / 1e9,
    };
    made.bytes = made.messages * made.message_size;
    made.gbps = made.peak_gbps = made.percent = NAN;
    made.min_us = made.median_us = made.p99_us = made.p999_us = made.max_us = NAN;
    made.mean_us = made.deviation_us = NAN;
    if (plan->latency) {
        latency_summarize(client->round_trips, own->messages, plan->operation == FM_BW_READ ? 1 : 2,
                          &made);
        return made;
    }
    made.gbps = 8 * (double)made.bytes / made.seconds / 1e9;
    /* The two directions need not peak at the same time, so their peaks have no sum. */
    made.peak_gbps = plan->bidirectional ? made.gbps : MAX(made.gbps, own->peak_gbps);
    made.percent = 100 * made.gbps / result_port_gbps(client->result) / (1 + plan->bidirectional);
    return made;
}

static bool measure_sizes(struct client *client)
{
    const struct plan *plan = client->plan;
    struct fm_bw_result *result = client->result;
    for (uint64_t size = client->link.settings.mtu; (size *= CLIMB_FACTOR) < plan->smallest;)
        if (!warm_up(client, (uint32_t)size))
            return false;
    for (uint64_t size = plan->smallest; size <= plan->largest; size *= 2) {
        if (!warm_up(client, (uint32_t)size) ||
            !client_trial(client, timed_trial(client, (uint32_t)size)))
            return false;
        result->measurements[result->measurement_count++] = measurement_of(client);
    }
    return true;
}

bool measure_all(struct client *client)
{
    client->deadline = client->agreed_deadline = now_ms() + client->allowed_ms;
    bool measured = measure_sizes(client);
    int32_t cpu_nodes[] = {client->outcomes[CLIENT].cpu_node, client->outcomes[SERVER].cpu_node};
    if (!measured || !check_all_sizes(client)) {
        explain_failure(client);
        return false;
    }
    verdict_judge(client->result, &client->options, cpu_nodes);
    /* In a latency test each loss costs a whole timeout, so there is time for only a few. */
    if (client_sees_loss(client, client->plan->latency ? LOSSES_TO_SUSPECT : LOSSES_TO_WARN))
        explain_loss(client);
    return true;
}
