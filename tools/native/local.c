#include "cli/verdict.h"

#include <fabricmap/local.h>

struct view {
    const struct fm_host *host;
    bool versions;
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

static void print_versions(const struct view *view)
{
    if (!view->versions)
        return;
    fm_host_list_versions(view->host, print_version, NULL);
    putchar('\n');
}

static bool write_text(struct cli *cli, void *user)
{
    const struct view *view = user;
    print_versions(view);
    return fm_host_write_text(view->host, stdout, &cli->error);
}

static void write_json(struct fm_json *json, void *user)
{
    const struct view *view = user;
    if (view->versions) {
        fm_json_object(json, "versions");
        fm_host_list_versions(view->host, add_version, json);
        fm_json_end(json);
    }
    fm_host_write_json(view->host, json);
}

static int judge(struct cli *cli, const struct fm_host *host)
{
    struct view view = {host, cli_flag(cli, "report")};
    if (!fm_host_devices(host) && !cli->operand_count) {
        /* A missing device is a common reason for a support request. */
        if (!cli_flag(cli, "json"))
            print_versions(&view);
        fm_fail(&cli->error, FM_ERROR_LOCAL,
                "this host has no InfiniBand or RoCE device; see whether lspci shows the adapter, "
                "and what dmesg says about its driver");
        return cli_fail(cli);
    }
    struct fm_findings *findings = fm_findings_new(&cli->error);
    if (!findings)
        return cli_fail(cli);
    fm_host_check(host, findings);
    int status = cli_print_verdict(cli, &(struct cli_verdict){.findings = findings,
                                                              .write_text = write_text,
                                                              .write_json = write_json,
                                                              .user = &view});
    fm_findings_free(findings);
    return status;
}

static int run(struct cli *cli)
{
    struct fm_host_options options =
        FM_INIT(fm_host_options, .sysfs = cli_value(cli, "sysfs"), .report_missing = true,
                .only = (const char *const *)cli->operands);
    struct fm_host *host = fm_host_read(&options, &cli->error);
    int status = host ? judge(cli, host) : cli_fail(cli);
    fm_host_free(host);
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
                "fabricmap local --report > support.txt",
    .options =
        (const struct cli_option[]){
            {"report", 0, NULL, "add the versions that a support request needs"},
            {"sysfs", 0, "FOLDER", "read this copy of /sys"},
            {"junit", 0, "FILE", "also write the findings as JUnit XML"},
            {0},
        },
    .shared = OPTIONS_JSON | OPTIONS_NAGIOS,
    .run = run,
};
