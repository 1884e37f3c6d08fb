/* The sockets of the control connection. */
#ifndef RDMA_BW_TCP_H
#define RDMA_BW_TCP_H

#include <fabricmap/error.h>

/* Each returns a socket that does not block, or -1. A host that has no address is bad input. */
int tcp_connect(const char *host, unsigned port, struct fm_error *error);
int tcp_listen(const char *address, unsigned port, struct fm_error *error);

#endif
