#include "rdma/bw/ip.h"

#include "rdma/bw/clock.h"

#include <arpa/inet.h>
#include <errno.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { CONNECT_MS = 10000, SERVER_START_MS = 3000, RETRY_MS = 100, BACKLOG = 64, DISCARD_PORT = 9 };

struct fm_label ip_label_of_gid(const void *gid)
{
    struct in6_addr address;
    memcpy(&address, gid, sizeof address);
    struct fm_label label;
    if (IN6_IS_ADDR_V4MAPPED(&address))
        inet_ntop(AF_INET, &address.s6_addr32[3], label.text, sizeof label.text);
    else
        inet_ntop(AF_INET6, &address, label.text, sizeof label.text);
    return label;
}

struct fm_label ip_label(const union ip_address *address)
{
    struct fm_label label = {""};
    if (address->any.sa_family == AF_INET6)
        return ip_label_of_gid(&address->v6.sin6_addr);
    if (address->any.sa_family == AF_INET)
        inet_ntop(AF_INET, &address->v4.sin_addr, label.text, sizeof label.text);
    return label;
}

bool ip_parse(const char *text, const char *netdev, unsigned port, union ip_address *address)
{
    *address =
        (union ip_address){.v6 = {.sin6_family = AF_INET6, .sin6_port = htons((uint16_t)port)}};
    if (inet_pton(AF_INET6, text, &address->v6.sin6_addr) == 1) {
        if (IN6_IS_ADDR_LINKLOCAL(&address->v6.sin6_addr))
            address->v6.sin6_scope_id = if_nametoindex(netdev);
        return true;
    }
    address->v4.sin_family = AF_INET;
    return inet_pton(AF_INET, text, &address->v4.sin_addr) == 1;
}

struct fm_label ip_of_socket(int socket)
{
    union ip_address address = {0};
    getsockname(socket, &address.any, &(socklen_t){sizeof address});
    return ip_label(&address);
}

struct fm_label ip_of_peer(int socket)
{
    union ip_address address = {0};
    getpeername(socket, &address.any, &(socklen_t){sizeof address});
    return ip_label(&address);
}

struct fm_label ip_route_source(const char *destination, const char *netdev)
{
    struct fm_label source = {""};
    union ip_address address;
    if (!ip_parse(destination, netdev, DISCARD_PORT, &address))
        return source;
    int probe = socket(address.any.sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return source;
    if (setsockopt(probe, SOL_SOCKET, SO_BINDTODEVICE, netdev, (socklen_t)strlen(netdev)) == 0 &&
        connect(probe, &address.any, sizeof address) == 0)
        source = ip_of_socket(probe);
    close(probe);
    return source;
}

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
    if (made < 0 && errno == EADDRINUSE)
        fm_fail(error, FM_ERROR_LOCAL,
                "TCP port %u is in use; stop that server, or give both ends another with -p", port);
    else if (made < 0)
        fm_fail_errno(error, FM_ERROR_LOCAL, errno, "cannot listen on %s, TCP port %u",
                      address ? address : "all addresses", port);
    freeaddrinfo(addresses);
    return made;
}
