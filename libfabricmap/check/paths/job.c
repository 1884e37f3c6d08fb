#include "check/paths/job.h"

#include "model/build.h"

#include <sys/param.h>

static bool *crossed_at(const struct job_paths *job, const struct fm_port *port)
{
    const struct route_graph *graph = &job->flow.graph;
    return &job->crossed[&graph->by_node[port->node->index]->channels[port->number] -
                         graph->channels];
}

bool job_crosses(const struct job_paths *job, const struct fm_port *port)
{
    if (party_has(&job->party, port->node) ||
        (port->peer && party_has(&job->party, port->peer->node)))
        return true;
    return is_switch(port->node) && *crossed_at(job, port);
}

bool is_judged(const struct check *check, const struct fm_port *port)
{
    return !check->job || job_crosses(check->job, port);
}

enum switch_use job_use_of(const struct job_paths *job, const struct fm_node *node)
{
    return is_switch(node) ? job->uses[flow_place(&job->flow, node)] : SWITCH_UNUSED;
}

static void cross(struct job_paths *job, const struct fm_port *port)
{
    *crossed_at(job, port) = true;
    if (!port->peer || !is_switch(port->peer->node))
        return;
    *crossed_at(job, port->peer) = true;
    job->uses[flow_place(&job->flow, port->node)] = SWITCH_FOR_TRUNKS;
    job->uses[flow_place(&job->flow, port->peer->node)] = SWITCH_FOR_TRUNKS;
}

static void mark_paths(struct job_paths *job)
{
    struct flow *flow = &job->flow;
    for (size_t i = 0; i < flow->leaves.count; i++)
        job->uses[flow->leaves.items[i]] = SWITCH_FOR_HOSTS;
    while (flow_step(flow)) {
        for (size_t i = 0; i < flow->reached_count; i++) {
            uint32_t place = flow->reached[i];
            const struct route_switch *at = &flow->graph.switches[place];
            const struct junction *junction = &flow->junctions[place];
            unsigned last =
                junction->fans_out ? at->port_count : MIN(junction->exit, at->port_count);
            for (unsigned number = junction->fans_out ? 0 : junction->exit; number <= last;
                 number++)
                if (!job->crossed[&at->channels[number] - flow->graph.channels] &&
                    flow_leaves_by(flow, place, number))
                    cross(job, at->channels[number].port);
        }
    }
}

bool job_open(struct job_paths *job, struct check *check, struct fm_error *error)
{
    if (!check->options.job)
        return true;
    if (!party_open(&job->party, check->fabric, check->options.job, error))
        return false;
    if (!flow_open(&job->flow, check->fabric, &job->party, FLOW_ADAPTIVE))
        return fm_fail_memory(error);
    /* A switch with its planes joined shows the table of only one chip. */
    for (size_t i = 0; is_joined_view(check->fabric) && i < job->flow.graph.switch_count; i++)
        job->flow.graph.switches[i].table = NULL;
    job->crossed = check_alloc(check, job->flow.graph.channel_count * sizeof *job->crossed);
    job->uses = check_alloc(check, job->flow.graph.switch_count * sizeof *job->uses);
    if (!job->crossed || !job->uses)
        return fm_fail_memory(error);
    job->cut_off = job->party.absent.list.count ? CUT_OFF_ANYWHERE : CUT_OFF_NOWHERE;
    for (size_t i = 0; i < job->party.members.count; i++) {
        enum cut_off of_host = host_cut_off(check, job->party.members.items[i].port->node);
        job->cut_off = MAX(job->cut_off, of_host);
    }
    mark_paths(job);
    check->job = job;
    return true;
}

void job_close(struct job_paths *job)
{
    flow_close(&job->flow);
    party_close(&job->party);
}

static bool may_climb_from(const struct check *check, const struct fm_node *node)
{
    FOR_EACH_PORT_OF (port, node)
        if (lead_of(check, port) == LEADS_UP && job_crosses(check->job, port))
            return true;
    return !facts_of(check, node)->up.links;
}

/* Beyond this port may lie an adapter of the job, or a way between its hosts. */
static bool may_lead_to_job(const struct check *check, const struct fm_port *port)
{
    const struct job_paths *job = check->job;
    const struct fm_node *host = facts_at(check, port)->host;
    if (host)
        return party_has(&job->party, host);
    enum lead lead = lead_of(check, port);
    if (job->cut_off > CUT_OFF_WITH_LEAF || (job->cut_off && lead == LEADS_DOWN))
        return true;
    /* A lower switch that the job's paths need is also missed from below, by a port that leads up.
     */
    if (lead == LEADS_TO_HOST || lead == LEADS_DOWN ||
        job_use_of(job, port->node) != SWITCH_FOR_TRUNKS)
        return false;
    return lead != LEADS_UP || may_climb_from(check, port->node);
}

bool job_has_gap(const struct check *check, const struct fm_gap *gap)
{
    const struct job_paths *job = check->job;
    const struct fm_port *port = gap->port;
    if (gap->cause == FM_ERROR_LOCAL || gap_part(gap) == FM_PART_SMS ||
        party_has(&job->party, gap->node))
        return true;
    if (!is_switch(gap->node))
        return gap->attribute == FM_ATTR_NODE_DESCRIPTION && job->cut_off;
    if (!port || !port->number)
        return job_use_of(job, gap->node);
    return job_crosses(job, port) || (!port->peer && may_lead_to_job(check, port));
}

void job_check_routes(struct check *check)
{
    const struct flow *flow = &check->job->flow;
    bool has_tables = false;
    for (size_t i = 0; i < flow->leaves.count; i++)
        has_tables |= flow->graph.switches[flow->leaves.items[i]].table != NULL;
    if (has_tables)
        check_routes(check->fabric, &check->job->party, check->findings);
}
