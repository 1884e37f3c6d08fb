/* A plan, and one check of it against the fabric. */
#ifndef NATIVE_CABLING_SESSION_H
#define NATIVE_CABLING_SESSION_H

#include "cli/filter.h"
#include "cli/plan.h"

#include <fabricmap/cabling.h>

struct session {
    struct cli *cli;
    struct fm_plan *plan;
    struct fm_filter *filter;
    struct fm_findings *findings;
    struct fm_cabling *cabling;
};

/* The plan and the filter, which the caller frees even after a failure. */
bool session_read_options(struct session *session);

/* Reads the fabric afresh, unless --lint is given. Free the outcome even after a failure. */
bool session_check(struct session *session);

/* Prints the outcome as the options ask, and returns the exit status. */
int session_print(struct session *session);

void session_free_outcome(struct session *session);

/* watch.c: checks again and again until it is interrupted, and returns the last status. */
int session_watch(struct session *session, double interval);

#endif
