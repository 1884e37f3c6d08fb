/* The wire of a scripted fabric: its clock, its timeouts and its counts. */
#include "mad/header.h"
#include "support/scripted_fabric.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct delivery {
    int64_t due_us;
    bool timed_out;
    bool in_flight; /* false for a reply that nobody waits for any more */
    bool is_smp;
    const struct scripted_node *capped_node;
    size_t length;
    uint8_t *mad; /* in the same allocation */
};

static void schedule(struct scripted_fabric *fabric, struct delivery details, const uint8_t *mad)
{
    struct delivery *delivery = malloc(sizeof details + details.length);
    if (!delivery || !ARRAY_PUSH(fabric->pending, delivery))
        abort();
    *delivery = details;
    delivery->mad = (uint8_t *)(delivery + 1);
    memcpy(delivery->mad, mad, details.length);
}

static void count_in_flight(struct scripted_fabric *fabric, const struct delivery *newest)
{
    unsigned same_kind = 0;
    unsigned same_node = 0;
    for (size_t i = 0; i < fabric->pending.count; i++) {
        const struct delivery *other = fabric->pending.items[i];
        same_kind += other->in_flight && other->is_smp == newest->is_smp;
        same_node += other->in_flight && other->capped_node == newest->capped_node;
    }
    unsigned *peak = newest->is_smp ? &fabric->peak_smps : &fabric->peak_gmps;
    *peak = MAX(*peak, same_kind);
    if (newest->capped_node)
        fabric->peak_smps_at_node = MAX(fabric->peak_smps_at_node, same_node);
}

static void deliver_later(struct scripted_fabric *fabric, const struct exchange *exchange)
{
    int64_t timeout_us = exchange->timeout_ms * INT64_C(1000);
    bool timed_out = exchange->lost || exchange->delay_us > timeout_us;
    bool is_smp = FM_ATTRIBUTE_CLASS(exchange->attribute) == FM_CLASS_SMP;
    bool capped = is_smp && exchange->entry && exchange->attribute != FM_ATTR_NODE_INFO;
    struct delivery first = {
        .due_us = fabric->now_us + (timed_out ? timeout_us : exchange->delay_us),
        .timed_out = timed_out,
        .in_flight = true,
        .is_smp = is_smp,
        .capped_node = capped ? exchange->entry->node : NULL,
        .length = timed_out ? COMMON_HEADER_SIZE : exchange->length,
    };
    schedule(fabric, first, timed_out ? exchange->request : exchange->reply);
    count_in_flight(fabric, &first);
    if (exchange->twice || (timed_out && exchange->after_time))
        schedule(fabric,
                 (struct delivery){.due_us = fabric->now_us + exchange->delay_us + 1,
                                   .length = exchange->length},
                 exchange->reply);
}

static bool send_mad(struct wire *wire, const struct envelope *envelope, const uint8_t *mad,
                     unsigned timeout_ms, struct fm_error *error)
{
    struct scripted_fabric *fabric = (struct scripted_fabric *)wire;
    if (fabric->unplugged)
        return fm_fail(error, FM_ERROR_LOCAL, "the device is gone");
    /* The kernel takes a timeout of 0 to mean that no reply is expected. */
    assert_true(timeout_ms > 0);
    fabric->sent++;
    fabric->sets += fm_field_get(mad, MAD_METHOD) == FM_METHOD_SET;

    struct exchange *exchange = &fabric->last;
    *exchange = (struct exchange){.envelope = *envelope, .timeout_ms = timeout_ms};
    memcpy(exchange->request, mad, FM_MAD_SIZE);
    scripted_answer(fabric, exchange);
    if (fabric->script)
        fabric->script(fabric, exchange);
    if (!exchange->vanishes)
        deliver_later(fabric, exchange);
    return true;
}

static bool receive_mad(struct wire *wire, unsigned wait_ms, struct packet *packet,
                        struct fm_error *error)
{
    (void)error;
    struct scripted_fabric *fabric = (struct scripted_fabric *)wire;
    struct delivery **pending = fabric->pending.items;
    size_t first = 0;
    for (size_t i = 1; i < fabric->pending.count; i++)
        if (pending[i]->due_us < pending[first]->due_us)
            first = i;
    *packet = (struct packet){0};
    int64_t deadline = fabric->now_us + wait_ms * INT64_C(1000);
    if (!fabric->pending.count || pending[first]->due_us > deadline) {
        fabric->now_us = deadline;
        return true;
    }
    free(fabric->delivered);
    struct delivery *delivery = fabric->delivered = pending[first];
    pending[first] = pending[--fabric->pending.count];
    fabric->now_us = MAX(fabric->now_us, delivery->due_us);
    *packet = (struct packet){delivery->mad, delivery->length, delivery->timed_out};
    return true;
}

static int64_t now_us(struct wire *wire)
{
    return ((struct scripted_fabric *)wire)->now_us;
}

static void drop_pending(struct wire *wire)
{
    struct scripted_fabric *fabric = (struct scripted_fabric *)wire;
    while (fabric->pending.count)
        free(fabric->pending.items[--fabric->pending.count]);
}

struct scripted_fabric *scripted_new(void)
{
    struct scripted_fabric *fabric = calloc(1, sizeof *fabric);
    if (!fabric)
        abort();
    fabric->wire =
        (struct wire){send_mad, receive_mad, now_us, drop_pending, .port.device = "test0"};
    fabric->now_us = 1;
    return fabric;
}

void scripted_free(struct scripted_fabric *fabric)
{
    drop_pending(&fabric->wire);
    for (size_t i = 0; i < fabric->nodes.count; i++)
        free(fabric->nodes.items[i]);
    free(fabric->nodes.items);
    free(fabric->pending.items);
    free(fabric->delivered);
    free(fabric);
}

struct fm_context *scripted_open(struct scripted_fabric *fabric, const struct fm_options *options)
{
    const struct scripted_port *origin = fabric->origin;
    struct fm_local_port *port = &fabric->wire.port;
    port->number = origin->number;
    port->guid = origin->node->guid + origin->number;
    port->lid = (uint16_t)fm_field_get(origin->info, FM_PORT_INFO_LID);
    port->sm_lid = (uint16_t)fm_field_get(origin->info, FM_PORT_INFO_SM_LID);
    port->state = (uint8_t)fm_field_get(origin->info, FM_PORT_INFO_STATE);
    port->physical_state = (uint8_t)fm_field_get(origin->info, FM_PORT_INFO_PHYSICAL_STATE);
    struct fm_context *context = context_on_wire(&fabric->wire, options, NULL);
    assert_non_null(context);
    return context;
}
