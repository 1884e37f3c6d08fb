/* The supervisor's side of sim-devices/: building the hardware, and the actions that change it. */
#ifndef NATIVE_SIM_DEVICES_H
#define NATIVE_SIM_DEVICES_H

#include "native/sim/sim.h"
#include "state/hardware.h"

/* build.c */
struct device *sim_device(const struct fm_node *node);
struct port *sim_hardware_port(const struct fm_port *port);
/* "MT24" and nine characters that follow from the seed. */
void sim_make_serial(char serial[NAME_SIZE], uint64_t seed);

/* fitting.c. Which cable or module is in which cage. */
bool sim_parse_cable_kind(struct sim *sim, const char *text, enum cable_kind *kind);
/* Whether a cable of one piece can serve this link and the others in its cages. */
bool sim_can_be_one_piece(const struct port *port);
/* Gives a port that has a far end a new plug. CABLE_NONE chooses what is usual there. */
void sim_fit_plug(struct port *port, enum cable_kind kind);
/* Replaces the cable, or both modules, for all the ports that share them. */
void sim_renew_cable(struct port *port, enum cable_kind kind);
/* Moves the cable that one of them has, or else takes a new one. */
void sim_move_cable(struct port *near, struct port *far);

/* links.c */
/* Notes which of a node's links ibsim has taken down, for this reason, or has brought up. */
bool sim_follow_links(struct sim *sim, const struct fm_node *node, enum down_reason reason);

/* settings.c. The operands NODE [PORT] KEY=VALUE... */
/* Moves *operands on to the first setting. */
const struct fm_port *sim_take_port(struct sim *sim, char *const **operands);
/* The same, for a port that must have a cable in it. */
struct port *sim_take_plugged_port(struct sim *sim, char *const **operands);
/* keys are set apart by ", ". */
bool sim_check_keys(struct sim *sim, char *const *settings, const char *keys);
/* NULL if it is not given. */
const char *sim_setting(char *const *settings, const char *key);
/* These leave the result alone if the key is not given. A level may also be "normal". */
bool sim_level_setting(struct sim *sim, char *const *settings, const char *key, double min,
                       double max, double *level);
bool sim_text_setting(struct sim *sim, char *const *settings, const char *key,
                      char text[NAME_SIZE]);
bool sim_version_setting(struct sim *sim, char *const *settings, const uint32_t largest[3],
                         uint32_t version[3]);

#endif
