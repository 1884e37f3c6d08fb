/* Keeps a command from destroying a file that its user would miss. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "cli/cli.h"

/* Refuses an output that is also an input or another output, under any name. */
bool cli_check_files(struct cli *cli);

/* fm_output_open. After a stopped scan, a file that exists stays, and PATH.partial is written. */
struct fm_output *cli_output_open(struct cli *cli, const char *path);

#endif
