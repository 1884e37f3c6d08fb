#include "rdma/bw/verbs/trial.h"

#include "rdma/bw/verbs/pattern.h"

#include <inttypes.h>
#include <sched.h>
#include <sys/param.h>

/* Differs by trial and direction, so that stale or reflected data is wrong data. */
static uint64_t seed_of(const struct trial *trial, enum side from)
{
    return (uint64_t)trial->seed << 42 | (uint64_t)from << 41;
}

static struct layout layout_of(const struct run *run)
{
    return plan_layout(run->link->plan, run->link->path.checking, run->trial.size);
}

/* Of the pattern that belongs at a place of this end's sink. */
static uint64_t seed_at(const struct run *run, const struct layout *layout, size_t lane,
                        uint32_t place)
{
    return seed_of(&run->trial, !run->link->side) + layout_source(layout, lane, place);
}

void trial_prepare(struct run *run)
{
    const struct link *link = run->link;
    const struct trial *trial = &run->trial;
    size_t lanes = link->plan->queue_pairs;
    struct layout layout = layout_of(run);
    uint32_t places = (uint32_t)MIN(layout.places, trial->count);
    if (link->role.has_source)
        pattern_fill(link->source.bytes,
                     layout_source(&layout, lanes - 1, places - 1) + trial->size,
                     seed_of(trial, link->side));
    for (size_t lane = 0; link->role.has_sink && lane < lanes; lane++) {
        for (uint32_t place = 0; place < places; place++) {
            pattern_spoil(link->sink.bytes + layout_sink(&layout, lane, place), trial->size,
                          seed_at(run, &layout, lane, place));
            channel_beat(run->channel);
        }
    }
}

static void verify(struct run *run)
{
    const struct link *link = run->link;
    uint32_t size = run->trial.size;
    struct layout layout = layout_of(run);
    const struct done *mover = link->plan->operation == FM_BW_READ ? &run->own : &run->peer;
    uint32_t used = MAX(MIN(mover->fewest, layout.places), 1);
    struct mismatch first = {0}, mismatch;
    size_t first_lane = 0, spoiled = 0;
    for (size_t lane = 0; lane < link->plan->queue_pairs; lane++) {
        for (uint32_t place = 0; place < used; place++, run->outcome.checked++) {
            if (!pattern_check(link->sink.bytes + layout_sink(&layout, lane, place), size,
                               seed_at(run, &layout, lane, place), &mismatch) &&
                !spoiled++) {
                first = mismatch;
                first_lane = lane;
            }
            channel_beat(run->channel);
        }
    }
    if (spoiled)
        outcome_fail(&run->outcome, FAULT_CORRUPT,
                     "the first wrong byte is at offset %" PRIu64 " (0x%02x, not 0x%02x), "
                     "on queue pair %zu; %" PRIu64 " of %u bytes differ; "
                     "%zu of the last %" PRIu64 " messages that were compared came wrong",
                     first.offset, first.found, first.expected, first_lane + 1, first.count, size,
                     spoiled, run->outcome.checked);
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
