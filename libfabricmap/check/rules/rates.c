/* Links that are slower than expected, than both their ends allow, or than the links like them. */
#include "check/expectations.h"
#include "check/groups.h"
#include "check/rules/link_states.h"
#include "check/rules/rate_peers.h"
#include "model/findings.h"
#include "model/hardware.h"
#include "model/planes.h"

static const uint8_t full_width = 4;

struct slow_links {
    const struct expectation *expected;
    struct rate_peers peers;
    struct suspects faults; /* each on its own account */
    struct suspects outrun, classes_below_expected, classes_crawling, classes_noted;
    size_t unknown, unknown_codes;
};

static struct fm_label rate_text(struct fm_rate rate)
{
    return fm_label_format("%s (%.0f Gb/s)", fm_rate_label(rate).text, fm_rate_data_gbps(rate));
}

static struct fm_rate_set both(struct fm_rate_set a, struct fm_rate_set b)
{
    return (struct fm_rate_set){a.widths & b.widths, a.speeds & b.speeds};
}

/* Ports claim 8x and 12x that no cable gives them, so only the links like it can call for those. */
static struct fm_rate best_in(struct fm_rate_set set)
{
    struct fm_rate best = {0};
    for (uint8_t lanes = 1; lanes <= full_width; lanes++)
        best.lanes = set.widths >> lanes & 1 ? lanes : best.lanes;
    for (uint8_t speed = FM_SPEED_SDR; fm_speed_name(speed); speed++)
        best.speed = set.speeds >> speed & 1 ? speed : best.speed;
    return best;
}

static struct fm_rate_set allowed_at(const struct fm_port *port)
{
    return both(fm_port_rates_supported(port), fm_port_rates_enabled(port));
}

struct fm_rate best_rate_between(const struct fm_port *a, const struct fm_port *b)
{
    return best_in(both(allowed_at(a), allowed_at(b)));
}

/* Names the end that cannot reach a rate, if one cannot and the other can. */
static struct fm_label limit_text(const struct fm_port *port, struct stated_rate wanted)
{
    struct fm_rate near = best_in(allowed_at(port));
    struct fm_rate far = best_in(allowed_at(port->peer));
    if (!rate_number(near) || !rate_number(far) ||
        stated_rate_is_met(wanted, near) == stated_rate_is_met(wanted, far))
        return (struct fm_label){""};
    const struct fm_port *end = stated_rate_is_met(wanted, near) ? port->peer : port;
    bool is_setting = stated_rate_is_met(wanted, best_in(fm_port_rates_supported(end)));
    return fm_label_format(", and %s %s %s", fm_port_label(end).text,
                           is_setting ? "is set to at most" : "offers only",
                           fm_rate_label(end == port ? near : far).text);
}

static const char *evidence_of_peers(struct check *check, const struct fm_port *port,
                                     struct rate_comparison peers)
{
    return keep_evidence(check, "%s like it %s at %s%s", count_label(peers.at_usual, "link").text,
                         peers.at_usual == 1 ? "runs" : "run", fm_rate_label(peers.usual).text,
                         limit_text(port, (struct stated_rate){.rate = peers.usual}).text);
}

/* From XDR on, a cable is made of planes that have one lane each. */
static bool lost_all_but_one_lane(const struct fm_port *port)
{
    struct fm_rate rate = fm_link_rate(port);
    uint32_t widths =
        both(fm_port_rates_supported(port), fm_port_rates_supported(port->peer)).widths;
    return rate.lanes == 1 && rate.speed < FM_SPEED_XDR && widths != 1U << 1;
}

/* Modern ports come up at SDR when they cannot agree on anything else. */
static bool fell_to_sdr(const struct fm_port *port)
{
    return fm_link_rate(port).speed == FM_SPEED_SDR && is_modern_device(port->node) &&
           is_modern_device(port->peer->node);
}

static struct suspects *list_for(struct slow_links *slow, enum rate_standing standing, bool crawls)
{
    if (standing == RATE_ODD || standing == RATE_ALONE || (crawls && standing == RATE_OUTRUN))
        return &slow->faults;
    if (standing == RATE_OUTRUN)
        return &slow->outrun;
    return crawls ? &slow->classes_crawling : &slow->classes_noted;
}

static void judge_unasked(struct check *check, struct slow_links *slow, struct suspect one,
                          struct rate_comparison peers)
{
    struct fm_rate rate = fm_link_rate(one.port);
    struct fm_rate possible = best_rate_between(one.port, one.port->peer);
    bool below_ends = rate_number(possible) && !rate_meets(rate, possible);
    bool one_lane = lost_all_but_one_lane(one.port);
    if (below_ends && peers.standing != RATE_OUTRUN)
        one.evidence = keep_evidence(check, "both ends can do %s", fm_rate_label(possible).text);
    else if (peers.standing >= RATE_MIXED)
        one.evidence = evidence_of_peers(check, one.port, peers);
    else if (one_lane)
        one.evidence = "cables of that speed have at least 2 lanes";
    else if (fell_to_sdr(one.port))
        one.evidence = "both ends are of models that are many times as fast";
    else
        return;
    suspect(check, list_for(slow, peers.standing, one_lane || fell_to_sdr(one.port)), one);
}

