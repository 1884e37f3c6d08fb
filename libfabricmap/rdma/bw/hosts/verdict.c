/* From the evidence to findings: each bad test is put down to a rail, an adapter or a pair. */
#include "rdma/bw/hosts/cluster.h"
#include "rdma/bw/labels.h"

#include <math.h>

/* Rails differ by where their adapters sit in the host, but not by this much. */
#define SLOW_RAIL_SHARE 0.6

enum side sending_side(const struct cluster *cluster)
{
    return cluster->options.test.operation == FM_BW_READ ? SERVER : CLIENT;
}

static void append_cause(const struct cluster *cluster, const struct cause *cause)
{
    fm_findings_append(cluster->findings, "; with %s as client and %s as server: %s (%s)",
                       adapter_label(cause->test->ends[CLIENT]).text,
                       adapter_label(cause->test->ends[SERVER]).text, cause->message, cause->code);
    fm_findings_advise(cluster->findings, "%s", cause->advice);
}

static struct fm_label minimum_label(const struct cluster *cluster)
{
    const struct fm_bw_options *test = &cluster->options.test;
    return test->min_percent > 0 ? fm_label_format("%g%% of the port's rate", test->min_percent)
                                 : gbps_label(test->min_gbps);
}

static void append_yardstick(const struct cluster *cluster, const struct rail *rail, double gbps)
{
    if (gbps < rail->floor_gbps)
        fm_findings_append(cluster->findings, ", where %s is usual on its rail",
                           gbps_label(rail->usual_gbps).text);
    else
        fm_findings_append(cluster->findings, ", below the minimum of %s",
                           minimum_label(cluster).text);
}

/* Starts a finding such as adapter-slow or path-failed. */
static void add_fault(const struct cluster *cluster, const char *subject, const struct cause *cause,
                      const char *who)
{
    fm_findings_add(cluster->findings,
                    fm_label_format("%s-%s", subject, cause ? "failed" : "slow").text,
                    cause ? cause->severity : FM_SEVERITY_ERROR, "%s", who);
}

static const char *direction_of(const struct cluster *cluster, const bool convicted[SIDES])
{
    if (cluster->options.test.bidirectional || (convicted[CLIENT] && convicted[SERVER]))
        return "sends and receives";
    return convicted[sending_side(cluster)] ? "sends" : "receives";
}

static void append_port_rate(const struct cluster *cluster, const struct adapter *adapter)
{
    size_t faster = 0;
    const struct rail *rail = adapter->rail;
    uint32_t mbps = adapter->facts.offer.mbps;
    FOR_EACH_POINTER (member, rail->members)
        faster += member->facts.offer.mbps > mbps;
    if (mbps && 2 * faster > rail->members.count)
        fm_findings_append(cluster->findings, "; its link is up at only %g Gb/s", mbps / 1e3);
}

static void judge_adapter(const struct cluster *cluster, const struct adapter *adapter)
{
    const struct cause *cause = NULL;
    bool convicted[SIDES];
    double gbps = NAN;
    unsigned partners = 0;
    for (enum side side = CLIENT; side < SIDES; side++) {
        struct record record = record_of(adapter, side);
        if (!(convicted[side] = record_convicts(&record)))
            continue;
        cause = worse_cause(cause, record.cause);
        gbps = fmax(gbps, record.best_gbps);
        partners = record.witnesses > partners ? record.witnesses : partners;
    }
    if (!partners)
        return;
    struct fm_findings *findings = cluster->findings;
    add_fault(cluster, "adapter", cause, adapter_label(adapter).text);
    if (cause) {
        fm_findings_append(findings, " does badly with %u partners that pass with others",
                           partners);
        append_cause(cluster, cause);
    } else {
        fm_findings_append(findings, " %s at most %s with %u good partners",
                           direction_of(cluster, convicted), gbps_label(gbps).text, partners);
        append_yardstick(cluster, adapter->rail, gbps);
        append_port_rate(cluster, adapter);
        fm_findings_advise(findings, "Run 'fabricmap local' there for its link and its PCIe slot, "
                                     "and 'fabricmap check' for its cable.");
    }
    adapter_mark(cluster, adapter);
}

