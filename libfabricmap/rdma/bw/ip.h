/* IP addresses, routes and TCP. As text, an IPv4 address is always plain, never ::ffff:a.b.c.d. */
#ifndef RDMA_BW_IP_H
#define RDMA_BW_IP_H

#include <fabricmap/error.h>
#include <fabricmap/text.h>
#include <netinet/in.h>

union ip_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

/* Empty for any other family. */
struct fm_label ip_label(const union ip_address *address);
struct fm_label ip_label_of_gid(const void *gid);

/* netdev is the scope of a link-local address. */
bool ip_parse(const char *text, const char *netdev, unsigned port, union ip_address *address);

struct fm_label ip_of_socket(int socket);
struct fm_label ip_of_peer(int socket);

/* The source address of the kernel's route through netdev, or empty. It sends nothing. */
struct fm_label ip_route_source(const char *destination, const char *netdev);

/* Each returns a socket that does not block, or -1. A host that has no address is bad input. */
int tcp_connect(const char *host, unsigned port, struct fm_error *error);
int tcp_listen(const char *address, unsigned port, struct fm_error *error);

#endif
