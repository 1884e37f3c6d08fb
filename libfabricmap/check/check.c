/* Runs the families of rules that a fabric can support, and says what it lacks for the rest. */
#include "check/check.h"

#include "check/expectations.h"
#include "check/groups.h"
#include "check/kin.h"
#include "check/paths/job.h"
#include "check/rules/period.h"
#include "check/rules/vacancies.h"
#include "model/build.h"
#include "model/parts.h"

#include <stdlib.h>

static const struct need {
    enum fm_rules rules;
    enum fm_part part;
    const char *rule;
    const char *consequence; /* of lacking the part, if the rules still run */
} needs[] = {
    {FM_RULES_SM, FM_PART_SMS, "sm", ""},
    {FM_RULES_LINKS, FM_PART_PORT_INFO, "link-states",
     ", so links are only compared with each other"},
    {FM_RULES_COUNTERS, FM_PART_COUNTERS, "counters", ""},
    {FM_RULES_FIRMWARE, FM_PART_FIRMWARE, "firmware", ""},
    {FM_RULES_PARTITIONS, FM_PART_PARTITIONS, "partitions", ""},
    {FM_RULES_ROUTES, FM_PART_ROUTES, "routes", ""},
    {FM_RULES_PHY, FM_PART_PHY, "phy", ""},
    {FM_RULES_PHY, FM_PART_CHASSIS, "phy", ""},
};

unsigned fm_rules_parts(unsigned rules)
{
    unsigned parts = 0;
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (rules & needs[i].rules)
            parts |= needs[i].part;
    return parts;
}

static bool lacked_lids(const struct fm_fabric *fabric)
{
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(fabric, i)); i++)
        if (gap->cause == FM_ERROR_LOCAL)
            return true;
    return false;
}

static bool has_port_states(const struct fm_fabric *fabric)
{
    const struct fm_port *link = fm_fabric_next_link(fabric, NULL);
    return link && fm_link_state(link);
}

/* Whether a family was asked for and the fabric has its part. Records a skip if it has not. */
static bool can_run(struct check *check, enum fm_rules family)
{
    const struct need *need = needs;
    while (need->rules != family)
        need++;
    if (!(check->options.rules & family))
        return false;
    if (fm_fabric_parts(check->fabric) & need->part)
        return true;
    const struct part_kind *part = part_kind_of(need->part);
    if (part->by_lid && lacked_lids(check->fabric))
        fm_findings_skip(check->findings, need->rule,
                         "%s are read by LID, and no subnet manager has set up the local port",
                         part->noun);
    else if (fm_fabric_parts(check->fabric) & FM_PART_PORT_INFO)
        fm_findings_skip(check->findings, need->rule, "%s were not read, or no node offers them",
                         part->noun);
    else if (need->part == FM_PART_PORT_INFO && has_port_states(check->fabric))
        fm_findings_skip(check->findings, need->rule,
                         "the saved fabric does not say what ports can do%s", need->consequence);
    else
        fm_findings_skip(check->findings, need->rule, "the saved fabric has no %s%s", part->noun,
                         need->consequence);
    return false;
}

/* A snapshot may have gaps in parts that nobody asked about. */
static bool gap_matters(const struct check *check, const struct fm_gap *gap)
{
    unsigned rules = check->options.rules | (check->job ? FM_RULES_ROUTES : 0);
    if (check->job && !job_has_gap(check, gap))
        return false;
    /* The rules about the SM say what a missing path means. */
    return gap->attribute != FM_ATTR_PATH_RECORD &&
           gap_part(gap) & parts_with_needs(fm_rules_parts(rules));
}

static struct fm_label gap_text(const struct check *check, const struct fm_gap *gap)
{
    if (gap->cause == FM_ERROR_INPUT && FM_ATTRIBUTE_CLASS(gap->attribute) == FM_CLASS_PMA &&
        gap->port && is_marked(check, fm_port_end_port(gap->port), MARK_SHARED_LID))
        return fm_label_format(
            "the counters of %s: another port has its LID, and may answer for it",
            end_port_label(gap->port).text);
    return fm_label_format("%s%s", fm_gap_label(gap).text,
                           gap->cause == FM_ERROR_PARTITION ? " (-Y)" : "");
}

/* Gaps in the map come first, since the others often follow from them. */
static void add_gaps(struct check *check, bool of_smps)
{
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(check->fabric, i)); i++)
        if ((FM_ATTRIBUTE_CLASS(gap->attribute) == FM_CLASS_SMP) == of_smps &&
            gap_matters(check, gap))
            fm_findings_add_unread(check->findings, "%s", gap_text(check, gap).text);
}

