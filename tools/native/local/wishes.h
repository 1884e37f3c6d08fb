/*
 * What --expect, --expect-ports and --ignore mean on this host. Their NODES are those of `check`,
 * so that one site file serves both commands.
 */
#ifndef NATIVE_LOCAL_WISHES_H
#define NATIVE_LOCAL_WISHES_H

#include "cli/cli.h"

#include <fabricmap/check.h>
#include <fabricmap/local.h>

struct wishes {
    struct cli *cli;
    struct fm_label host_name; /* without its domain; empty for a copy of sysfs */
    struct fm_filter *filter;
    const struct fm_host *host; /* while findings are silenced */
    bool failed;                /* in a callback; the error is in the cli */
};

/* Fills in the options' expectations. The caller frees wishes->filter, even after a failure. */
bool wishes_read(struct wishes *wishes, struct fm_host_options *options);

/* Call this after fm_host_check, since it also reports a failure during that. */
bool wishes_silence(struct wishes *wishes, const struct fm_host *host,
                    struct fm_findings *findings);

#endif
