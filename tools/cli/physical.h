/* Reading the physical layer of cli->fabric, once it has been discovered. */
#ifndef CLI_PHYSICAL_H
#define CLI_PHYSICAL_H

#include "cli/cli.h"

/* With a progress line on a terminal. Ctrl-C stops it, and leaves gaps. */
bool cli_read_physical(struct cli *cli, struct fm_physical_options options);

/* Every port that is down, to find the far ends of cables that have no link. */
bool cli_read_down_ports(struct cli *cli);

/*
 * The links of the worst findings, in a live fabric that lacks the physical layer. What cannot be
 * read is no gap. *has_more tells whether anything was read, which may change the findings.
 */
bool cli_read_suspects(struct cli *cli, const struct fm_findings *findings, bool *has_more);

/* Fails unless the fabric of --from has this part of the physical layer. */
bool cli_file_holds(struct cli *cli, const struct fm_fabric *saved, enum fm_part part);

/* The file of --from, which must have this part, or else the live fabric, with no part yet. */
struct fm_fabric *cli_fabric_for_physical(struct cli *cli, enum fm_part part);

/*
 * Says on standard error what was not read of the ports that the options select, and why. True
 * unless there are gaps.
 */
bool cli_report_physical(const struct cli *cli, const struct fm_physical_options *options);

#endif
