/* What the counters at both ends of a link show, given what is known of the link. */
#ifndef CHECK_RULES_SIGNS_H
#define CHECK_RULES_SIGNS_H

#include "check/rules/period.h"

struct signs {
    struct sign of[FM_COUNTER_LIMIT];
};

struct link_signs {
    const struct fm_port *ends[3]; /* NULL after the last */
    struct signs at[2];
    bool restarted; /* its host did since the baseline, and the link went down no more than that */
};

/* How often the middle one of the switch ports that face hosts has gone down. */
uint64_t usual_downs(const struct period *period);

/* far may be NULL. */
void signs_read(struct link_signs *signs, const struct period *period, uint64_t usual_downs,
                const struct fm_port *port, const struct fm_port *far);

#endif
