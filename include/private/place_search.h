/* Lists of NODES, held against a place that is in no fabric, such as a port of this host. */
#ifndef PRIVATE_PLACE_SEARCH_H
#define PRIVATE_PLACE_SEARCH_H

#include <fabricmap/findings.h>

/* Whether the list names the place, or any that follows it. Fails only for want of memory. */
bool nodes_name_any(const char *nodes, const struct fm_place *places, bool *named,
                    struct fm_error *error);

#endif
