/* How much a counter grew between two readings. */
#ifndef MODEL_GROWTH_H
#define MODEL_GROWTH_H

#include <fabricmap/counters.h>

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

#endif
