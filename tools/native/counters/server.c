/*
 * Serves /metrics. Each connection has a thread, and whichever holds the lock sweeps. A scrape that
 * waited for the lock meanwhile gets that sweep's answer.
 */
#include "native/counters/body.h"
#include "native/counters/clients.h"
#include "native/counters/watch.h"

#include <errno.h>
#include <malloc.h>
#include <microhttpd.h>
#include <netdb.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_HOST "127.0.0.1"
#define DEFAULT_PORT "9315"

/* The limit leaves room for connections that have been shut down and are not yet gone. */
enum { CONNECTION_LIMIT = 4 * MAX_CLIENTS, IDLE_SECONDS = 120 };

struct server {
    struct watch *watch;
    pthread_mutex_t lock;
    struct clients clients;
    struct body *answer; /* NULL if memory ran out */
    double answered_at, rest_until;
    struct fm_error last_failure;
};

/* A fault that lasts is logged once. */
static void log_outcome(struct server *server, bool ok)
{
    struct cli *cli = server->watch->cli;
    if (!ok && strcmp(cli_error_text(cli), server->last_failure.message) != 0)
        cli_warn(cli, "%s", cli_error_text(cli));
    if (ok && server->last_failure.kind)
        cli_warn(cli, "sweeps work again");
    server->last_failure = ok ? (struct fm_error){0} : cli->error;
}

static void sweep(struct server *server)
{
    /* However eager the scrapers, the fabric gets as much rest as work, up to a second. */
    cli_sleep_until(server->rest_until);
    double started = cli_now();
    body_release(server->answer);
    log_outcome(server, watch_sweep(server->watch));
    server->answer = body_of_metrics(server->watch);
    server->answered_at = cli_now();
    double worked = server->answered_at - started;
    server->rest_until = server->answered_at + (worked < 1 ? worked : 1);
}

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status,
                               struct MHD_Response *response)
{
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result say(struct MHD_Connection *connection, unsigned status, const char *text)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_PERSISTENT);
    return response ? respond(connection, status, response) : MHD_NO;
}

static enum MHD_Result scrape(struct server *server, struct MHD_Connection *connection)
{
    double arrived = cli_now();
    clients_set_state(&server->clients, connection, CLIENT_WAITING);
    pthread_mutex_lock(&server->lock);
    if (server->answered_at <= arrived)
        sweep(server);
    struct MHD_Response *response =
        server->answer ? body_response(server->answer, connection) : NULL;
    pthread_mutex_unlock(&server->lock);
    clients_set_state(&server->clients, connection, CLIENT_READING);
    return response ? respond(connection, MHD_HTTP_OK, response)
                    : say(connection, MHD_HTTP_INTERNAL_SERVER_ERROR, "Out of memory.\n");
}

static enum MHD_Result handle(void *user, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **request_state)
{
    (void)version, (void)upload, (void)upload_size;
    struct server *server = user;
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0)
        return say(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "Only GET is served.\n");
    /* An answer in the first call, which has only the headers, would close the connection. */
    if (!*request_state) {
        *request_state = server;
        return MHD_YES;
    }
    if (strcmp(url, "/metrics") != 0)
        return say(connection, strcmp(url, "/") == 0 ? MHD_HTTP_OK : MHD_HTTP_NOT_FOUND,
                   "fabricmap serves /metrics.\n");
    return scrape(server, connection);
}

/* Takes PORT, :PORT, HOST, HOST:PORT or [IPV6]:PORT. */
static struct addrinfo *resolve(struct cli *cli, const char *address)
{
    struct fm_label copy = fm_label_format("%s", address);
    char *host = copy.text;
    char *colon = strrchr(host, ':');
    const char *port = DEFAULT_PORT;
    if (!host[strspn(host, "0123456789")]) {
        port = address;
        *host = '\0';
    } else if (colon && (colon == strchr(host, ':') || colon[-1] == ']')) {
        *colon = '\0';
        port = colon + 1;
    }
    host += *host == '[';
    host[strcspn(host, "]")] = '\0';

    uint64_t number;
    if (!cli_parse_number(cli, "a TCP port", port, 0, UINT16_MAX, &number))
        return NULL;
    struct addrinfo *found;
    int failure =
        getaddrinfo(*host ? host : DEFAULT_HOST, fm_label_format("%u", (unsigned)number).text,
                    &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (!failure)
        return found;
    cli_misuse(cli, "cannot listen on '%s': %s", address, gai_strerror(failure));
    return NULL;
}

static void announce(const struct cli *cli, int listener)
{
    struct sockaddr_storage bound = {0};
    socklen_t length = sizeof bound;
    char host[NI_MAXHOST];
    char port[NI_MAXSERV];
    if (getsockname(listener, (struct sockaddr *)&bound, &length) == 0 &&
        getnameinfo((struct sockaddr *)&bound, length, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) == 0)
        cli_warn(cli,
                 bound.ss_family == AF_INET6 ? "serving http://[%s]:%s/metrics"
                                             : "serving http://%s:%s/metrics",
                 host, port);
}

static int open_listener(struct cli *cli, const char *address)
{
    struct addrinfo *found = resolve(cli, address);
    if (!found)
        return -1;
    int listener = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 ||
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, found->ai_addr, found->ai_addrlen) != 0 ||
        listen(listener, CONNECTION_LIMIT) != 0) {
        fm_fail_errno(&cli->error, FM_ERROR_LOCAL, errno, "cannot listen on %s", address);
        if (listener >= 0)
            close(listener);
        listener = -1;
    }
    freeaddrinfo(found);
    return listener;
}

bool watch_serve(struct watch *watch, const char *address)
{
    struct cli *cli = watch->cli;
    int listener = open_listener(cli, address);
    if (listener < 0)
        return false;
    if (!cli_context(cli)) {
        close(listener);
        return false;
    }
    /* With a heap for each thread, every one would keep a sweep's worth of memory. */
    mallopt(M_ARENA_MAX, 1);
    sigset_t stopping;
    sigemptyset(&stopping);
    sigaddset(&stopping, SIGINT);
    sigaddset(&stopping, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stopping, NULL);

    struct server server = {.watch = watch,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .clients.lock = PTHREAD_MUTEX_INITIALIZER};
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_ITC, 0, NULL,
        NULL, handle, &server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)CONNECTION_LIMIT, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_NOTIFY_CONNECTION, clients_note_connection, &server.clients,
        MHD_OPTION_NOTIFY_COMPLETED, clients_note_completion, &server.clients, MHD_OPTION_END);
    if (!daemon)
        return fm_fail(&cli->error, FM_ERROR_LOCAL, "cannot start the HTTP server");
    announce(cli, listener);
    int number;
    sigwait(&stopping, &number);
    MHD_stop_daemon(daemon);
    body_release(server.answer);
    /* A sweep that met its deadline was reported in its own metrics. */
    cli->stopped = false;
    return true;
}
