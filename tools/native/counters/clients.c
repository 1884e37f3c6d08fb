#include "native/counters/clients.h"

#include <stdbool.h>
#include <stdlib.h>
#include <utlist.h>

struct client {
    struct client *prev, *next;
    int socket;
    enum client_state state;
    bool listed; /* until it is shut down */
};

static void unlist(struct clients *clients, struct client *client)
{
    if (!client->listed)
        return;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the only client is its own prev. */
    DL_DELETE(clients->oldest, client);
    clients->count--;
    client->listed = false;
}

static void list(struct clients *clients, struct client *client)
{
    DL_APPEND(clients->oldest, client);
    clients->count++;
    client->listed = true;
}

/* Its thread then sees the end of the stream, and closes the connection. */
static void drop_one(struct clients *clients)
{
    struct client *chosen = clients->oldest;
    for (struct client *client = chosen; client; client = client->next)
        if (client->state < chosen->state)
            chosen = client;
    if (!chosen || chosen->state == CLIENT_WAITING)
        return;
    shutdown(chosen->socket, SHUT_RDWR);
    unlist(clients, chosen);
}

/* The library reports the end of a connection before it closes the socket. */
void clients_note_connection(void *user, struct MHD_Connection *connection, void **socket_state,
                             enum MHD_ConnectionNotificationCode event)
{
    struct clients *clients = user;
    struct client *client = *socket_state;
    pthread_mutex_lock(&clients->lock);
    if (event == MHD_CONNECTION_NOTIFY_STARTED && (client = calloc(1, sizeof *client))) {
        if (clients->count >= MAX_CLIENTS)
            drop_one(clients);
        client->socket =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        list(clients, client);
        *socket_state = client;
    } else if (client) {
        unlist(clients, client);
        free(client);
        *socket_state = NULL;
    }
    pthread_mutex_unlock(&clients->lock);
}

void clients_set_state(struct clients *clients, struct MHD_Connection *connection,
                       enum client_state state)
{
    struct client *client =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    pthread_mutex_lock(&clients->lock);
    if (client && client->listed) {
        client->state = state;
        unlist(clients, client);
        list(clients, client);
    }
    pthread_mutex_unlock(&clients->lock);
}

void clients_note_completion(void *user, struct MHD_Connection *connection, void **request_state,
                             enum MHD_RequestTerminationCode outcome)
{
    (void)request_state, (void)outcome;
    clients_set_state(user, connection, CLIENT_IDLE);
}
