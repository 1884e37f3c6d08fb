#include "transport/pkeys.h"

#include "transport/engine.h"

#include <private/remedy.h>

void pkeys_update(struct fm_context *context)
{
    if (context->wire->read_pkeys)
        context->wire->read_pkeys(context->wire);
}

uint16_t pkey_index_of(const struct fm_context *context, uint16_t pkey)
{
    const struct wire *wire = context->wire;
    unsigned limited = 0;
    for (unsigned i = 0; i < wire->pkey_count; i++) {
        if (wire->pkeys[i] == (pkey | PKEY_FULL_MEMBER))
            return (uint16_t)i;
        if (wire->pkeys[i] == (pkey & PKEY_PARTITION))
            limited = i;
    }
    return (uint16_t)limited;
}

static bool holds_key(const struct wire *wire, unsigned index)
{
    return index < wire->pkey_count && wire->pkeys[index] & PKEY_PARTITION;
}

bool pkey_choose(const struct fm_context *context, uint16_t *index, struct fm_error *error)
{
    const struct fm_options *options = &context->options;
    const struct wire *wire = context->wire;
    *index = options->has_pkey_index ? options->pkey_index : pkey_index_of(context, DEFAULT_PKEY);
    if (!options->has_pkey_index || !wire->pkey_count || holds_key(wire, *index))
        return true;
    struct fm_label keys = {""};
    for (unsigned i = 0; i < wire->pkey_count; i++)
        if (holds_key(wire, i))
            keys = fm_label_format("%s%s 0x%04x at %u", keys.text, *keys.text ? "," : "",
                                   wire->pkeys[i], i);
    return fm_fail(error, FM_ERROR_LOCAL, "%s port %u has no P_Key at index %u; it has%s",
                   wire->port.device, wire->port.number, *index, *keys.text ? keys.text : " none");
}

uint16_t pkey_in_use(const struct fm_context *context)
{
    uint16_t index;
    return pkey_choose(context, &index, NULL) && holds_key(context->wire, index)
               ? context->wire->pkeys[index]
               : DEFAULT_PKEY;
}

void pkey_explain_silence(const struct fm_context *context, struct fm_error *error)
{
    uint16_t pkey = pkey_in_use(context);
    if (pkey == DEFAULT_PKEY)
        return;
    bool full = pkey & PKEY_FULL_MEMBER;
    fm_fail(error, error->kind,
            "%s; this host is a %s member of partition 0x%04x, so only its %s members answer; "
            "choose another P_Key",
            error->message, full ? "full" : "limited", pkey & PKEY_PARTITION,
            full ? "other" : "full");
    error_set_remedy(error, REMEDY_OTHER_PKEY);
}
