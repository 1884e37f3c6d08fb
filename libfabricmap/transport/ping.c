/* A server gets requests, which the engine never does, so it has an agent of its own. */
#include <fabricmap/ping.h>

#include "mad/header.h"
#include "transport/engine.h"

#include <errno.h>
#include <infiniband/umad.h>
#include <stdio.h>

enum { PING_CLASS = 0x32, STOP_CHECK_MS = 100 };

#define GSI_QKEY 0x80010000U

bool fm_ping(struct fm_context *context, const struct fm_address *to, uint32_t oui,
             struct fm_label *name, struct fm_error *error)
{
    struct fm_request request =
        FM_INIT(fm_request, .to = *to, .attribute = FM_ATTRIBUTE(PING_CLASS, 0), .vendor_oui = oui,
                .tries = 1);
    const struct fm_reply *reply = fm_query(context, &request, error);
    if (!reply)
        return false;
    *name = fm_label_format("%.*s", (int)reply->record_size, (const char *)reply->data);
    fm_text_clean(name->text);
    return true;
}

/* Turns a ping into its answer, in place. False if it is no ping. */
static bool make_answer(void *umad, int length, uint32_t oui, const char *name)
{
    uint8_t *mad = umad_get_mad(umad);
    size_t data = mad_data_offset(PING_CLASS);
    if (umad_status(umad) || length < (int)data || fm_field_get(mad, MAD_CLASS) != PING_CLASS ||
        fm_field_get(mad, MAD_METHOD) != FM_METHOD_GET || fm_field_get(mad, VENDOR_OUI) != oui)
        return false;
    fm_field_set(mad, MAD_METHOD, METHOD_RESPONSE | FM_METHOD_GET);
    fm_field_set(mad, MAD_STATUS, 0);
    memset(mad + data, 0, FM_MAD_SIZE - data);
    snprintf((char *)mad + data, FM_MAD_SIZE - data, "%s", name);
    /* The rest of the sender's address is already in place. */
    umad_get_mad_addr(umad)->qkey = htobe32(GSI_QKEY);
    return true;
}

static bool serve(struct fm_context *context, int descriptor, uint32_t oui, const char *name,
                  struct fm_error *error)
{
    uint8_t oui_bytes[3] = {(uint8_t)(oui >> 16), (uint8_t)(oui >> 8), (uint8_t)oui};
    long methods[16 / sizeof(long)] = {1L << FM_METHOD_GET};
    int agent = umad_register_oui(descriptor, PING_CLASS, 0, oui_bytes, methods);
    if (agent < 0)
        return fm_fail(error, FM_ERROR_LOCAL,
                       "cannot listen for pings; if another server has this port, use another OUI");
    if (context->options.trace)
        context->options.trace("ready to serve pings", false, context->options.trace_user);
    while (!context->stopped) {
        _Alignas(uint64_t) uint8_t umad[sizeof(ib_user_mad_t) + FM_MAD_SIZE] = {0};
        int length = FM_MAD_SIZE;
        errno = 0;
        int result = umad_recv(descriptor, umad, &length, STOP_CHECK_MS);
        if (result == -ETIMEDOUT || result == -EWOULDBLOCK || (result < 0 && errno == EINTR))
            continue;
        if (result < 0)
            return fm_fail_errno(error, FM_ERROR_LOCAL, -result, "cannot receive a ping");
        /* An answer that cannot be sent is a lost ping, which the client counts. */
        if (make_answer(umad, length, oui, name))
            umad_send(descriptor, agent, umad, FM_MAD_SIZE, 0, 0);
    }
    return true;
}

bool fm_ping_serve(struct fm_context *context, uint32_t oui, const char *name,
                   struct fm_error *error)
{
    const struct fm_local_port *port = fm_context_port(context);
    int descriptor = umad_open_port(port->device, (int)port->number);
    if (descriptor < 0)
        return fm_fail_errno(error, FM_ERROR_LOCAL, -descriptor, "cannot open %s port %u",
                             port->device, port->number);
    bool ok = serve(context, descriptor, oui, name, error);
    umad_close_port(descriptor);
    return ok;
}
