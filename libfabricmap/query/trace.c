#include "query/trace.h"

#include "base/memory.h"
#include "model/lids.h"
#include "scan/survey.h"
#include "transport/submit.h"

#include <fabricmap/forwarding.h>
#include <fabricmap/scan.h>
#include <stdlib.h>

static bool route_to_lid(struct fm_context *context, const struct fm_name_map *names, uint16_t lid,
                         struct fm_route *route, struct fm_error *error)
{
    struct walk walk = {.context = context, .names = names};
    bool ok = local_port_check(fm_context_port(context), true, error) &&
              walk_start(&walk, &(struct fm_route){0}, error) && walk_to_lid(&walk, lid, error);
    *route = walk.address.route;
    fm_fabric_free(walk.path);
    return ok;
}

bool fm_trace_to_lid(struct fm_context *context, uint16_t lid, struct fm_route *route,
                     struct fm_error *error)
{
    return route_to_lid(context, NULL, lid, route, error);
}

/* The tables on the way to the source may be just what is broken. Keeps the earlier error. */
static bool discover_route(struct fm_context *context, uint16_t lid, struct fm_route *route)
{
    struct fm_fabric *fabric = fm_discover(context, NULL, NULL);
    struct lid_owners *owners = fabric ? lid_owners_of(fabric, NULL) : NULL;
    bool found = owners && lid <= FM_MAX_UNICAST_LID && owners->port[lid] && !owners->shared[lid] &&
                 fm_fabric_route(fabric, owners->port[lid], route);
    free(owners);
    fm_fabric_free(fabric);
    return found;
}

static bool follow(struct fm_context *context, struct trace *trace, struct fm_error *error)
{
    const struct fm_trace_options *options = &trace->options;
    struct fm_trace *result = &trace->public;
    struct walk walk = {.context = context, .names = options->names};
    struct fm_route route;
    bool ok = (route_to_lid(context, options->names, options->from, &route, error) ||
               discover_route(context, options->from, &route)) &&
              walk_start(&walk, &route, error);
    result->path = walk.path;
    if (!ok)
        return fm_fail_while(error, "the source, LID %u, cannot be reached from here",
                             options->from);

    result->arrived = options->multicast_lid ? walk_multicast(&walk, options->multicast_lid,
                                                              options->to, &result->fault)
                                             : walk_to_lid(&walk, options->to, &result->fault);
    if (!result->arrived)
        fm_fail_while(&result->fault, "no way from LID %u to LID %u", options->from, options->to);
    result->destination_answers =
        result->arrived ||
        fm_query(context,
                 &FM_INIT(fm_request, .to = {.lid = options->to}, .attribute = FM_ATTR_NODE_INFO),
                 NULL);
    return !options->counters || survey_read(context, walk.path, NULL, true, error);
}

struct fm_trace *fm_trace_route(struct fm_context *context, const struct fm_trace_options *options,
                                struct fm_error *error)
{
    struct trace *trace = calloc(1, sizeof *trace);
    if (!trace) {
        fm_fail_memory(error);
        return NULL;
    }
    sized_copy(&trace->options, sizeof trace->options, options);
    uint16_t group = trace->options.multicast_lid;
    if (group && (group < FM_MIN_MULTICAST_LID || group > FM_MAX_MULTICAST_LID))
        fm_fail(error, FM_ERROR_INPUT, "0x%x is not a multicast LID: give one from 0x%x to 0x%x",
                group, FM_MIN_MULTICAST_LID, FM_MAX_MULTICAST_LID);
    else if (follow(context, trace, error))
        return &trace->public;
    fm_trace_free(&trace->public);
    return NULL;
}

void fm_trace_free(struct fm_trace *trace)
{
    if (trace)
        fm_fabric_free((struct fm_fabric *)trace->path);
    free(trace);
}
