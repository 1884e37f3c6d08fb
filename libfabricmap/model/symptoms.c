#include <private/symptoms.h>

#include <inttypes.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

enum {
    LONGEST_TEST = 7 * DAY + HOUR, /* growth over a longer time may be old news */
    /* How far above its limit a count of unknown age is an error. LinkDowned stops at 255. */
    GRAVE_ERRORS = 1000,
    GRAVE_DOWNS = 100,
};

const char *symptom_code(enum symptom symptom)
{
    static const char *const codes[] = {
        [SYMPTOM_CONGESTION] = "congestion",       [SYMPTOM_DROPS] = "packets-dropped",
        [SYMPTOM_SATURATED] = "counter-saturated", [SYMPTOM_ERRORS] = "link-errors",
        [SYMPTOM_FLAPPING] = "link-flapping",
    };
    return codes[symptom];
}

static uint64_t default_limit(const struct counter_facts *facts, struct amount amount,
                              const struct circumstances *circumstances)
{
    bool by_total = !amount.is_growth || (facts->kind == COUNTS_ERRORS && circumstances->came_up);
    return (by_total ? facts->limits.total : facts->limits.growth) +
           (facts->kind == COUNTS_DOWNS ? circumstances->expected_downs : 0);
}

static bool is_grave(const struct counter_facts *facts, struct amount amount, uint64_t limit,
                     double seconds)
{
    if (amount.is_growth && seconds > 0 && seconds <= LONGEST_TEST)
        return true;
    return facts->kind == COUNTS_DOWNS ? amount.value - limit > GRAVE_DOWNS
                                       : amount.value > GRAVE_ERRORS;
}

/* Any change of routes loses a few packets, and healthy switches gather discards over the years. */
static bool is_routine_loss(const struct counter_facts *facts, struct amount amount)
{
    return (!amount.saturated && amount.value <= facts->limits.total) ||
           (facts->kind == COUNTS_DISCARDS && !(amount.is_growth && amount.value));
}

struct sign sign_of(enum fm_counter counter, struct amount amount,
                    const struct circumstances *circumstances)
{
    static const enum symptom symptoms[] = {
        [COUNTS_WAITS] = SYMPTOM_CONGESTION, [COUNTS_DISCARDS] = SYMPTOM_CONGESTION,
        [COUNTS_DROPS] = SYMPTOM_DROPS,      [COUNTS_CORRECTIONS] = SYMPTOM_ERRORS,
        [COUNTS_ERRORS] = SYMPTOM_ERRORS,    [COUNTS_DOWNS] = SYMPTOM_FLAPPING,
    };
    const struct counter_facts *facts = counter_facts(counter);
    const struct fm_thresholds *given = circumstances->thresholds;
    bool is_given = given && given->given[counter];
    struct sign sign = {symptoms[facts->kind],
                        is_given ? FM_SEVERITY_WARNING : facts->limits.severity, amount};
    uint64_t limit = is_given ? given->limit[counter] : default_limit(facts, amount, circumstances);
    bool is_over = amount.value > limit;
    if (!sign.symptom || !sign.severity || !(is_over || amount.saturated))
        return (struct sign){0};

    bool is_physical = sign.symptom >= SYMPTOM_ERRORS;
    if (is_physical && (amount.saturated || is_grave(facts, amount, limit, circumstances->seconds)))
        sign.severity = FM_SEVERITY_ERROR;
    else if (!is_physical && !is_given && is_routine_loss(facts, amount))
        sign.severity = FM_SEVERITY_INFO;
    if (amount.saturated && !(amount.is_growth && is_over))
        sign.symptom = SYMPTOM_SATURATED;
    return sign;
}

struct fm_label amount_label(struct amount amount, double seconds)
{
    if (amount.saturated && !(amount.is_growth && amount.value))
        return fm_label_format("at its maximum");
    if (!amount.is_growth)
        return fm_label_format("%" PRIu64, amount.value);
    return fm_label_format("up by %s%" PRIu64 " %s", amount.saturated ? "at least " : "",
                           amount.value, period_label(seconds).text);
}

struct fm_label period_label(double seconds)
{
    if (seconds <= 0)
        return fm_label_format("since the baseline");
    if (seconds < 2 * MINUTE)
        return fm_label_format("in %.*f s", seconds < 1, seconds);
    if (seconds < 2 * HOUR)
        return fm_label_format("in %.0f minutes", seconds / MINUTE);
    if (seconds < 2 * DAY)
        return fm_label_format("in %.0f hours", seconds / HOUR);
    return fm_label_format("in %.0f days", seconds / DAY);
}
