/* --nagios: the output and the statuses that Nagios, Icinga and their kin expect of a plugin. */
#ifndef CLI_NAGIOS_H
#define CLI_NAGIOS_H

#include "cli/cli.h"

/* Whether the words ask for it. This must be known even if they cannot be parsed. */
bool nagios_is_among(const struct command *command, char **words);

/* Refuses options that would also write to standard output. */
bool nagios_check_options(struct cli *cli);

/* Each prints, and returns the exit status. */
int nagios_print_verdict(struct cli *cli, const struct fm_findings *findings);
int nagios_print_failure(const struct cli *cli, const char *message);

#endif
