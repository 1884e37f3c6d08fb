#include <fabricmap/resolve.h>

#include "model/lids.h"
#include "transport/submit.h"

#include <fabricmap/scan.h>

#include <stdlib.h>

/* Bits of a PathRecord's component mask. */
enum { BY_DGID = 1 << 2, BY_SGID = 1 << 3, BY_PATH_COUNT = 1 << 12 };
enum { PATH_RECORD_SIZE = 64, STATUS_SA_INVALID_GID = 0x0500 };

bool fm_resolve_self(const struct fm_context *context, struct fm_address *address,
                     struct fm_error *error)
{
    const struct fm_local_port *port = fm_context_port(context);
    *address = (struct fm_address){.lid = port->lid};
    /* A port that went down keeps its LID, and still answers its own host. */
    return (port->lid && port->lid <= FM_MAX_UNICAST_LID) || local_port_check(port, true, error);
}

bool fm_resolve_sm(const struct fm_context *context, struct fm_address *address,
                   struct fm_error *error)
{
    const struct fm_local_port *port = fm_context_port(context);
    *address = (struct fm_address){.lid = port->sm_lid, .sl = port->sm_sl};
    if (port->sm_lid && port->sm_lid <= FM_MAX_UNICAST_LID)
        return true;
    return local_port_check(port, false, error) &&
           fm_fail(error, FM_ERROR_LOCAL,
                   "no subnet manager has set up %s port %u; start one (such as opensm), or look "
                   "for one with 'fabricmap sm'",
                   port->device, port->number);
}

static bool check_lid(const struct fm_context *context, const struct fm_fabric *fabric,
                      const struct fm_port *port, struct fm_error *error)
{
    if (!local_port_check(fm_context_port(context), true, error))
        return false;
    if (!fm_port_has_lid(port))
        return fm_fail(error, FM_ERROR_NO_ANSWER,
                       "%s has no LID; see whether an SM is running with 'fabricmap sm'",
                       fm_node_label(port->node).text);
    struct lid_owners *owners = lid_owners_of(fabric, error);
    if (!owners)
        return false;
    bool is_shared = owners->shared[port->lid];
    free(owners);
    return !is_shared || fm_fail(error, FM_ERROR_BAD_REPLY,
                                 "%s shares LID %d with another port; 'fabricmap check' names it",
                                 fm_node_label(port->node).text, port->lid);
}

static bool by_route(const struct fm_fabric *fabric, const struct fm_port *port,
                     enum fm_reach reach, struct fm_address *address)
{
    *address = (struct fm_address){.directed = true};
    return reach == FM_REACH_SMP && fm_fabric_route(fabric, port, &address->route);
}

static bool resolve_port(const struct fm_context *context, const struct fm_fabric *fabric,
                         const struct fm_port *port, enum fm_reach reach,
                         struct fm_address *address, struct fm_error *error)
{
    *address = (struct fm_address){.lid = (uint16_t)port->lid};
    return check_lid(context, fabric, port, error) || by_route(fabric, port, reach, address);
}

bool fm_resolve_node(const struct fm_context *context, const struct fm_fabric *fabric,
                     const struct fm_node *node, enum fm_reach reach, struct fm_address *address,
                     struct fm_error *error)
{
    for (unsigned number = 0; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        /* The route has just led to this very node, while a LID depends on the SM's tables. */
        if (port && (!number || port->peer || port == fm_fabric_origin(fabric)))
            return by_route(fabric, port, reach, address) ||
                   resolve_port(context, fabric, port, reach, address, error);
    }
    return fm_fail(error, FM_ERROR_NO_ANSWER, "no link leads to %s", fm_node_label(node).text);
}

static bool fail_unknown_guid(uint64_t guid, struct fm_error *error)
{
    return fm_fail(error, FM_ERROR_INPUT,
                   "no reachable port has the GUID %s; give a port's GUID, not an adapter's, as "
                   "'ibnetdiscover -p' lists them",
                   fm_guid_label(guid).text);
}

