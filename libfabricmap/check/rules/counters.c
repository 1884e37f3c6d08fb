/* Rules about counters. All that both ends of a link show makes one finding. */
#include "check/rules/signs.h"
#include "check/rules/vacancies.h"

#include <sys/param.h>

/* A few times more, and Reed-Solomon FEC begins to lose blocks. */
#define WORST_RAW_ERROR_RATE 1e-5

struct diagnosis {
    enum symptom symptom;
    enum fm_severity severity;
    uint64_t weight;
    const char *evidence;
    const struct fm_port *last_end; /* the one that the evidence so far ends with */
};

struct review {
    struct check *check;
    const struct period *period;
    uint64_t usual_downs;
    struct suspects links[SYMPTOM_FLAPPING + 1];
    struct suspects notes; /* ports whose counters are high, as those of a busy fabric are */
    struct suspects restarts, down_links;
    size_t unread, without_baseline, without_error_rate;
};

static const struct wording {
    const char *one, *several, *advice;
} wordings[] = {
    [SYMPTOM_CONGESTION] = {"is congested", "are congested",
                            "This is load, or a receiver that has stalled, and no cable fault. "
                            "--interval 10 shows whether it goes on."},
    [SYMPTOM_DROPS] = {"drops packets", "drop packets",
                       "This is no fault of the cable. Constraint errors come from partitions "
                       "(--partitions), relay errors from routes (--routes), and remote physical "
                       "errors from a bad link elsewhere."},
    [SYMPTOM_SATURATED] = {"has a counter that is full, and hides new events",
                           "have counters that are full, and hide new events",
                           "Reset the port's counters (perfquery -R LID PORT), then watch them "
                           "with --interval 60."},
    [SYMPTOM_ERRORS] =
        {"has physical errors", "have physical errors",
         "Clean and reseat both ends, and see with --interval 60 whether errors "
         "still grow. If so, replace the cable; 'fabricmap phy' shows its module data."},
    [SYMPTOM_FLAPPING] = {"has been going down", "have been going down",
                          "Unless restarts explain it, reseat both ends, then replace the cable."},
};

/* A suspect's kind holds its symptom and severity and, for a note, its counter. */
static uint64_t kind_of(enum symptom symptom, enum fm_severity severity, enum fm_counter counter)
{
    return (uint64_t)counter << 16 | severity << 8 | symptom;
}

static const struct wording *wording_of(struct group group)
{
    return &wordings[(uint8_t)group.members->kind];
}

static const char *code_of(struct group group)
{
    return symptom_code((uint8_t)group.members->kind);
}

static struct fm_label amount_text(const struct review *review, struct amount amount)
{
    bool is_exception = review->check->options.baseline && !amount.is_growth && !amount.saturated;
    return fm_label_format("%s%s", amount_label(amount, review->period->seconds).text,
                           is_exception ? " in all" : "");
}

static void add_evidence(struct check *check, struct diagnosis *diagnosis,
                         const struct fm_port *end, const char *what, const char *how_much)
{
    bool same_end = diagnosis->last_end == end;
    const char *separator = diagnosis->last_end ? "; " : "";
    struct fm_label lead = same_end
                               ? fm_label_format(",")
                               : fm_label_format("%sat %s,", separator, fm_port_label(end).text);
    diagnosis->evidence =
        keep_evidence(check, "%s%s %s %s", diagnosis->evidence, lead.text, what, how_much);
    diagnosis->last_end = end;
}

static void worsen(struct diagnosis *diagnosis, enum symptom symptom, enum fm_severity severity)
{
    diagnosis->symptom = MAX(diagnosis->symptom, symptom);
    diagnosis->severity = MAX(diagnosis->severity, severity);
}

