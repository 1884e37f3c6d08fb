/* One finding for each part that is at fault, and one for many faults that have one cause. */
#include "check/rules/physical/physical.h"

#include <string.h>
#include <sys/param.h>

static const char *const codes[] = {[FAULT_HEAT] = "module-hot",
                                    [FAULT_LIGHT] = "optics-power",
                                    [FAULT_RATING] = "cable-underrated",
                                    [FAULT_BIT_ERRORS] = "ber-high",
                                    [FAULT_NO_LINK] = "link-down"};

/* Heat is a matter of one node's cooling. Doubts and notes are only worth telling together. */
static bool may_crowd(const struct fault *fault)
{
    return fault->kind == FAULT_HEAT || fault->is_doubtful || fault->severity == FM_SEVERITY_INFO;
}

static const struct fault *fault_of(struct group group, size_t index)
{
    return group.members[index].detail;
}

/* The ports of a cage follow each other, so the faults of a part that they share do too. */
static bool have_one_part(const struct fault *a, const struct fault *b)
{
    return a->port->node == b->port->node && *a->serial && strcmp(a->serial, b->serial) == 0;
}

static void add_finding(struct check *check, struct group group, const char *opening)
{
    enum fm_severity severity = FM_SEVERITY_INFO;
    for (size_t i = 0; i < group.count; i++)
        severity = MAX(severity, fault_of(group, i)->severity);
    const struct fault *first = fault_of(group, 0);
    fm_findings_add(check->findings, codes[first->kind], severity, "%s%s", opening, first->text);
    for (size_t i = 0; i < group.count; i++) {
        const struct fault *fault = fault_of(group, i);
        fm_findings_at_port(check->findings, fault->port);
        if (fault->far)
            fm_findings_at_port(check->findings, fault->far);
        if (fault->far && !fault->port->peer)
            findings_join_ends(check->findings);
        findings_take_in(check->findings, fault->effects, i ? NULL : ". Also, ");
    }
}

static void report_part(struct check *check, struct group group)
{
    add_finding(check, group, "");
    for (size_t i = 1; i < group.count; i++) {
        const struct fault *fault = fault_of(group, i);
        if (fault->effects || (fault->kind != FAULT_HEAT && fault->kind != FAULT_NO_LINK))
            fm_findings_append(check->findings, ". Also, %s", fault->text);
        else
            fm_findings_append(check->findings, "; it also serves %s",
                               fm_port_label(fault->port).text);
        findings_take_in(check->findings, fault->effects, ". Also, ");
    }
    fm_findings_advise(check->findings, "%s", fault_of(group, 0)->advice);
}

static void report_crowd(struct check *check, struct group group, size_t parts)
{
    const struct fault *first = fault_of(group, 0);
    struct fm_label opening =
        fm_label_format("%zu ports have many more raw bit errors than is usual", group.count);
    const char *advice = "FEC mends them all, so nothing is lost. 'fabricmap phy' shows the rates.";
    if (first->kind == FAULT_HEAT) {
        opening = fm_label_format("%zu modules in %s are hot", parts,
                                  fm_node_label(first->port->node).text);
        advice = "So many at one place point to its cooling: check its fans, the direction of its "
                 "airflow, and the air that it takes in.";
    } else if (first->kind == FAULT_NO_LINK) {
        opening = fm_label_format("%zu ports have a %s plugged in, but no link", group.count,
                                  first->severity == FM_SEVERITY_INFO ? "transceiver" : "cable");
        advice = "See that their far ends have power and are plugged in. 'fabricmap phy' lists "
                 "them with their serial numbers.";
    }
    add_finding(check, group, keep_evidence(check, "%s, such as this: ", opening.text));
    fm_findings_advise(check->findings, "%s", advice);
}

static void report_alike(struct check *check, struct group group)
{
    size_t parts = 1;
    for (size_t i = 1; i < group.count; i++)
        parts += !have_one_part(fault_of(group, i - 1), fault_of(group, i));
    if (may_crowd(fault_of(group, 0)) && parts >= MANY) {
        report_crowd(check, group, parts);
        return;
    }
    for (size_t first = 0, end = 1; first < group.count; first = end++) {
        while (end < group.count && have_one_part(fault_of(group, first), fault_of(group, end)))
            end++;
        report_part(check, (struct group){&group.members[first], end - first});
    }
}

static struct suspect suspect_of(const struct fault *fault)
{
    if (fault->kind == FAULT_HEAT)
        return (struct suspect){fault->port, .cause = fault->port->node, .detail = fault};
    bool is_note = fault->severity == FM_SEVERITY_INFO;
    return (struct suspect){fault->port, fault->kind << 2 | may_crowd(fault) << 1 | is_note,
                            .detail = fault};
}

void report_faults(struct check *check)
{
    struct suspects faults = {0};
    FOR_EACH_PORT (port, check->fabric)
        for (const struct fault *fault = facts_at(check, port)->faults; fault; fault = fault->next)
            if (fault->port == port && !fault->only_explains)
                suspect(check, &faults, suspect_of(fault));
    report_by_kind(check, &faults, report_alike);
}
