/* The steering process's picture of the hosts, their adapters and the tests between those. */
#ifndef RDMA_BW_CLUSTER_H
#define RDMA_BW_CLUSTER_H

#include "base/memory.h"
#include "rdma/bw/hosts/launcher.h"
#include "rdma/bw/hosts/lines.h"

#include <private/each.h>
#include <private/labels.h>

#include <string.h>

enum { MAX_WARNINGS = 4 };

/* A finding of one test. */
struct cause {
    const char *code, *message, *advice;
    enum fm_severity severity;
    const struct test *test;
};

struct adapter {
    struct host *host;
    struct port_facts facts;
    struct rail *rail;
    size_t place; /* among its rail's members */
    ARRAY(struct test *) tests;
    unsigned booked[SIDES];                     /* retests in the present pass */
    const struct cause *warnings[MAX_WARNINGS]; /* that are about it alone */
};

enum host_state { HOST_WAITING, HOST_STARTING, HOST_READY, HOST_LOST };

struct host {
    const char *name;
    enum host_state state;
    pid_t launcher; /* 0 if there is none to wait for */
    int socket;
    int64_t launched_at, heard_at;
    bool has_spoken;
    struct fm_label noise[2]; /* the last lines that were not the agent's, the newest last */
    struct line_reader reader;
    struct hello hello;
    ARRAY(struct adapter) adapters; /* fixed from its hello on */
    unsigned busy_in_round;
};

/* Like adapters, at most one on each host, which are tested against each other. */
struct rail {
    struct fm_label name;
    ARRAY(struct adapter *) adapters;
    ARRAY(struct adapter *) members; /* those that are up, in the order of the hosts */
    double usual_gbps, floor_gbps;   /* 0 until they are known */
};

enum test_state { TEST_STARTING, TEST_RUNNING, TEST_DONE };

struct test {
    struct adapter *ends[SIDES];
    enum test_state state;
    unsigned round;
    double gbps, percent; /* NaN if it failed */
    uint64_t checked;
    bool below_minimum;
    const struct cause *cause;
    uint64_t secret[2];
};

struct pairing {
    struct adapter *ends[SIDES];
};

struct cluster {
    struct cluster_options options;
    struct launcher launcher;
    struct arena arena;
    struct fm_findings *findings;
    ARRAY(struct host) hosts;
    ARRAY(struct rail *) rails;
    size_t ethernet_spared; /* ports that are up, and on no rail */
    ARRAY(struct test *) tests;
    ARRAY(struct pairing) queue;
    struct pollfd *waiting; /* one for each host */
    double *scratch;        /* likewise */
    struct cluster_progress progress;
    int64_t beat_at;
    bool stopped;
    struct fm_error error; /* of this process; it ends the run */
};

/* Ends the run if memory ran out. */
static inline bool cluster_allocated(struct cluster *cluster, bool succeeded)
{
    if (!succeeded)
        fm_fail_memory(&cluster->error);
    return succeeded;
}

/* cluster.c */
bool cluster_goes_on(const struct cluster *cluster);

/* host_list.c */
bool host_list_read(struct cluster *cluster);

/* hosts.c. The first returns once every host is ready or lost. */
void hosts_start(struct cluster *cluster);
/* Waits a moment, and takes in what the agents have said. */
void hosts_listen(struct cluster *cluster);
void host_tell(struct cluster *cluster, struct host *host, const struct line *line);
void hosts_stop(struct cluster *cluster);

/* rails.c */
void rails_form(struct cluster *cluster);
bool adapter_is_up(const struct adapter *adapter);
struct adapter *host_adapter_on(const struct host *host, const struct rail *rail);
/* "mlx5_0", or "mlx4_0 port 2". */
struct fm_label adapter_device_label(const struct adapter *adapter);
/* The same, after its host's name. */
struct fm_label adapter_label(const struct adapter *adapter);
/* Adds a place to the newest finding. */
void adapter_mark(const struct cluster *cluster, const struct adapter *adapter);

/* readiness.c. Findings about adapters that cannot be tested. */
void readiness_judge(struct cluster *cluster);

/* rounds.c */
void queue_add(struct cluster *cluster, struct adapter *client, struct adapter *server);
/* Runs all that is queued. */
void rounds_run(struct cluster *cluster);
/* False if the line is not one that an agent may send about a test. */
bool round_hear(struct cluster *cluster, struct host *host, const struct line *line);

/* evidence.c */
enum grade { GRADE_VOID, GRADE_GOOD, GRADE_BAD };

/* What the tests say about an adapter as a client, or as a server. */
struct record {
    unsigned tries;
    bool cleared;              /* by one good test */
    unsigned witnesses;        /* partners that are cleared, and with which it did badly */
    double best_gbps;          /* NaN if no test gave a rate */
    const struct cause *cause; /* of a test with a witness */
};

/* The tests from one client to one server. */
struct pair_record {
    unsigned good, bad;
    const struct test *first_bad;
    double best_gbps;
    const struct cause *cause;
};

static inline bool cause_is_corruption(const struct cause *cause)
{
    return strcmp(cause->code, "data-corrupt") == 0;
}

/* Either may be NULL. Corrupt data is the worst news, and hides behind no other. */
const struct cause *worse_cause(const struct cause *kept, const struct cause *next);

/* When it is called again, a usual rate can only rise. */
void rails_set_floors(struct cluster *cluster);
/* Whether its usual rate is so far below its ports' that it may itself be that of slow adapters. */
bool rail_may_hide_faults(const struct cluster *cluster, const struct rail *rail);
enum grade test_grade(const struct test *test);
bool is_cleared(const struct adapter *adapter, enum side side);
struct record record_of(const struct adapter *adapter, enum side side);
bool record_convicts(const struct record *record);
struct pair_record pair_record_of(const struct adapter *client, const struct adapter *server);
/* Sorts the values. The share is from 0 to 1, and the result one of the values. */
double quantile_of(double *values, size_t count, double share);

/* retests.c. Queues the tests that would tell who is at fault. */
void retests_plan(struct cluster *cluster);

/* verdict.c */
void cluster_judge(struct cluster *cluster);
/* Whose memory the data comes from. */
enum side sending_side(const struct cluster *cluster);

#endif
