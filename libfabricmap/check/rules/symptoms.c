#include "check/rules/symptoms.h"

#include <private/counter_table.h>
#include <sys/param.h>

enum {
    HOSTS_FOR_A_MEDIAN = 8,
    MOST_REBOOTS = 100,
    GRAVE_TOTAL = 1000, /* of physical errors whose age is unknown */
};

static const enum symptom symptoms[] = {
    [COUNTS_WAITS] = SYMPTOM_CONGESTION, [COUNTS_DISCARDS] = SYMPTOM_CONGESTION,
    [COUNTS_DROPS] = SYMPTOM_DROPS,      [COUNTS_CORRECTIONS] = SYMPTOM_ERRORS,
    [COUNTS_ERRORS] = SYMPTOM_ERRORS,    [COUNTS_DOWNS] = SYMPTOM_FLAPPING,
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
        return counter_facts(counter)->limits.growth;
    bool counts_reboots = counter == FM_COUNTER_LINK_DOWNED && faces_host(port);
    return counter_facts(counter)->limits.total + (counts_reboots ? 2 * limits->usual_reboots : 0);
}

static struct sign sign_of(const struct limits *limits, const struct fm_port *port,
                           enum fm_counter counter)
{
    const struct counter_facts *facts = counter_facts(counter);
    const struct fm_thresholds *given = limits->period.now->options.thresholds;
    bool is_given = given && given->given[counter];
    struct sign sign = {
        symptoms[facts->kind], is_given ? FM_SEVERITY_WARNING : facts->limits.severity, {0}};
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
    } else if (!is_physical && !is_given && sign.amount.value <= facts->limits.total) {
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
