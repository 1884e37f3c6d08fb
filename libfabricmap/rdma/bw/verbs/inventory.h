/* This host's RDMA devices and network interfaces, at one moment. */
#ifndef RDMA_BW_INVENTORY_H
#define RDMA_BW_INVENTORY_H

#include <fabricmap/bandwidth.h>
#include <fabricmap/local.h>
#include <ifaddrs.h>

struct inventory {
    struct fm_host *host;
    const struct fm_host_device *devices;
    struct ifaddrs *interfaces;
};

/* Leaves out devices that the options rule out. Free the inventory whether or not this succeeds. */
bool inventory_take(struct inventory *inventory, const struct fm_bw_options *options,
                    struct fm_error *error);
void inventory_free(struct inventory *inventory);

#endif
