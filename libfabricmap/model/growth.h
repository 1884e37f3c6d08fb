/* How much a counter grew between two readings. */
#ifndef MODEL_GROWTH_H
#define MODEL_GROWTH_H

#include "model/planes.h"

#include <private/counter_table.h>

/* The power, the boot firmware and the driver each drop the link. */
enum { DOWNS_OF_A_RESTART = 3 };

struct count_growth {
    bool known; /* both readings have the counter, at one width */
    bool was_reset;
    uint64_t amount;
};

static inline struct count_growth count_growth(struct fm_count before, struct fm_count now)
{
    if (!now.bits || now.bits != before.bits)
        return (struct count_growth){0};
    /* A counter that fell was reset, so all that it has now is new. */
    bool was_reset = now.value < before.value;
    return (struct count_growth){true, was_reset, now.value - (was_reset ? 0 : before.value)};
}

/* XDR planes are compared one by one, since their sum also falls when one of them goes. */
static inline struct count_growth port_growth(const struct fm_port *before,
                                              const struct fm_port *now, enum fm_counter counter)
{
    struct count_growth growth = {0};
    struct fm_count sum = {0};
    for (unsigned plane = 0; plane < (planes_of(now->node) ? FM_PLANES : 1); plane++) {
        const struct fm_port *was = fm_port_plane(before, plane);
        const struct fm_port *is = fm_port_plane(now, plane);
        if (!was || !is)
            continue;
        struct count_growth each =
            count_growth(fm_port_counter(was, counter), fm_port_counter(is, counter));
        count_add_plane(&sum, (struct fm_count){.value = each.amount}, counter);
        growth = (struct count_growth){growth.known || each.known,
                                       growth.was_reset || each.was_reset, sum.value};
    }
    return growth;
}

/* Whether any counter of a port is lower than it was, as an adapter's are after a restart. */
static inline bool counters_were_reset(const struct fm_port *before, const struct fm_port *now)
{
    FOR_EACH_COUNTER (counter)
        if (before && port_growth(before, now, counter).was_reset)
            return true;
    return false;
}

#endif
