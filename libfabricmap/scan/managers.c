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
    if (scan_can_use_lids(scan) && fm_port_has_lid(origin) && port_sm_lid(origin))
        scan_read_port(scan, &path, origin);
}
