#include "rdma/bw/options.h"

#include "base/memory.h"
#include "rdma/bw/clock.h"
#include "rdma/bw/plan.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum { SWEEP_FROM = 2, SWEEP_TO = 8 * MIB, SWEEP_SIZES = 23, SPARE_SECONDS = 120 };

#define OR_DEFAULT(field, value) ((field) = (field) ? (field) : (value))

static bool is_fit_secret(const char *secret)
{
    struct fm_label copy = fm_label_format("%s", secret);
    return *secret && strlen(secret) < SECRET_SIZE && strcmp(fm_text_clean(copy.text), secret) == 0;
}

static const char *conflict_in(const struct fm_bw_options *options)
{
    if (options->sweep && options->message_size)
        return "give one size or a sweep, not both";
    if (options->iterations && options->duration_ms)
        return "give a count or a duration, not both";
    if (options->mtu && (options->mtu < 256 || options->mtu > 4096 || !powerof2(options->mtu)))
        return "the MTU must be 256, 512, 1024, 2048 or 4096";
    if (options->pkey_index && options->rdma_cm)
        return "rdma_cm takes the partition from the IP address, so give it no P_Key index";
    if (options->secret && !is_fit_secret(options->secret))
        return "a secret has 1 to 64 printable characters";
    if (!options->latency)
        return NULL;
    if (options->bidirectional || options->queue_pairs > 1 || options->depth > 1)
        return "a latency test has one message in flight, on one queue pair, in one direction";
    if (options->min_gbps > 0 || options->min_percent > 0)
        return "a latency test has no rate to compare with a minimum";
    return options->iterations > FM_BW_MAX_LATENCY_SAMPLES
               ? "a latency test takes at most 10 million samples"
               : NULL;
}

static bool in_range(const struct fm_bw_options *options)
{
    return fm_bw_operation_name(options->operation) && options->port <= UINT8_MAX &&
           options->peer_port <= UINT8_MAX && options->min_gbps >= 0 && options->min_percent >= 0 &&
           options->min_percent <= 100 && options->gid_index <= FM_BW_SET(UINT8_MAX) &&
           options->pkey_index <= FM_BW_SET(UINT16_MAX) && options->tcp_port <= UINT16_MAX &&
           options->message_size <= FM_BW_MAX_MESSAGE_SIZE && options->iterations <= INT64_MAX &&
           options->queue_pairs <= FM_BW_MAX_QUEUE_PAIRS && options->depth <= FM_BW_MAX_DEPTH &&
           options->service_level <= FM_BW_SET(15) && options->ack_timeout <= 31 &&
           options->traffic_class <= FM_BW_SET(UINT8_MAX) &&
           options->deadline_s <= FM_BW_MAX_SECONDS && options->max_seconds <= FM_BW_MAX_SECONDS;
}

static uint64_t measuring_seconds(const struct fm_bw_options *options)
{
    return (uint64_t)options->duration_ms * (options->sweep ? SWEEP_SIZES : 1) / MS_PER_S;
}

bool options_complete(struct fm_bw_options *options, const struct fm_bw_options *given,
                      struct fm_error *error)
{
    sized_copy(options, sizeof *options, given);
    const char *conflict = conflict_in(options);
    if (conflict)
        return fm_fail(error, FM_ERROR_INPUT, "%s", conflict);
    OR_DEFAULT(options->tcp_port, FM_BW_TCP_PORT);
    OR_DEFAULT(options->operation, FM_BW_WRITE);
    OR_DEFAULT(options->message_size, options->latency ? 2 : 64 * KIB);
    OR_DEFAULT(options->queue_pairs, 1);
    OR_DEFAULT(options->depth, options->latency ? 1 : 128);
    OR_DEFAULT(options->ack_timeout, 16);
    OR_DEFAULT(options->max_memory, GIB);
    OR_DEFAULT(options->max_seconds, 600);
    if (!options->iterations)
        OR_DEFAULT(options->duration_ms, options->sweep ? 250 : 2000);
    OR_DEFAULT(options->deadline_s,
               (unsigned)MIN(measuring_seconds(options) + SPARE_SECONDS, FM_BW_MAX_SECONDS));
    if (options->deadline_s <= measuring_seconds(options))
        return fm_fail(error, FM_ERROR_INPUT,
                       "the test takes over %" PRIu64
                       " s, which its deadline of %u s does not allow",
                       measuring_seconds(options), options->deadline_s);
    return in_range(options) || fm_fail(error, FM_ERROR_INPUT, "an option is out of range");
}

struct plan plan_from(const struct fm_bw_options *options)
{
    struct plan plan = {
        .operation = options->operation,
        .latency = options->latency,
        .bidirectional = options->bidirectional,
        .smallest = options->sweep ? SWEEP_FROM : options->message_size,
        .largest = options->sweep ? SWEEP_TO : options->message_size,
        .queue_pairs = options->queue_pairs,
        .depth = options->depth,
        .duration_s = (uint32_t)measuring_seconds(options),
        .deadline_ms = options->deadline_s * MS_PER_S,
    };
    host_name(plan.host);
    COPY_TEXT(plan.secret, options->secret ? options->secret : "");
    return plan;
}