static void judge_link(struct check *check, struct slow_links *slow, const struct fm_port *port)
{
    struct fm_rate rate = fm_link_rate(port);
    if (!rate_number(rate)) {
        if (!is_judged(check, port))
            return;
        slow->unknown++;
        slow->unknown_codes += rate.width_code || rate.speed_code;
        return;
    }
    struct suspect one = {port, .kind = rate_number(rate)};
    struct expectation expected = expectation_of_link(slow->expected, port);
    struct rate_comparison peers = rate_peers_compare(&slow->peers, port);
    if (!stated_rate_is_met(expected.rate, rate)) {
        struct stated_rate wanted = expected.rate;
        wanted.rate.lanes = wanted.rate.lanes ? wanted.rate.lanes : rate.lanes;
        wanted.rate.speed = wanted.rate.speed ? wanted.rate.speed : rate.speed;
        one.kind = one.kind << 32 | (wanted.mbps ? wanted.mbps : rate_number(wanted.rate));
        one.evidence = keep_evidence(check, "%s is expected%s", stated_rate_label(wanted).text,
                                     limit_text(port, wanted).text);
        bool in_class = peers.standing != RATE_ALONE && peers.standing != RATE_ODD;
        suspect(check, in_class ? &slow->classes_below_expected : &slow->faults, one);
    } else if (!expected.named) {
        judge_unasked(check, slow, one, peers);
    }
}

static void describe(struct check *check, struct group group, enum fm_severity severity)
{
    const struct suspect *first = group.members;
    struct fm_label rate = rate_text(fm_link_rate(first->port));
    if (group.count == 1) {
        fm_findings_add(check->findings, "link-degraded", severity, "%s runs at %s; %s",
                        link_label(first->port).text, rate.text, first->evidence);
    } else {
        fm_findings_add(check->findings, "link-degraded", severity, "%s run at %s, such as %s; %s",
                        links_label(group).text, rate.text, link_label(first->port).text,
                        first->evidence);
    }
    place_links(check, group);
}

static void report_fault(struct check *check, struct group group)
{
    describe(check, group, FM_SEVERITY_ERROR);
    fm_findings_advise(
        check->findings, "%s",
        group.count == 1
            ? "Reseat both ends, then swap the cable to see whether the fault follows it."
            : "So many at one place point to its port settings, or to the type of cable used.");
}

static void report_suspicion(struct check *check, struct group group)
{
    describe(check, group, FM_SEVERITY_WARNING);
    fm_findings_advise(check->findings,
                       "Check their type of cable and their port settings; 'fabricmap links --rate "
                       "%s' lists them. If they are meant to be so, add --expect NODES=RATE.",
                       fm_rate_label(fm_link_rate(group.members->port)).text);
}

static void report_crawling(struct check *check, struct group group)
{
    report_suspicion(check, group);
    for (size_t i = 0; i < group.count; i++)
        if (is_host(group.members[i].port->peer->node))
            findings_affect(check->findings, group.members[i].port->peer->node);
}

static void report_below_expected(struct check *check, struct group group)
{
    describe(check, group, FM_SEVERITY_ERROR);
    fm_findings_advise(check->findings, "Check their type of cable and their port settings. If "
                                        "they are meant to be so, add --expect NODES=RATE.");
}

static void report_class(struct check *check, struct group group)
{
    describe(check, group, FM_SEVERITY_INFO);
    fm_findings_advise(
        check->findings,
        "No link with the same role is faster, so this may be by design. Say what is "
        "right with --expect NODES=RATE; 'fabricmap links --rate %s' lists such links.",
        fm_rate_label(fm_link_rate(group.members->port)).text);
}

static void report_unknown(struct check *check, const struct slow_links *slow)
{
    struct fm_label links = count_label(slow->unknown, "link");
    bool is_file = !(fm_fabric_parts(check->fabric) & FM_PART_PORT_INFO);
    if (slow->unknown_codes)
        fm_findings_add_unread(check->findings, "the rate of %s: this release has no name for it",
                               count_label(slow->unknown_codes, "link").text);
    else if (slow->unknown && check->options.expected_rates && *check->options.expected_rates)
        fm_findings_add_unread(check->findings, "the rate of %s", links.text);
    else if (slow->unknown && is_file)
        fm_findings_skip(check->findings, "link-rates", "the saved fabric has no rate for %s",
                         links.text);
}

bool check_rates(struct check *check, struct fm_error *error)
{
    struct slow_links slow = {.expected = expectations_resolve(check, error)};
    if (!slow.expected)
        return false;
    if (check_allocated(check, rate_peers_count(&slow.peers, check))) {
        FOR_EACH_LINK (port, check->fabric)
            if (!link_is_loopback(port) && !link_is_disabled(port) && !lacking_planes(port))
                judge_link(check, &slow, port);
    }
    rate_peers_free(&slow.peers);
    report_by_cause(check, &slow.faults, report_fault);
    report_by_kind(check, &slow.classes_below_expected, report_below_expected);
    report_by_few_causes(check, &slow.outrun, report_suspicion);
    report_by_kind(check, &slow.classes_crawling, report_crawling);
    report_by_kind(check, &slow.classes_noted, report_class);
    report_unknown(check, &slow);
    return true;
}
