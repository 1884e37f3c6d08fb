#include "rdma/bw/control/tcp.h"

#include "rdma/bw/clock.h"

#include <errno.h>
#include <fabricmap/text.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <private/remedy.h>
#include <unistd.h>

enum { CONNECT_MS = 10000, SERVER_START_MS = 3000, RETRY_MS = 100, BACKLOG = 64 };

static struct addrinfo *resolve(const char *host, unsigned port, struct fm_error *error)
{
    struct addrinfo hints = {.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM}, *found;
    int status = getaddrinfo(host, fm_label_format("%u", port).text, &hints, &found);
    if (status == 0)
        return found;
    fm_fail(error, FM_ERROR_INPUT, "cannot find the address of '%s': %s", host ? host : "*",
            gai_strerror(status));
    return NULL;
}

/* An accepted socket inherits TCP_NODELAY. */
static int new_socket(const struct addrinfo *address)
{
    int made = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (made >= 0)
        setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return made;
}

static int abandon(int socket, int cause)
{
    close(socket);
    errno = cause;
    return -1;
}

static int connect_to(const struct addrinfo *address, int wait_ms)
{
    int made = new_socket(address);
    if (made < 0)
        return -1;
    if (connect(made, address->ai_addr, address->ai_addrlen) != 0 && errno != EINPROGRESS)
        return abandon(made, errno);
    int cause = ETIMEDOUT;
    if (poll(&(struct pollfd){.fd = made, .events = POLLOUT}, 1, wait_ms) == 1)
        getsockopt(made, SOL_SOCKET, SO_ERROR, &cause, &(socklen_t){sizeof cause});
    return cause ? abandon(made, cause) : made;
}

static int connect_to_any(const struct addrinfo *addresses)
{
    int count = 0, made = -1;
    for (const struct addrinfo *address = addresses; address; address = address->ai_next)
        count++;
    bool refused = false;
    for (const struct addrinfo *address = addresses; address && made < 0;
         address = address->ai_next) {
        made = connect_to(address, CONNECT_MS / count);
        refused |= made < 0 && errno == ECONNREFUSED;
    }
    if (refused)
        errno = ECONNREFUSED;
    return made;
}

int tcp_connect(const char *host, unsigned port, struct fm_error *error)
{
    struct addrinfo *addresses = resolve(host, port, error);
    if (!addresses)
        return -1;
    /* Scripts start both ends at once, so the server may not listen yet. */
    int64_t give_up = now_ms() + SERVER_START_MS;
    int made;
    while ((made = connect_to_any(addresses)) < 0 && errno == ECONNREFUSED && now_ms() < give_up)
        poll(NULL, 0, RETRY_MS);
    if (made < 0)
        fm_fail_errno(error, FM_ERROR_NO_ANSWER, errno, "cannot connect to %s, TCP port %u", host,
                      port);
    freeaddrinfo(addresses);
    return made;
}

static int listen_at(const struct addrinfo *address)
{
    int made = new_socket(address);
    if (made < 0)
        return -1;
    setsockopt(made, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (address->ai_family == AF_INET6)
        setsockopt(made, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    if (bind(made, address->ai_addr, address->ai_addrlen) != 0 || listen(made, BACKLOG) != 0)
        return abandon(made, errno);
    return made;
}

int tcp_listen(const char *address, unsigned port, struct fm_error *error)
{
    struct addrinfo *addresses = resolve(address, port, error);
    if (!addresses)
        return -1;
    /* IPv6's wildcard serves IPv4 too. */
    int made = -1;
    for (const struct addrinfo *each = addresses; !address && each; each = each->ai_next)
        if (each->ai_family == AF_INET6)
            made = listen_at(each);
    if (made < 0)
        made = listen_at(addresses);
    if (made < 0 && errno == EADDRINUSE) {
        fm_fail(error, FM_ERROR_LOCAL,
                "TCP port %u is in use; stop that server, or give both ends another", port);
        error_set_remedy(error, REMEDY_OTHER_TCP_PORT);
    } else if (made < 0) {
        fm_fail_errno(error, FM_ERROR_LOCAL, errno, "cannot listen on %s, TCP port %u",
                      address ? address : "all addresses", port);
    }
    freeaddrinfo(addresses);
    return made;
}
