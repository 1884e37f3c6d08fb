/* Port labels on front panels, and the numbering of a host's adapters. */
#ifndef MODEL_HARDWARE_H
#define MODEL_HARDWARE_H

#include <fabricmap/fabric.h>

enum { PANEL_MAX_DEPTH = 4 };

/* "21" has one part, and "3/2" has two. */
struct panel_label {
    uint8_t depth;
    uint8_t parts[PANEL_MAX_DEPTH];
};

struct fm_label panel_label_text(struct panel_label label);

/* Whether a switch runs the split-ready profile, in which each port takes two numbers. */
bool switch_is_split(const struct fm_node *node);

/* The logical port that a label on a switch's panel means; 0 if this model has no such label. */
unsigned panel_to_port(const struct fm_node *node, struct panel_label label);

/* The label of a switch's port; its depth is 0 where the panel shows the logical number. */
struct panel_label panel_of_port(const struct fm_port *port);

/* Where a chip sits in a director: "L16/U2" is blade 16, chip 2. False for any other node. */
bool director_leaf_position(const struct fm_node *node, unsigned *blade, unsigned *chip);

/* The length of the device name, such as "mlx5_0" or "HCA-1", that text starts with; or 0. */
size_t adapter_device_length(const char *text);

/* 1 for "mlx5_0" and for "HCA-1"; 0 for a name that does not count adapters, such as "ibp11s0". */
unsigned adapter_device_number(const char *device);

#endif
