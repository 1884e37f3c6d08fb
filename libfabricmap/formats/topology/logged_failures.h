/*
 * A terminal log also holds ibnetdiscover's complaints, which show that its map is partial:
 *     query_smp.c:199; umad (DR path slid 0; dlid 0; 0,1,2 Attr 0x11:0) bad status 110; ...
 */
#ifndef FORMATS_TOPOLOGY_LOGGED_FAILURES_H
#define FORMATS_TOPOLOGY_LOGGED_FAILURES_H

#include "model/build.h"

/* All zeros is an empty list; free the items of routes. Each returns false if memory runs out. */
struct logged_failures {
    ARRAY(char *) routes; /* in their lines, from the first hop on */
};

/* Keeps the line if it is such a complaint. */
bool logged_failures_add(struct logged_failures *failures, char *line);

/* Adds a gap for each that can be followed from the origin to something that the file lacks. */
bool logged_failures_apply(const struct logged_failures *failures, struct fm_fabric *fabric);

#endif
