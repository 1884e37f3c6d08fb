#include "cli/judge.h"
#include "cli/verdict.h"
#include "native/local/errors.h"
#include "native/local/wishes.h"

struct job {
    struct fm_host_options options;
    struct wishes wishes;
    struct fm_thresholds thresholds;
    struct state *state;
    struct fm_host *host;
    struct fm_findings *findings;
    bool shows_versions;
};

static void print_version(const char *name, const char *version, void *user)
{
    (void)user;
    printf("%-14s %s\n", name, version);
}

static void add_version(const char *name, const char *version, void *json)
{
    fm_json_text(json, name, version);
}

static void print_versions(const struct job *job)
{
    if (!job->shows_versions)
        return;
    fm_host_list_versions(job->host, print_version, NULL);
    putchar('\n');
}

static bool write_text(struct cli *cli, void *user)
{
    const struct job *job = user;
    print_versions(job);
    return fm_host_write_text(job->host, stdout, &cli->error);
}

static void write_json(struct fm_json *json, void *user)
{
    const struct job *job = user;
    if (job->shows_versions) {
        fm_json_object(json, "versions");
        fm_host_list_versions(job->host, add_version, json);
        fm_json_end(json);
    }
    fm_host_write_json(job->host, json);
}

static bool read_host(struct cli *cli, struct job *job)
{
    job->options =
        FM_INIT(fm_host_options, .sysfs = cli_value(cli, "sysfs"), .report_missing = true,
                .only = (const char *const *)cli->operands, .read_counters = true);
    const char *path = cli_value(cli, "state");
    if (is_dash(path))
        return cli_misuse(cli, "--state needs a file in place of -");
    if (!wishes_read(&job->wishes, &job->options) || !cli_read_thresholds(cli, &job->thresholds) ||
        (path && !(job->state = state_open(path, &cli->error))))
        return false;
    job->host = fm_host_read(&job->options, &cli->error);
    return job->host != NULL;
}

static bool has_something_to_judge(struct cli *cli, const struct job *job)
{
    if (fm_host_devices(job->host) || cli->operand_count || job->options.expected_ports)
        return true;
    /* A missing device is a common reason for a support request. */
    if (!cli_flag(cli, "json"))
        print_versions(job);
    return fm_fail(
        &cli->error, FM_ERROR_LOCAL,
        "this host has no InfiniBand or RoCE device; see whether lspci shows the adapter, "
        "and what dmesg says about its driver");
}

static bool find(struct cli *cli, struct job *job)
{
    job->findings = fm_findings_new(&cli->error);
    if (!job->findings)
        return false;
    fm_host_check(job->host, job->findings);
    judge_errors(job->host, job->state, &job->thresholds, job->findings);
    return wishes_silence(&job->wishes, job->host, job->findings);
}

static int judge(struct cli *cli, struct job *job)
{
    if (!has_something_to_judge(cli, job) || !find(cli, job) ||
        (job->state && !state_update(job->state, job->host, &cli->error)))
        return cli_fail(cli);
    int status = cli_print_verdict(cli, &(struct cli_verdict){.findings = job->findings,
                                                              .write_text = write_text,
                                                              .write_json = write_json,
                                                              .user = job});
    /* Growth that nobody was told of must be found again by the next run. */
    bool was_told = !cli->error.kind && fflush(stdout) == 0 && !ferror(stdout);
    return job->state && was_told && !state_commit(job->state, &cli->error) ? cli_fail(cli)
                                                                            : status;
}

static int run(struct cli *cli)
{
    struct job job = {.wishes.cli = cli, .shows_versions = cli_flag(cli, "report")};
    int status = read_host(cli, &job) ? judge(cli, &job) : cli_fail(cli);
    fm_findings_free(job.findings);
    fm_host_free(job.host);
    state_close(job.state);
    fm_filter_free(job.wishes.filter);
    return status;
}

const struct command local_command = {
    .name = "local",
    .summary = "Show this host's InfiniBand and RoCE ports, and whether they are ready",
    .operands = "[DEVICE[:PORT]...]",
    .max_operands = INT32_MAX,
    .notes = "It needs no root, and sends nothing. With any DEVICE, only those are looked at.",
    .examples = "fabricmap local\n"
                "fabricmap local mlx5_0 mlx5_1:1 --json\n"
                "fabricmap local --expect-ports 8 --expect 4xNDR --state /run/fabricmap.state\n"
                "fabricmap local --report > support.txt",
    .options =
        (const struct cli_option[]){
            {"expect-ports", 0, "[HOSTS=]N", "this many ports must be Active"},
            {"expect", 0, "[NODES=]RATE",
             "ports must run at this rate or faster: 4xNDR, NDR or 400G"},
            {"state", 0, "FILE", "keep the error counters here, and judge only their growth"},
            THRESHOLDS_OPTION,
            IGNORE_OPTIONS,
            {"report", 0, NULL, "add the versions that a support request needs"},
            {"sysfs", 0, "FOLDER", "read this copy of /sys"},
            {"junit", 0, "FILE", "also write the findings as JUnit XML"},
            {0},
        },
    .shared = OPTIONS_JSON | OPTIONS_NAGIOS | OPTIONS_SITE,
    .run = run,
};
