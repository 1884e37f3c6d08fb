/* snapshot --anonymize */
#ifndef NATIVE_SNAPSHOT_ANONYMOUS_H
#define NATIVE_SNAPSHOT_ANONYMOUS_H

#include "cli/cli.h"

/* Writes an anonymous copy of cli->fabric, and saves the file of --mapping if there is one. */
bool write_anonymous_snapshot(struct cli *cli, FILE *stream);

#endif
