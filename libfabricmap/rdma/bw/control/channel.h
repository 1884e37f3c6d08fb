/*
 * The control connection. A frame is "FMBW", then the version and the type in 16 bits each and the
 * body's length in 32, all big-endian, then the body. Each end sends something every second, so
 * silence means that the peer or the path is gone. After a failure every call fails.
 */
#ifndef RDMA_BW_CHANNEL_H
#define RDMA_BW_CHANNEL_H

#include "rdma/bw/control/protocol.h"

enum { FRAME_HEADER = 12, SILENCE_MS = 10000 };

enum channel_state {
    CHANNEL_OPEN,
    CHANNEL_CLOSED, /* by the peer */
    CHANNEL_SILENT,
    CHANNEL_OVERTIME,
    CHANNEL_GARBAGE,
    CHANNEL_OTHER_VERSION,
};

struct channel {
    int64_t silence_ms;        /* that is borne */
    int64_t deadline;          /* as now_ms counts */
    int64_t heard_at, sent_at; /* likewise */
    size_t filled;
    int socket;
    enum channel_state state;
    unsigned peer_version;
    char frame[FRAME_HEADER + MAX_BODY];
};

/* Takes over the socket. */
void channel_open(struct channel *channel, int socket, int64_t deadline);
void channel_close(struct channel *channel);

bool channel_send(struct channel *channel, const struct message *message);

/* Tells the peer why it is turned away, even if it speaks another version. */
void channel_refuse(struct channel *channel, const char *reason);

/* Sends a heartbeat if one is due, so long work must call it. False if the channel has failed. */
bool channel_beat(struct channel *channel);

/* Takes a message if a whole one has arrived, and neither waits nor sends. */
bool channel_take(struct channel *channel, struct message *message);

/* Waits for a message. With false, the channel has failed. */
bool channel_receive(struct channel *channel, struct message *message);

/* The same, and any other type is garbage. */
bool channel_expect(struct channel *channel, enum message_type type, struct message *message);

/* Records that the peer broke the protocol, and returns false. */
bool channel_reject(struct channel *channel);

/* What the peer did, such as "closed the connection". */
struct fm_label channel_failure(const struct channel *channel);

#endif
