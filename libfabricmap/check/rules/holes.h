/* A run of ports with no link, where the names on both sides of it skip a number. */
#ifndef CHECK_RULES_HOLES_H
#define CHECK_RULES_HOLES_H

#include "check/check.h"

/*
 * Whether a port that is down, and leads up or down, lies in a hole of the size that a whole switch
 * leaves. *name becomes the name that this switch would have, or "".
 */
bool is_in_hole(const struct check *check, const struct fm_port *port, struct fm_label *name);

#endif
