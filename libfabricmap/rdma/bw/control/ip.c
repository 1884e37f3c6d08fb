#include "rdma/bw/control/ip.h"

#include <arpa/inet.h>
#include <errno.h>
#include <net/if.h>
#include <string.h>
#include <unistd.h>

enum { DISCARD_PORT = 9 };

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
        if (*netdev && IN6_IS_ADDR_LINKLOCAL(&address->v6.sin6_addr))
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
    int bound = setsockopt(probe, SOL_SOCKET, SO_BINDTODEVICE, netdev, (socklen_t)strlen(netdev));
    /* Before Linux 5.7 only root may bind, and others get the route through any interface. */
    if ((bound == 0 || errno == EPERM) && connect(probe, &address.any, sizeof address) == 0)
        source = ip_of_socket(probe);
    close(probe);
    return source;
}
