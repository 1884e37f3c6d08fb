#include "rdma/bw/clock.h"
#include "rdma/bw/control/ip.h"
#include "rdma/bw/plan.h"
#include "rdma/bw/server/admission.h"
#include "rdma/bw/server/server.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

void lobby_open(struct lobby *lobby, int listener, const struct fm_bw_options *options)
{
    lobby->options = options;
    lobby->listener = listener;
    lobby->patience_ms = SILENCE_MS;
    for (size_t i = 0; i < LOBBY_SEATS; i++)
        lobby->seats[i].socket = -1;
}

void lobby_close(struct lobby *lobby)
{
    for (size_t i = 0; i < LOBBY_SEATS; i++)
        channel_close(&lobby->seats[i]);
    close(lobby->listener);
}

/* The reason is for the log. The refusal, unless it is NULL, is sent to the client. */
static void turn_away(const struct lobby *lobby, struct channel *seat, const char *reason,
                      const char *refusal)
{
    struct fm_label peer = ip_of_peer(seat->socket);
    if (refusal)
        channel_refuse(seat, refusal);
    struct fm_label line =
        fm_label_format("turned away %s: %s", *peer.text ? peer.text : "a connection", reason);
    if (lobby->options->log)
        lobby->options->log(line.text, lobby->options->log_user);
    channel_close(seat);
}

static struct channel *free_seat(struct lobby *lobby)
{
    struct channel *oldest = &lobby->seats[0];
    for (struct channel *seat = lobby->seats; seat < lobby->seats + LOBBY_SEATS; seat++) {
        if (seat->socket < 0)
            return seat;
        if (seat->deadline < oldest->deadline)
            oldest = seat;
    }
    turn_away(lobby, oldest, "it asked for nothing, and others are waiting", NULL);
    return oldest;
}

static bool is_welcome(const struct fm_bw_options *options, const union ip_address *client)
{
    struct ifaddrs *interfaces = NULL;
    if (options->secret)
        return true;
    if (getifaddrs(&interfaces) != 0)
        interfaces = NULL;
    bool allowed = admission_allows(client, interfaces, options->allow);
    freeifaddrs(interfaces);
    return allowed;
}

/* A stranger gets no seat, so it cannot push out a client that has one. */
static void seat_newcomer(struct lobby *lobby)
{
    union ip_address client = {0};
    int socket = accept4(lobby->listener, &client.any, &(socklen_t){sizeof client},
                         SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket < 0)
        return;
    if (is_welcome(lobby->options, &client)) {
        channel_open(free_seat(lobby), socket, now_ms() + lobby->patience_ms);
        return;
    }
    struct fm_label reason =
        fm_label_format("the client's address is neither private nor on one of the server's "
                        "subnets; to serve it, start the server with --allow %s",
                        ip_label(&client).text);
    struct channel doorstep;
    channel_open(&doorstep, socket, now_ms());
    turn_away(lobby, &doorstep, reason.text, reason.text);
}

/* It takes the same time wherever they differ. */
static bool knows_secret(const struct plan *plan, const char *secret)
{
    char padded[SECRET_SIZE] = {0};
    snprintf(padded, sizeof padded, "%s", secret);
    unsigned differences = 0;
    for (size_t i = 0; i < SECRET_SIZE; i++)
        differences |= (uint8_t)(padded[i] ^ plan->secret[i]);
    return !differences;
}

/* A client that gave up while the server was busy has left its request behind. */
static bool has_left(const struct channel *seat)
{
    return poll(&(struct pollfd){.fd = seat->socket, .events = POLLRDHUP}, 1, 0) == 1;
}

static struct fm_label objection_to(const struct lobby *lobby, const struct channel *seat,
                                    const struct plan *plan)
{
    if (lobby->options->secret && !knows_secret(plan, lobby->options->secret))
        return fm_label_format("the client does not know this server's secret");
    return has_left(seat) ? fm_label_format("it has left") : plan_objection(plan, lobby->options);
}

static bool hear(const struct lobby *lobby, struct channel *seat, struct plan *plan)
{
    struct message message;
    if (channel_take(seat, &message) && (message.type == MESSAGE_PLAN || channel_reject(seat))) {
        *plan = message.plan;
        struct fm_label objection = objection_to(lobby, seat, plan);
        if (!*objection.text)
            return true;
        turn_away(lobby, seat, objection.text, objection.text);
    } else if (seat->state == CHANNEL_OVERTIME || seat->state == CHANNEL_SILENT) {
        turn_away(lobby, seat, "it asked for nothing", NULL);
    } else if (seat->state != CHANNEL_OPEN) {
        turn_away(lobby, seat, fm_label_format("it %s", channel_failure(seat).text).text,
                  seat->state == CHANNEL_OTHER_VERSION ? "the versions differ" : NULL);
    }
    return false;
}

bool lobby_admit(struct lobby *lobby, struct channel *channel, struct plan *plan)
{
    struct pollfd waiting[LOBBY_SEATS + 1];
    for (size_t i = 0; i < LOBBY_SEATS; i++)
        waiting[i] = (struct pollfd){.fd = lobby->seats[i].socket, .events = POLLIN};
    waiting[LOBBY_SEATS] = (struct pollfd){.fd = lobby->listener, .events = POLLIN};
    poll(waiting, LOBBY_SEATS + 1, MS_PER_S);

    for (struct channel *seat = lobby->seats; seat < lobby->seats + LOBBY_SEATS; seat++) {
        if (seat->socket >= 0 && hear(lobby, seat, plan)) {
            *channel = *seat;
            seat->socket = -1;
            return true;
        }
    }
    if (waiting[LOBBY_SEATS].revents)
        seat_newcomer(lobby);
    return false;
}