/* Causes come before the rules that could report their effects. */
static bool run_rules(struct check *check, struct short_hosts *short_hosts, struct fm_error *error)
{
    unsigned rules = check->options.rules;
    if (can_run(check, FM_RULES_SM))
        check_managers(check);
    else if (check->options.expected_master || check->options.allowed_sms)
        fm_findings_add_unread(check->findings,
                               "which SM is master: the saved fabric does not say");
    can_run(check, FM_RULES_LINKS);
    if (rules & FM_RULES_LINKS) {
        check_losses(check);
        report_lost_switches(check, short_hosts);
        check_silent_peers(check);
        check_link_states(check);
        check_planes(check);
        if (!check_rates(check, error))
            return false;
    }
    if (rules & FM_RULES_IDENTITY) {
        check_addresses(check);
        check_names(check);
    }
    if (can_run(check, FM_RULES_COUNTERS))
        check_counters(check);
    if (rules & FM_RULES_SHAPE) {
        check_uplinks(check);
        check_rails(check);
    }
    if (rules & FM_RULES_LINKS) {
        report_short_hosts(check, short_hosts);
        report_down_links(check);
    }
    if (can_run(check, FM_RULES_FIRMWARE))
        check_firmware(check);
    if (can_run(check, FM_RULES_PARTITIONS))
        check_partitions(check);
    if (can_run(check, FM_RULES_ROUTES))
        check_routes(check->fabric, NULL, check->findings);
    else if (check->job)
        job_check_routes(check);
    check_physical(check, can_run(check, FM_RULES_PHY));
    check_plan(check);
    return true;
}

static bool prepare(struct check *check, struct period *period, struct fm_error *error)
{
    check->period = period;
    return (facts_gather(check) || fm_fail_memory(error)) && period_start(period, check, error);
}

static bool judge(struct check *check, struct job_paths *job, struct fm_error *error)
{
    leads_guess(check);
    if (check->out_of_memory)
        return fm_fail_memory(error);
    struct short_hosts short_hosts = {0};
    pair_cable_ends(check);
    short_hosts_find(&short_hosts, check);
    bool ok = job_open(job, check, error);
    if (ok) {
        add_gaps(check, true);
        add_gaps(check, false);
        ok = run_rules(check, &short_hosts, error);
    }
    free(short_hosts.list.items);
    if (!ok)
        return false;
    check->out_of_memory |= check->of_planes && check->of_planes->out_of_memory;
    if (check->job)
        job_narrow(check);
    return check->out_of_memory ? fm_fail_memory(error)
                                : fm_findings_finish(check->findings, error);
}

bool fm_check_options_validate(const struct fm_check_options *options, struct fm_error *error)
{
    struct fm_check_options ours;
    sized_copy(&ours, sizeof ours, options);
    if (ours.baseline && !(fm_fabric_parts(ours.baseline) & FM_PART_COUNTERS))
        return fm_fail(error, FM_ERROR_INPUT,
                       "the baseline has no counters; make one with 'fabricmap snapshot' while a "
                       "subnet manager is running");
    return expectations_validate(ours.expected_rates, error);
}

struct fm_findings *fm_check(const struct fm_fabric *fabric, const struct fm_check_options *options,
                             struct fm_error *error)
{
    struct check planes = {.fabric = fabric, .findings = fm_findings_new(error)};
    sized_copy(&planes.options, sizeof planes.options, options);
    planes.options.rules = planes.options.rules ? planes.options.rules : FM_RULES_USUAL;
    const struct fm_fabric *baseline = planes.options.baseline;
    struct fm_fabric *joined = NULL;
    struct fm_fabric *joined_baseline = NULL;
    bool ok = planes.findings && fm_check_options_validate(options, error) &&
              fm_fabric_join_planes(fabric, &joined, error) &&
              (!baseline || fm_fabric_join_planes(baseline, &joined_baseline, error));

    struct check check = planes;
    check.fabric = joined ? joined : fabric;
    check.options.baseline = joined_baseline ? joined_baseline : baseline;
    check.of_planes = joined ? &planes : NULL;
    struct period period = {0};
    struct period period_of_planes = {0};
    struct job_paths job = {0};
    ok = ok && (!joined || prepare(&planes, &period_of_planes, error)) &&
         prepare(&check, &period, error) && judge(&check, &job, error);

    job_close(&job);
    period_free(&period);
    period_free(&period_of_planes);
    facts_free(&check);
    facts_free(&planes);
    fm_fabric_free(joined_baseline);
    fm_fabric_free(joined);
    if (!ok)
        fm_findings_free(check.findings);
    return ok ? check.findings : NULL;
}
