#include <fabricmap/pma.h>

#include "model/pma.h"

#include <fabricmap/smp.h>

enum { RESET_TRIES = 3 };

#define FIELD(byte, bits) ((enum fm_field)FM_FIELD(byte, 0, bits))
#define COUNTERS_SELECT2 FIELD(18, 8)
#define EXTENDED_SELECT2 FIELD(4, 32)
#define SPEEDS_SELECT FIELD(8, 64)

static uint64_t all_counters(const struct fm_pma *pma)
{
    uint64_t optional = (pma->capabilities & FM_PMA_CAP_TRANSMIT_WAIT ? 1 : 0) |
                        (pma->capabilities & FM_PMA_CAP_QP1_DROPPED ? 2 : 0);
    if (pma->attribute == FM_ATTR_PORT_COUNTERS)
        return optional << 16 | 0xffff;
    if (pma->attribute == FM_ATTR_PORT_COUNTERS_EXTENDED)
        return optional << 28 | 0xfffffff;
    return pma->attribute == FM_ATTR_EXTENDED_SPEEDS_COUNTERS ? UINT64_MAX : 0xffff;
}

bool fm_pma_prepare(struct fm_context *context, struct fm_pma *pma, struct fm_error *error)
{
    const struct fm_reply *reply = fm_query(
        context, &FM_INIT(fm_request, .to = pma->to, .attribute = FM_ATTR_PMA_CLASS_PORT_INFO),
        error);
    if (!reply)
        return false;
    pma->capabilities = (uint16_t)fm_field_get(reply->data, FM_CLASS_PORT_INFO_CAPABILITIES);
    pma->capabilities2 = (uint32_t)fm_field_get(reply->data, FM_CLASS_PORT_INFO_CAPABILITIES2);
    pma->dump_flags = (pma->capabilities & FM_PMA_CAP_EXTENDED ? FM_DUMP_UNICAST : 0) |
                      (pma->capabilities2 & FM_PMA_CAP2_EXTENDED_ERRORS ? FM_DUMP_ERRORS : 0) |
                      (pma->capabilities & FM_PMA_CAP_TRANSMIT_WAIT ? 0 : FM_DUMP_NO_XMIT_WAIT) |
                      (pma->capabilities & FM_PMA_CAP_QP1_DROPPED ? 0 : FM_DUMP_NO_QP1_DROPPED);
    pma->all_counters = all_counters(pma);
    return true;
}

static void select_counters(uint8_t *data, enum fm_attribute attribute, uint64_t selection)
{
    bool wide = attribute == FM_ATTR_EXTENDED_SPEEDS_COUNTERS;
    fm_field_set(data, wide ? SPEEDS_SELECT : FM_PMA_COUNTER_SELECT, selection);
    if (attribute == FM_ATTR_PORT_COUNTERS)
        fm_field_set(data, COUNTERS_SELECT2, selection >> 16);
    if (attribute == FM_ATTR_PORT_COUNTERS_EXTENDED)
        fm_field_set(data, EXTENDED_SELECT2, selection >> 16);
}

/* A Get for each port or, with a selection, a Set. */
static struct fm_batch *ask_ports(struct fm_context *context, const struct fm_pma *pma,
                                  const uint8_t *ports, size_t count, uint64_t selection,
                                  struct fm_error *error)
{
    uint8_t data[FM_PMA_DATA_SIZE] = {0};
    select_counters(data, pma->attribute, selection);
    struct fm_request request = FM_INIT(fm_request, .to = pma->to, .attribute = pma->attribute,
                                        .method = selection ? FM_METHOD_SET : FM_METHOD_GET,
                                        .data = data, .data_length = sizeof data);
    struct fm_batch *batch = fm_batch_new(context, error);
    for (size_t i = 0; batch && i < count; i++) {
        fm_field_set(data, FM_PMA_PORT_SELECT, ports[i]);
        if (!fm_batch_add(batch, &request, error)) {
            fm_batch_free(batch);
            return NULL;
        }
    }
    return batch;
}

struct fm_batch *fm_pma_read(struct fm_context *context, const struct fm_pma *pma,
                             const uint8_t *ports, size_t count, struct fm_error *error)
{
    return ask_ports(context, pma, ports, count, 0, error);
}

