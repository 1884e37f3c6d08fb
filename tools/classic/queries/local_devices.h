/* What ibstat, ibstatus and ibdev2netdev share. */
#ifndef CLASSIC_QUERIES_LOCAL_DEVICES_H
#define CLASSIC_QUERIES_LOCAL_DEVICES_H

#include "cli/cli.h"

#include <fabricmap/devices.h>

/* Adds a device to the open array, with one port or, if that is NULL, all. */
void device_put_json(struct fm_json *json, const struct fm_device *device,
                     const struct fm_device_port *only);

/* Says so on standard error if the device cannot be read. */
bool device_check_readable(const struct cli *cli, const struct fm_device *device);

/* Ends the open array and closes json, unless that is NULL. Returns the exit status. */
int device_finish(struct cli *cli, struct fm_json *json, bool complete);

/* Runs a command's work on this host's devices, and returns its exit status. */
int with_devices(struct cli *cli, int (*work)(struct cli *cli, const struct fm_devices *devices));

#define NO_DEVICE_MESSAGE                                                                          \
    "this host has no InfiniBand device; load the adapter's driver, or use 'fabricmap sim'"

#endif
