/* Error counters that grew. */
#include "check/diff/diff.h"

#include "check/groups.h"
#include "model/growth.h"

#include <private/counter_table.h>
#include <stdlib.h>
#include <sys/param.h>

struct growth {
    uint64_t amount[FM_COUNTER_LIMIT];
    bool at_least[FM_COUNTER_LIMIT]; /* the counter was reset, or reached its top */
    enum fm_severity severity;       /* unknown if nothing grew */
    uint64_t most;                   /* of the physical errors */
    unsigned stuck;                  /* counters that were at their top both times */
};

static bool host_restarted(const struct diff *diff, const struct fm_port *end)
{
    const struct fm_port *host = is_switch(end->node) ? end->peer : end;
    return !is_switch(host->node) &&
           counters_were_reset(match_counted_port(&diff->match, host), host) &&
           !counters_were_reset(match_counted_port(&diff->match, host->peer), host->peer);
}

static struct growth growth_at(const struct diff *diff, const struct fm_port *port)
{
    struct growth growth = {0};
    const struct fm_port *before = match_counted_port(&diff->match, port);
    if (!before)
        return growth;
    FOR_EACH_COUNTER (counter) {
        if (!counts_faults(counter))
            continue;
        struct fm_count is = fm_port_counter(port, counter);
        struct count_growth grown =
            is.value ? port_growth(before, port, counter) : count_growth(is, is);
        if (!grown.known)
            continue;
        growth.amount[counter] = grown.amount;
        growth.most =
            MAX(growth.most, counter_facts(counter)->kind == COUNTS_ERRORS ? grown.amount : 0);
        growth.at_least[counter] = grown.was_reset || is.saturated;
        growth.stuck += is.saturated && fm_port_counter(before, counter).saturated;
        /* A counter that has a limit for its growth also grows on a healthy fabric. */
        bool is_routine = counter_facts(counter)->limits.growth ||
                          (counter == FM_COUNTER_LINK_DOWNED && grown.amount &&
                           grown.amount <= DOWNS_OF_A_RESTART && host_restarted(diff, port));
        if (grown.amount)
            growth.severity =
                MAX(growth.severity, is_routine ? FM_SEVERITY_INFO : FM_SEVERITY_WARNING);
    }
    return growth;
}

static void append_growth(const struct diff *diff, const struct fm_port *port,
                          const struct growth *growth)
{
    const char *joint = "";
    fm_findings_append(diff->findings, "%s counted ", fm_port_label(port).text);
    FOR_EACH_COUNTER (counter) {
        if (!growth->amount[counter])
            continue;
        fm_findings_append(diff->findings, "%s%s +%ju%s", joint, fm_counter_name(counter),
                           (uintmax_t)growth->amount[counter],
                           growth->at_least[counter] ? " or more" : "");
        joint = ", ";
    }
}

/* Each member's detail is the diff. */
static void report_growth(struct check *check, struct group links)
{
    const struct diff *diff = links.members->detail;
    const struct fm_port *port = links.members->port;
    struct growth near = growth_at(diff, port);
    struct growth far = growth_at(diff, port->peer);
    fm_findings_add(check->findings, "errors-grew", near.severity, "%s", "");
    if (links.count > 1)
        fm_findings_append(check->findings, "%s went down; for one, ", links_label(links).text);
    append_growth(diff, port, &near);
    if (far.severity) {
        fm_findings_append(check->findings, "; at the far end, ");
        append_growth(diff, port->peer, &far);
    } else {
        fm_findings_append(check->findings, " on the link to %s", fm_port_label(port->peer).text);
    }
    if (near.severity == FM_SEVERITY_INFO)
        fm_findings_advise(check->findings, "This alone is usually harmless.");
    else if (links.count > 1)
        fm_findings_advise(check->findings, "See whether %s restarted or lost power.",
                           machine_label(links.members->cause).text);
    else
        fm_findings_advise(check->findings,
                           "Run 'fabricmap check' to see whether they still grow, and why.");
    place_links(check, links);
}

bool diff_report_errors(struct diff *diff)
{
    const struct fm_fabric *fabric = diff->match.fabric[AFTER];
    int64_t time = fm_fabric_time(fabric);
    if (time != FM_UNKNOWN && time < fm_fabric_time(diff->match.fabric[BEFORE])) {
        fm_findings_skip(diff->findings, "counters", "the new fabric was read before the old one");
        return true;
    }
    struct check check = {.fabric = fabric, .findings = diff->findings};
    struct suspects downed = {0};
    size_t stuck = 0;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_link(fabric, port));) {
        struct growth near = growth_at(diff, port);
        struct growth far = growth_at(diff, port->peer);
        stuck += near.stuck + far.stuck;
        struct suspect link = {far.severity > near.severity ? port->peer : port,
                               .kind = MAX(near.severity, far.severity),
                               .weight = MAX(near.most, far.most), .detail = diff};
        if (near.amount[FM_COUNTER_LINK_DOWNED] || far.amount[FM_COUNTER_LINK_DOWNED])
            suspect(&check, &downed, link);
        else if (link.kind)
            report_growth(&check, (struct group){&link, 1});
    }
    /* A restart takes down all the links of one switch or host. */
    if (downed.list.count && facts_gather(&check))
        report_by_cause(&check, &downed, report_growth);
    if (stuck)
        fm_findings_skip(diff->findings, "counters",
                         "%zu had already stopped at the top, where no growth shows", stuck);
    bool ok = !check.out_of_memory;
    free(downed.list.items);
    facts_free(&check);
    return ok;
}
