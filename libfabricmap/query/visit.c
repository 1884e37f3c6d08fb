#include "query/visit.h"

#include "scan/discovery.h"

static const enum fm_attribute attributes[VISIT_REQUESTS] = {
    FM_ATTR_NODE_INFO, FM_ATTR_NODE_DESCRIPTION, FM_ATTR_PORT_INFO};

/* PortInfo for port 0 is that of a switch's own port, and of whichever an adapter was reached by.
 */
bool visit_ask(struct fm_batch *batch, const struct fm_address *address, struct fm_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < VISIT_REQUESTS; i++)
        ok = fm_batch_add(
            batch,
            &FM_INIT(fm_request, .to = *address, .attribute = attributes[i], .tries = VISIT_TRIES),
            error);
    return ok;
}

const struct fm_port *visit_add(struct fm_fabric *fabric, struct fm_batch *batch, size_t first,
                                struct fm_error *error)
{
    const uint8_t *data[VISIT_REQUESTS];
    for (size_t i = 0; i < VISIT_REQUESTS; i++) {
        const struct fm_reply *reply = fm_batch_reply(batch, first + i, error);
        if (!reply)
            return NULL;
        data[i] = reply->data;
    }
    const uint8_t *info = data[0];
    if (!node_info_is_sound(info)) {
        fm_fail(error, FM_ERROR_BAD_REPLY, "the node's NodeInfo makes no sense");
        return NULL;
    }
    const struct fm_node *node =
        fabric_add_node(fabric, (enum fm_node_type)fm_field_get(info, FM_NODE_INFO_TYPE),
                        fm_field_get(info, FM_NODE_INFO_GUID),
                        (unsigned)fm_field_get(info, FM_NODE_INFO_PORT_COUNT), error);
    if (!node)
        return NULL;
    const struct fm_port *entry =
        fm_node_port(node, (unsigned)fm_field_get(info, FM_NODE_INFO_LOCAL_PORT));
    port_set_guid(entry, fm_field_get(info, FM_NODE_INFO_PORT_GUID));
    if (node_store(fabric, node, attributes[0], info, FM_SMP_DATA_SIZE) &&
        node_store(fabric, node, attributes[1], data[1], FM_SMP_DATA_SIZE) &&
        port_store(fabric, fm_port_end_port(entry), attributes[2], data[2], FM_SMP_DATA_SIZE))
        return entry;
    fm_fail_memory(error);
    return NULL;
}

const uint8_t *visit_get(struct fm_context *context, const struct fm_address *address,
                         enum fm_attribute attribute, uint32_t modifier, struct fm_error *error)
{
    const struct fm_reply *reply =
        fm_query(context,
                 &FM_INIT(fm_request, .to = *address, .attribute = attribute, .modifier = modifier,
                          .tries = VISIT_TRIES),
                 error);
    return reply ? reply->data : NULL;
}

const struct fm_port *visit_node(struct fm_context *context, struct fm_fabric *fabric,
                                 const struct fm_address *address, struct fm_error *error)
{
    struct fm_batch *batch = fm_batch_new(context, error);
    const struct fm_port *entry =
        batch && visit_ask(batch, address, error) ? visit_add(fabric, batch, 0, error) : NULL;
    fm_batch_free(batch);
    if (!entry || entry->node->type != FM_NODE_SWITCH)
        return entry;
    const uint8_t *info = visit_get(context, address, FM_ATTR_SWITCH_INFO, 0, error);
    bool ok =
        info && (node_store(fabric, entry->node, FM_ATTR_SWITCH_INFO, info, FM_SMP_DATA_SIZE) ||
                 fm_fail_memory(error));
    return ok ? entry : NULL;
}

bool visit_is_fatal(const struct fm_error *why, struct fm_error *error)
{
    if (why->kind != FM_ERROR_LOCAL && why->kind != FM_ERROR_STOPPED)
        return false;
    if (error)
        *error = *why;
    return true;
}
