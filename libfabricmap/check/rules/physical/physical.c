/* Finds the physical faults of each link, and joins them with what the other rules have found. */
#include "check/rules/physical/physical.h"

#include "check/places.h"

#include <private/phy_coverage.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static int by_value(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

double median_of(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
    return values[(count - 1) / 2];
}

/* Effects join the fault that causes them, as do faults of the same part. */
static bool belongs_to(const struct fault *fault, const struct fault *earlier)
{
    if (earlier->only_explains || fault->only_explains)
        return false;
    return fault->kind >= FAULT_BIT_ERRORS ||
           (fault->kind == earlier->kind && fault->kind != FAULT_HEAT && *fault->serial &&
            strcmp(fault->serial, earlier->serial) == 0);
}

void add_fault(struct check *check, struct fault fault)
{
    struct fault **slot = &facts_at(check, fault.port)->faults;
    for (; *slot; slot = &(*slot)->next) {
        if (!belongs_to(&fault, *slot))
            continue;
        if (fault.kind == (*slot)->kind && fault.severity > (*slot)->severity)
            (*slot)->advice = fault.advice;
        (*slot)->text = keep_evidence(check, "%s. Also, %s", (*slot)->text, fault.text);
        (*slot)->severity = MAX((*slot)->severity, fault.severity);
        (*slot)->is_doubtful = false;
        return;
    }
    struct fault *kept = check_alloc(check, sizeof *kept);
    if (!kept)
        return;
    fault.serial = keep_evidence(check, "%s", fault.serial);
    *kept = fault;
    *slot = kept;
    if (fault.far)
        facts_at(check, fault.far)->faults = facts_at(check, fault.port)->faults;
}

/* False if neither end was read. */
static bool view_link(const struct examination *exam, const struct fm_port *port,
                      struct link_view *link)
{
    const struct fm_port *far = cable_far_end(exam->cables, port);
    link->is_up = fm_port_is_up(port);
    link->ends[0].port = port;
    link->ends[1].port = far == port ? NULL : far;
    bool was_read = phy_of(port, &link->ends[0].phy);
    return phy_of(link->ends[1].port, &link->ends[1].phy) || was_read;
}

static bool is_first_end(const struct fm_port *port, const struct fm_port *far)
{
    if (port->peer || !far)
        return leads_link(port);
    return port->node != far->node ? port->node->index < far->node->index
                                   : port->number < far->number;
}

static void find_faults(struct examination *exam)
{
    FOR_EACH_PORT (port, exam->check->fabric) {
        struct link_view link;
        if (!port_is_physical(port) || !is_first_end(port, cable_far_end(exam->cables, port)) ||
            !view_link(exam, port, &link))
            continue;
        examine_heat(exam, &link);
        examine_light(exam, &link);
        examine_rating(exam, &link);
        examine_bit_errors(exam, &link);
        examine_dead_cable(exam, &link);
    }
}

static bool is_about_one_link(const struct examination *exam, const struct fm_finding *finding,
                              const struct link_view *link)
{
    for (const struct fm_place *place = finding->places; place; place = place->next) {
        const struct fm_port *port = place_port(place, exam->joined->fabric);
        port = port ? port_beneath(port) : NULL;
        if (port && port != link->ends[0].port && port != link->ends[1].port &&
            !(place == finding->places->next && place_is_joined(place)))
            return false;
    }
    return true;
}

/* A cable's rating explains a slow link better than anything else, and nothing but that. */
static struct fault *cause_of(const struct fm_finding *finding, struct fault *faults)
{
    struct fault *cause = NULL;
    for (struct fault *fault = faults; fault; fault = fault->next) {
        bool is_rating = fault->kind == FAULT_RATING && fault->only_explains;
        if (is_rating && strcmp(finding->code, "link-degraded") == 0)
            return fault;
        if (!cause && !is_rating &&
            (fault->severity > FM_SEVERITY_INFO || fault->kind == FAULT_NO_LINK))
            cause = fault;
    }
    return cause;
}

static void add_parts(struct check *check, const struct fm_finding *finding,
                      const struct link_view *link)
{
    struct fm_label last = last_down_label(link);
    const char *parts = parts_text(check, link);
    if (!link->is_up && link->ends[0].phy.cage == CAGE_EMPTY)
        fm_findings_append(check->findings, "; no cable is plugged into %s",
                           fm_port_label(link->ends[0].port).text);
    else if (*last.text && strcmp(finding->code, "link-flapping") == 0)
        fm_findings_append(check->findings, "; %s", last.text);
    if (*parts && link->is_up)
        fm_findings_advise(check->findings, "%s The link is made of %s.", finding->advice, parts);
}

