/* Every subnet manager, by directed route, and one question to the SA. */
#include "model/managers.h"
#include "scan/sweeps.h"

enum { BY_DLID_SLID_AND_COUNT = 1 << 4 | 1 << 5 | 1 << 12 };

static void ask_path_to_self(const struct job *job, uint8_t *data)
{
    fm_field_set(data, FM_PATH_RECORD_DLID, job->port->lid);
    fm_field_set(data, FM_PATH_RECORD_SLID, job->port->lid);
    fm_field_set(data, FM_PATH_RECORD_PATH_COUNT, 1);
}

static bool address_sa(struct scan *scan, const struct job *job, struct fm_request *request)
{
    request->to.lid = port_sm_lid(job->port);
    request->to.sl = fm_context_port(scan->context)->sm_sl;
    request->component_mask = BY_DLID_SLID_AND_COUNT;
    return true;
}

void sweep_managers(struct scan *scan)
{
    /* A program answers these, and a hung one is common, so they get few tries. */
    static const struct reading sm_info = {.attribute = FM_ATTR_SM_INFO, .tries = DEFAULT_TRIES};
    static const struct reading path = {.attribute = FM_ATTR_PATH_RECORD,
                                        .tries = 2,
                                        .fill = ask_path_to_self,
                                        .prepare = address_sa};
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(scan->fabric, port));)
        if (fm_port_has_sm(port))
            scan_read_port(scan, &sm_info, port);
    const struct fm_port *origin = scan->fabric->origin;
    struct fm_gap silence = {origin->node, origin, FM_ATTR_PATH_RECORD,
                             .cause = FM_ERROR_NO_ANSWER};
    if (scan->sa_is_dead)
        scan_allocated(scan, fabric_add_gap(scan->fabric, silence));
    else if (scan_can_use_lids(scan) && fm_port_has_lid(origin) && port_sm_lid(origin))
        scan_read_port(scan, &path, origin);
}

static bool advertisement_answered(struct scan *scan, const struct job *job,
                                   const struct fm_reply *reply)
{
    const uint8_t *before = fm_port_capabilities(job->port);
    uint64_t toggled = fm_field_get(before, FM_PORT_INFO_CAPABILITIES) ^
                       fm_field_get(reply->data, FM_PORT_INFO_CAPABILITIES);
    if (toggled & FM_PORT_CAP_IS_SM ||
        fm_field_get(before, FM_PORT_INFO_SM_LID) != fm_field_get(reply->data, FM_PORT_INFO_SM_LID))
        scan_note_change(scan, job->port, FM_ATTR_SM_INFO);
    return true;
}

static bool state_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    const uint8_t *before = fm_port_attribute(job->port, FM_ATTR_SM_INFO, NULL);
    if (fm_field_get(before, FM_SM_INFO_STATE) != fm_field_get(reply->data, FM_SM_INFO_STATE))
        scan_note_change(scan, job->port, FM_ATTR_SM_INFO);
    return true;
}

static void state_failed(struct scan *scan, const struct job *job)
{
    if (!scan->stopped)
        scan_note_change(scan, job->port, FM_ATTR_SM_INFO);
}

static bool managers_look_well(const struct fm_fabric *fabric)
{
    size_t masters = 0;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        if (!fm_port_has_sm(port))
            continue;
        if (!sm_at(port).state)
            return false;
        masters += sm_at(port).state == FM_SM_MASTER;
    }
    return masters == 1 && sa_answer_of(fabric).outcome == SA_ANSWERED;
}

void recheck_managers(struct scan *scan)
{
    static const struct reading advertisement = {.attribute = FM_ATTR_PORT_INFO,
                                                 .extra = true,
                                                 .prepare = scan_select_port,
                                                 .answered = advertisement_answered};
    static const struct reading state = {.attribute = FM_ATTR_SM_INFO,
                                         .extra = true,
                                         .tries = DEFAULT_TRIES,
                                         .answered = state_answered,
                                         .failed = state_failed};
    const struct fm_fabric *fabric = scan->fabric;
    if (managers_look_well(fabric))
        return;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        if (fm_port_has_sm(port) || (port == fabric->origin && fm_port_capabilities(port)))
            scan_read_port(scan, &advertisement, port);
        if (fm_port_attribute(port, FM_ATTR_SM_INFO, NULL))
            scan_read_port(scan, &state, port);
    }
}
