#include <private/job_tables.h>

#include "check/paths/flow.h"

#include <fabricmap/planes.h>

bool job_find_unread_tables(const struct fm_fabric *fabric, const char *hosts, bool *wanted,
                            struct fm_error *error)
{
    struct fm_fabric *joined;
    if (!fm_fabric_join_planes(fabric, &joined, error))
        return false;
    /* The routes of XDR planes are not followed. */
    if (joined) {
        fm_fabric_free(joined);
        return true;
    }
    struct party party;
    struct flow flow = {0};
    bool ok = party_open(&party, fabric, hosts, error) &&
              (flow_open(&flow, fabric, &party, FLOW_ADAPTIVE | FLOW_WITHIN_HOSTS) ||
               fm_fail_memory(error));
    while (ok && flow_step(&flow))
        for (size_t i = 0; i < flow.reached_count; i++)
            wanted[flow_switch(&flow, flow.reached[i])->index] |=
                !flow.graph.switches[flow.reached[i]].table;
    flow_close(&flow);
    party_close(&party);
    return ok;
}
