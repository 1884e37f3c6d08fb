#include "native/bw/hosts.h"

#include "cli/verdict.h"

#include <private/bw_hosts.h>
#include <stdlib.h>
#include <unistd.h>

enum { HOST_TIMEOUT_S = 60, LONGEST_HOST_TIMEOUT_S = 3600 };

static struct fm_label progress_label(const struct cluster_progress *progress)
{
    struct fm_label lost = {""};
    if (progress->hosts_lost)
        lost = fm_label_format(", %zu of the hosts lost", progress->hosts_lost);
    if (!progress->round)
        return fm_label_format("Starting: %zu of %zu hosts%s", progress->hosts_started,
                               progress->hosts, lost.text);
    return fm_label_format("%s: round %u, %zu of %zu tests%s",
                           progress->retesting ? "Testing again" : "Testing", progress->round,
                           progress->tests_done, progress->tests_planned, lost.text);
}

static bool draw_progress(const struct cluster_progress *progress, void *user)
{
    double *next_draw = user;
    if (next_draw && cli_now() >= *next_draw) {
        fprintf(stderr, CLEAR_LINE "%s", progress_label(progress).text);
        *next_draw = cli_now() + 0.1;
    }
    return !cli_interrupted();
}

static bool write_text(struct cli *cli, void *cluster)
{
    return cluster_write_text(cluster, stdout, &cli->error);
}

static void write_json(struct fm_json *json, void *cluster)
{
    cluster_write_json(cluster, json);
}

static const char *launcher_of(const struct cli *cli)
{
    if (cli_flag(cli, "launcher"))
        return cli_value(cli, "launcher");
    return getenv("SLURM_JOB_ID") ? "srun" : "ssh";
}

int bw_test_hosts(struct cli *cli, const struct fm_bw_options *test)
{
    uint64_t tolerance = 0, host_timeout = HOST_TIMEOUT_S;
    if (!cli_number(cli, "tolerance", 1, 99, &tolerance) ||
        !cli_number(cli, "host-timeout", 2, LONGEST_HOST_TIMEOUT_S, &host_timeout))
        return cli_fail(cli);
    double next_draw = 0;
    struct cluster_options options = {.hosts = cli_value(cli, "hosts"),
                                      .launcher = launcher_of(cli),
                                      .program = cli_value(cli, "remote-program"),
                                      .test = *test,
                                      .all_pairs = cli_flag(cli, "all-pairs"),
                                      .all_rails = cli_flag(cli, "all-rails"),
                                      .tolerance_percent = (unsigned)tolerance,
                                      .host_timeout_s = (unsigned)host_timeout,
                                      .go_on = draw_progress,
                                      .user = isatty(STDERR_FILENO) ? &next_draw : NULL};
    /* From here on, Ctrl-C ends the run in good order. */
    cli_pause_until(0);
    struct cluster *cluster = cluster_test(&options, &cli->error);
    if (next_draw > 0)
        fputs(CLEAR_LINE, stderr);
    if (!cluster)
        return cli_fail(cli);
    int status = cli_print_verdict(cli, &(struct cli_verdict){.findings = cluster_findings(cluster),
                                                              .write_text = write_text,
                                                              .write_json = write_json,
                                                              .user = cluster});
    cluster_free(cluster);
    return status;
}
