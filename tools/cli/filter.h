/* The options that choose which findings a command shows. */
#ifndef CLI_FILTER_H
#define CLI_FILTER_H

#include "cli/cli.h"

#include <fabricmap/check.h>

/* clang-format off */
#define IGNORE_OPTIONS                                                                             \
    {"ignore", 0, "TERM", "silence these findings"},                                               \
    {"ignore-file", 0, "FILE", "the same as --ignore with each line of FILE"}

#define FILTER_OPTIONS                                                                             \
    {"only", 0, "TERM", "report only these findings"},                                             \
    {"only-file", 0, "FILE", "the same as --only with each line of FILE"},                         \
    IGNORE_OPTIONS,                                                                                \
    {"hosts", 0, NULL, "print only the hosts whose own links have a current or severe fault"},                       \
    {"all", 0, NULL, "print every finding, even where many are of one kind"}
/* clang-format on */

/* Adds the terms of the options. filter may be the NULL of a failed allocation. */
bool cli_read_filter(struct cli *cli, struct fm_filter *filter);

#endif
