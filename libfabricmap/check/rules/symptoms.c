#include "check/rules/symptoms.h"

#include <sys/param.h>

enum {
    HOSTS_FOR_A_MEDIAN = 8,
    MOST_REBOOTS = 100,
    GRAVE_TOTAL = 1000, /* of physical errors whose age is unknown */
};

/* docs/findings.md gives the reasons for these limits. */
static const struct meaning {
    enum symptom symptom;
    enum fm_severity severity;
    uint64_t total_limit, recent_limit;
} meanings[FM_COUNTER_LIMIT] = {
    [FM_COUNTER_SYMBOL_ERRORS] = {SYMPTOM_ERRORS, FM_SEVERITY_WARNING, 10, 0},
    [FM_COUNTER_RECEIVE_ERRORS] = {SYMPTOM_ERRORS, FM_SEVERITY_WARNING, 10, 0},
    [FM_COUNTER_FEC_UNCORRECTABLE_BLOCKS] = {SYMPTOM_ERRORS, FM_SEVERITY_WARNING, 10, 0},
    [FM_COUNTER_LINK_ERROR_RECOVERIES] = {SYMPTOM_ERRORS, FM_SEVERITY_WARNING, 3, 0},
    [FM_COUNTER_LINK_INTEGRITY_ERRORS] = {SYMPTOM_ERRORS, FM_SEVERITY_WARNING, 0, 0},
    [FM_COUNTER_BUFFER_OVERRUNS] = {SYMPTOM_ERRORS, FM_SEVERITY_WARNING, 0, 0},
    [FM_COUNTER_LINK_DOWNED] = {SYMPTOM_FLAPPING, FM_SEVERITY_WARNING, 9, 0},
    [FM_COUNTER_TRANSMIT_DISCARDS] = {SYMPTOM_CONGESTION, FM_SEVERITY_WARNING, 100, 0},
    [FM_COUNTER_TRANSMIT_WAIT] = {SYMPTOM_CONGESTION, FM_SEVERITY_INFO, 1000000, 1000000},
    [FM_COUNTER_VL15_DROPPED] = {SYMPTOM_CONGESTION, FM_SEVERITY_INFO, 100, 100},
    [FM_COUNTER_QP1_DROPPED] = {SYMPTOM_CONGESTION, FM_SEVERITY_INFO, 100, 100},
    [FM_COUNTER_TRANSMIT_CONSTRAINT_ERRORS] = {SYMPTOM_DROPS, FM_SEVERITY_WARNING, 100, 0},
    [FM_COUNTER_RECEIVE_CONSTRAINT_ERRORS] = {SYMPTOM_DROPS, FM_SEVERITY_WARNING, 100, 0},
    [FM_COUNTER_REMOTE_PHYSICAL_ERRORS] = {SYMPTOM_DROPS, FM_SEVERITY_INFO, 100, 0},
    [FM_COUNTER_SWITCH_RELAY_ERRORS] = {SYMPTOM_DROPS, FM_SEVERITY_INFO, 100, 100},
    /* Correcting is FEC's normal work, so these count only against a limit that the user gives. */
    [FM_COUNTER_FEC_CORRECTED_BLOCKS] = {.symptom = SYMPTOM_ERRORS},
    [FM_COUNTER_FEC_CORRECTED_SYMBOLS] = {.symptom = SYMPTOM_ERRORS},
};

static bool faces_host(const struct fm_port *port)
{
    return is_switch(port->node) && port->peer && is_host(port->peer->node);
}

void limits_learn(struct limits *limits)
{
    size_t ports_with[MOST_REBOOTS + 1] = {0};
    size_t ports = 0;
    FOR_EACH_PORT (port, limits->period.now->fabric) {
        struct amount downs = amount_of(&limits->period, port, FM_COUNTER_LINK_DOWNED);
        if (downs.known && faces_host(port)) {
            ports_with[MIN(downs.value, MOST_REBOOTS)]++;
            ports++;
        }
    }
    uint64_t median = 0;
    for (size_t seen = ports_with[0]; 2 * seen < ports; seen += ports_with[median])
        median++;
    limits->usual_reboots = ports >= HOSTS_FOR_A_MEDIAN ? median : 0;
}

static uint64_t default_limit(const struct limits *limits, const struct fm_port *port,
                              enum fm_counter counter, bool recent)
{
    if (recent)
        return meanings[counter].recent_limit;
    bool counts_reboots = counter == FM_COUNTER_LINK_DOWNED && faces_host(port);
    return meanings[counter].total_limit + (counts_reboots ? 2 * limits->usual_reboots : 0);
}

static struct sign sign_of(const struct limits *limits, const struct fm_port *port,
                           enum fm_counter counter)
{
    const struct meaning *meaning = &meanings[counter];
    const struct fm_thresholds *given = limits->period.now->options.thresholds;
    bool is_given = given && given->given[counter];
    struct sign sign = {meaning->symptom, is_given ? FM_SEVERITY_WARNING : meaning->severity, {0}};
    if (!sign.symptom || !sign.severity)
        return (struct sign){0};
    sign.amount = amount_of(&limits->period, port, counter);
    bool recent = sign.amount.is_growth && limits->period.recent;
    uint64_t limit =
        is_given ? given->limit[counter] : default_limit(limits, port, counter, recent);
    bool is_over = sign.amount.value > limit;
    bool is_physical = sign.symptom >= SYMPTOM_ERRORS;
    if (sign.amount.saturated && !(sign.amount.is_growth && is_over)) {
        sign.symptom = SYMPTOM_SATURATED;
        if (is_physical)
            sign.severity = FM_SEVERITY_ERROR;
    } else if (!is_over) {
        sign.symptom = SYMPTOM_NONE;
    } else if (is_physical && (recent || sign.amount.value > GRAVE_TOTAL)) {
        sign.severity = FM_SEVERITY_ERROR;
    } else if (!is_physical && !is_given && sign.amount.value <= meaning->total_limit) {
        /* Any change of routes loses a few packets. */
        sign.severity = FM_SEVERITY_INFO;
    }
    return sign;
}

void signs_read(struct signs *signs, const struct limits *limits, const struct fm_port *port)
{
    struct fm_count counts[FM_COUNTER_LIMIT];
    fm_port_counters(port, counts, FM_COUNTER_LIMIT);
    /* Most are 0, which is over no limit. */
    for (enum fm_counter counter = 1; fm_counter_name(counter); counter++)
        signs->of[counter] =
            counts[counter].value ? sign_of(limits, port, counter) : (struct sign){0};
}
