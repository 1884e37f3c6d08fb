/* Opening and closing a context, and the plain ways to submit. */
#include "base/memory.h"
#include "transport/engine.h"
#include "transport/pkeys.h"

#include <private/remedy.h>

enum { DEFAULT_TIMEOUT_MS = 1000, DEFAULT_SMP_WINDOW = 8, DEFAULT_GMP_WINDOW = 64 };

static bool complete_options(struct fm_options *options, const struct fm_options *given,
                             struct fm_error *error)
{
    sized_copy(options, sizeof *options, given);
    options->device[sizeof options->device - 1] = '\0';
    if (!options->timeout_ms)
        options->timeout_ms = DEFAULT_TIMEOUT_MS;
    if (!options->smp_window)
        options->smp_window = DEFAULT_SMP_WINDOW;
    if (!options->gmp_window)
        options->gmp_window = DEFAULT_GMP_WINDOW;
    if (options->smp_window > FM_MAX_WINDOW || options->gmp_window > FM_MAX_WINDOW)
        return fm_fail(error, FM_ERROR_INPUT, "at most %d MADs may be in flight", FM_MAX_WINDOW);
    return options->timeout_ms <= INT32_MAX ||
           fm_fail(error, FM_ERROR_INPUT, "the timeout is too long");
}

struct fm_context *context_on_wire(struct wire *wire, const struct fm_options *options,
                                   struct fm_error *error)
{
    struct fm_context *context = calloc(1, sizeof *context);
    if (!context)
        fm_fail_memory(error);
    if (!context || !complete_options(&context->options, options, error) ||
        !port_keys_load(&context->vs_keys, context->options.vs_key_file, error) ||
        !m_keys_load(&context->m_keys, context->options.m_key_file, error)) {
        wire->close(wire);
        if (context)
            free(context->vs_keys.sorted.items);
        free(context);
        return NULL;
    }
    context->wire = wire;
    context->lanes[SMP_LANE].window = context->options.smp_window;
    context->lanes[GMP_LANE].window = context->options.gmp_window;
    return context;
}

struct fm_context *fm_context_open(const struct fm_options *options, struct fm_error *error)
{
    struct fm_options completed;
    if (!complete_options(&completed, options, error))
        return NULL;
    struct wire *wire = umad_wire_open(&completed, error);
    return wire ? context_on_wire(wire, &completed, error) : NULL;
}

void fm_context_close(struct fm_context *context)
{
    if (!context)
        return;
    fm_context_stop(context);
    fm_wait(context, NULL);
    queue_free_targets(context);
    context->wire->close(context->wire);
    free(context->vs_keys.sorted.items);
    m_keys_free(&context->m_keys);
    free(context->last_mad);
    free(context);
}

const struct fm_options *fm_context_options(const struct fm_context *context)
{
    return &context->options;
}

const struct fm_local_port *fm_context_port(const struct fm_context *context)
{
    return &context->wire->port;
}

const struct fm_statistics *fm_context_statistics(const struct fm_context *context)
{
    return &context->statistics;
}

void fm_context_stop(struct fm_context *context)
{
    context->stopped = true;
}

void fm_context_set_deadline(struct fm_context *context, uint64_t milliseconds)
{
    bool reachable = milliseconds && milliseconds < INT64_MAX / 2000;
    context->deadline = reachable ? context_now_us(context) + (int64_t)milliseconds * 1000 : 0;
    context->stopped = false;
}

int64_t context_now_us(const struct fm_context *context)
{
    return context->wire->now_us(context->wire);
}

void context_update_port(struct fm_context *context, const uint8_t *port_info)
{
    struct fm_local_port *port = &context->wire->port;
    port->lid = (uint16_t)fm_field_get(port_info, FM_PORT_INFO_LID);
    port->sm_lid = (uint16_t)fm_field_get(port_info, FM_PORT_INFO_SM_LID);
    port->state = (uint8_t)fm_field_get(port_info, FM_PORT_INFO_STATE);
    port->physical_state = (uint8_t)fm_field_get(port_info, FM_PORT_INFO_PHYSICAL_STATE);
}

void context_reload_m_keys(struct fm_context *context)
{
    m_keys_load(&context->m_keys, context->m_keys.path, NULL);
}

struct destinations *context_destinations(struct fm_context *context)
{
    return &context->destinations;
}

bool local_port_check(const struct fm_local_port *port, bool needs_lid, struct fm_error *error)
{
    if (port->number && port->physical_state != FM_PHYSICAL_LINK_UP &&
        port->physical_state != FM_PHYSICAL_ERROR_RECOVERY) {
        const char *state = fm_physical_state_name(port->physical_state);
        return fm_fail(error, FM_ERROR_LOCAL,
                       "%s port %u is down (%s); check its cable and the switch port, or choose "
                       "another port",
                       port->device, port->number, state ? state : "state unknown") ||
               error_set_remedy(error, REMEDY_OTHER_PORT);
    }
    if (needs_lid && (port->state == FM_PORT_INIT || !port->lid || port->lid > FM_MAX_UNICAST_LID))
        return fm_fail(error, FM_ERROR_LOCAL,
                       "no subnet manager has set up %s port %u, so LIDs do not work; start one "
                       "(such as opensm), or use directed routes",
                       port->device, port->number);
    return true;
}

bool fm_submit(struct fm_context *context, const struct fm_request *request,
               fm_reply_handler *handler, void *user, struct fm_error *error)
{
    uint8_t mad[FM_MAD_SIZE];
    if (!fm_mad_build(request, 0, 0, mad, error))
        return false;
    struct submission submission = {.handler = handler, .user = user};
    sized_copy(&submission.request, sizeof submission.request, request);
    return engine_submit(context, &submission, error);
}

struct query {
    struct fm_context *context;
    struct fm_error error;
    bool answered;
};

static void keep_reply(const struct fm_reply *reply, const struct fm_error *error, void *user)
{
    struct query *query = user;
    if (error) {
        query->error = *error;
        return;
    }
    uint8_t *mad = malloc(reply->mad_length);
    if (!mad) {
        fm_fail_memory(&query->error);
        return;
    }
    struct fm_context *context = query->context;
    free(context->last_mad);
    context->last_mad = memcpy(mad, reply->mad, reply->mad_length);
    context->last_reply = *reply;
    context->last_reply.mad = mad;
    context->last_reply.data = mad + (reply->data - reply->mad);
    query->answered = true;
}

const struct fm_reply *fm_query(struct fm_context *context, const struct fm_request *request,
                                struct fm_error *error)
{
    if (context->running) {
        fm_fail(error, FM_ERROR_INPUT, "a reply handler may not query");
        return NULL;
    }
    struct query query = {.context = context};
    if (!fm_submit(context, request, keep_reply, &query, error))
        return NULL;
    fm_wait(context, NULL);
    if (query.answered)
        return &context->last_reply;
    /* Blame the far end only if this end could have reached it. */
    if (query.error.kind == FM_ERROR_NO_ANSWER && (request->to.lid || request->to.route.hops))
        local_port_check(fm_context_port(context), request->to.lid, &query.error);
    /* Every port may talk to the SM's, unless another partition was chosen. */
    bool of_sa = FM_ATTRIBUTE_CLASS(request->attribute) == FM_CLASS_SA;
    if (query.error.kind == FM_ERROR_NO_ANSWER && lane_for(request->attribute) == GMP_LANE &&
        (!of_sa || context->options.has_pkey_index))
        pkey_explain_silence(context, &query.error);
    if (error)
        *error = query.error;
    return NULL;
}
