/* The server's connections. When there are too many, the least useful one makes room. */
#ifndef NATIVE_COUNTERS_CLIENTS_H
#define NATIVE_COUNTERS_CLIENTS_H

#include <microhttpd.h>
#include <pthread.h>

enum { MAX_CLIENTS = 64 };

/* From the first to be dropped to the last. One that waits does so for a sweep. */
enum client_state { CLIENT_IDLE, CLIENT_READING, CLIENT_WAITING };

struct clients {
    pthread_mutex_t lock;
    struct client *oldest; /* a utlist, by the time of the last change of state */
    unsigned count;
};

/* For MHD_OPTION_NOTIFY_CONNECTION and MHD_OPTION_NOTIFY_COMPLETED, with the clients as user. */
void clients_note_connection(void *user, struct MHD_Connection *connection, void **socket_state,
                             enum MHD_ConnectionNotificationCode event);
void clients_note_completion(void *user, struct MHD_Connection *connection, void **request_state,
                             enum MHD_RequestTerminationCode outcome);

void clients_set_state(struct clients *clients, struct MHD_Connection *connection,
                       enum client_state state);

#endif
