/* Cables that are in place, but do not run at the planned rate. */
#include "check/cabling/words.h"

/* "56G" is FDR's 56.25 on the wire, and "100G" is EDR's data. */
#define TOLERANCE 0.03

static bool is_near(double gbps, uint32_t mbps)
{
    return gbps * 1000 > mbps * (1 - TOLERANCE) && gbps * 1000 < mbps * (1 + TOLERANCE);
}

static bool can_compare(struct plan_rate planned, struct fm_rate rate)
{
    return (rate.lanes || (!planned.rate.lanes && !planned.mbps)) &&
           (rate.speed || (!planned.rate.speed && !planned.mbps));
}

static bool matches(struct plan_rate planned, struct fm_rate rate)
{
    return (!planned.rate.lanes || planned.rate.lanes == rate.lanes) &&
           (!planned.rate.speed || planned.rate.speed == rate.speed) &&
           (!planned.mbps || is_near(fm_rate_data_gbps(rate), planned.mbps) ||
            is_near(fm_rate_signal_gbps(rate), planned.mbps));
}

static bool is_slower(struct plan_rate planned, struct fm_rate rate)
{
    double gbps = planned.mbps ? planned.mbps / 1000.0 : fm_rate_data_gbps(planned.rate);
    if (gbps > 0)
        return fm_rate_data_gbps(rate) < gbps * (1 - TOLERANCE);
    return rate.lanes < planned.rate.lanes || rate.speed < planned.rate.speed;
}

static void report_rate(struct wiring *wiring, struct cable *cable, struct fm_rate rate)
{
    const struct end *end = leading_end(cable);
    bool slower = is_slower(cable->rate, rate);
    fm_findings_add(wiring->findings, slower ? "link-degraded" : "rate-unplanned",
                    slower ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING, "%s to %s runs at %s",
                    cable_from_words(wiring, end).text, end_words(wiring, end->far).text,
                    fm_rate_label(rate).text);
    if (fm_rate_data_gbps(rate) > 0)
        fm_findings_append(wiring->findings, " (%.4g Gb/s)", fm_rate_data_gbps(rate));
    fm_findings_append(wiring->findings, "; the plan says %s", plan_rate_label(cable->rate).text);
    fm_findings_at_link(wiring->findings, end->port);
    wiring_advise(wiring,
                  slower ? "Reseat both ends, then try another cable that is rated for %s."
                         : "Check that the cable and the ports' settings are those for %s, or "
                           "correct the plan.",
                  plan_rate_label(cable->rate).text);
    wiring->result->counts[CABLE_IN_PLACE]--;
    wiring_list_cable(wiring, end, CABLE_WRONG_RATE);
}

void wiring_report_rates(struct wiring *wiring)
{
    size_t unknown = 0;
    for (struct cable *cable = wiring->cables; cable < wiring->cables + wiring->cable_count;
         cable++) {
        if (cable->outcome != CABLE_IN_PLACE)
            continue;
        struct fm_rate rate = fm_link_rate(cable->ends[0].port);
        if (!can_compare(cable->rate, rate))
            unknown++;
        else if (!matches(cable->rate, rate))
            report_rate(wiring, cable, rate);
    }
    if (unknown)
        fm_findings_skip(wiring->findings, "rate", "the rate of %zu %s is not known", unknown,
                         unknown == 1 ? "cable" : "cables");
}
