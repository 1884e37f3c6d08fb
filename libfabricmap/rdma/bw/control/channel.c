#include "rdma/bw/control/channel.h"

#include "rdma/bw/clock.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { HEARTBEAT_MS = 1000, WAKE_MS = 100 };

struct header {
    char magic[4];
    uint16_t version, type;
    uint32_t length;
};
_Static_assert(sizeof(struct header) == FRAME_HEADER, "the header has no padding");

static const char magic[4] = {'F', 'M', 'B', 'W'};

static bool fail(struct channel *channel, enum channel_state state)
{
    if (channel->state == CHANNEL_OPEN)
        channel->state = state;
    return false;
}

static bool fail_from_errno(struct channel *channel)
{
    return fail(channel, errno == ECONNRESET || errno == EPIPE ? CHANNEL_CLOSED : CHANNEL_SILENT);
}

bool channel_reject(struct channel *channel)
{
    return fail(channel, CHANNEL_GARBAGE);
}

void channel_open(struct channel *channel, int socket, int64_t deadline)
{
    int64_t now = now_ms();
    *channel = (struct channel){.socket = socket,
                                .silence_ms = SILENCE_MS,
                                .deadline = deadline,
                                .heard_at = now,
                                .sent_at = now};
}

void channel_close(struct channel *channel)
{
    if (channel->socket >= 0)
        close(channel->socket);
    channel->socket = -1;
    fail(channel, CHANNEL_CLOSED);
}

static void await(const struct channel *channel, short event)
{
    poll(&(struct pollfd){.fd = channel->socket, .events = event}, 1, WAKE_MS);
}

static bool send_all(struct channel *channel, const char *bytes, size_t length)
{
    int64_t give_up = MIN(channel->deadline, now_ms() + channel->silence_ms);
    while (length) {
        ssize_t sent = send(channel->socket, bytes, length, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent >= 0) {
            bytes += sent;
            length -= sent;
        } else if ((errno == EAGAIN || errno == EINTR) && now_ms() < give_up) {
            await(channel, POLLOUT);
        } else {
            return fail_from_errno(channel);
        }
    }
    channel->sent_at = now_ms();
    return true;
}

static bool send_frame(struct channel *channel, const struct message *message)
{
    char frame[FRAME_HEADER + MAX_BODY];
    size_t length = message_encode(message, frame + FRAME_HEADER);
    struct header header = {.version = htons(PROTOCOL_VERSION),
                            .type = htons((uint16_t)message->type),
                            .length = htonl((uint32_t)length)};
    memcpy(header.magic, magic, sizeof magic);
    memcpy(frame, &header, sizeof header);
    return send_all(channel, frame, FRAME_HEADER + length);
}

bool channel_send(struct channel *channel, const struct message *message)
{
    return channel->state == CHANNEL_OPEN && send_frame(channel, message);
}

void channel_refuse(struct channel *channel, const char *reason)
{
    struct message message = {.type = MESSAGE_REFUSAL};
    COPY_TEXT(message.refusal.reason, reason);
    send_frame(channel, &message);
    /* Closing with unread input sends a reset, which could overtake the refusal. */
    recv(channel->socket, channel->frame, sizeof channel->frame, MSG_DONTWAIT);
}

static bool is_in_time(struct channel *channel)
{
    if (now_ms() > channel->deadline)
        fail(channel, CHANNEL_OVERTIME);
    return channel->state == CHANNEL_OPEN;
}

bool channel_beat(struct channel *channel)
{
    return is_in_time(channel) &&
           (now_ms() - channel->sent_at < HEARTBEAT_MS ||
            channel_send(channel, &(struct message){.type = MESSAGE_HEARTBEAT}));
}

static bool fill_to(struct channel *channel, size_t wanted)
{
    if (channel->filled >= wanted)
        return true;
    ssize_t got = recv(channel->socket, channel->frame + channel->filled, wanted - channel->filled,
                       MSG_DONTWAIT);
    if (got == 0)
        return fail(channel, CHANNEL_CLOSED);
    if (got < 0)
        return errno != EAGAIN && errno != EINTR && fail_from_errno(channel);
    channel->filled += got;
    return channel->filled == wanted;
}

static bool take_frame(struct channel *channel, struct message *message)
{
    bool whole_header = fill_to(channel, FRAME_HEADER);
    if (memcmp(channel->frame, magic, MIN(channel->filled, sizeof magic)) != 0)
        return channel_reject(channel);
    if (!whole_header)
        return false;
    struct header header;
    memcpy(&header, channel->frame, sizeof header);
    channel->peer_version = ntohs(header.version);
    if (channel->peer_version != PROTOCOL_VERSION)
        return fail(channel, CHANNEL_OTHER_VERSION);
    size_t length = ntohl(header.length);
    if (length > MAX_BODY)
        return channel_reject(channel);
    if (!fill_to(channel, FRAME_HEADER + length))
        return false;
    channel->filled = 0;
    channel->heard_at = now_ms();
    return message_decode(ntohs(header.type), channel->frame + FRAME_HEADER, length, message) ||
           channel_reject(channel);
}

bool channel_take(struct channel *channel, struct message *message)
{
    /* A few at a time, so that a flood of heartbeats cannot hold the caller. */
    for (int heartbeats = 0; heartbeats < 16; heartbeats++) {
        if (!is_in_time(channel) || !take_frame(channel, message))
            break;
        if (message->type != MESSAGE_HEARTBEAT)
            return true;
    }
    if (now_ms() - channel->heard_at > channel->silence_ms)
        fail(channel, CHANNEL_SILENT);
    return false;
}

bool channel_receive(struct channel *channel, struct message *message)
{
    while (!channel_take(channel, message)) {
        if (!channel_beat(channel))
            return false;
        await(channel, POLLIN);
    }
    return true;
}

bool channel_expect(struct channel *channel, enum message_type type, struct message *message)
{
    return channel_receive(channel, message) && (message->type == type || channel_reject(channel));
}

struct fm_label channel_failure(const struct channel *channel)
{
    switch (channel->state) {
    case CHANNEL_CLOSED:
        return fm_label_format("closed the connection");
    case CHANNEL_SILENT:
        return fm_label_format("sent nothing for %g s", (double)channel->silence_ms / MS_PER_S);
    case CHANNEL_OVERTIME:
        return fm_label_format("did not finish in the time allowed");
    case CHANNEL_OTHER_VERSION:
        return fm_label_format("speaks version %u of the control protocol, not version %d",
                               channel->peer_version, PROTOCOL_VERSION);
    default:
        return fm_label_format("sent something that is not fabricmap's control protocol");
    }
}
