#include "rdma/bw/result.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

struct fm_bw_result *result_new(struct fm_error *error)
{
    struct fm_bw_result *result = calloc(1, sizeof *result);
    if (result && (result->findings = fm_findings_new(error)))
        return result;
    free(result);
    fm_fail_memory(error);
    return NULL;
}

struct fm_bw_result *result_finish(struct fm_bw_result *result, struct fm_error *error)
{
    if (fm_findings_finish(result->findings, error))
        return result;
    fm_bw_result_free(result);
    return NULL;
}

void fm_bw_result_free(struct fm_bw_result *result)
{
    if (result)
        fm_findings_free(result->findings);
    free(result);
}

struct fm_findings *fm_bw_result_findings(struct fm_bw_result *result)
{
    return result->findings;
}

const struct fm_bw_measurement *fm_bw_result_measurement(const struct fm_bw_result *result,
                                                         size_t index)
{
    return result->summary.passed && index < result->measurement_count
               ? &result->measurements[index]
               : NULL;
}

bool fm_bw_result_started(const struct fm_bw_result *result)
{
    return result->started;
}

struct fm_label result_port_label(const struct fm_bw_result *result, enum side side)
{
    const struct offer *end = &result->summary.ends[side];
    return fm_label_format("the %s's %s port %u", side_name(side), end->device, end->port);
}

double result_port_gbps(const struct fm_bw_result *result)
{
    uint32_t mbps = MIN(result->summary.ends[CLIENT].mbps, result->summary.ends[SERVER].mbps);
    return mbps ? mbps / 1e3 : NAN;
}

void result_at_offer(const struct fm_bw_result *result, enum side side, const struct offer *offer)
{
    fm_findings_at(result->findings,
                   fm_label_format("%s %s", result->hosts[side], offer->device).text,
                   offer->node_guid, offer->port_guid, (int)offer->port);
}

void result_at_end(const struct fm_bw_result *result, enum side side)
{
    if (result->summary.chosen)
        result_at_offer(result, side, &result->summary.ends[side]);
}

void result_at_ends(const struct fm_bw_result *result)
{
    result_at_end(result, CLIENT);
    result_at_end(result, SERVER);
}

void result_no_device(const struct fm_bw_result *result, const struct fm_error *why)
{
    fm_findings_add(result->findings, "no-device", FM_SEVERITY_ERROR, "%s", why->message);
    fm_findings_advise(result->findings, "'fabricmap local' shows what this host has.");
}

void result_lost_peer(const struct fm_bw_result *result, enum side peer,
                      const struct channel *channel, const struct outcome *own)
{
    struct fm_findings *findings = result->findings;
    const char *name = side_name(peer);
    struct fm_label failure = channel_failure(channel);
    bool silent = channel->state == CHANNEL_SILENT;
    if (own->fault == FAULT_PORT_DOWN) {
        fm_findings_add(findings, "port-down", FM_SEVERITY_ERROR,
                        "%s went down, and took the control connection with it",
                        result_port_label(result, !peer).text);
        fm_findings_advise(findings, "Check its cable and the switch port.");
    } else if (channel->state == CHANNEL_CLOSED) {
        fm_findings_add(findings, "peer-died", FM_SEVERITY_ERROR,
                        "the %s died: it %s before the test was over", name, failure.text);
        fm_findings_advise(findings, "See whether it was killed, ran out of memory or crashed.");
    } else if (silent && (own->fault == FAULT_RETRIES || own->fault == FAULT_STALL)) {
        fm_findings_add(findings, "path-dead", FM_SEVERITY_ERROR,
                        "the path died: RDMA got no answer (%s), and over TCP the %s %s",
                        own->detail, name, failure.text);
        fm_findings_advise(findings, "Check that the %s's host is up, then the links between.",
                           name);
    } else if (silent || channel->state == CHANNEL_OVERTIME) {
        fm_findings_add(findings, "peer-unresponsive", FM_SEVERITY_ERROR, "the %s %s", name,
                        failure.text);
        fm_findings_advise(findings, "See whether it is stopped, or its host or the path is down.");
    } else {
        fm_findings_add(findings, "protocol-mismatch", FM_SEVERITY_ERROR, "the %s %s", name,
                        failure.text);
        fm_findings_advise(findings, "Run the same release of 'fabricmap bw' at both ends.");
    }
    result_at_ends(result);
}