static const struct fm_port *port_with_guid(const struct fm_fabric *fabric, uint64_t guid,
                                            struct fm_error *error)
{
    const struct fm_port *found = NULL;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        if (port->guid != guid || port != fm_port_end_port(port) ||
            (found && are_planes_of_one_port(found, port)))
            continue;
        if (found) {
            fm_fail(error, FM_ERROR_INPUT, "%s and %s both have the GUID %s; give a name",
                    fm_node_label(found->node).text, fm_node_label(port->node).text,
                    fm_guid_label(guid).text);
            return NULL;
        }
        found = port;
    }
    if (!found)
        fail_unknown_guid(guid, error);
    return found;
}

static bool discover_guid(struct fm_context *context, uint64_t guid, enum fm_reach reach,
                          struct fm_address *address, struct fm_error *error)
{
    if (reach != FM_REACH_SMP && !local_port_check(fm_context_port(context), true, error))
        return false;
    struct fm_fabric *fabric = fm_discover(context, NULL, error);
    const struct fm_port *port = fabric ? port_with_guid(fabric, guid, error) : NULL;
    bool found = port && resolve_port(context, fabric, port, reach, address, error);
    fm_fabric_free(fabric);
    return found;
}

static bool ask_for_path(struct fm_context *context, const struct fm_address *sa, uint64_t guid,
                         struct fm_address *address, struct fm_error *error)
{
    const struct fm_local_port *self = fm_context_port(context);
    uint8_t wanted[PATH_RECORD_SIZE] = {0};
    fm_field_set(wanted, FM_PATH_RECORD_DGID_PREFIX, self->gid_prefix);
    fm_field_set(wanted, FM_PATH_RECORD_DGID_GUID, guid);
    fm_field_set(wanted, FM_PATH_RECORD_SGID_PREFIX, self->gid_prefix);
    fm_field_set(wanted, FM_PATH_RECORD_SGID_GUID, self->guid);
    fm_field_set(wanted, FM_PATH_RECORD_PATH_COUNT, 1);
    struct fm_request request = FM_INIT(fm_request, .to = *sa, .attribute = FM_ATTR_PATH_RECORD,
                                        .component_mask = BY_DGID | BY_SGID | BY_PATH_COUNT,
                                        .data = wanted, .data_length = sizeof wanted);
    const struct fm_reply *reply = fm_query(context, &request, error);
    if (!reply && (error->mad_status == FM_STATUS_SA_NO_RECORDS ||
                   error->mad_status == STATUS_SA_INVALID_GID))
        return fail_unknown_guid(guid, error);
    if (!reply)
        return fm_fail_while(error, "asking the SA for GUID %s", fm_guid_label(guid).text);

    uint64_t lid =
        reply->record_size < PATH_RECORD_SIZE ? 0 : fm_field_get(reply->data, FM_PATH_RECORD_DLID);
    if (!lid || lid > FM_MAX_UNICAST_LID)
        return fm_fail(error, FM_ERROR_BAD_REPLY, "the SA's path to %s has no unicast LID",
                       fm_guid_label(guid).text);
    *address = (struct fm_address){.lid = (uint16_t)lid,
                                   .sl = (uint8_t)fm_field_get(reply->data, FM_PATH_RECORD_SL)};
    return true;
}

bool fm_resolve_guid(struct fm_context *context, const struct fm_address *sa, uint64_t port_guid,
                     enum fm_reach reach, struct fm_address *address, struct fm_error *error)
{
    struct fm_error why;
    struct fm_address sm;
    if ((sa || fm_resolve_sm(context, &sm, &why)) &&
        ask_for_path(context, sa ? sa : &sm, port_guid, address, &why))
        return true;
    if (!sa && why.kind != FM_ERROR_INPUT && why.kind != FM_ERROR_STOPPED)
        return discover_guid(context, port_guid, reach, address, error);
    if (error)
        *error = why;
    return false;
}
