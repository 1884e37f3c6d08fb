#include "check/rules/period.h"

#include "model/growth.h"

static bool share_a_node(const struct fm_fabric *a, const struct fm_fabric *b)
{
    const struct fm_node *node;
    for (size_t i = 0; (node = fm_fabric_node(a, i)); i++)
        if (fm_fabric_next_with_guid(b, node->guid, NULL))
            return true;
    return false;
}

bool period_start(struct period *period, struct check *check, struct fm_error *error)
{
    const struct fm_fabric *baseline = check->options.baseline;
    *period = (struct period){.now = check, .before = {.fabric = baseline}};
    if (!baseline)
        return true;
    if (!share_a_node(check->fabric, baseline))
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

bool was_reset(const struct period *period, const struct fm_port *port)
{
    const struct fm_port *earlier = earlier_port(period, port);
    FOR_EACH_COUNTER (counter)
        if (earlier &&
            count_growth(fm_port_counter(earlier, counter), fm_port_counter(port, counter))
                .was_reset)
            return true;
    return false;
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
    struct count_growth growth = count_growth(fm_port_counter(earlier, counter), now);
    amount.is_growth = growth.known;
    if (growth.known)
        amount.value = growth.amount;
    return amount;
}

double raw_error_rate(const struct period *period, const struct fm_port *port)
{
    /* Each corrected symbol or block had at least one wrong bit, and seldom many more. */
    struct amount corrected = amount_of(period, port, FM_COUNTER_FEC_CORRECTED_SYMBOLS);
    if (!corrected.known)
        corrected = amount_of(period, port, FM_COUNTER_FEC_CORRECTED_BLOCKS);
    double bits = fm_rate_signal_gbps(fm_link_rate(port)) * 1e9 * period->seconds;
    return corrected.is_growth && bits > 0 ? (double)corrected.value / bits : 0;
}