static void pass_on_warnings(const struct cluster *cluster, const struct adapter *adapter)
{
    for (size_t i = 0; i < MAX_WARNINGS && adapter->warnings[i]; i++) {
        const struct cause *warning = adapter->warnings[i];
        fm_findings_add(cluster->findings, warning->code, warning->severity, "%s, as a %s: %s",
                        adapter_label(adapter).text,
                        side_name(warning->test->ends[CLIENT] == adapter ? CLIENT : SERVER),
                        warning->message);
        fm_findings_advise(cluster->findings, "%s", warning->advice);
        adapter_mark(cluster, adapter);
    }
}

static struct fm_label pair_label(const struct cluster *cluster, const struct test *test)
{
    enum side sender = sending_side(cluster);
    return fm_label_format("from %s to %s", adapter_label(test->ends[sender]).text,
                           adapter_label(test->ends[!sender]).text);
}

static void judge_pair(const struct cluster *cluster, const struct pair_record *record)
{
    struct fm_findings *findings = cluster->findings;
    const struct test *test = record->first_bad;
    bool is_path = is_cleared(test->ends[CLIENT], CLIENT) && is_cleared(test->ends[SERVER], SERVER);
    add_fault(
        cluster, is_path ? "path" : "pair", record->cause,
        fm_label_format("the %s %s", is_path ? "path" : "test", pair_label(cluster, test).text)
            .text);
    if (record->cause) {
        fm_findings_append(findings, " does badly");
    } else {
        fm_findings_append(findings, " gives at most %s", gbps_label(record->best_gbps).text);
        append_yardstick(cluster, test->ends[CLIENT]->rail, record->best_gbps);
    }
    fm_findings_append(findings, is_path ? "; both adapters pass with other partners"
                                         : "; there were too few good partners to tell an adapter "
                                           "from the path");
    fm_findings_advise(findings, is_path
                                     ? "Run 'fabricmap check' for the links between their switches."
                                     : "Test these two again, together with two hosts that pass.");
    if (record->cause)
        append_cause(cluster, record->cause);
    for (enum side side = CLIENT; side < SIDES; side++)
        adapter_mark(cluster, test->ends[side]);
}

static void note_unsteady(const struct cluster *cluster, const struct cause *cause)
{
    fm_findings_add(cluster->findings, "pair-unsteady",
                    cause_is_corruption(cause) ? FM_SEVERITY_ERROR : FM_SEVERITY_WARNING,
                    "the test %s did badly, and passed another time",
                    pair_label(cluster, cause->test).text);
    append_cause(cluster, cause);
    for (enum side side = CLIENT; side < SIDES; side++)
        adapter_mark(cluster, cause->test->ends[side]);
}

static bool is_convicted(const struct adapter *adapter, enum side side)
{
    struct record record = record_of(adapter, side);
    return record_convicts(&record);
}

/* The bad tests of a client that no adapter explains. Returns how many were slow only at first. */
static size_t judge_pairs_of(const struct cluster *cluster, const struct adapter *client)
{
    size_t recovered = 0;
    if (is_convicted(client, CLIENT))
        return 0;
    FOR_EACH_POINTER (test, client->tests) {
        if (test->ends[CLIENT] != client || test_grade(test) != GRADE_BAD)
            continue;
        struct pair_record record = pair_record_of(client, test->ends[SERVER]);
        if (record.first_bad != test || is_convicted(test->ends[SERVER], SERVER))
            continue;
        if (!record.good)
            judge_pair(cluster, &record);
        else if (record.cause)
            note_unsteady(cluster, record.cause);
        else
            recovered++;
    }
    return recovered;
}