static void examine(struct review *review, struct diagnosis *diagnosis, const struct fm_port *end,
                    const struct signs *signs)
{
    for (enum fm_counter counter = 1; fm_counter_name(counter); counter++) {
        struct sign sign = signs->of[counter];
        if (!sign.symptom || sign.severity == FM_SEVERITY_INFO)
            continue;
        worsen(diagnosis, sign.symptom, sign.severity);
        diagnosis->weight = MAX(diagnosis->weight, sign.amount.value);
        add_evidence(review->check, diagnosis, end, fm_counter_name(counter),
                     amount_text(review, sign.amount).text);
    }
    double rate = raw_error_rate(review->period, end);
    if (rate > WORST_RAW_ERROR_RATE)
        worsen(diagnosis, SYMPTOM_ERRORS, FM_SEVERITY_WARNING);
    if (rate > WORST_RAW_ERROR_RATE || (rate > 0 && diagnosis->last_end == end))
        add_evidence(review->check, diagnosis, end, "bit error rate before FEC about",
                     fm_label_format("%.1e", rate).text);
}

static void take_notes(struct review *review, const struct fm_port *end, const struct signs *signs)
{
    for (enum fm_counter counter = 1; fm_counter_name(counter); counter++) {
        struct sign sign = signs->of[counter];
        if (sign.symptom && sign.severity == FM_SEVERITY_INFO)
            suspect(review->check, &review->notes,
                    (struct suspect){
                        end, kind_of(sign.symptom, sign.severity, counter), sign.amount.value,
                        .evidence = keep_evidence(review->check, "%s",
                                                  amount_text(review, sign.amount).text)});
    }
}

static void count_unknowns(struct review *review, const struct fm_port *end)
{
    const struct period *period = review->period;
    struct amount any = amount_of(period, end, FM_COUNTER_SYMBOL_ERRORS);
    if (!fm_port_is_up(end) || !is_judged(review->check, end))
        return;
    if (!any.known)
        review->unread++;
    else if (period->before.fabric && !any.is_growth)
        review->without_baseline++;
    else if (any.is_growth && amount_of(period, end, FM_COUNTER_FEC_CORRECTED_SYMBOLS).saturated)
        review->without_error_rate++;
}

static void judge_link(struct review *review, const struct fm_port *port)
{
    /* Packets for a node that hangs are lost, and the finding about it says what was counted. */
    if (review->check->options.rules & FM_RULES_LINKS &&
        is_marked(review->check, port, MARK_SILENT))
        return;
    struct diagnosis diagnosis = {.evidence = ""};
    struct link_signs signs;
    signs_read(&signs, review->period, review->usual_downs, port, port->peer);
    for (size_t i = 0; signs.ends[i]; i++) {
        count_unknowns(review, signs.ends[i]);
        examine(review, &diagnosis, signs.ends[i], &signs.at[i]);
    }
    for (size_t i = 0; !diagnosis.symptom && signs.ends[i]; i++)
        take_notes(review, signs.ends[i], &signs.at[i]);
    if (signs.restarted)
        suspect(review->check, &review->restarts, (struct suspect){.port = port->peer});
    if (diagnosis.symptom)
        suspect(review->check, &review->links[diagnosis.symptom],
                (struct suspect){port, kind_of(diagnosis.symptom, diagnosis.severity, 0),
                                 diagnosis.weight, .evidence = diagnosis.evidence});
}

/* A port that is down drops whatever is sent to it, so only the link's own faults count. */
static void judge_down_link(struct review *review, const struct fm_port *port)
{
    struct diagnosis diagnosis = {.evidence = ""};
    struct link_signs signs;
    signs_read(&signs, review->period, review->usual_downs, port,
               facts_at(review->check, port)->far);
    for (size_t i = 0; signs.ends[i]; i++) {
        FOR_EACH_COUNTER (counter) {
            struct sign *sign = &signs.at[i].of[counter];
            enum counter_kind kind = counter_facts(counter)->kind;
            if (sign->symptom)
                sign->symptom = kind == COUNTS_DOWNS    ? SYMPTOM_FLAPPING
                                : kind == COUNTS_ERRORS ? SYMPTOM_ERRORS
                                                        : SYMPTOM_NONE;
        }
        examine(review, &diagnosis, signs.ends[i], &signs.at[i]);
    }
    if (!diagnosis.symptom)
        return;
    explain_cable(review->check, port);
    suspect(review->check, &review->down_links,
            (struct suspect){port, kind_of(diagnosis.symptom, diagnosis.severity, 0),
                             diagnosis.weight, .evidence = diagnosis.evidence});
}

