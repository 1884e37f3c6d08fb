/* What ibroute, dump_fts, dump_lfts and dump_mfts share. */
#ifndef CLASSIC_MAPS_TABLES_H
#define CLASSIC_MAPS_TABLES_H

#include "cli/cli.h"

#define OPTION_ALL_ENTRIES "all", 'a', NULL, "also the entries that lead nowhere"
#define OPTION_NO_DESTINATIONS "no_dests", 'n', NULL, "no destinations; multicast ports as a mask"
#define OPTION_MULTICAST "Multicast", 'M', NULL, "the multicast table, not the unicast one"

extern const struct cli_option tables_options[];

/* The fields that are the same in the struct command of each dump. */
#define TABLE_DUMP_COMMAND                                                                         \
    .operands = "[FIRST-LID [LAST-LID]]", .max_operands = 2, .options = tables_options,            \
    .shared = OPTIONS_PORT | OPTIONS_WINDOW | OPTIONS_NAME_MAP | OPTIONS_JSON, .classic = true

/* Takes the range from the operands that start at this one, and loads the name map. */
bool tables_choose(struct cli *cli, int operand, struct fm_forwarding *options);

/* Dumps every switch. old_name adds the notice that the wrappers print. Returns the exit status. */
int tables_dump(struct cli *cli, bool multicast, bool old_name);

#endif
