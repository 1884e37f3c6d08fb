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

/* With --json, these open and close cli->json and its list. The last returns the exit status. */
bool device_start(struct cli *cli, const char *list);
int device_finish(struct cli *cli, bool complete);

/* Runs a command's work on this host's devices, and returns its exit status. */
int with_devices(struct cli *cli, int (*work)(struct cli *cli, const struct fm_devices *devices));

#define NO_DEVICE_MESSAGE                                                                          \
    "this host has no InfiniBand device; load the adapter's driver, or use 'fabricmap sim'"

#endif
