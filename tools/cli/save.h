/* The end of a command that writes cli->fabric in some format. */
#ifndef CLI_SAVE_H
#define CLI_SAVE_H

#include "cli/cli.h"

typedef bool cli_fabric_writer(struct cli *cli, FILE *stream);

/* Writes path whole or not at all, or standard output for NULL. Returns the exit status. */
int cli_save_fabric(struct cli *cli, const char *path, cli_fabric_writer *write);

#endif
