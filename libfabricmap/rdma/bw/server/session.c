/* The server's side of one test. It does what the client asks, within the plan that it accepted. */
#include "rdma/bw/clock.h"
#include "rdma/bw/server/server.h"
#include "rdma/bw/verbs/trial.h"

#include <string.h>
#include <sys/param.h>

struct session {
    struct channel *channel;
    struct fm_bw_result *result;
    const struct offers *offers;
    struct limits limits;
    struct link link;
    enum { UNCONNECTED, UNPROVEN, PROVEN } state;
    struct outcome outcome;
    size_t finding_count;
};

static bool greet(struct session *session)
{
    struct channel *channel = session->channel;
    struct fm_bw_result *result = session->result;
    struct acceptance acceptance = {
        .offer_count = session->offers->count,
        .deadline_ms = MIN(result->plan.deadline_ms, session->limits.max_seconds * MS_PER_S),
        .max_memory = session->limits.max_memory};
    memcpy(acceptance.host, result->hosts[SERVER], NAME_SIZE);
    channel->deadline = now_ms() + acceptance.deadline_ms + SESSION_MARGIN_MS;
    bool ok = channel_send(channel, MESSAGE(ACCEPT, .acceptance = acceptance));
    for (size_t i = 0; ok && i < session->offers->count; i++)
        ok = channel_send(channel, MESSAGE(OFFER, .offer = session->offers->items[i]));
    return ok;
}

static bool connect_path(struct session *session, const struct path *path)
{
    struct channel *channel = session->channel;
    struct link *link = &session->link;
    struct message peer;
    if (!channel_expect(channel, MESSAGE_DETAILS, &peer))
        return false;
    if (path->server_offer >= session->offers->count ||
        !plan_allows(&session->result->plan, path->checking, session->limits.max_memory))
        return channel_reject(channel);
    const struct offer *offer = &session->offers->items[path->server_offer];
    struct summary *summary = &session->result->summary;
    *summary = (struct summary){.chosen = true, .ends = {path->client, *offer}};
    link_close(link);
    session->outcome = (struct outcome){0};
    bool connected =
        link_open(link, &session->result->plan, SERVER, path, offer, &session->outcome) &&
        channel_send(channel, MESSAGE(DETAILS, .details = link->details)) &&
        link_connect(link, &peer.details, channel, &session->outcome);
    session->state = connected ? UNPROVEN : UNCONNECTED;
    return channel_send(channel, MESSAGE(OUTCOME, .outcome = session->outcome));
}

static bool demand_proof(struct session *session, const struct knock *knock)
{
    struct channel *channel = session->channel;
    struct link *link = &session->link;
    struct outcome *outcome = &session->outcome;
    if (session->state != UNPROVEN)
        return channel_reject(channel);
    bool proven = proof_demand(link, channel, knock->wait_ms, outcome) &&
                  link_make_buffers(link, outcome) && link_fill_receive_queues(link, outcome) &&
                  channel_send(channel, MESSAGE(DETAILS, .details = link->details));
    session->state = proven ? PROVEN : UNCONNECTED;
    return channel_send(channel, MESSAGE(OUTCOME, .outcome = *outcome));
}

static bool run_trial(struct session *session, const struct trial *trial)
{
    const struct plan *plan = &session->result->plan;
    if (session->state != PROVEN || trial->size > plan_largest(plan, session->link.path.checking) ||
        trial->depth > plan->depth)
        return channel_reject(session->channel);
    struct run run = {.link = &session->link, .channel = session->channel, .trial = *trial};
    run.trial.limit_ms =
        (uint32_t)MIN(trial->limit_ms, MAX(session->channel->deadline - now_ms(), 0));
    trial_prepare(&run);
    if (!channel_send(session->channel, &(struct message){.type = MESSAGE_READY}))
        return false;
    trial_execute(&run);
    session->outcome = run.outcome;
    return channel_send(session->channel, MESSAGE(OUTCOME, .outcome = run.outcome));
}

static bool keep_finding(struct session *session, const struct shared_finding *finding)
{
    if (session->finding_count++ == MAX_SHARED_FINDINGS)
        return channel_reject(session->channel);
    struct fm_findings *findings = session->result->findings;
    fm_findings_add(findings, finding->code, finding->severity, "%s", finding->message);
    fm_findings_advise(findings, "%s", finding->advice);
    result_at_ends(session->result);
    return true;
}

static bool obey(struct session *session, const struct message *message)
{
    struct fm_bw_result *result = session->result;
    switch (message->type) {
    case MESSAGE_PATH:
        return connect_path(session, &message->path);
    case MESSAGE_KNOCK:
        return demand_proof(session, &message->knock);
    case MESSAGE_TRIAL:
        return run_trial(session, &message->trial);
    case MESSAGE_SUMMARY:
        result->summary = message->summary;
        return true;
    case MESSAGE_MEASUREMENT:
        if (result->measurement_count == MAX_MEASUREMENTS)
            return channel_reject(session->channel);
        result->measurements[result->measurement_count++] = message->measurement;
        return true;
    case MESSAGE_FINDING:
        return keep_finding(session, &message->finding);
    default:
        return channel_reject(session->channel);
    }
}

/* The verdict is the client's, but it must be one, and may not deny what this end saw. */
static bool has_verdict(const struct session *session)
{
    const struct fm_bw_result *result = session->result;
    if (!result->summary.passed)
        return fm_findings_count(result->findings, FM_SEVERITY_ERROR) > 0;
    return result->measurement_count && session->state == PROVEN && !session->outcome.fault;
}

void session_serve(struct channel *channel, const struct plan *plan, const struct offers *offers,
                   struct limits limits, struct fm_bw_result *result)
{
    struct session session = {
        .channel = channel, .result = result, .offers = offers, .limits = limits};
    result->started = true;
    result->plan = *plan;
    memcpy(result->hosts[CLIENT], plan->host, NAME_SIZE);
    host_name(result->hosts[SERVER]);
    struct message message;
    bool ok = greet(&session);
    while (ok && channel_receive(channel, &message) && message.type != MESSAGE_BYE)
        ok = obey(&session, &message);
    link_close(&session.link);
    if (channel->state == CHANNEL_OPEN && (has_verdict(&session) || channel_reject(channel)))
        return;
    result->summary.passed = false;
    result_lost_peer(result, CLIENT, channel, &session.outcome);
}
