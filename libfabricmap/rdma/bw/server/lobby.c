#include "rdma/bw/clock.h"
#include "rdma/bw/control/ip.h"
#include "rdma/bw/plan.h"
#include "rdma/bw/server/server.h"

#include <poll.h>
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

static void turn_away(const struct lobby *lobby, struct channel *seat, const char *reason)
{
    struct fm_label peer = ip_of_peer(seat->socket);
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
    turn_away(lobby, oldest, "it asked for nothing, and others are waiting");
    return oldest;
}

static void seat_newcomer(struct lobby *lobby)
{
    int socket = accept4(lobby->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket >= 0)
        channel_open(free_seat(lobby), socket, now_ms() + lobby->patience_ms);
}

/* A client that gave up while the server was busy has left its request behind. */
static bool has_left(const struct channel *seat)
{
    return poll(&(struct pollfd){.fd = seat->socket, .events = POLLRDHUP}, 1, 0) == 1;
}

static bool hear(const struct lobby *lobby, struct channel *seat, struct plan *plan)
{
    struct message message;
    if (channel_take(seat, &message) && (message.type == MESSAGE_PLAN || channel_reject(seat))) {
        *plan = message.plan;
        struct fm_label objection =
            has_left(seat) ? fm_label_format("it has left") : plan_objection(plan, lobby->options);
        if (!*objection.text)
            return true;
        channel_refuse(seat, objection.text);
        turn_away(lobby, seat, objection.text);
    } else if (seat->state == CHANNEL_OVERTIME || seat->state == CHANNEL_SILENT) {
        turn_away(lobby, seat, "it asked for nothing");
    } else if (seat->state != CHANNEL_OPEN) {
        if (seat->state == CHANNEL_OTHER_VERSION)
            channel_refuse(seat, "the versions differ");
        turn_away(lobby, seat, fm_label_format("it %s", channel_failure(seat).text).text);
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
