/* What ibportstate is asked to change. */
#ifndef CLASSIC_QUERIES_PORT_OPERATIONS_H
#define CLASSIC_QUERIES_PORT_OPERATIONS_H

#include "cli/cli.h"

#include <fabricmap/port_control.h>

enum { MAX_PORT_SETTINGS = 16 };

struct port_changes {
    struct fm_port_setting settings[MAX_PORT_SETTINGS]; /* each field at most once */
    size_t count;
    int fdr10;             /* 0, 1, or FM_UNKNOWN to leave it */
    bool only_if_disabled; /* the last setting, Polling, comes from "on" */
    bool disables;
    bool touches_m_key;
};

/* words ends with NULL. */
bool port_changes_parse(struct cli *cli, char **words, struct port_changes *changes);

/* Refuses what this port cannot take, and what port_guard.h guards against. */
bool port_changes_check(struct cli *cli, const struct port_changes *changes,
                        const struct fm_port_status *status);

#endif
