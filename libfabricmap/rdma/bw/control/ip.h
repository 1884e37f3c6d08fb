/* IP addresses and routes. As text, an IPv4 address is always plain, never ::ffff:a.b.c.d. */
#ifndef RDMA_BW_IP_H
#define RDMA_BW_IP_H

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

/* netdev is the scope of a link-local address, or empty. */
bool ip_parse(const char *text, const char *netdev, unsigned port, union ip_address *address);

struct fm_label ip_of_socket(int socket);
struct fm_label ip_of_peer(int socket);

/* The source address of the kernel's route through netdev, or empty. It sends nothing. */
struct fm_label ip_route_source(const char *destination, const char *netdev);

#endif
