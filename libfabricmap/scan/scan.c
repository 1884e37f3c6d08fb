/* What the readings of a scan share. */
#include "scan/scan.h"

#include "transport/destinations.h"

#include <sys/param.h>
#include <sys/time.h>

void scan_begin(struct scan *scan)
{
    for (size_t i = 0; i < fm_fabric_node_count(scan->fabric); i++)
        route_add_node(scan, NULL);
    if (!scan->unrouted && !scan->abandoned)
        routes_plan(scan);
}

bool scan_run_to_end(struct scan *scan)
{
    return scan_run(scan) && (!scan->stopped || fm_fail(&scan->error, FM_ERROR_STOPPED, "stopped"));
}

bool scan_end(struct scan *scan, struct fm_error *error)
{
    fabric_tidy_gaps(scan->fabric);
    scan_free(scan);
    free(scan->lids);
    if (scan->error.kind && error)
        *error = scan->error;
    return !scan->error.kind;
}

void scan_fail(struct scan *scan, const struct fm_error *error)
{
    if (!scan->error.kind)
        scan->error = *error;
    scan->abandoned = true;
}

void scan_fail_memory(struct scan *scan)
{
    struct fm_error error;
    fm_fail_memory(&error);
    scan_fail(scan, &error);
}

void scan_note_change(struct scan *scan, const struct fm_port *port, enum fm_attribute attribute)
{
    struct fm_gap gap = {port->node, port, attribute, .cause = FM_ERROR_CHANGED};
    scan->changed = true;
    if (scan->may_start_over)
        scan->abandoned = true;
    else
        scan_allocated(scan, fabric_add_gap(scan->fabric, gap));
}

bool scan_store(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    const struct reading *reading = job->reading;
    attribute_key key = ATTRIBUTE_KEY(reading->attribute, job->selector);
    size_t kept = reading->kept_bytes ? reading->kept_bytes : attribute_kind_of(key)->kept;
    size_t length = kept ? MIN(kept, reply->record_size) : reply->record_size;
    return scan_allocated(scan,
                          job->port && !reading->of_node
                              ? port_store(scan->fabric, job->port, key, reply->data, length)
                              : node_store(scan->fabric, job->node, key, reply->data, length));
}

void fabric_set_time(struct fm_fabric *fabric)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    fabric->time = now.tv_sec * INT64_C(1000000) + now.tv_usec;
}

bool scan_select_port(struct scan *scan, const struct job *job, struct fm_request *request)
{
    (void)scan;
    request->modifier = job->port->number;
    return true;
}

struct fm_address port_address(struct fm_context *context, const struct fm_port *port)
{
    uint8_t sl = fm_port_has_lid(port) ? context_destinations(context)->of[port->lid].sl : 0;
    return (struct fm_address){.lid = (uint16_t)port->lid, .sl = sl};
}

bool scan_address(const struct scan *scan, const struct job *job, struct fm_request *request)
{
    if (request->to.lid || request->to.directed)
        return true;
    request->to = port_address(scan->context, job->port);
    /* Where two ports have one LID, nobody knows which of them answers. */
    return port_answers_by_lid(job->port) && !(scan->lids && scan->lids->shared[job->port->lid]);
}

bool port_may_be_fdr10(const struct fm_context *context, const struct fm_port *port)
{
    return port->number && port->rate.speed == FM_SPEED_QDR &&
           may_ask_for_fdr10(context, port->node->vendor_id, port->node->device_id);
}

bool port_answers_by_lid(const struct fm_port *port)
{
    return fm_port_has_lid(port) &&
           (port->node->type == FM_NODE_SWITCH || port->state != FM_PORT_INIT);
}

bool scan_can_use_lids(const struct scan *scan)
{
    if (scan->unrouted)
        return true;
    if (scan->options.start.hops || !fm_port_capabilities(scan->fabric->origin))
        return local_port_check(fm_context_port(scan->context), true, NULL);
    return port_answers_by_lid(scan->fabric->origin);
}
