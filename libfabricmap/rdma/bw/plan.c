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
    uint64_t memory = plan_memory(plan, (struct checking){0}, SERVER);
    if (memory > options->max_memory)
        return fm_label_format("the test needs %s of memory, and the server's --max-memory is %s",
                               size_label(roundup(memory, MIB)).text,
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

static struct layout timed_layout(const struct plan *plan, size_t stride)
{
    size_t lane = MAX(RING_BYTES, roundup((size_t)plan->largest, CACHE_LINE));
    struct layout layout = {.places = 1,
                            .sink_stride = stride,
                            .sink_lane = lane,
                            .source_stride = stride,
                            .source_bytes = lane};
    /* Receive requests outlive a trial, so they all point at the start of the lane. */
    if (plan->operation != FM_BW_SEND && !plan->latency)
        while (stride <= RING_BYTES / (2 * layout.places))
            layout.places *= 2;
    return layout;
}

struct layout plan_layout(const struct plan *plan, struct checking checking, uint32_t size)
{
    if (!checking.places)
        return timed_layout(plan, roundup((size_t)size, CACHE_LINE));
    size_t stride = roundup((size_t)checking.size, CACHE_LINE);
    size_t source_lane = (size_t)checking.places * CACHE_LINE;
    return (struct layout){.places = checking.places,
                           .sink_stride = stride,
                           .sink_lane = checking.places * stride,
                           .source_stride = CACHE_LINE,
                           .source_lane = source_lane,
                           .source_bytes = plan->queue_pairs * source_lane - CACHE_LINE + stride};
}

uint32_t plan_largest(const struct plan *plan, struct checking checking)
{
    return checking.places ? checking.size : plan->largest;
}

struct queues plan_queues(const struct plan *plan, enum side side)
{
    struct role role = plan_role(plan, side);
    uint32_t depth = MAX(plan->depth, MIN_QUEUE);
    return (struct queues){.send = role.initiates || role.echoes ? depth : 1,
                           .receive = role.receives ? 4 * depth : 0};
}

uint64_t plan_memory(const struct plan *plan, struct checking checking, enum side side)
{
    struct role role = plan_role(plan, side);
    struct queues queues = plan_queues(plan, side);
    struct layout layout = plan_layout(plan, checking, plan_largest(plan, checking));
    uint64_t each_pair = role.has_sink * layout.sink_lane +
                         (uint64_t)queues.send * SEND_ENTRY_BYTES +
                         (uint64_t)queues.receive * RECEIVE_ENTRY_BYTES;
    return role.has_source * layout.source_bytes + plan->queue_pairs * each_pair;
}

bool plan_allows(const struct plan *plan, struct checking checking, uint64_t max_memory)
{
    return !checking.places ||
           (checking.size && checking.size <= plan->largest && powerof2(checking.places) &&
            (checking.places == 1 || plan_memory(plan, checking, SERVER) <= max_memory));
}
