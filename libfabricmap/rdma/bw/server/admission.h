/* Which addresses a server serves. No I/O. */
#ifndef RDMA_BW_ADMISSION_H
#define RDMA_BW_ADMISSION_H

#include "rdma/bw/control/ip.h"

#include <fabricmap/error.h>
#include <ifaddrs.h>

/* Checks a list as fm_bw_options.allow has it. Takes NULL. */
bool admission_check_list(const char *allow, struct fm_error *error);

/* Whether the address is private, on the subnet of an interface, or in the list. */
bool admission_allows(const union ip_address *client, const struct ifaddrs *interfaces,
                      const char *allow);

#endif
