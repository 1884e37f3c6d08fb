/* Counters: each agent's ClassPortInfo, then the attributes that it offers for each port. */
#include "scan/sweeps.h"

#include <fabricmap/pma.h>

/* PortCountersExtended without its error counters. */
enum { TRAFFIC_COUNTERS_SIZE = 72 };

void counters_select_port(const struct job *job, uint8_t *data)
{
    fm_field_set(data, FM_PMA_PORT_SELECT, job->port->number);
}

void counters_select_all_ports(const struct job *job, uint8_t *data)
{
    (void)job;
    fm_field_set(data, FM_PMA_PORT_SELECT, FM_PMA_ALL_PORTS);
}

bool counters_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    if (fm_field_get(reply->data, FM_PMA_PORT_SELECT) != job->port->number)
        return false;
    scan_store(scan, job, reply);
    if (job->reading->attribute != FM_ATTR_PORT_COUNTERS &&
        job->reading->attribute != FM_ATTR_PORT_COUNTERS_EXTENDED)
        return true;
    port_set_counted_at(job->port, context_now_us(scan->context));
    if (scan->counted)
        scan->counted(scan, job);
    return true;
}

void counters_failed(struct scan *scan, const struct job *job)
{
    (void)scan;
    port_forget(job->port, job->reading->attribute);
}

static const struct reading basic = {.attribute = FM_ATTR_PORT_COUNTERS, OF_ONE_PORT};
static const struct reading traffic = {
    .attribute = FM_ATTR_PORT_COUNTERS_EXTENDED, .kept_bytes = TRAFFIC_COUNTERS_SIZE, OF_ONE_PORT};
static const struct reading extended = {.attribute = FM_ATTR_PORT_COUNTERS_EXTENDED, OF_ONE_PORT};

const struct reading *counters_reading(struct pma_offer offer, bool of_traffic)
{
    if (offer.extended_errors)
        return &extended;
    return of_traffic && offer.extended ? &traffic : &basic;
}

/* They tell a link that failed from a port that was never used. */
static void read_errors_of_down_port(struct scan *scan, const struct fm_port *port,
                                     struct pma_offer offer)
{
    static const struct reading narrow = {
        .attribute = FM_ATTR_PORT_COUNTERS, .optional = true, OF_ONE_PORT};
    static const struct reading wide = {
        .attribute = FM_ATTR_PORT_COUNTERS_EXTENDED, .optional = true, OF_ONE_PORT};
    if (scan->down_ports && port->number && port->node->type == FM_NODE_SWITCH)
        scan_read_port(scan, offer.extended_errors ? &wide : &narrow, port);
}

bool counters_are_wanted(const struct scan *scan, const struct fm_port *port)
{
    if (scan->options.idle_ports)
        return port->number || port->node->enhanced_port0 == 1;
    return port->number && fm_port_is_up(port);
}

static void read_port(struct scan *scan, const struct fm_port *port)
{
    struct pma_offer offer = pma_offer_of(port);
    /* In discovery, its PortInfo may be still to come, and will bring it here again. */
    if (!offer.known || (!scan->unrouted && !fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL)))
        return;
    if (!counters_are_wanted(scan, port)) {
        read_errors_of_down_port(scan, port, offer);
        return;
    }
    scan_read_port(scan, counters_reading(offer, false), port);
    if (!offer.extended_errors && offer.extended && scan->options.parts & FM_PART_TRAFFIC)
        scan_read_port(scan, &traffic, port);
    if (offer.fec)
        fec_read_port(scan, port);
}

static void read_ports_of(struct scan *scan, const struct fm_port *agent)
{
    fec_read_sum(scan, agent);
    read_port(scan, agent);
    for (unsigned number = 1; !agent->number && number <= agent->node->port_count; number++)
        read_port(scan, fm_node_port(agent->node, number));
}

static bool offer_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    if (scan_store(scan, job, reply))
        read_ports_of(scan, job->port);
    return true;
}

void sweep_counters(struct scan *scan, const struct fm_port *port)
{
    static const struct reading offer = {.attribute = FM_ATTR_PMA_CLASS_PORT_INFO,
                                         .answered = offer_answered};
    if (!(scan->options.parts & FM_PART_COUNTERS) || !scan_can_use_lids(scan))
        return;
    if (port != fm_port_end_port(port))
        read_port(scan, port);
    else if (pma_offer_of(port).known)
        read_ports_of(scan, port);
    else
        scan_read_port(scan, &offer, port);
}

void counters_forget(const struct fm_port *port)
{
    port_forget(port, FM_ATTR_PORT_COUNTERS);
    port_forget(port, FM_ATTR_PORT_COUNTERS_EXTENDED);
    port_forget(port, FM_ATTR_EXTENDED_SPEEDS_COUNTERS);
    port_set_counted_at(port, 0);
}

void counters_drop_ambiguous(struct scan *scan)
{
    struct lid_owners *owners = lid_owners_of(scan->fabric, NULL);
    if (!scan_allocated(scan, owners))
        return;

    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(scan->fabric, port));) {
        if (!fm_port_has_lid(port) || !owners->shared[port->lid] || !port_counted_at(port))
            continue;
        counters_forget(port);
        struct fm_gap gap = {port->node, fm_port_end_port(port), FM_ATTR_PORT_COUNTERS,
                             .cause = FM_ERROR_INPUT};
        scan_allocated(scan, fabric_add_gap(scan->fabric, gap));
    }
    free(owners);
}
