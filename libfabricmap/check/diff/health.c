/* The master subnet manager, and error counters that grew. */
#include "check/diff/diff.h"

#include "base/memory.h"
#include "model/growth.h"
#include "model/managers.h"

static bool is_master(const struct fm_port *port)
{
    return port && sm_at(port).state == FM_SM_MASTER;
}

static const struct fm_port *next_master(const struct fm_fabric *fabric, const struct fm_port *port)
{
    do
        port = fm_fabric_next_port(fabric, port);
    while (port && !is_master(port));
    return port;
}

/* An SM that did not answer at the other time may have been master then too. */
static bool has_own_master(const struct diff *diff, enum diff_time time)
{
    for (const struct fm_port *port = NULL; (port = next_master(diff->fabric[time], port));) {
        const struct fm_port *other = diff_counterpart(diff, time, port);
        bool unread =
            other && fm_port_has_sm(other) && !fm_port_attribute(other, FM_ATTR_SM_INFO, NULL);
        if (!is_master(other) && !unread)
            return true;
    }
    return false;
}

static void list_masters(const struct diff *diff, enum diff_time time)
{
    const char *joint = "";
    for (const struct fm_port *port = NULL; (port = next_master(diff->fabric[time], port));) {
        fm_findings_append(diff->findings, "%s%s", joint,
                           port->number ? fm_port_label(port).text : port->node->name);
        diff_at_port(diff, time, port);
        joint = " and ";
    }
    if (!*joint)
        fm_findings_append(diff->findings, "none");
}

void diff_report_master(struct diff *diff)
{
    if (!has_own_master(diff, BEFORE) && !has_own_master(diff, AFTER))
        return;
    bool has_master = next_master(diff->fabric[AFTER], NULL);
    fm_findings_add(diff->findings, "master-changed",
                    has_master ? FM_SEVERITY_WARNING : FM_SEVERITY_ERROR,
                    "the master subnet manager changed from ");
    list_masters(diff, BEFORE);
    fm_findings_append(diff->findings, " to ");
    list_masters(diff, AFTER);
    fm_findings_advise(diff->findings, "Run 'fabricmap sm', and read the subnet managers' logs.");
}

static const struct {
    enum fm_counter counter;
    enum fm_severity severity;
} error_counters[] = {
    {FM_COUNTER_SYMBOL_ERRORS, FM_SEVERITY_WARNING},
    {FM_COUNTER_LINK_ERROR_RECOVERIES, FM_SEVERITY_WARNING},
    {FM_COUNTER_LINK_DOWNED, FM_SEVERITY_WARNING},
    {FM_COUNTER_RECEIVE_ERRORS, FM_SEVERITY_WARNING},
    {FM_COUNTER_REMOTE_PHYSICAL_ERRORS, FM_SEVERITY_WARNING},
    {FM_COUNTER_TRANSMIT_DISCARDS, FM_SEVERITY_WARNING},
    {FM_COUNTER_TRANSMIT_CONSTRAINT_ERRORS, FM_SEVERITY_WARNING},
    {FM_COUNTER_RECEIVE_CONSTRAINT_ERRORS, FM_SEVERITY_WARNING},
    {FM_COUNTER_LINK_INTEGRITY_ERRORS, FM_SEVERITY_WARNING},
    {FM_COUNTER_BUFFER_OVERRUNS, FM_SEVERITY_WARNING},
    {FM_COUNTER_FEC_UNCORRECTABLE_BLOCKS, FM_SEVERITY_WARNING},
    /* Multicast and bursts of management traffic raise these on a healthy fabric. */
    {FM_COUNTER_SWITCH_RELAY_ERRORS, FM_SEVERITY_INFO},
    {FM_COUNTER_VL15_DROPPED, FM_SEVERITY_INFO},
    {FM_COUNTER_QP1_DROPPED, FM_SEVERITY_INFO},
};

struct growth {
    uint64_t amount[COUNT_OF(error_counters)];
    bool at_least[COUNT_OF(error_counters)]; /* the counter was reset, or reached its top */
    enum fm_severity severity;               /* unknown if nothing grew */
    unsigned stuck;                          /* counters that were at their top both times */
};

static struct growth growth_at(const struct diff *diff, const struct fm_port *port)
{
    struct growth growth = {0};
    const struct fm_port *before = diff_counterpart(diff, AFTER, port);
    if (!before || diff_node(diff, AFTER, port->node)->replaced)
        return growth;
    for (size_t i = 0; i < COUNT_OF(error_counters); i++) {
        struct fm_count is = fm_port_counter(port, error_counters[i].counter);
        struct fm_count was = is.value ? fm_port_counter(before, error_counters[i].counter) : is;
        struct count_growth grown = count_growth(was, is);
        if (!grown.known)
            continue;
        growth.amount[i] = grown.amount;
        growth.at_least[i] = grown.was_reset || is.saturated;
        growth.stuck += was.saturated && is.saturated;
        if (growth.amount[i] && error_counters[i].severity > growth.severity)
            growth.severity = error_counters[i].severity;
    }
    return growth;
}

static void append_growth(const struct diff *diff, const struct fm_port *port,
                          const struct growth *growth)
{
    const char *joint = "";
    fm_findings_append(diff->findings, "%s counted ", fm_port_label(port).text);
    for (size_t i = 0; i < COUNT_OF(error_counters); i++) {
        if (!growth->amount[i])
            continue;
        fm_findings_append(diff->findings, "%s%s +%ju%s", joint,
                           fm_counter_name(error_counters[i].counter), (uintmax_t)growth->amount[i],
                           growth->at_least[i] ? " or more" : "");
        joint = ", ";
    }
}

static void report_growth(const struct diff *diff, const struct fm_port *port,
                          const struct growth *near, const struct growth *far)
{
    enum fm_severity severity = near->severity;
    fm_findings_add(diff->findings, "errors-grew", severity, "%s", "");
    append_growth(diff, port, near);
    if (far->severity) {
        fm_findings_append(diff->findings, "; at the far end, ");
        append_growth(diff, port->peer, far);
    } else {
        fm_findings_append(diff->findings, " on the link to %s", fm_port_label(port->peer).text);
    }
    fm_findings_advise(diff->findings, "%s",
                       severity == FM_SEVERITY_INFO
                           ? "This alone is usually harmless."
                           : "Run 'fabricmap check' to see whether they still grow, and why.");
    diff_at_link(diff, AFTER, port);
}

void diff_report_errors(struct diff *diff)
{
    const struct fm_fabric *fabric = diff->fabric[AFTER];
    int64_t time = fm_fabric_time(fabric);
    if (time != FM_UNKNOWN && time < fm_fabric_time(diff->fabric[BEFORE])) {
        fm_findings_skip(diff->findings, "counters", "the new fabric was read before the old one");
        return;
    }
    size_t stuck = 0;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_link(fabric, port));) {
        struct growth near = growth_at(diff, port);
        struct growth far = growth_at(diff, port->peer);
        stuck += near.stuck + far.stuck;
        if (far.severity > near.severity)
            report_growth(diff, port->peer, &far, &near);
        else if (near.severity)
            report_growth(diff, port, &near, &far);
    }
    if (stuck)
        fm_findings_skip(diff->findings, "counters",
                         "%zu had already stopped at the top, where no growth shows", stuck);
}
