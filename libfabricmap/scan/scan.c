/* What the readings of a scan share. */
#include "scan/scan.h"

#include <sys/param.h>
#include <sys/time.h>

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
