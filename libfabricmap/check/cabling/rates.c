/* Cables that are in place, but do not run at the planned rate. */
#include "check/cabling/words.h"
#include "model/planes.h"

static bool can_compare(struct stated_rate planned, struct fm_rate rate)
{
    return (rate.lanes || (!planned.rate.lanes && !planned.mbps)) &&
           (rate.speed || (!planned.rate.speed && !planned.mbps));
}

static void report_rate(struct wiring *wiring, struct cable *cable, struct fm_rate rate)
{
    const struct end *end = leading_end(cable);
    bool slower = !stated_rate_is_met(cable->rate, rate);
    cable->is_too_slow = slower;
    fm_findings_add(wiring->findings, slower ? "link-degraded" : "rate-unplanned",
                    slower ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING, "%s to %s runs at %s",
                    cable_from_words(wiring, end).text, end_words(wiring, end->far).text,
                    fm_rate_label(rate).text);
    if (fm_rate_data_gbps(rate) > 0)
        fm_findings_append(wiring->findings, " (%.4g Gb/s)", fm_rate_data_gbps(rate));
    fm_findings_append(wiring->findings, "; the plan says %s", stated_rate_label(cable->rate).text);
    fm_findings_at_link(wiring->findings, end->port);
    wiring_advise(wiring,
                  slower ? "Reseat both ends, then try another cable that is rated for %s."
                         : "Check that the cable and the ports' settings are those for %s, or "
                           "correct the plan.",
                  stated_rate_label(cable->rate).text);
    wiring->result->counts[CABLE_IN_PLACE]--;
    wiring_list_cable(wiring, end, CABLE_WRONG_RATE);
}

/* No plan means a cable to be so, whatever it says of rates. */
static void report_lacking_planes(struct wiring *wiring, struct cable *cable)
{
    const struct end *end = leading_end(cable);
    cable->is_too_slow = true;
    fm_findings_add(wiring->findings, "link-degraded", FM_SEVERITY_ERROR, "%s to %s lacks %s",
                    cable_from_words(wiring, end).text, end_words(wiring, end->far).text,
                    planes_label(lacking_planes(end->port)).text);
    fm_findings_at_link(wiring->findings, end->port);
    wiring_advise(wiring, "Clean and reseat both ends, then try another cable.");
    wiring->result->counts[CABLE_IN_PLACE]--;
    wiring_list_cable(wiring, end, CABLE_WRONG_RATE);
}

void wiring_report_rates(struct wiring *wiring)
{
    size_t unknown = 0;
    FOR_EACH_CABLE (cable, wiring) {
        if (cable->outcome != CABLE_IN_PLACE)
            continue;
        struct fm_rate rate = fm_link_rate(cable->ends[0].port);
        if (lacking_planes(cable->ends[0].port))
            report_lacking_planes(wiring, cable);
        else if (!can_compare(cable->rate, rate))
            unknown++;
        else if (!stated_rate_is(cable->rate, rate))
            report_rate(wiring, cable, rate);
    }
    if (unknown)
        fm_findings_skip(wiring->findings, "rate", "the rate of %zu %s is not known", unknown,
                         unknown == 1 ? "cable" : "cables");
}
