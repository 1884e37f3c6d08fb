#include "rdma/bw/server/server.h"

#include "rdma/bw/control/ip.h"
#include "rdma/bw/control/tcp.h"
#include "rdma/bw/options.h"
#include "rdma/bw/server/admission.h"

#include <stdlib.h>

struct fm_bw_server {
    struct fm_bw_options options;
    struct lobby lobby;
};

static bool list_offers(const struct fm_bw_options *options, const char *control_ip,
                        struct offers *offers, struct fm_error *error)
{
    struct inventory inventory;
    bool ok = inventory_take(&inventory, options, error) &&
              offers_list(&inventory, options, control_ip, offers, error);
    inventory_free(&inventory);
    return ok;
}

struct fm_bw_server *fm_bw_server_open(const struct fm_bw_options *options, struct fm_error *error)
{
    struct fm_bw_server *server = calloc(1, sizeof *server);
    if (!server) {
        fm_fail_memory(error);
        return NULL;
    }
    struct offers offers;
    int listener = -1;
    if (options_complete(&server->options, options, error) &&
        admission_check_list(server->options.allow, error) &&
        list_offers(&server->options, "", &offers, error))
        listener = tcp_listen(server->options.bind_address,
                              server->options.any_tcp_port ? 0 : server->options.tcp_port, error);
    if (listener < 0) {
        free(server);
        return NULL;
    }
    lobby_open(&server->lobby, listener, &server->options);
    return server;
}

unsigned fm_bw_server_port(const struct fm_bw_server *server)
{
    union ip_address address = {0};
    getsockname(server->lobby.listener, &address.any, &(socklen_t){sizeof address});
    return ntohs(address.any.sa_family == AF_INET6 ? address.v6.sin6_port : address.v4.sin_port);
}

void fm_bw_server_close(struct fm_bw_server *server)
{
    if (server)
        lobby_close(&server->lobby);
    free(server);
}

struct fm_bw_result *fm_bw_serve(struct fm_bw_server *server, struct fm_error *error)
{
    struct fm_bw_result *result = result_new(error);
    if (!result)
        return NULL;
    struct channel channel;
    struct plan plan;
    while (!lobby_admit(&server->lobby, &channel, &plan))
        continue;
    /* Listed afresh, since ports and addresses may have changed during the wait. */
    struct offers offers;
    struct fm_error failure;
    if (list_offers(&server->options, ip_of_socket(channel.socket).text, &offers, &failure)) {
        session_serve(&channel, &plan, &offers,
                      (struct limits){server->options.max_seconds, server->options.max_memory},
                      result);
    } else {
        channel_refuse(&channel, failure.message);
        result_no_device(result, &failure);
    }
    channel_close(&channel);
    return result_finish(result, error);
}
