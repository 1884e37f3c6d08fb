#include "classic/maps/source.h"

#include <errno.h>

#define SYSTEM_THRESHOLDS "/etc/infiniband-diags/error_thresholds"

struct suppressed {
    enum fm_counter counters[FM_COUNTER_LIMIT];
    size_t count;
};

/* Old scripts name counters that no longer exist, and the original passes over them. */
static void suppress(const struct cli *cli, struct suppressed *suppressed, const char *names)
{
    while (names) {
        struct fm_label name = take_item(&names);
        enum fm_counter counter = fm_counter_by_name(name.text);
        if (!counter && *name.text)
            cli_warn(cli, "'%s' is not suppressed: no counter has that name", name.text);
        else if (counter && suppressed->count + 1 < FM_COUNTER_LIMIT)
            suppressed->counters[suppressed->count++] = counter;
    }
}

static void collect_suppressed(const struct cli *cli, struct suppressed *suppressed)
{
    for (int i = 0; i < cli->given_count; i++) {
        if (cli->given[i].option->letter == 's')
            suppress(cli, suppressed, cli->given[i].value);
        if (cli->given[i].option->letter == 'c')
            suppress(cli, suppressed, fm_counter_name(FM_COUNTER_SWITCH_RELAY_ERRORS));
    }
}

static bool load_thresholds(struct cli *cli, struct fm_thresholds *thresholds)
{
    const char *path = cli_value(cli, "threshold-file");
    return fm_thresholds_load(thresholds, path ? path : SYSTEM_THRESHOLDS, &cli->error) ||
           (!path && cli->error.system_error == ENOENT);
}

static unsigned node_types(const struct cli *cli)
{
    return (cli_flag(cli, "ca") ? 1U << FM_NODE_ADAPTER : 0) |
           (cli_flag(cli, "switch") ? 1U << FM_NODE_SWITCH : 0) |
           (cli_flag(cli, "router") ? 1U << FM_NODE_ROUTER : 0);
}

static bool read_counters(struct cli *cli, struct fm_survey *survey)
{
    if (!source_load_around(cli, 0, &survey->node) || !cli_context(cli))
        return false;
    survey->names = cli->name_map;
    if (source_names_node(cli) && !survey->node)
        survey->node_types = 1 << FM_NODE_UNKNOWN;
    struct fm_error why;
    bool has_paths =
        cli_flag(cli, "skip-sl") || fm_survey_ask_paths(cli->context, cli->fabric, survey, &why);
    if (!fm_survey_read(cli->context, cli->fabric, survey, &cli->error))
        return false;
    if (!has_paths)
        cli_warn(cli, "service level 0 was used, since the SA gave no paths: %s", why.message);
    return true;
}

/* Counts that did not reach their reader are not cleared. */
static bool clear(struct cli *cli, const struct fm_survey *survey)
{
    if (!survey->clear_errors && !survey->clear_traffic)
        return true;
    if (fflush(stdout) != 0 || ferror(stdout))
        return fm_fail(&cli->error, FM_ERROR_LOCAL,
                       "nothing was cleared, since the report was lost");
    return fm_survey_clear(cli->context, cli->fabric, survey, &cli->error);
}

static int run(struct cli *cli)
{
    struct fm_thresholds thresholds = {0};
    struct suppressed suppressed = {0};
    collect_suppressed(cli, &suppressed);
    struct fm_survey survey =
        FM_INIT(fm_survey, .node_types = node_types(cli), .traffic = cli_flag(cli, "data"),
                .traffic_only = cli_flag(cli, "counters"), .details = cli_flag(cli, "details"),
                .thresholds = &thresholds, .suppressed = suppressed.counters,
                .links = cli_flag(cli, "report-port"), .json = cli_flag(cli, "json"),
                .clear_errors = cli_flag(cli, "clear-errors"),
                .clear_traffic = cli_flag(cli, "clear-counts"));
    bool found;
    if (!load_thresholds(cli, &thresholds) || !read_counters(cli, &survey) ||
        !fm_survey_write(cli->fabric, &survey, stdout, &found, &cli->error))
        return cli_fail(cli);
    cli_report_gaps(cli, cli->fabric);
    if (!clear(cli, &survey))
        return cli_fail(cli);
    return found ? EXIT_FINDINGS : EXIT_OK;
}

const struct command ibqueryerrors_command = {
    .name = "ibqueryerrors",
    .summary = "List the ports whose error counters are over their thresholds",
    .notes = "The exit status is 1 if there are any. Counters run since they were last cleared;\n"
             "'fabricmap check' tells which are rising now.",
    .examples = "fabricmap ibqueryerrors -r -s PortXmitWait\n"
                "fabricmap ibqueryerrors --counters -G leaf01\n"
                "fabricmap ibqueryerrors -k -G 0x0002c90300a00030",
    .options =
        (const struct cli_option[]){
            {"suppress", 's', "NAMES", "leave out these counters, given with commas"},
            {"suppress-common", 'c', NULL, "leave out PortRcvSwitchRelayErrors"},
            {"threshold-file", 0, "FILE", "take thresholds from this file"},
            {"report-port", 'r', NULL, "add each port's link"},
            {"data", 0, NULL, "add the data counters of ports with errors"},
            {"details", 0, NULL, "add the causes of receive errors and discards"},
            {"counters", 0, NULL, "list every port's data counters, and no errors"},
            {"switch", 0, NULL, "only switches"},
            {"ca", 0, NULL, "only adapters"},
            {"router", 0, NULL, "only routers"},
            {OPTION_PORT_GUID},
            {"guid", 'S', "GUID", "the same as -G"},
            {OPTION_ROUTE},
            {"clear-errors", 'k', NULL, "then reset the error counters of these nodes"},
            {"clear-counts", 'K', NULL, "then reset their data counters"},
            {"skip-sl", 0, NULL, "use service level 0, and do not ask the SA"},
            {OPTION_LOAD_CACHE},
            {"GNDN", 'R', NULL, "obsolete; as in the original, it does nothing"},
            {0},
        },
    .shared = OPTIONS_PORT | OPTIONS_WINDOW | OPTIONS_NAME_MAP | OPTIONS_JSON,
    .classic = true,
    .run = run,
};
