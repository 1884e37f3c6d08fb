/* One finding for each part that is at fault, and one for many faults that have one cause. */
#include "check/rules/physical/physical.h"

#include <stdlib.h>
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

static int by_node(const struct fault *a, const struct fault *b)
{
    int order = fm_name_compare(a->port->node->name, b->port->node->name);
    return order ? order : COMPARE(a->port->node->index, b->port->node->index);
}

static int by_crowd(const struct fault *a, const struct fault *b)
{
    int order = COMPARE(a->kind, b->kind);
    if (order || a->kind == FAULT_HEAT)
        return order ? order : by_node(a, b);
    order = COMPARE(may_crowd(a), may_crowd(b));
    return order ? order
                 : COMPARE(a->severity == FM_SEVERITY_INFO, b->severity == FM_SEVERITY_INFO);
}

static int in_order(const void *left, const void *right)
{
    const struct fault *a = left;
    const struct fault *b = right;
    int order = by_crowd(a, b);
    if (!order)
        order = by_node(a, b);
    return order ? order : COMPARE(a->port->number, b->port->number);
}

/* The ports of a cage follow each other, so the faults of a part that they share do too. */
static bool have_one_part(const struct fault *a, const struct fault *b)
{
    return a->port->node == b->port->node && *a->serial && strcmp(a->serial, b->serial) == 0;
}

static void add_finding(struct check *check, const struct fault *faults, size_t count,
                        const char *opening)
{
    enum fm_severity severity = FM_SEVERITY_INFO;
    for (size_t i = 0; i < count; i++)
        severity = MAX(severity, faults[i].severity);
    fm_findings_add(check->findings, codes[faults->kind], severity, "%s", opening);
    for (const struct fault *fault = faults; fault < faults + count; fault++) {
        fm_findings_at_port(check->findings, fault->port);
        if (fault->far)
            fm_findings_at_port(check->findings, fault->far);
        if (fault->far && !fault->port->peer)
            findings_join_ends(check->findings);
        for (size_t i = 0; fault->symptoms[i]; i++)
            findings_explain(check->findings, fault->symptoms[i]);
    }
}

static void report_part(struct check *check, const struct fault *faults, size_t count)
{
    add_finding(check, faults, count, faults->text);
    for (size_t i = 1; i < count; i++) {
        if (faults[i].symptoms[0] || (faults->kind != FAULT_HEAT && faults->kind != FAULT_NO_LINK))
            fm_findings_append(check->findings, ". Also, %s", faults[i].text);
        else
            fm_findings_append(check->findings, "; it also serves %s",
                               fm_port_label(faults[i].port).text);
    }
    fm_findings_advise(check->findings, "%s", faults->advice);
}

static void report_crowd(struct check *check, const struct fault *faults, size_t count,
                         size_t parts)
{
    struct fm_label opening =
        fm_label_format("%zu ports have many more raw bit errors than is usual", count);
    const char *advice = "FEC mends them all, so nothing is lost. 'fabricmap phy' shows the rates.";
    if (faults->kind == FAULT_HEAT) {
        opening = fm_label_format("%zu modules in %s are hot", parts,
                                  fm_node_label(faults->port->node).text);
        advice = "So many at one place point to its cooling: check its fans, the direction of its "
                 "airflow, and the air that it takes in.";
    } else if (faults->kind == FAULT_NO_LINK) {
        opening = fm_label_format("%zu ports have a %s plugged in, but no link", count,
                                  faults->severity == FM_SEVERITY_INFO ? "transceiver" : "cable");
        advice = "See that their far ends have power and are plugged in. 'fabricmap phy' lists "
                 "them with their serial numbers.";
    }
    add_finding(check, faults, count, opening.text);
    fm_findings_append(check->findings, ", such as this: %s", faults->text);
    fm_findings_advise(check->findings, "%s", advice);
}

static void report_alike(struct check *check, const struct fault *faults, size_t count)
{
    size_t parts = 1;
    for (size_t i = 1; i < count; i++)
        parts += !have_one_part(&faults[i - 1], &faults[i]);
    if (may_crowd(faults) && parts >= MANY) {
        report_crowd(check, faults, count, parts);
        return;
    }
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && have_one_part(&faults[first], &faults[end]))
            end++;
        report_part(check, &faults[first], end - first);
    }
}

void report_faults(struct examination *exam)
{
    struct check *check = exam->check;
    ARRAY(struct fault) all = {0};
    FOR_EACH_PORT (port, check->fabric)
        for (const struct fault *fault = exam->faults[port->node->index][port->number]; fault;
             fault = fault->next)
            if (fault->port == port && !fault->only_explains)
                check_allocated(check, ARRAY_PUSH(all, *fault));
    ARRAY_SORT(all, in_order);
    for (size_t first = 0, end = 1; first < all.count; first = end++) {
        while (end < all.count && by_crowd(&all.items[first], &all.items[end]) == 0)
            end++;
        report_alike(check, &all.items[first], end - first);
    }
    free(all.items);
}
