/* What a count means, and how much of it is too much. It needs no fabric. */
#ifndef PRIVATE_SYMPTOMS_H
#define PRIVATE_SYMPTOMS_H

#include <private/counter_table.h>

/* A link with several symptoms is reported for the last, which can cause the others. */
enum symptom {
    SYMPTOM_NONE,
    SYMPTOM_CONGESTION,
    SYMPTOM_DROPS,
    SYMPTOM_SATURATED,
    SYMPTOM_ERRORS,
    SYMPTOM_FLAPPING,
};

/* "link-errors" */
const char *symptom_code(enum symptom symptom);

struct amount {
    uint64_t value;
    bool known;
    bool is_growth; /* else the total, for want of an earlier reading */
    bool saturated; /* the true amount is at least this */
};

struct circumstances {
    const struct fm_thresholds *thresholds; /* the user's, or NULL */
    double seconds;                         /* that the growth took; 0 if unknown */
    bool came_up; /* the link was brought up in that time, which can leave a few errors */
    uint64_t expected_downs; /* that restarts account for */
};

struct sign {
    enum symptom symptom;
    enum fm_severity severity;
    struct amount amount;
};

/* Its symptom is SYMPTOM_NONE if the amount is within its limit. */
struct sign sign_of(enum fm_counter counter, struct amount amount,
                    const struct circumstances *circumstances);

/* "500", "up by 3 in 60 s" or "at its maximum" */
struct fm_label amount_label(struct amount amount, double seconds);

/* "in 60 s", "in 3 days" or, for 0, "since the baseline" */
struct fm_label period_label(double seconds);

#endif
