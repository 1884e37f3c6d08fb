#include "cli/judge.h"
#include "cli/physical.h"
#include "cli/verdict.h"

#include <fabricmap/sm.h>
#include <private/counter_table.h>

struct job {
    struct judge judge;
    double interval;
    struct fm_findings *findings;
};

static bool read_options(struct cli *cli, struct job *job)
{
    unsigned rules = FM_RULES_USUAL | (cli_flag(cli, "firmware") ? FM_RULES_FIRMWARE : 0) |
                     (cli_flag(cli, "partitions") ? FM_RULES_PARTITIONS : 0) |
                     (cli_flag(cli, "routes") ? FM_RULES_ROUTES : 0) |
                     (cli_flag(cli, "phy") ? FM_RULES_PHY : 0);
    return cli_at_most_one(cli, (const char *[]){"interval", "baseline", NULL}) &&
           cli_at_most_one(cli, (const char *[]){"interval", "from", NULL}) &&
           cli_seconds(cli, "interval", &job->interval) && judge_read(&job->judge, cli, rules);
}

/* The first reading becomes the baseline, and the second starts an interval after it did. */
static bool read_and_wait(struct cli *cli, struct job *job)
{
    double until = cli_now() + job->interval;
    if (!cli_fabric(cli, FM_PART_COUNTERS))
        return false;
    /* With no SM there are no counters to wait for. */
    if (!cli->stopped && !(fm_fabric_parts(cli->fabric) & FM_PART_COUNTERS))
        return true;
    if (!cli->stopped && job->judge.options.rules & FM_RULES_PHY &&
        !cli_read_physical(cli, FM_INIT(fm_physical_options, .only_errors = true)))
        return false;
    job->judge.options.baseline = job->judge.baseline = cli->fabric;
    job->judge.options.baseline_is_first_reading = true;
    cli->fabric = NULL;
    return cli_wait_for_second_reading(cli, until);
}

/* What FEC has corrected is judged only by its growth, or by a limit that the user has set. */
static bool judges_corrections(const struct fm_check_options *options)
{
    FOR_EACH_COUNTER (counter)
        if (counter_facts(counter)->kind == COUNTS_CORRECTIONS &&
            options->thresholds->given[counter])
            return true;
    return options->baseline;
}

static bool read_fabric(struct cli *cli, struct fm_check_options *options)
{
    struct fm_scan_options scan = FM_INIT(fm_scan_options, .parts = fm_rules_parts(options->rules),
                                          .only_fec_losses = !judges_corrections(options));
    options->job = cli_value(cli, "job");
    return options->job ? cli_fabric_for_job(cli, scan, options->job) : cli_fabric_with(cli, &scan);
}

static bool find(struct cli *cli, struct job *job)
{
    if ((job->interval > 0 && !read_and_wait(cli, job)) || !read_fabric(cli, &job->judge.options))
        return false;
    job->findings = judge_fabric(&job->judge, cli->fabric, &cli->error);
    bool has_more = false;
    if (!job->findings || !cli_read_suspects(cli, job->findings, &has_more))
        return false;
    if (has_more) {
        fm_findings_free(job->findings);
        job->findings = judge_fabric(&job->judge, cli->fabric, &cli->error);
    }
    return job->findings != NULL;
}

struct size {
    size_t switches, adapters, links;
};

static struct size size_of(const struct fm_fabric *fabric)
{
    struct size size = {0};
    const struct fm_node *node;
    for (size_t i = 0; (node = fm_fabric_node(fabric, i)); i++) {
        size.switches += node->type == FM_NODE_SWITCH;
        size.adapters += node->type == FM_NODE_ADAPTER && !fm_node_is_aggregation(node);
    }
    for (const struct fm_port *end = NULL; (end = fm_fabric_next_link(fabric, end));)
        size.links +=
            !fm_node_is_aggregation(end->node) && !fm_node_is_aggregation(end->peer->node);
    return size;
}

static bool summarise(struct cli *cli, const struct fm_fabric *fabric, struct fm_label *summary)
{
    struct fm_sm_list *sms = fm_sm_list_new(fabric, &cli->error);
    if (!sms)
        return false;
    struct size size = size_of(fabric);
    struct fm_label counts = fm_label_format(
        "%s, %s, %s", count_label(size.switches, "switch").text,
        count_label(size.adapters, "adapter").text, count_label(size.links, "link").text);
    const struct fm_sm *first = fm_sm_list_get(sms, 0);
    const struct fm_sm *second = fm_sm_list_get(sms, 1);
    if (first && first->state == FM_SM_MASTER && !(second && second->state == FM_SM_MASTER))
        *summary = fm_label_format("%s; the master SM is on %s.", counts.text,
                                   fm_node_label(first->port->node).text);
    else
        *summary = fm_label_format("%s.", counts.text);
    fm_sm_list_free(sms);
    return true;
}

static void write_json(struct fm_json *json, void *fabric)
{
    struct size size = size_of(fabric);
    fm_json_object(json, "fabric");
    fm_json_integer(json, "switches", (int64_t)size.switches);
    fm_json_integer(json, "adapters", (int64_t)size.adapters);
    fm_json_integer(json, "links", (int64_t)size.links);
    fm_json_end(json);
}

static int print(struct cli *cli, struct fm_findings *findings)
{
    const struct fm_fabric *cabled = cli_join_planes(cli, cli->fabric);
    struct fm_label summary;
    if (!cabled || !summarise(cli, cabled, &summary))
        return cli_fail(cli);
    return cli_print_verdict(cli, &(struct cli_verdict){.findings = findings,
                                                        .fabric = cli->fabric,
                                                        .summary = summary.text,
                                                        .write_json = write_json,
                                                        .user = (void *)cabled,
                                                        .folds = !cli_flag(cli, "all")});
}

static int run(struct cli *cli)
{
    struct job job = {0};
    int status =
        read_options(cli, &job) && find(cli, &job) ? print(cli, job.findings) : cli_fail(cli);
    fm_findings_free(job.findings);
    judge_free(&job.judge);
    return status;
}

const struct command check_command = {
    .name = "check",
    .summary = "Say what is wrong with the fabric, where, and what to do",
    .notes = "Checks subnet managers, links, GUIDs, LIDs, names, counters and shape. It changes "
             "nothing.\n" NODES_HELP
             "A TERM is CODES or CODES:NODES, such as factory-name or 'link-*:leaf01'.",
    .examples = "fabricmap check\n"
                "fabricmap check --job 'gpu[001-032]'\n"
                "fabricmap check --interval 60 --routes\n"
                "fabricmap check --expect 4xNDR --expect 'stor*=2xNDR' --ignore factory-name\n"
                "fabricmap check --from fabric.topo --html report.html",
    .options =
        (const struct cli_option[]){
            {"job", 0, "HOSTS", "judge only these hosts, and the paths between them"},
            JUDGE_OPTIONS,
            {"interval", 0, "SECONDS", "read counters twice, and judge only their growth"},
            {"firmware", 0, NULL, "also compare firmware versions"},
            {"partitions", 0, NULL, "also compare the P_Keys at both ends of adapters' links"},
            {"phy", 0, NULL, "also judge every cable, module, bit error rate and fan"},
            {"routes", 0, NULL, "also look for broken routes and credit loops"},
            FILTER_OPTIONS,
            {"junit", 0, "FILE", "also write a JUnit report"},
            {"html", 0, "FILE", "also write a page with the findings and a map"},
            {0},
        },
    .shared = OPTIONS_FABRIC | OPTIONS_VS_KEYS | OPTIONS_JSON | OPTIONS_NAGIOS,
    .run = run,
};
