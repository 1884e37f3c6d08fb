/* What each counter means, and how much of it is too much. */
#ifndef CHECK_RULES_SYMPTOMS_H
#define CHECK_RULES_SYMPTOMS_H

#include "check/rules/period.h"

/* A link with several symptoms is reported for the last, which can cause the others. */
enum symptom {
    SYMPTOM_NONE,
    SYMPTOM_CONGESTION,
    SYMPTOM_DROPS,
    SYMPTOM_SATURATED,
    SYMPTOM_ERRORS,
    SYMPTOM_FLAPPING,
};

struct limits {
    struct period period;
    uint64_t usual_reboots; /* as seen by the switch ports that face hosts */
};

struct sign {
    enum symptom symptom;
    enum fm_severity severity;
    struct amount amount;
};

struct signs {
    struct sign of[FM_COUNTER_LIMIT];
};

/* Needs limits->period. */
void limits_learn(struct limits *limits);

void signs_read(struct signs *signs, const struct limits *limits, const struct fm_port *port);

#endif
