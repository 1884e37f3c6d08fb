/* The lists of NODES and CODES that <fabricmap/check.h> describes. */
#ifndef MODEL_PATTERNS_H
#define MODEL_PATTERNS_H

#include <fabricmap/fabric.h>

/* Takes the next item off a list, which becomes NULL after the last. */
struct fm_label pattern_next(const char **list);

bool pattern_matches(const char *pattern, const char *text);

bool nodes_include(const char *nodes, const struct fm_node *node);

/* Fails unless each item means at least one node. */
bool nodes_exist(const char *nodes, const struct fm_fabric *fabric, struct fm_error *error);

#endif
