/* A run over many hosts, from the first launch to the verdict. */
#include "rdma/bw/hosts/cluster.h"

#include "rdma/bw/options.h"

#include <stdlib.h>
#include <sys/param.h>

enum { RETEST_PASSES = 6 };

bool cluster_goes_on(const struct cluster *cluster)
{
    return !cluster->stopped && !cluster->error.kind;
}

static bool take_options(struct cluster *cluster, const struct cluster_options *options)
{
    cluster->options = *options;
    struct fm_bw_options *test = &cluster->options.test;
    if (!options_complete(test, &options->test, &cluster->error))
        return false;
    test->tcp_port = options->test.tcp_port;
    return host_list_read(cluster) && launcher_open(&cluster->launcher, options, &cluster->error);
}

/* Each member sends to the one that many places on, and so receives from another. */
static void queue_ring(struct cluster *cluster, const struct rail *rail, size_t shift)
{
    struct adapter **members = rail->members.items;
    size_t count = rail->members.count;
    for (size_t i = 0; shift < count && i < count; i++)
        queue_add(cluster, members[i], members[(i + shift) % count]);
}

/*
 * A fault of every second host, such as of one side of twin chassis, slows all tests of a ring
 * alike and passes for the usual rate. A ring that skips a host shows it.
 */
static void try_second_rings(struct cluster *cluster)
{
    const struct cluster_options *options = &cluster->options;
    if (options->all_pairs || options->test.min_gbps > 0 || options->test.min_percent > 0)
        return;
    FOR_EACH_POINTER (rail, cluster->rails)
        if (rail_may_hide_faults(cluster, rail))
            queue_ring(cluster, rail, 2);
    cluster->progress.tests_planned = cluster->tests.count + cluster->queue.count;
    rounds_run(cluster);
    rails_set_floors(cluster);
}

static void plan_progress(struct cluster *cluster, size_t shifts)
{
    FOR_EACH_POINTER (rail, cluster->rails) {
        size_t count = rail->members.count;
        cluster->progress.tests_planned += count ? count * MIN(shifts, count - 1) : 0;
    }
}

static void test_all(struct cluster *cluster)
{
    size_t shifts = cluster->options.all_pairs ? cluster->hosts.count - 1 : 1;
    plan_progress(cluster, shifts);
    for (size_t shift = 1; shift <= shifts && cluster_goes_on(cluster); shift++) {
        FOR_EACH_POINTER (rail, cluster->rails)
            queue_ring(cluster, rail, shift);
        rounds_run(cluster);
    }
    rails_set_floors(cluster);
    try_second_rings(cluster);
    cluster->progress.retesting = true;
    for (int pass = 0; pass < RETEST_PASSES && cluster_goes_on(cluster); pass++) {
        retests_plan(cluster);
        cluster->progress.tests_planned = cluster->tests.count + cluster->queue.count;
        rounds_run(cluster);
    }
}

static void run(struct cluster *cluster)
{
    hosts_start(cluster);
    if (cluster_goes_on(cluster))
        rails_form(cluster);
    if (cluster_goes_on(cluster)) {
        readiness_judge(cluster);
        test_all(cluster);
    }
    hosts_stop(cluster);
    if (!cluster->error.kind)
        cluster_judge(cluster);
}

struct cluster *cluster_test(const struct cluster_options *options, struct fm_error *error)
{
    struct cluster *cluster = calloc(1, sizeof *cluster);
    if (!cluster) {
        fm_fail_memory(error);
        return NULL;
    }
    cluster->findings = fm_findings_new(&cluster->error);
    if (cluster->findings && take_options(cluster, options))
        run(cluster);
    if (!cluster->error.kind)
        return cluster;
    *error = cluster->error;
    cluster_free(cluster);
    return NULL;
}

void cluster_free(struct cluster *cluster)
{
    FOR_EACH_ITEM (host, cluster->hosts) {
        FOR_EACH_ITEM (adapter, host->adapters)
            free(adapter->tests.items);
        free(host->adapters.items);
    }
    FOR_EACH_POINTER (rail, cluster->rails) {
        free(rail->adapters.items);
        free(rail->members.items);
    }
    free(cluster->hosts.items);
    free(cluster->rails.items);
    free(cluster->tests.items);
    free(cluster->queue.items);
    launcher_close(&cluster->launcher);
    fm_findings_free(cluster->findings);
    arena_free(&cluster->arena);
    free(cluster);
}

struct fm_findings *cluster_findings(const struct cluster *cluster)
{
    return cluster->findings;
}
