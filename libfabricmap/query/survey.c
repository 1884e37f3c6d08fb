/* Reads counters from many agents at once, and from each one query after another. */
#include "query/survey.h"

#include "model/build.h"
#include "model/lids.h"
#include "model/pma.h"
#include "transport/submit.h"

enum { AGENTS_AT_ONCE = 2 * FM_MAX_WINDOW, ALL_PORTS = 255, TRIES = 2 * DEFAULT_TRIES };
/* After this many queries in a row, an agent is taken to be silent, and is asked no more. */
enum { SILENT_QUERIES = 2 };

enum step { OFFER, SUM, BASIC, EXTENDED, RECEIVE_DETAILS, DISCARD_DETAILS, STEP_COUNT };

static const struct {
    enum fm_attribute attribute;
    size_t kept_bytes;
} steps[STEP_COUNT] = {
    [OFFER] = {FM_ATTR_PMA_CLASS_PORT_INFO, 8},
    [SUM] = {FM_ATTR_PORT_COUNTERS, 44},
    [BASIC] = {FM_ATTR_PORT_COUNTERS, 44},
    [EXTENDED] = {FM_ATTR_PORT_COUNTERS_EXTENDED, FM_PMA_DATA_SIZE},
    [RECEIVE_DETAILS] = {ATTR_RECEIVE_ERROR_DETAILS, FM_SMP_DATA_SIZE},
    [DISCARD_DETAILS] = {ATTR_DISCARD_DETAILS, FM_SMP_DATA_SIZE},
};

struct sweep {
    struct fm_context *context;
    struct fm_fabric *fabric;
    struct fm_survey options;
    bool each_port;
    struct lid_owners *lids;
    const struct fm_port *last_agent;
    bool started_all;
    struct fm_error error; /* its kind is set once the sweep has failed */
};

struct visit {
    struct sweep *sweep;
    const struct fm_port *port; /* NULL when the agent is done */
    enum step step;
    unsigned unanswered;
};

bool survey_has_node(const struct fm_survey *survey, const struct fm_node *node)
{
    return (!survey->node || survey->node == node) &&
           (!survey->node_types || survey->node_types >> node->type & 1);
}

bool survey_has_port(const struct fm_port *port)
{
    return port && fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL) &&
           (port->number || port->node->enhanced_port0 == 1);
}

bool survey_can_select_all(const struct fm_port *port)
{
    const uint8_t *offer =
        fm_port_attribute(fm_port_end_port(port), FM_ATTR_PMA_CLASS_PORT_INFO, NULL);
    return offer && fm_field_get(offer, FM_CLASS_PORT_INFO_CAPABILITIES) & FM_PMA_CAP_ALL_PORTS;
}

struct fm_address survey_address(const struct fm_port *port)
{
    const uint8_t *path = fm_port_attribute(fm_port_end_port(port), FM_ATTR_PATH_RECORD, NULL);
    return (struct fm_address){.lid = (uint16_t)port->lid,
                               .sl = path ? (uint8_t)fm_field_get(path, FM_PATH_RECORD_SL) : 0};
}

static bool needs_step(const struct visit *visit)
{
    const struct fm_survey *options = &visit->sweep->options;
    const struct fm_port *port = visit->port;
    struct pma_offer offer = pma_offer_of(port);
    bool errors = !options->traffic_only;
    switch (visit->step) {
    case SUM:
        return errors && !visit->sweep->each_port && !port->number && !offer.extended_errors &&
               survey_can_select_all(port);
    case BASIC:
        return survey_has_port(port) && (errors ? !offer.extended_errors : !offer.extended);
    case EXTENDED:
        return survey_has_port(port) && offer.extended &&
               (options->traffic || !errors || offer.extended_errors);
    case RECEIVE_DETAILS:
        return errors && options->details && fm_port_counter(port, FM_COUNTER_RECEIVE_ERRORS).value;
    default:
        return errors && options->details &&
               fm_port_counter(port, FM_COUNTER_TRANSMIT_DISCARDS).value;
    }
}

static void leave_port(struct visit *visit)
{
    const struct fm_node *node = visit->port->node;
    visit->port =
        node->type == FM_NODE_SWITCH ? fm_node_port(node, visit->port->number + 1U) : NULL;
    visit->step = SUM;
}

static void next_step(struct visit *visit)
{
    do {
        if (visit->step + 1 == STEP_COUNT)
            leave_port(visit);
        visit->step++;
    } while (visit->port && !needs_step(visit));
}

static void next_agent(struct visit *visit)
{
    struct sweep *sweep = visit->sweep;
    while (!visit->port && !sweep->started_all) {
        const struct fm_port *port = fm_fabric_next_port(sweep->fabric, sweep->last_agent);
        sweep->last_agent = port;
        sweep->started_all = !port;
        if (port && port == fm_port_end_port(port) &&
            survey_has_node(&sweep->options, port->node) &&
            (!port->number || survey_has_port(port)))
            *visit = (struct visit){.sweep = sweep, .port = port, .step = OFFER};
    }
}

/* A port gets one gap, for the first of its counter attributes that fails. */
static void note_failure(struct visit *visit, enum fm_error_kind cause, uint16_t status)
{
    struct sweep *sweep = visit->sweep;
    struct fm_gap gap = {visit->port->node, visit->port, steps[visit->step].attribute, cause,
                         .mad_status = status};
    if (!fabric_add_gap(sweep->fabric, gap))
        fm_fail_memory(&sweep->error);
    if (visit->step == SUM)
        visit->port = NULL;
    else if (visit->step == BASIC || visit->step == EXTENDED)
        visit->step = STEP_COUNT - 1;
}

