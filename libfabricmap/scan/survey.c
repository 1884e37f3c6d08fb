/* The counters that ibqueryerrors wants: a switch's sum first, and its ports only if need be. */
#include "scan/survey.h"

#include "scan/sweeps.h"

#include <fabricmap/pma.h>

struct survey {
    struct scan scan;
    struct fm_survey options;
    bool each_port;
};

/* The next surveyed port of the same agent. Only a switch's agent has more than one. */
static const struct fm_port *port_after(const struct fm_port *port)
{
    do
        port =
            port->node->type == FM_NODE_SWITCH ? fm_node_port(port->node, port->number + 1U) : NULL;
    while (port && !survey_has_port(port));
    return port;
}

static const struct fm_port *first_port(const struct fm_port *agent)
{
    return survey_has_port(agent) ? agent : port_after(agent);
}

static void read_ports_from(struct scan *scan, const struct fm_port *port)
{
    bool traffic_only = ((struct survey *)scan)->options.traffic_only;
    for (; port; port = port_after(port))
        scan_read_port(scan, counters_reading(pma_offer_of(port), traffic_only), port);
}

/* One attribute after another, so that a port that fails has one gap, and is not reset. */
static void read_more(struct scan *scan, const struct job *job)
{
    static const struct reading receive_details = {.attribute = ATTR_RECEIVE_ERROR_DETAILS,
                                                   .fill = counters_select_port,
                                                   .answered = counters_answered};
    static const struct reading discard_details = {.attribute = ATTR_DISCARD_DETAILS,
                                                   .fill = counters_select_port,
                                                   .answered = counters_answered};
    const struct fm_survey *options = &((struct survey *)scan)->options;
    const struct fm_port *port = job->port;
    struct pma_offer offer = pma_offer_of(port);
    if (job->reading->attribute == FM_ATTR_PORT_COUNTERS && options->traffic && offer.extended) {
        scan_read_port(scan, counters_reading(offer, true), port);
    } else if (options->details && !options->traffic_only) {
        if (fm_port_counter(port, FM_COUNTER_RECEIVE_ERRORS).value)
            scan_read_port(scan, &receive_details, port);
        if (fm_port_counter(port, FM_COUNTER_TRANSMIT_DISCARDS).value)
            scan_read_port(scan, &discard_details, port);
    }
}

static bool has_errors(const uint8_t *counters, bool wide)
{
    FOR_EACH_COUNTER (counter) {
        const struct counter_facts *facts = counter_facts(counter);
        if (survey_has_error(counter) &&
            fm_field_get(counters, wide ? FM_FIELD(facts->extended, 0, 64) : facts->basic))
            return true;
    }
    return false;
}

static bool sum_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    if (fm_field_get(reply->data, FM_PMA_PORT_SELECT) != FM_PMA_ALL_PORTS)
        return false;
    /* A narrow sum stops at its top, and the report shows it so. A wide one is that of the ports.
     */
    bool wide = job->reading->attribute == FM_ATTR_PORT_COUNTERS_EXTENDED;
    if (has_errors(reply->data, wide) && (wide || scan_store(scan, job, reply)))
        read_ports_from(scan, first_port(job->port));
    return true;
}

static void sum_failed(struct scan *scan, const struct job *job)
{
    if (job->cause == FM_ERROR_REFUSED)
        read_ports_from(scan, first_port(job->port));
}

#define OF_ALL_PORTS                                                                               \
    .of_node = true, .optional = true, .fill = counters_select_all_ports,                          \
    .answered = sum_answered, .failed = sum_failed

static bool offer_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    static const struct reading sum = {.attribute = FM_ATTR_PORT_COUNTERS, OF_ALL_PORTS};
    static const struct reading wide_sum = {.attribute = FM_ATTR_PORT_COUNTERS_EXTENDED,
                                            OF_ALL_PORTS};
    const struct survey *survey = (struct survey *)scan;
    scan_store(scan, job, reply);
    struct pma_offer offer = pma_offer_of(job->port);
    if (!job->port->number && offer.all_ports && !survey->each_port &&
        !survey->options.traffic_only)
        scan_read_port(scan, offer.extended_errors ? &wide_sum : &sum, job->port);
    else
        read_ports_from(scan, first_port(job->port));
    return true;
}

static bool trial_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    if (!counters_answered(scan, job, reply))
        return false;
    read_ports_from(scan, port_after(job->port));
    return true;
}

static void trial_failed(struct scan *scan, const struct job *job)
{
    struct fm_gap gap = {job->node, port_after(job->port), FM_ATTR_PORT_COUNTERS,
                         .cause = job->cause};
    if (job->cause != FM_ERROR_NO_ANSWER)
        read_ports_from(scan, gap.port);
    for (; job->cause == FM_ERROR_NO_ANSWER && gap.port; gap.port = port_after(gap.port))
        scan_allocated(scan, fabric_add_gap(scan->fabric, gap));
}

/* Every agent has PortCounters. One port shows whether this one answers at all. */
static void offer_failed(struct scan *scan, const struct job *job)
{
    static const struct reading trial = {.attribute = FM_ATTR_PORT_COUNTERS,
                                         .fill = counters_select_port,
                                         .answered = trial_answered,
                                         .failed = trial_failed};
    if (first_port(job->port))
        scan_read_port(scan, &trial, first_port(job->port));
}

bool survey_read(struct fm_context *context, struct fm_fabric *fabric,
                 const struct fm_survey *options, bool of_a_trace, struct fm_error *error)
{
    static const struct reading offer = {.attribute = FM_ATTR_PMA_CLASS_PORT_INFO,
                                         .answered = offer_answered,
                                         .failed = offer_failed};
    struct survey survey = {.scan = {.context = context,
                                     .fabric = fabric,
                                     .unrouted = true,
                                     .asks_no_paths = !of_a_trace,
                                     .counted = read_more},
                            .each_port = of_a_trace};
    struct scan *scan = &survey.scan;
    sized_copy(&survey.options, sizeof survey.options, options);
    if (!(fm_fabric_parts(fabric) & FM_PART_PORT_INFO))
        return fm_fail(error, FM_ERROR_INPUT,
                       "a topology file does not say which ports a node has; give a cache or a "
                       "snapshot");
    if (!local_port_check(fm_context_port(context), true, error) ||
        !(scan->lids = lid_owners_of(fabric, error)))
        return false;
    scan_begin(scan);
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        /* A snapshot brings counters of its own. */
        counters_forget(port);
        node_forget(port->node, FM_ATTR_PORT_COUNTERS);
        port_forget(port, FM_ATTR_PMA_CLASS_PORT_INFO);
        port_forget(port, ATTR_RECEIVE_ERROR_DETAILS);
        port_forget(port, ATTR_DISCARD_DETAILS);
        if (port == fm_port_end_port(port) && survey_has_node(&survey.options, port->node) &&
            (!port->number || survey_has_port(port)))
            scan_read_port(scan, &offer, port);
    }
    scan_run_to_end(scan);
    return scan_end(scan, error);
}

bool fm_survey_read(struct fm_context *context, struct fm_fabric *fabric,
                    const struct fm_survey *survey, struct fm_error *error)
{
    return survey_read(context, fabric, survey, false, error);
}
