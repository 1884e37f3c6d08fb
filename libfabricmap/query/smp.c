#include <fabricmap/smp.h>

#include "model/pma.h"

#include <string.h>

bool fm_smp_get(struct fm_context *context, const struct fm_address *to,
                enum fm_attribute attribute, uint32_t modifier, uint8_t *data,
                struct fm_error *error)
{
    if (FM_ATTRIBUTE_CLASS(attribute) != FM_CLASS_SMP)
        return fm_fail(error, FM_ERROR_INPUT, "%s is no SMP", fm_attribute_label(attribute).text);
    const struct fm_reply *reply = fm_query(
        context, &FM_INIT(fm_request, .to = *to, .attribute = attribute, .modifier = modifier),
        error);
    if (reply)
        memcpy(data, reply->data, FM_SMP_DATA_SIZE);
    return reply != NULL;
}

bool fm_smp_get_node(struct fm_context *context, const struct fm_address *to, unsigned port,
                     uint8_t *data, struct fm_error *error)
{
    if (!fm_smp_get(context, to, FM_ATTR_NODE_INFO, 0, data, error))
        return false;
    unsigned last = (unsigned)fm_field_get(data, FM_NODE_INFO_PORT_COUNT);
    return port <= last ||
           fm_fail(error, FM_ERROR_INPUT, "the node at %s has no port %u; its last is %u",
                   fm_address_label(to).text, port, last);
}

bool fm_smp_get_port_extended(struct fm_context *context, const struct fm_address *to,
                              unsigned port, uint8_t *data, struct fm_error *error)
{
    if (!fm_smp_get_node(context, to, port, data, error))
        return false;
    bool is_switch = fm_field_get(data, FM_NODE_INFO_TYPE) == FM_NODE_SWITCH;
    if (!fm_smp_get(context, to, FM_ATTR_PORT_INFO, is_switch ? 0 : port, data, error))
        return false;
    if (!offers_port_info_extended(data))
        return fm_fail(error, FM_ERROR_REFUSED, "the node at %s has no PortInfoExtended",
                       fm_address_label(to).text);
    return fm_smp_get(context, to, FM_ATTR_PORT_INFO_EXTENDED, port, data, error);
}