/* Returns whether the finding is still needed. */
static bool explain(struct examination *exam, const struct fm_finding *finding)
{
    struct check *check = exam->check;
    const struct fm_port *port = place_port(finding->places, exam->joined->fabric);
    struct link_view link;
    if (!port || !view_link(exam, port_beneath(port), &link))
        return true;
    bool is_single = is_about_one_link(exam, finding, &link);
    struct fault *cause = cause_of(finding, facts_at(exam->joined, port)->faults);
    if (!cause) {
        if (is_single)
            add_parts(check, finding, &link);
        return true;
    }
    /* Without being asked for the physical layer, a script gets the codes that it knows. */
    if (exam->of_all && is_single && !cause->only_explains && cause->kind != FAULT_NO_LINK &&
        !finding->affected) {
        cause->severity = MAX(cause->severity, finding->severity);
        findings_set_aside(check->findings, &cause->effects, false);
        return false;
    }
    if (!is_single && cause->kind != FAULT_RATING && cause->kind != FAULT_NO_LINK)
        return true;
    const char *among = cause->kind == FAULT_RATING ? "of these, " : "at one of these ports, ";
    fm_findings_append(check->findings, "; %s%s", is_single ? "" : among, cause->text);
    if (is_single)
        fm_findings_advise(check->findings, "%s", cause->advice);
    return true;
}

/* A port that is down needs no second finding, unless the first is only a note, and too mild. */
static void note_told(struct examination *exam, const struct fm_finding *finding,
                      const struct fm_place *place, bool *is_explained)
{
    const struct fm_port *port = place_port(place, exam->joined->fabric);
    for (struct fault *fault = port ? facts_at(exam->joined, port)->faults : NULL; fault;
         fault = fault->next) {
        if (fault->kind != FAULT_NO_LINK || fault->only_explains ||
            (finding->severity == FM_SEVERITY_INFO && !fault->is_doubtful))
            continue;
        fault->only_explains = true;
        if (exam->of_all && !*is_explained && finding->severity > FM_SEVERITY_INFO) {
            fm_findings_append(exam->check->findings, "; %s", fault->text);
            fm_findings_advise(exam->check->findings, "%s", fault->advice);
            *is_explained = true;
        }
    }
}

static bool revise(const struct fm_finding *finding, void *user)
{
    struct examination *exam = user;
    bool is_explained = phy_may_explain(finding, exam->of_all);
    bool is_needed = !is_explained || explain(exam, finding);
    /* The cable of a port that was turned off has no link on purpose. */
    is_explained |= strcmp(finding->code, "port-disabled") == 0;
    for (const struct fm_place *place = finding->places; place; place = place->next) {
        note_told(exam, finding, place, &is_explained);
        note_told(exam, finding, place_joined_to(place), &is_explained);
    }
    return is_needed;
}

static bool prepare(struct examination *exam)
{
    exam->cables = cable_ends_find(exam->check->fabric);
    learn_usual_rates(exam);
    return check_allocated(exam->check, exam->cables) && !exam->check->out_of_memory;
}

static bool any_node(const struct fm_fabric *fabric, bool (*test)(const struct fm_node *node))
{
    FOR_EACH_NODE (node, fabric)
        if (test(node))
            return true;
    return false;
}

static void report_coverage(struct check *check, bool of_all)
{
    struct fm_label not_offered = phy_not_offered(check->fabric, NULL);
    if (of_all && *not_offered.text)
        fm_findings_skip(check->findings, "phy", "%s", not_offered.text);
    if (of_all && phy_may_want_key(check->fabric))
        fm_findings_skip(check->findings, "phy", "%s", VS_KEY_HINT);
    if (!(check->options.rules & FM_RULES_PHY) && check->options.rules & FM_RULES_LINKS &&
        fm_fabric_parts(check->fabric) & FM_PART_COUNTERS &&
        any_node(check->fabric, phy_may_be_offered))
        fm_findings_skip(check->findings, "phy",
                         "cables, optics and fans, except on suspect links; add --phy");
}

void check_physical(struct check *check, bool of_all)
{
    struct examination exam = {unjoined(check), check, .of_all = of_all};
    if (any_node(exam.check->fabric, phy_is_offered) && prepare(&exam)) {
        find_faults(&exam);
        if (check->of_planes)
            join_faults_of_planes(check);
        findings_revise(check->findings, revise, &exam);
        if (of_all) {
            report_faults(check);
            check_chassis(check);
        }
    }
    cable_ends_free(exam.cables);
    report_coverage(exam.check, of_all);
}
