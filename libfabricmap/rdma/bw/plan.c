#include "rdma/bw/plan.h"

#include "rdma/bw/labels.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { CACHE_LINE = 64, RING_BYTES = 8 * KIB, MIN_QUEUE = 16 };

/* A request with room for inline data, or one without, each with its completion. */
enum { SEND_ENTRY_BYTES = 512, RECEIVE_ENTRY_BYTES = 128 };

void host_name(char name[NAME_SIZE])
{
    memset(name, 0, NAME_SIZE);
    gethostname(name, NAME_SIZE - 1);
    fm_text_clean(name);
}

struct fm_label plan_objection(const struct plan *plan, const struct fm_bw_options *options)
{
    if (plan->smallest > plan->largest ||
        (plan->latency && (plan->bidirectional || plan->queue_pairs > 1 || plan->depth > 1)))
        return fm_label_format("the test contradicts itself");
    if (plan_memory(plan, SERVER) > options->max_memory)
        return fm_label_format("the test needs %s of memory, and the server's --max-memory is %s",
                               size_label(roundup(plan_memory(plan, SERVER), MIB)).text,
                               size_label(options->max_memory).text);
    if (plan->duration_s >= options->max_seconds)
        return fm_label_format("the test takes over %u s, and the server's --max-time is %u s",
                               plan->duration_s, options->max_seconds);
    return (struct fm_label){""};
}

struct role plan_role(const struct plan *plan, enum side side)
{
    bool reading = plan->operation == FM_BW_READ;
    bool ping_pong = plan->latency && !reading;
    bool posts = side == CLIENT || plan->bidirectional || ping_pong;
    bool peer_posts = side == SERVER || plan->bidirectional || ping_pong;
    return (struct role){
        .initiates = side == CLIENT || plan->bidirectional,
        .echoes = side == SERVER && ping_pong,
        .receives = peer_posts && (ping_pong || plan->operation == FM_BW_SEND),
        .has_source = reading ? peer_posts : posts,
        .has_sink = reading ? posts : peer_posts,
    };
}

size_t plan_lane_bytes(const struct plan *plan)
{
    return MAX(RING_BYTES, roundup((size_t)plan->largest, CACHE_LINE));
}

struct slots plan_slots(const struct plan *plan, uint32_t size)
{
    struct slots slots = {1, roundup(size, CACHE_LINE)};
    /* Receive requests outlive a trial, so they all point at the start of the lane. */
    if (plan->operation != FM_BW_SEND && !plan->latency)
        while (slots.stride <= RING_BYTES / (2 * slots.count))
            slots.count *= 2;
    return slots;
}

struct queues plan_queues(const struct plan *plan, enum side side)
{
    struct role role = plan_role(plan, side);
    uint32_t depth = MAX(plan->depth, MIN_QUEUE);
    return (struct queues){.send = role.initiates || role.echoes ? depth : 1,
                           .receive = role.receives ? 4 * depth : 0};
}

uint64_t plan_memory(const struct plan *plan, enum side side)
{
    struct role role = plan_role(plan, side);
    struct queues queues = plan_queues(plan, side);
    uint64_t lane = plan_lane_bytes(plan);
    uint64_t each_pair = role.has_sink * lane + (uint64_t)queues.send * SEND_ENTRY_BYTES +
                         (uint64_t)queues.receive * RECEIVE_ENTRY_BYTES;
    return role.has_source * lane + plan->queue_pairs * each_pair;
}
