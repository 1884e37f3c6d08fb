/*
 * Narrows a check to one job. job.c finds what the job's traffic can cross. touches.c finds whom
 * each finding touches, detours.c does the same for dead links, and job_verdict.c says so.
 */
#ifndef CHECK_PATHS_JOB_H
#define CHECK_PATHS_JOB_H

#include "check/absence.h"
#include "check/check.h"
#include "check/paths/flow.h"

/* How far the job uses a switch. */
enum switch_use {
    SWITCH_UNUSED,
    SWITCH_FOR_HOSTS,  /* only for links to the job's hosts */
    SWITCH_FOR_TRUNKS, /* also for links to other switches */
};

struct job_paths {
    struct party party;
    struct flow flow;
    bool *crossed;        /* by channel; at both ends of a link */
    uint8_t *uses;        /* an enum switch_use for each switch */
    enum cut_off cut_off; /* which dead links may have led to adapters that the job lacks */
};

/* Sets check->job if the options name one. Close it even after a failure. */
bool job_open(struct job_paths *job, struct check *check, struct fm_error *error);
void job_close(struct job_paths *job);

bool job_crosses(const struct job_paths *job, const struct fm_port *port);
enum switch_use job_use_of(const struct job_paths *job, const struct fm_node *node);

/* Whether what was not read could change the job's verdict. */
bool job_has_gap(const struct check *check, const struct fm_gap *gap);

/* Follows the routes between the job's hosts, as far as their tables were read. */
void job_check_routes(struct check *check);

/* Call after every rule. Drops the findings elsewhere, and says in the rest whom they touch. */
void job_narrow(struct check *check);

/* How a finding touches a host. The two ways are the directions of a single link. */
enum role {
    ROLE_OWN = 1 << 0, /* it is about the host's own adapter, link or leaf */
    ROLE_AMONG = 1 << 1,
    ROLE_SENDS_OUT = 1 << 2,
    ROLE_RECEIVES_OUT = 1 << 3,
    ROLE_SENDS_BACK = 1 << 4,
    ROLE_RECEIVES_BACK = 1 << 5,
};

/* touches.c. The roles of every host in the first finding, then the next. NULL without memory. */
uint8_t *job_find_roles(struct check *check, size_t finding_count);

/* detours.c. Whether a switch among its places stands for uplinks that it lacks. */
bool is_about_uplinks(const struct fm_finding *finding);

/* Adds the roles of hosts whose paths would cross a finding's dead links. */
void job_find_detours(struct check *check, const struct fm_finding *finding, uint8_t *roles);

#endif