/* True if nothing passed on it, so that one finding says it all. */
static bool judge_whole_rail(const struct cluster *cluster, const struct rail *rail)
{
    const struct cause *cause = NULL;
    size_t bad = 0, slow = 0;
    FOR_EACH_POINTER (test, cluster->tests) {
        enum grade grade = test->ends[CLIENT]->rail == rail ? test_grade(test) : GRADE_VOID;
        if (grade == GRADE_GOOD)
            return false;
        bad += grade == GRADE_BAD;
        slow += grade == GRADE_BAD && !test->cause;
        cause = grade == GRADE_BAD ? worse_cause(cause, test->cause) : cause;
    }
    if (!bad)
        return false;
    struct fm_findings *findings = cluster->findings;
    add_fault(cluster, "rail", cause,
              fm_label_format("no test between the %zu hosts on rail %s passes",
                              rail->members.count, rail->name.text)
                  .text);
    if (slow) {
        fm_findings_append(findings, ": %s is usual", gbps_label(rail->usual_gbps).text);
        append_yardstick(cluster, rail, rail->usual_gbps);
        fm_findings_advise(findings, "Look for what these hosts share: a switch, a setting, or a "
                                     "test that cannot fill a link; try -q 4.");
    }
    if (cause)
        append_cause(cluster, cause);
    return true;
}

static void compare_with_other_rails(const struct cluster *cluster, const struct rail *rail)
{
    for (size_t i = 0; rail->usual_gbps > 0 && i < cluster->rails.count; i++) {
        const struct rail *other = cluster->rails.items[i];
        if (rail->usual_gbps >= SLOW_RAIL_SHARE * other->usual_gbps)
            continue;
        const struct port_facts *own = &rail->members.items[0]->facts;
        const struct port_facts *theirs = &other->members.items[0]->facts;
        if (own->offer.mbps != theirs->offer.mbps || strcmp(own->model, theirs->model) != 0)
            continue;
        fm_findings_add(cluster->findings, "rail-slow", FM_SEVERITY_WARNING,
                        "%s is usual on rail %s, but %s on %s, which has the same model and rate",
                        gbps_label(rail->usual_gbps).text, rail->name.text,
                        gbps_label(other->usual_gbps).text, other->name.text);
        fm_findings_advise(cluster->findings, "Look for what these adapters share: a switch, or "
                                              "the kind of their PCIe slot.");
        return;
    }
}

/* A host that was lost has its own finding. */
static bool is_untested(const struct adapter *adapter)
{
    return adapter->host->state != HOST_LOST &&
           !(record_of(adapter, CLIENT).tries && record_of(adapter, SERVER).tries);
}

static size_t judge_rail(const struct cluster *cluster, const struct rail *rail)
{
    size_t recovered = 0;
    bool explained = judge_whole_rail(cluster, rail);
    if (!explained)
        compare_with_other_rails(cluster, rail);
    FOR_EACH_POINTER (adapter, rail->members) {
        judge_adapter(cluster, adapter);
        pass_on_warnings(cluster, adapter);
        recovered += explained ? 0 : judge_pairs_of(cluster, adapter);
        if (!cluster->stopped && is_untested(adapter))
            fm_findings_add_unread(cluster->findings,
                                   "the rate of %s: no other host has a like adapter that works",
                                   adapter_label(adapter).text);
    }
    return recovered;
}

void cluster_judge(struct cluster *cluster)
{
    size_t recovered = 0;
    FOR_EACH_POINTER (rail, cluster->rails)
        recovered += judge_rail(cluster, rail);
    if (recovered) {
        fm_findings_add(cluster->findings, "pair-unsteady", FM_SEVERITY_INFO,
                        "%zu pair%s slow at first, and passed when tested again", recovered,
                        recovered == 1 ? " was" : "s were");
        fm_findings_advise(cluster->findings, "Other tests or jobs may have shared a link.");
    }
    if (cluster->stopped)
        fm_findings_add_unread(cluster->findings, "the remaining tests: the run was stopped");
}
