/*
 * The bandwidth of every adapter of many hosts. One process steers; a launcher such as ssh starts
 * an agent on each host, which runs the ends of ordinary tests. docs/bandwidth.md has the method.
 */
#ifndef PRIVATE_BW_HOSTS_H
#define PRIVATE_BW_HOSTS_H

#include <fabricmap/bandwidth.h>

struct cluster_progress {
    size_t hosts, hosts_started, hosts_lost;
    unsigned round; /* 0 while the hosts start */
    size_t tests_done, tests_planned;
    bool retesting;
};

struct cluster_options {
    const char *hosts; /* "gpu[01-16],stor1"; blanks and line ends separate names too */
    /* "ssh", "srun", or the words of a command, in which %h is the host. */
    const char *launcher;
    const char *program; /* on the hosts; NULL for the path that this one has here */
    /* Its device is a list of patterns, and its tcp_port the first of one for each rail. */
    struct fm_bw_options test;
    bool all_pairs, all_rails;
    unsigned tolerance_percent; /* 0 to take it from the spread */
    unsigned host_timeout_s;
    /* Called several times a second. With false, the run stops and judges what it has. */
    bool (*go_on)(const struct cluster_progress *progress, void *user);
    void *user;
};

struct cluster;

/* Returns once every launcher has ended. What goes wrong on a host is a finding, not a failure. */
struct cluster *cluster_test(const struct cluster_options *options, struct fm_error *error);
void cluster_free(struct cluster *cluster);

struct fm_findings *cluster_findings(const struct cluster *cluster);
bool cluster_write_text(const struct cluster *cluster, FILE *stream, struct fm_error *error);
void cluster_write_json(const struct cluster *cluster, struct fm_json *json);

/* Takes orders on standard input until that ends. No process that it starts outlives it. */
void agent_run(void);

#endif
