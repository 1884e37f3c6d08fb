/*
 * FEC counters. Their layout depends on the port's FEC mode, which takes an SMP to learn. A scan
 * that wants only lost blocks reads them first, and the mode only where there are any.
 */
#include "scan/sweeps.h"

#include <fabricmap/pma.h>

static const struct reading counters = {
    .attribute = FM_ATTR_EXTENDED_SPEEDS_COUNTERS, .optional = true, OF_ONE_PORT};

static bool mode_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    if (scan_store(scan, job, reply) && port_has_fec_counters(job->port))
        scan_read_port(scan, &counters, job->port);
    return true;
}

/* Discovery reads both ends, so that a snapshot does not depend on which of them came first. */
static bool knows_mode(const struct scan *scan, const struct fm_port *port)
{
    return (scan->unrouted || fm_port_attribute(port, FM_ATTR_PORT_INFO_EXTENDED, NULL)) &&
           port_has_fec_counters(port);
}

/* The far end may have told it while this job was waiting. */
static bool prepare_mode(struct scan *scan, const struct job *job, struct fm_request *request)
{
    if (!knows_mode(scan, job->port))
        return scan_select_port(scan, job, request);
    scan_read_port(scan, &counters, job->port);
    return false;
}

static const struct reading mode = {.attribute = FM_ATTR_PORT_INFO_EXTENDED,
                                    .optional = true,
                                    .prepare = prepare_mode,
                                    .answered = mode_answered,
                                    .failed = counters_failed};

static bool losses_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    if (fm_field_get(reply->data, FM_PMA_PORT_SELECT) != job->port->number)
        return false;
    if (fec_may_show_losses(reply->data))
        scan_read_port(scan, &mode, job->port);
    return true;
}

static const struct reading losses = {.attribute = FM_ATTR_EXTENDED_SPEEDS_COUNTERS,
                                      .optional = true,
                                      .fill = counters_select_port,
                                      .answered = losses_answered};

/* A topology file has no capabilities, so its ports are simply asked. */
static bool may_report_mode(const struct fm_port *port)
{
    const uint8_t *info = fm_port_capabilities(port);
    return port->number && port->rate.speed >= FM_SPEED_FDR &&
           (!info || offers_port_info_extended(info));
}

/* A sum has one layout, and only from HDR on is a port sure to use that of Reed-Solomon FEC. */
static bool is_in_sum(const struct fm_port *port)
{
    return port->rate.speed >= FM_SPEED_HDR;
}

void fec_read_port(struct scan *scan, const struct fm_port *port)
{
    if (scan->options.only_fec_losses) {
        if (may_report_mode(port) && !(state_of(scan, port->node)->fec_summed && is_in_sum(port)))
            scan_read_port(scan, &losses, port);
    } else if (knows_mode(scan, port)) {
        scan_read_port(scan, &counters, port);
    } else if (!fm_port_attribute(port, FM_ATTR_PORT_INFO_EXTENDED, NULL) &&
               may_report_mode(port)) {
        scan_read_port(scan, &mode, port);
    }
}

/* A port whose PortInfo is still to come has no rate, and is read when that arrives. */
static void read_summed_ports(struct scan *scan, const struct job *job)
{
    state_of(scan, job->node)->fec_summed = false;
    for (unsigned number = 1; number <= job->node->port_count; number++) {
        const struct fm_port *port = fm_node_port(job->node, number);
        if (is_in_sum(port) && counters_are_wanted(scan, port))
            fec_read_port(scan, port);
    }
}

/* Such links correct errors all the time, so a switch that gives only zeros has not summed. */
static bool sum_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    if (fm_field_get(reply->data, FM_PMA_PORT_SELECT) != FM_PMA_ALL_PORTS ||
        fec_may_show_losses(reply->data) || !fec_shows_reed_solomon_at_work(reply->data))
        read_summed_ports(scan, job);
    return true;
}

void fec_read_sum(struct scan *scan, const struct fm_port *agent)
{
    static const struct reading sum = {.attribute = FM_ATTR_EXTENDED_SPEEDS_COUNTERS,
                                       .extra = true,
                                       .fill = counters_select_all_ports,
                                       .answered = sum_answered,
                                       .failed = read_summed_ports};
    struct pma_offer offer = pma_offer_of(agent);
    if (!scan->options.only_fec_losses || agent->number || !offer.fec || !offer.all_ports)
        return;
    state_of(scan, agent->node)->fec_summed = true;
    scan_read_port(scan, &sum, agent);
}
