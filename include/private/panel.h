/* The labels on a switch's front panel, which on some models are not its logical port numbers. */
#ifndef PRIVATE_PANEL_H
#define PRIVATE_PANEL_H

#include <fabricmap/fabric.h>

enum { PANEL_MAX_DEPTH = 4 };

/* "21" has one part, and "3/2" has two. */
struct panel_label {
    uint8_t depth;
    uint8_t parts[PANEL_MAX_DEPTH];
};

struct fm_label panel_label_text(struct panel_label label);

/* Reads "19", "19/1", or the "sw19p1" and "sw19p1s2" of NVOS. Its depth is 0 for other text. */
struct panel_label panel_label_read(const char *text);

/* Whether a switch runs the split-ready profile, in which each port takes two numbers. */
bool switch_is_split(const struct fm_node *node);

/* The logical port that a label on a switch's panel means; 0 if this model has no such label. */
unsigned panel_to_port(const struct fm_node *node, struct panel_label label);

/* The label of a switch's port; its depth is 0 where the panel shows the logical number. */
struct panel_label panel_of_port(const struct fm_port *port);

/* "19/1", or "" where the panel shows the logical number. port_number_parse reads it back. */
struct fm_label panel_text(const struct fm_port *port);

/* "37 (panel 19/1)", or just "37": a port whose node has already been named. */
struct fm_label port_number_label(const struct fm_port *port);

/* Whether text has the form of a panel label, "19/1" or "sw19p1", and not that of a number. */
bool is_panel_text(const char *text);

/*
 * Reads a port as a user gives it: a logical number from `least` up, or a label on the panel. It
 * uses only the node's name, type, device ID and port count.
 */
bool port_number_parse(const struct fm_node *node, const char *text, unsigned least,
                       unsigned *number, struct fm_error *error);

#endif
