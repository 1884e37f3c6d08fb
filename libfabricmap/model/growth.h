/* How much a counter grew between two readings. */
#ifndef MODEL_GROWTH_H
#define MODEL_GROWTH_H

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

/* Whether any counter of a port is lower than it was, as an adapter's are after a restart. */
static inline bool counters_were_reset(const struct fm_port *before, const struct fm_port *now)
{
    FOR_EACH_COUNTER (counter)
        if (before &&
            count_growth(fm_port_counter(before, counter), fm_port_counter(now, counter)).was_reset)
            return true;
    return false;
}

#endif
