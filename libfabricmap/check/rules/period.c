#include "check/rules/period.h"

#include "model/growth.h"

bool period_start(struct period *period, struct check *check, struct fm_error *error)
{
    const struct fm_fabric *baseline = check->options.baseline;
    *period = (struct period){.now = check, .before = {.fabric = baseline}};
    if (!baseline)
        return true;
    if (!match_is_one_fabric(baseline, check->fabric))
        return fm_fail(error, FM_ERROR_INPUT,
                       "the baseline has no node in common with this fabric; take a new snapshot");
    int64_t start = fm_fabric_time(baseline);
    int64_t end = fm_fabric_time(check->fabric);
    if (start >= 0 && end >= 0) {
        if (end < start)
            return fm_fail(error, FM_ERROR_INPUT,
                           "the baseline is later than the fabric that is checked; swap the two, "
                           "or see to the clock");
        period->seconds = (double)(end - start) / 1e6;
    }
    return (match_readings(&period->match, baseline, check->fabric) &&
            facts_gather(&period->before)) ||
           fm_fail_memory(error);
}

void period_free(struct period *period)
{
    match_free(&period->match);
    facts_free(&period->before);
}

const struct fm_port *earlier_port(const struct period *period, const struct fm_port *port)
{
    return period->before.fabric ? match_counted_port(&period->match, port) : NULL;
}

const struct fm_port *former_peer(const struct period *period, const struct fm_port *port)
{
    const struct fm_port *earlier =
        period->before.fabric ? match_port(&period->match, AFTER, port) : NULL;
    return earlier ? earlier->peer : NULL;
}

bool was_reset(const struct period *period, const struct fm_port *port)
{
    return counters_were_reset(earlier_port(period, port), port);
}

struct amount amount_of(const struct period *period, const struct fm_port *port,
                        enum fm_counter counter)
{
    struct fm_count now = fm_port_counter(port, counter);
    if (!now.bits)
        return (struct amount){0};
    struct amount amount = {now.value, .known = true, .saturated = now.saturated};
    const struct fm_port *earlier = earlier_port(period, port);
    if (!earlier)
        return amount;
    struct count_growth growth = port_growth(earlier, port, counter);
    amount.is_growth = growth.known;
    if (growth.known)
        amount.value = growth.amount;
    return amount;
}

double raw_error_rate(const struct period *period, const struct fm_port *port)
{
    if (!earlier_port(period, port))
        return 0;
    /* Each corrected symbol or block had at least one wrong bit, and seldom many more. */
    struct amount corrected = amount_of(period, port, FM_COUNTER_FEC_CORRECTED_SYMBOLS);
    if (!corrected.known)
        corrected = amount_of(period, port, FM_COUNTER_FEC_CORRECTED_BLOCKS);
    double bits = fm_rate_signal_gbps(fm_link_rate(port)) * 1e9 * period->seconds;
    return corrected.is_growth && bits > 0 ? (double)corrected.value / bits : 0;
}
