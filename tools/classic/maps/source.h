/* Where a classic whole-fabric command gets its fabric, and the options that such commands share.
 */
#ifndef CLASSIC_MAPS_SOURCE_H
#define CLASSIC_MAPS_SOURCE_H

#include "cli/cli.h"

#include <fabricmap/listing.h>

#define OPTION_LOAD_CACHE "load-cache", 0, "FILE", "read this cache or snapshot; do not scan"
#define OPTION_DIFF "diff", 0, "FILE", "list what changed since this cache or snapshot"
#define OPTION_PORT_GUID "port-guid", 'G', "GUID", "only the node with this port GUID or name"
#define OPTION_ROUTE "Direct", 'D', "ROUTE", "only the node at this directed route, such as 0,1,4"

/* Adds up the keys of --diffcheck. Leaves *bits alone if it was not given. */
bool source_diff_checks(struct cli *cli, const struct choice *keys, unsigned *bits);

/* Reads the file that an option names, if it was given. The caller frees *fabric. */
bool source_read_other(struct cli *cli, const char *option, struct fm_fabric **fabric);

/* Reads path into cli->fabric or, if it is NULL, discovers the fabric. */
bool source_load(struct cli *cli, const char *path);

/* Whether -G, -S or -D was given. */
bool source_names_node(const struct cli *cli);

/*
 * The fabric of --load-cache, or else the live one within this many hops (0: all) of the node that
 * -G, -S or -D names, or of the local port. Sets *node to the named one. A GUID that no port has
 * leaves it NULL with a warning: for infiniband-diags, that is no failure.
 */
bool source_load_around(struct cli *cli, unsigned hops, const struct fm_node **node);

/* As cli_fail, for the tools that end with 1 when they get no fabric. */
int source_fail(struct cli *cli);

#endif
