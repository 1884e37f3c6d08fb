/* The chips of a director, and the numbering of a host's adapters. */
#ifndef MODEL_HARDWARE_H
#define MODEL_HARDWARE_H

#include <private/panel.h>

/* Where a chip sits in a director: "L16/U2" is blade 16, chip 2. False for any other node. */
bool director_leaf_position(const struct fm_node *node, unsigned *blade, unsigned *chip);

/* The length of the device name, such as "mlx5_0" or "HCA-1", that text starts with; or 0. */
size_t adapter_device_length(const char *text);

/* 1 for "mlx5_0" and for "HCA-1"; 0 for a name that does not count adapters, such as "ibp11s0". */
unsigned adapter_device_number(const char *device);

#endif
