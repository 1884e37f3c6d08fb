#include "rdma/bw/verbs/trial.h"

#include "rdma/bw/verbs/pattern.h"

#include <inttypes.h>
#include <sched.h>
#include <sys/param.h>

/* Differs by trial, direction and slot, so that stale or misplaced data is wrong data. */
static uint64_t seed_of(const struct trial *trial, enum side from, uint32_t slot)
{
    return (uint64_t)trial->seed << 42 | (uint64_t)from << 41 | (uint64_t)slot << 32;
}

static uint8_t *sink_slot(const struct link *link, size_t lane, struct slots slots, uint32_t slot)
{
    return link->sink.bytes + lane * plan_lane_bytes(link->plan) + (size_t)slot * slots.stride;
}

void trial_prepare(struct run *run)
{
    const struct link *link = run->link;
    const struct trial *trial = &run->trial;
    struct slots slots = plan_slots(link->plan, trial->size);
    for (uint32_t slot = 0; link->role.has_source && slot < slots.count; slot++)
        pattern_fill(link->source.bytes + (size_t)slot * slots.stride, trial->size,
                     seed_of(trial, link->side, slot));
    for (size_t lane = 0; link->role.has_sink && lane < link->plan->queue_pairs; lane++) {
        for (uint32_t slot = 0; slot < slots.count; slot++)
            pattern_spoil(sink_slot(link, lane, slots, slot), trial->size,
                          seed_of(trial, !link->side, slot));
        channel_beat(run->channel);
    }
}

static void verify(struct run *run)
{
    const struct link *link = run->link;
    const struct trial *trial = &run->trial;
    struct slots slots = plan_slots(link->plan, trial->size);
    const struct done *mover = link->plan->operation == FM_BW_READ ? &run->own : &run->peer;
    uint32_t used = MAX(MIN(mover->fewest, slots.count), 1);
    struct mismatch wrong;
    for (size_t lane = 0; lane < link->plan->queue_pairs; lane++) {
        for (uint32_t slot = 0; slot < used; slot++)
            if (!pattern_check(sink_slot(link, lane, slots, slot), trial->size,
                               seed_of(trial, !link->side, slot), &wrong))
                outcome_fail(&run->outcome, FAULT_CORRUPT,
                             "the first wrong byte is at offset %" PRIu64 " (0x%02x, not 0x%02x), "
                             "on queue pair %zu; %" PRIu64 " of %u bytes differ",
                             wrong.offset, wrong.found, wrong.expected, lane + 1, wrong.count,
                             trial->size);
        channel_beat(run->channel);
    }
}

void trial_execute(struct run *run)
{
    struct link *link = run->link;
    struct outcome *outcome = &run->outcome;
    if (!traffic_run(run)) {
        link_halt(link, outcome);
        outcome_fail(outcome, FAULT_STOPPED, "saw no error");
    } else if (link->role.has_sink) {
        verify(run);
    }
    unsigned node;
    outcome->cpu_node = getcpu(NULL, &node) == 0 ? (int32_t)node : FM_UNKNOWN;
    outcome->growth = counters_advance(&link->counters, link->local.device, link->local.port);
}
