/* Both ends on one host: the server in a thread, and a socket pair between them. */
#include "rdma/bw/client/client.h"
#include "rdma/bw/clock.h"
#include "rdma/bw/server/server.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

struct local_server {
    struct offers offers;
    struct channel channel;
};

static void *serve_locally(void *argument)
{
    struct local_server *server = argument;
    struct fm_bw_result *result = result_new(NULL);
    struct message request;
    if (result && channel_expect(&server->channel, MESSAGE_PLAN, &request))
        session_serve(&server->channel, &request.plan, &server->offers,
                      (struct limits){FM_BW_MAX_SECONDS, UINT64_MAX}, result);
    fm_bw_result_free(result);
    channel_close(&server->channel);
    return NULL;
}

static bool run_both_ends(struct client *client, struct fm_error *error)
{
    struct local_server server = {.offers = client->offers[SERVER]};
    int sockets[SIDES];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return fm_fail_errno(error, FM_ERROR_LOCAL, errno, "cannot make a socket");
    channel_open(&server.channel, sockets[SERVER], now_ms() + SESSION_MARGIN_MS);
    pthread_t thread;
    int cause = pthread_create(&thread, NULL, serve_locally, &server);
    if (cause) {
        close(sockets[CLIENT]);
        close(sockets[SERVER]);
        return fm_fail_errno(error, FM_ERROR_LOCAL, cause, "cannot start a thread");
    }
    client_run(client, sockets[CLIENT]);
    channel_close(&client->channel);
    pthread_join(thread, NULL);
    return true;
}

static struct fm_bw_options peer_options(struct fm_bw_options options)
{
    if (options.peer_device || options.peer_port) {
        options.port = options.peer_port;
        options.gid_index = 0;
    }
    if (options.peer_device)
        options.device = options.peer_device;
    return options;
}

struct fm_bw_result *fm_bw_loopback(const struct fm_bw_options *options, struct fm_error *error)
{
    struct client *client = client_new(options, error);
    if (!client)
        return NULL;
    struct fm_bw_options peer = peer_options(client->options);
    host_name(client->result->hosts[SERVER]);
    if (client_list_ports(client, CLIENT, &client->options, "") &&
        client_list_ports(client, SERVER, &peer, "") && !run_both_ends(client, error)) {
        client_free(client);
        return NULL;
    }
    return client_finish(client, error);
}