static bool has_errors(const uint8_t *counters)
{
    return fm_field_get(counters, FM_FIELD(4, 0, 64)) ||
           fm_field_get(counters, FM_FIELD(12, 0, 48)) ||
           fm_field_get(counters, FM_FIELD(19, 0, 40)) ||
           fm_field_get(counters, FM_FIELD(40, 0, 32));
}

static unsigned selected_port(const struct visit *visit)
{
    return visit->step == SUM ? ALL_PORTS : visit->port->number;
}

static void note_reply(struct visit *visit, const uint8_t *data)
{
    struct sweep *sweep = visit->sweep;
    enum fm_attribute attribute = steps[visit->step].attribute;
    size_t length = steps[visit->step].kept_bytes;
    bool stored = true;
    if (visit->step != OFFER && fm_field_get(data, FM_PMA_PORT_SELECT) != selected_port(visit))
        note_failure(visit, FM_ERROR_BAD_REPLY, 0);
    else if (visit->step != SUM)
        stored = port_store(sweep->fabric, visit->port, attribute, data, length);
    else if (has_errors(data))
        stored = node_store(sweep->fabric, visit->port->node, attribute, data, length);
    else
        visit->port = NULL;
    if (!stored)
        fm_fail_memory(&sweep->error);
}

static void proceed(struct visit *visit);

static void handle(const struct fm_reply *reply, const struct fm_error *error, void *user)
{
    struct visit *visit = user;
    visit->unanswered = error && error->kind == FM_ERROR_NO_ANSWER ? visit->unanswered + 1 : 0;
    if (!error)
        note_reply(visit, reply->data);
    else if (error->kind == FM_ERROR_LOCAL || error->kind == FM_ERROR_STOPPED)
        visit->sweep->error = *error;
    else if (visit->step != SUM || error->kind != FM_ERROR_REFUSED)
        note_failure(visit, error->kind, error->mad_status);
    proceed(visit);
}

static void ask(struct visit *visit)
{
    uint8_t data[2] = {0};
    if (visit->step != OFFER)
        fm_field_set(data, FM_PMA_PORT_SELECT, selected_port(visit));
    struct fm_request request =
        FM_INIT(fm_request, .to = survey_address(visit->port),
                .attribute = steps[visit->step].attribute, .data = data, .data_length = sizeof data,
                .tries = visit->unanswered ? DEFAULT_TRIES : TRIES);
    fm_submit(visit->sweep->context, &request, handle, visit, &visit->sweep->error);
}

/* Sends the next query of this agent or, when it is done, of one that has not been started. */
static void proceed(struct visit *visit)
{
    const struct sweep *sweep = visit->sweep;
    while (!sweep->error.kind) {
        if (visit->port)
            next_step(visit);
        next_agent(visit);
        if (!visit->port)
            return;
        /* Where two ports have one LID, nobody knows which of them answers. */
        if (!fm_port_has_lid(visit->port) || sweep->lids->shared[visit->port->lid]) {
            note_failure(visit, FM_ERROR_INPUT, 0);
        } else if (visit->unanswered >= SILENT_QUERIES) {
            note_failure(visit, FM_ERROR_NO_ANSWER, 0);
        } else {
            ask(visit);
            return;
        }
    }
}

/* A snapshot brings counters of its own. */
static void forget_counters(const struct fm_fabric *fabric)
{
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        node_forget(port->node, steps[SUM].attribute);
        for (enum step step = 0; step < STEP_COUNT; step++)
            port_forget(port, steps[step].attribute);
    }
}

static bool run(struct sweep *sweep, const struct fm_survey *survey, struct fm_error *error)
{
    sized_copy(&sweep->options, sizeof sweep->options, survey);
    if (!(fm_fabric_parts(sweep->fabric) & FM_PART_PORT_INFO))
        return fm_fail(error, FM_ERROR_INPUT,
                       "a topology file does not say which ports a node has; give a cache or a "
                       "snapshot");
    if (!local_port_check(fm_context_port(sweep->context), true, error) ||
        !(sweep->lids = lid_owners_of(sweep->fabric, error)))
        return false;
    forget_counters(sweep->fabric);
    struct visit visits[AGENTS_AT_ONCE];
    for (size_t i = 0; i < COUNT_OF(visits); i++) {
        visits[i] = (struct visit){.sweep = sweep};
        proceed(&visits[i]);
    }
    /* Every failure also reaches the handler. */
    fm_wait(sweep->context, NULL);
    free(sweep->lids);
    fabric_tidy_gaps(sweep->fabric);
    if (sweep->error.kind && error)
        *error = sweep->error;
    return !sweep->error.kind;
}

bool fm_survey_read(struct fm_context *context, struct fm_fabric *fabric,
                    const struct fm_survey *survey, struct fm_error *error)
{
    return run(&(struct sweep){.context = context, .fabric = fabric}, survey, error);
}

bool survey_read_each_port(struct fm_context *context, struct fm_fabric *fabric,
                           const struct fm_survey *survey, struct fm_error *error)
{
    return run(&(struct sweep){.context = context, .fabric = fabric, .each_port = true}, survey,
               error);
}