static void report_down_link(struct check *check, struct group group)
{
    const struct suspect *one = group.members;
    struct fm_label far = former_end_label(check, one->port);
    fm_findings_add(check->findings, code_of(group), (uint8_t)(one->kind >> 8),
                    "%s%s%s is down now, and %s: %s", fm_port_label(one->port).text,
                    *far.text ? " to " : "", far.text, wording_of(group)->one, one->evidence);
    fm_findings_advise(check->findings, "Reseat both ends, then replace the cable.");
    place_down_link(check, one->port);
    offer_to_ignore_ports(check);
}

static void report_links(struct check *check, struct group group)
{
    const struct suspect *first = group.members;
    const struct wording *wording = wording_of(group);
    enum fm_severity severity = (uint8_t)(first->kind >> 8);
    if (group.count == 1)
        fm_findings_add(check->findings, code_of(group), severity, "%s %s: %s",
                        link_label(first->port).text, wording->one, first->evidence);
    else
        fm_findings_add(check->findings, code_of(group), severity, "%s %s; the worst is %s: %s",
                        links_label(group).text, wording->several, link_label(first->port).text,
                        first->evidence);
    if (group.count > 1 && first->cause && (uint8_t)first->kind >= SYMPTOM_ERRORS)
        fm_findings_advise(check->findings,
                           "So many at one place point to %s itself, and not to its cables: see "
                           "whether it restarted, and check its power and temperature.",
                           machine_label(first->cause).text);
    else
        fm_findings_advise(check->findings, "%s", wording->advice);
    place_links(check, group);
}

static void report_note(struct check *check, struct group group)
{
    const struct wording *wording = wording_of(group);
    fm_findings_add(check->findings, code_of(group), FM_SEVERITY_INFO,
                    "%s stands out at %s: ", fm_counter_name((uint8_t)(group.members->kind >> 16)),
                    count_label(group.count, "port").text);
    append_list(check, group, fm_port_label);
    fm_findings_advise(check->findings, "%s", wording->advice);
    place_links(check, group);
}

static void report_restarts(struct check *check, struct group group)
{
    fm_findings_add(check->findings, "host-restarted", FM_SEVERITY_INFO,
                    "the counters of %s show a restart between the two readings: ",
                    count_label(group.count, "adapter").text);
    append_list(check, group, fm_port_label);
    fm_findings_advise(check->findings, "This is no fault of the cable. If nobody restarted the "
                                        "host or its driver, read its log.");
    place_links(check, group);
}

static void report_unknowns(const struct review *review)
{
    struct fm_findings *findings = review->check->findings;
    if (review->unread && !fm_findings_unread(findings, 0))
        fm_findings_add_unread(findings, "the counters of %s",
                               count_label(review->unread, "port").text);
    if (review->without_baseline)
        fm_findings_skip(findings, "growth", "at %s with no earlier reading, totals were judged",
                         count_label(review->without_baseline, "port").text);
    if (review->without_error_rate)
        fm_findings_skip(findings, "error-rate", "at %s, the FEC counter is full; reset it",
                         count_label(review->without_error_rate, "port").text);
}

static void report(struct review *review)
{
    struct check *check = review->check;
    for (enum symptom symptom = SYMPTOM_FLAPPING; symptom > SYMPTOM_NONE; symptom--) {
        struct suspects *links = &review->links[symptom];
        /* Congestion spreads from where it starts. */
        bool spreads = symptom == SYMPTOM_CONGESTION && links->list.count >= MANY;
        (spreads ? report_by_kind : report_by_cause)(check, links, report_links);
    }
    report_singly(check, &review->down_links, report_down_link);
    report_by_kind(check, &review->notes, report_note);
    report_by_kind(check, &review->restarts, report_restarts);
    report_unknowns(review);
}

void check_counters(struct check *check)
{
    struct review review = {check, check->period, .usual_downs = usual_downs(check->period)};
    FOR_EACH_PORT (port, check->fabric) {
        const struct port_facts *facts = facts_at(check, port);
        if (leads_link(port) && fm_port_is_up(port))
            judge_link(&review, port);
        else if (is_open_vacancy(check, port) && !(facts->far && facts->lead == LEADS_DOWN))
            judge_down_link(&review, port);
    }
    report(&review);
}