static bool went_down(const struct fm_pma *pma, const uint8_t *before, const uint8_t *after)
{
    struct fm_dump dump = {pma->attribute, pma->dump_flags, before};
    struct fm_dump_field field = {.size = sizeof field};
    for (size_t i = 0; fm_dump_field(&dump, i, &field); i++)
        if (field.counter && fm_field_get(after, field.field) < field.value)
            return true;
    return false;
}

/*
 * Settles a reset that failed with *why. A busy port's counters are never zero for long, so only
 * their values from before tell whether it was carried out, and fm_request.took_effect has none.
 */
static bool settle_reset(struct fm_context *context, const struct fm_pma *pma, uint8_t port,
                         uint64_t selection, const uint8_t *before, struct fm_error *why)
{
    bool done = false;
    for (unsigned tries = 1; !done && why->kind == FM_ERROR_NO_ANSWER; tries++) {
        struct fm_batch *batch = fm_pma_read(context, pma, &port, 1, NULL);
        const struct fm_reply *now = batch ? fm_batch_reply(batch, 0, NULL) : NULL;
        done = now && went_down(pma, before, now->data);
        fm_batch_free(batch);
        if (done || !now || tries == RESET_TRIES)
            break;
        batch = ask_ports(context, pma, &port, 1, selection, why);
        done = batch && fm_batch_reply(batch, 0, why);
        fm_batch_free(batch);
    }
    return done;
}

bool fm_pma_reset(struct fm_context *context, const struct fm_pma *pma, const uint8_t *ports,
                  size_t count, uint64_t selection, struct fm_error *error)
{
    if (!selection)
        return fm_fail(error, FM_ERROR_INPUT, "a mask of 0 selects no counter to reset");
    struct fm_error why;
    struct fm_batch *before = fm_pma_read(context, pma, ports, count, &why);
    bool ok = before != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = fm_batch_reply(before, i, &why) ||
             fm_fail_while(&why, "nothing was reset, because port %u cannot be read", ports[i]);

    struct fm_batch *sets = ok ? ask_ports(context, pma, ports, count, selection, &why) : NULL;
    ok = sets != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = fm_batch_reply(sets, i, &why) ||
             settle_reset(context, pma, ports[i], selection, fm_batch_reply(before, i, NULL)->data,
                          &why) ||
             fm_fail_while(&why, "resetting port %u", ports[i]);
    fm_batch_free(sets);
    fm_batch_free(before);
    if (!ok && error)
        *error = why;
    return ok;
}

void fm_pma_add(const struct fm_pma *pma, uint8_t sum[FM_PMA_DATA_SIZE], const uint8_t *data)
{
    struct fm_dump dump = {pma->attribute, pma->dump_flags, data};
    struct fm_dump_field field = {.size = sizeof field};
    for (size_t i = 0; fm_dump_field(&dump, i, &field); i++) {
        uint64_t most = UINT64_MAX >> (64 - FM_FIELD_BITS(field.field));
        uint64_t so_far = field.counter ? fm_field_get(sum, field.field) : 0;
        fm_field_set(sum, field.field, field.value > most - so_far ? most : so_far + field.value);
    }
    fm_field_set(sum, FM_PMA_PORT_SELECT, FM_PMA_ALL_PORTS);
}

bool fm_pma_fec_layout(struct fm_context *context, const struct fm_pma *pma, unsigned port,
                       enum fm_fec_layout *layout, struct fm_error *error)
{
    *layout = FM_FEC_LAYOUT_PLAIN;
    if (!(pma->capabilities & FM_PMA_CAP_RS_FEC))
        return true;
    uint8_t data[FM_SMP_DATA_SIZE];
    struct fm_error why;
    if (!fm_smp_get_port_extended(context, &pma->to, port, data, &why)) {
        if (error)
            *error = why;
        return why.kind == FM_ERROR_REFUSED && !why.mad_status;
    }
    enum fec_layout found = fec_layout_of(data);
    if (found == FEC_REED_SOLOMON)
        *layout = FM_FEC_LAYOUT_RS;
    else if (found == FEC_UNKNOWN)
        *layout = FM_FEC_LAYOUT_UNKNOWN;
    return true;
}
