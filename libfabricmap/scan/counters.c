/* Counters: each agent's ClassPortInfo, then the attributes that it offers for each port. */
#include "model/pma.h"
#include "scan/sweeps.h"

/* The bytes that each attribute defines; keeping all 192 would double a large fabric's size. */
enum { CLASS_PORT_INFO_SIZE = 72, PORT_COUNTERS_SIZE = 44 };

enum { PORT_CAP2_PORT_INFO_EXTENDED = 0x2 };

static void select_port(const struct job *job, uint8_t *data)
{
    fm_field_set(data, FM_PMA_PORT_SELECT, job->port->number);
}

static bool counters_answered(struct scan *scan, const struct job *job,
                              const struct fm_reply *reply)
{
    if (fm_field_get(reply->data, FM_PMA_PORT_SELECT) != job->port->number)
        return false;
    scan_store(scan, job, reply);
    return true;
}

static const struct reading basic = {.attribute = FM_ATTR_PORT_COUNTERS,
                                     .kept_bytes = PORT_COUNTERS_SIZE,
                                     .fill = select_port,
                                     .answered = counters_answered};
static const struct reading extended = {.attribute = FM_ATTR_PORT_COUNTERS_EXTENDED,
                                        .fill = select_port,
                                        .answered = counters_answered};
static const struct reading fec = {.attribute = FM_ATTR_EXTENDED_SPEEDS_COUNTERS,
                                   .optional = true,
                                   .fill = select_port,
                                   .answered = counters_answered};

static bool fec_mode_answered(struct scan *scan, const struct job *job,
                              const struct fm_reply *reply)
{
    if (scan_store(scan, job, reply) && fec_layout_of(job->port) != FEC_UNKNOWN)
        scan_read_port(scan, &fec, job->port);
    return true;
}

static const struct reading fec_mode = {.attribute = FM_ATTR_PORT_INFO_EXTENDED,
                                        .optional = true,
                                        .prepare = scan_select_port,
                                        .answered = fec_mode_answered};

static bool reports_fec_mode(const struct fm_port *port)
{
    const uint8_t *info = fm_port_capabilities(port);
    return info && port->number && port->rate.speed >= FM_SPEED_FDR &&
           fm_field_get(info, FM_PORT_INFO_CAPABILITIES) & FM_PORT_CAP_HAS_MASK2 &&
           fm_field_get(info, FM_PORT_INFO_CAPABILITIES2) & PORT_CAP2_PORT_INFO_EXTENDED;
}

static bool is_wanted(const struct scan *scan, const struct fm_port *port)
{
    if (!fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL))
        return false;
    if (scan->options.idle_ports)
        return port->number || port->node->enhanced_port0 == 1;
    return port->number && fm_port_is_up(port);
}

static void read_port(struct scan *scan, const struct fm_port *port)
{
    struct pma_offer offer = pma_offer_of(port);
    if (!offer.known || !is_wanted(scan, port))
        return;
    if (!offer.extended_errors)
        scan_read_port(scan, &basic, port);
    if (offer.extended_errors || (offer.extended && scan->options.parts & FM_PART_TRAFFIC))
        scan_read_port(scan, &extended, port);
    if (offer.fec && reports_fec_mode(port))
        scan_read_port(scan, &fec_mode, port);
}

static bool offer_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    if (!scan_store(scan, job, reply))
        return true;
    read_port(scan, job->port);
    for (unsigned number = 1; !job->port->number && number <= job->node->port_count; number++)
        read_port(scan, fm_node_port(job->node, number));
    return true;
}

void sweep_counters(struct scan *scan, const struct fm_port *port)
{
    static const struct reading offer = {.attribute = FM_ATTR_PMA_CLASS_PORT_INFO,
                                         .kept_bytes = CLASS_PORT_INFO_SIZE,
                                         .answered = offer_answered};
    if (!(scan->options.parts & FM_PART_COUNTERS) || !scan_can_use_lids(scan))
        return;
    if (port == fm_port_end_port(port))
        scan_read_port(scan, &offer, port);
    else
        read_port(scan, port);
}
