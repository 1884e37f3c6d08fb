/* A test from its first word to its last. */
#include "rdma/bw/client/client.h"

#include "rdma/bw/clock.h"
#include "rdma/bw/control/ip.h"
#include "rdma/bw/control/tcp.h"
#include "rdma/bw/options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { FAREWELL_MS = 3000 };

void client_free(struct client *client)
{
    link_close(&client->link);
    inventory_free(&client->inventory);
    channel_close(&client->channel);
    fm_bw_result_free(client->result);
    free(client->round_trips);
    free(client);
}

struct client *client_new(const struct fm_bw_options *options, struct fm_error *error)
{
    struct client *client = calloc(1, sizeof *client);
    if (!client) {
        fm_fail_memory(error);
        return NULL;
    }
    client->channel.socket = -1;
    bool ok =
        options_complete(&client->options, options, error) && (client->result = result_new(error));
    /* Pages that no sample reaches cost nothing. */
    if (ok && client->options.latency)
        ok = (client->round_trips = calloc(FM_BW_MAX_LATENCY_SAMPLES, sizeof(float))) ||
             fm_fail_memory(error);
    if (!ok) {
        client_free(client);
        return NULL;
    }
    client->result->plan = plan_from(&client->options);
    client->plan = &client->result->plan;
    memcpy(client->result->hosts[CLIENT], client->plan->host, NAME_SIZE);
    return client;
}

struct fm_bw_result *client_finish(struct client *client, struct fm_error *error)
{
    struct fm_bw_result *result = client->result;
    client->result = NULL;
    client_free(client);
    return result_finish(result, error);
}

bool client_list_ports(struct client *client, enum side side, const struct fm_bw_options *options,
                       const char *control_ip)
{
    struct fm_error error;
    client->result->started = false;
    bool taken =
        client->inventory.host || inventory_take(&client->inventory, &client->options, &error);
    if (!taken ||
        !offers_list(&client->inventory, options, control_ip, &client->offers[side], &error))
        result_no_device(client->result, &error);
    else if (!offers_usable(&client->offers[side]))
        explain_down_ports(client, side);
    else
        client->result->started = true;
    return client->result->started;
}

static bool hear_offers(struct client *client, const struct acceptance *acceptance)
{
    memcpy(client->result->hosts[SERVER], acceptance->host, NAME_SIZE);
    client->allowed_ms = MIN(acceptance->deadline_ms, client->plan->deadline_ms);
    client->allowed_memory = acceptance->max_memory;
    struct offers *offers = &client->offers[SERVER];
    struct message reply;
    for (offers->count = 0; offers->count < acceptance->offer_count; offers->count++) {
        if (!channel_expect(&client->channel, MESSAGE_OFFER, &reply))
            return false;
        offers->items[offers->count] = reply.offer;
    }
    return true;
}

static bool propose(struct client *client)
{
    struct fm_findings *findings = client->result->findings;
    struct message reply;
    bool heard = channel_send(&client->channel, MESSAGE(PLAN, .plan = *client->plan)) &&
                 channel_receive(&client->channel, &reply);
    if (heard && reply.type == MESSAGE_REFUSAL) {
        fm_findings_add(findings, "test-refused", FM_SEVERITY_ERROR, "the server refused: %s",
                        reply.refusal.reason);
        fm_findings_advise(findings, "Ask for less, or start the server with other options.");
        return false;
    }
    if (heard && (reply.type == MESSAGE_ACCEPT || channel_reject(&client->channel)) &&
        hear_offers(client, &reply.acceptance))
        return true;
    if (client->channel.state == CHANNEL_GARBAGE ||
        client->channel.state == CHANNEL_OTHER_VERSION) {
        explain_failure(client);
        return false;
    }
    fm_findings_add(findings, "peer-unresponsive", FM_SEVERITY_ERROR,
                    "the server took the connection, but then %s",
                    channel_failure(&client->channel).text);
    fm_findings_advise(findings, "It may be busy with another test, or be another program: "
                                 "perftest listens on the same port.");
    return false;
}

/* So that the server prints the same report, and exits with the same status. */
static void share_result(struct client *client)
{
    struct channel *channel = &client->channel;
    struct fm_bw_result *result = client->result;
    channel_send(channel, MESSAGE(SUMMARY, .summary = result->summary));
    const struct fm_bw_measurement *measurement;
    for (size_t i = 0; (measurement = fm_bw_result_measurement(result, i)); i++)
        channel_send(channel, MESSAGE(MEASUREMENT, .measurement = *measurement));
    const struct fm_finding *finding;
    for (size_t i = 0; i < MAX_SHARED_FINDINGS && (finding = fm_findings_get(result->findings, i));
         i++) {
        struct shared_finding shared = {.severity = finding->severity};
        COPY_TEXT(shared.code, finding->code);
        COPY_TEXT(shared.message, finding->message);
        COPY_TEXT(shared.advice, finding->advice);
        channel_send(channel, MESSAGE(FINDING, .finding = shared));
    }
    channel_send(channel, &(struct message){.type = MESSAGE_BYE});
    /* The server closes first, once it has read everything. */
    channel->deadline = now_ms() + FAREWELL_MS;
    channel_receive(channel, &(struct message){0});
}

void client_run(struct client *client, int socket)
{
    channel_open(&client->channel, socket,
                 now_ms() + client->plan->deadline_ms + SESSION_MARGIN_MS);
    if (!propose(client))
        return;
    client->deadline = client->channel.deadline;
    client->result->summary.passed = path_find(client) && measure_all(client);
    verdict_counters(client->result);
    share_result(client);
}

static void explain_unreachable(struct client *client, const struct fm_error *error)
{
    struct fm_findings *findings = client->result->findings;
    bool refused = error->system_error == ECONNREFUSED;
    fm_findings_add(findings, refused ? "no-server" : "peer-unreachable", FM_SEVERITY_ERROR, "%s",
                    error->message);
    if (refused)
        fm_findings_advise(findings, "Start 'fabricmap bw' there, with the same -p.");
    else if (error->kind == FM_ERROR_INPUT)
        fm_findings_advise(findings, "Check the name, or give the server's IP address.");
    else
        fm_findings_advise(findings, "The host is down, the path to it is dead, or a firewall "
                                     "drops that port.");
}

struct fm_bw_result *fm_bw_run(const char *host, const struct fm_bw_options *options,
                               struct fm_error *error)
{
    struct client *client = client_new(options, error);
    if (!client)
        return NULL;
    /* Before connecting, since a server spends its one test on whoever comes. */
    if (!client_list_ports(client, CLIENT, &client->options, ""))
        return client_finish(client, error);
    struct fm_error failure;
    int socket = tcp_connect(host, client->options.tcp_port, &failure);
    if (socket < 0)
        explain_unreachable(client, &failure);
    else if (client_list_ports(client, CLIENT, &client->options, ip_of_socket(socket).text))
        client_run(client, socket);
    else
        close(socket);
    return client_finish(client, error);
}
