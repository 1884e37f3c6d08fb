/* Resets the error or the data counters of the ports that a survey read. */
#include "model/survey.h"
#include "scan/scan.h"

#include <fabricmap/pma.h>

/* Selections for fm_pma_reset. None has QP1Dropped, which a survey does not report. */
enum {
    BASIC_ERRORS = 0x0fff,
    BASIC_TRAFFIC = 0xf000,
    BASIC_WAIT = 1 << 16,
    EXTENDED_TRAFFIC = 0x0f,
    EXTENDED_CASTS = 0xf0,
    EXTENDED_ERRORS = 0x0fff << 16,
    EXTENDED_WAIT = 0x1000 << 16,
    RECEIVE_DETAILS = 0x3f,
    DISCARD_DETAILS = 0x0f,
};

struct port_set {
    uint8_t numbers[FM_MAX_PORT + 1];
    size_t count;
};

static bool was_read(const struct fm_port *port)
{
    return fm_port_attribute(port, FM_ATTR_PORT_COUNTERS, NULL) ||
           fm_port_attribute(port, FM_ATTR_PORT_COUNTERS_EXTENDED, NULL);
}

/* Never "all ports" on an adapter, whose other port may be in another fabric. */
static struct port_set ports_of(const struct fm_port *agent, bool has_gaps)
{
    if (!agent->number && !has_gaps && pma_offer_of(agent).all_ports)
        return (struct port_set){{FM_PMA_ALL_PORTS}, 1};
    struct port_set ports = {0};
    unsigned last = agent->number ? agent->number : agent->node->port_count;
    for (unsigned number = agent->number; number <= last; number++)
        if (was_read(fm_node_port(agent->node, number)))
            ports.numbers[ports.count++] = (uint8_t)number;
    return ports;
}

static bool clear_agent(struct fm_context *context, const struct fm_survey *survey,
                        const struct fm_port *agent, const struct port_set *ports,
                        struct fm_error *error)
{
    struct pma_offer offer = pma_offer_of(agent);
    const struct {
        enum fm_attribute attribute;
        bool optional;
        uint64_t errors, traffic;
    } resets[] = {
        {FM_ATTR_PORT_COUNTERS, false, BASIC_ERRORS | (offer.transmit_wait ? BASIC_WAIT : 0),
         BASIC_TRAFFIC},
        {FM_ATTR_PORT_COUNTERS_EXTENDED, false,
         offer.extended_errors ? EXTENDED_ERRORS | (offer.transmit_wait ? EXTENDED_WAIT : 0) : 0,
         offer.extended ? EXTENDED_TRAFFIC | (offer.casts ? EXTENDED_CASTS : 0) : 0},
        {ATTR_RECEIVE_ERROR_DETAILS, true, survey->details ? RECEIVE_DETAILS : 0, 0},
        {ATTR_DISCARD_DETAILS, true, survey->details ? DISCARD_DETAILS : 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(resets); i++) {
        uint64_t selection = (survey->clear_errors ? resets[i].errors : 0) |
                             (survey->clear_traffic ? resets[i].traffic : 0);
        struct fm_pma pma =
            FM_INIT(fm_pma, .to = port_address(context, agent), .attribute = resets[i].attribute,
                    .dump_flags = offer.extended_errors ? FM_DUMP_ERRORS : 0);
        if (!selection ||
            fm_pma_reset(context, &pma, ports->numbers, ports->count, selection, error))
            continue;
        if (!resets[i].optional || error->kind != FM_ERROR_REFUSED)
            return fm_fail_while(error, "clearing the counters of %s", agent->node->name);
    }
    return true;
}

bool fm_survey_clear(struct fm_context *context, const struct fm_fabric *fabric,
                     const struct fm_survey *survey, struct fm_error *error)
{
    struct fm_survey options;
    sized_copy(&options, sizeof options, survey);
    bool *has_gaps = calloc(fm_fabric_node_count(fabric), sizeof *has_gaps);
    if (!has_gaps)
        return fm_fail_memory(error);
    for (size_t i = 0; i < fm_fabric_gap_count(fabric); i++)
        if (fm_fabric_gap(fabric, i)->attribute != FM_ATTR_NODE_INFO)
            has_gaps[fm_fabric_gap(fabric, i)->node->index] = true;

    bool ok = true;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        if (port != fm_port_end_port(port) || !survey_has_node(&options, port->node))
            continue;
        struct port_set ports = ports_of(port, has_gaps[port->node->index]);
        struct fm_error why;
        if (!ports.count || clear_agent(context, &options, port, &ports, &why))
            continue;
        if (ok && error)
            *error = why;
        ok = false;
    }
    free(has_gaps);
    return ok;
}
