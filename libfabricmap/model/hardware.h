/* The chips of a director, and the numbering of a host's adapters. */
#ifndef MODEL_HARDWARE_H
#define MODEL_HARDWARE_H

#include <private/panel.h>

/* Where a chip sits in a director: "L16/U2" is blade 16, chip 2. False for any other node. */
bool director_leaf_position(const struct fm_node *node, unsigned *blade, unsigned *chip);

/* Whether it is of a model that runs at 56 Gb/s or more, from Connect-IB and Switch-IB on. */
bool is_modern_device(const struct fm_node *node);

/* A name without its digits: "stor" for "stor07". Hosts with one stem are taken to be alike. */
struct fm_label name_stem(struct fm_label name);

/* The port after the last on the panel, which leads to the switch's own aggregation node. */
bool is_aggregation_port(const struct fm_port *port);

/* The length of the device name, such as "mlx5_0" or "HCA-1", that text starts with; or 0. */
size_t adapter_device_length(const char *text);

/* 1 for "mlx5_0" and for "HCA-1"; 0 for a name that does not count adapters, such as "ibp11s0". */
unsigned adapter_device_number(const char *device);

#endif
