#include "native/cabling/session.h"

#include <string.h>

#define DEFAULT_INTERVAL 5.0

static bool check_usage(struct cli *cli)
{
    static const char *const exclusive[][4] = {
        {"csv", "json", NULL},  {"csv", "html", NULL},     {"csv", "watch", NULL},
        {"lint", "from", NULL}, {"lint", "partial", NULL}, {"lint", "watch", NULL},
        {"csv", "junit", NULL},
    };
    for (size_t i = 0; i < sizeof exclusive / sizeof *exclusive; i++)
        if (!cli_at_most_one(cli, exclusive[i]))
            return false;
    int readers = is_dash(cli_value(cli, "from"));
    if (cli_flag(cli, "watch") && (readers || cli_report_takes_stdout(cli)))
        return cli_misuse(cli, "--watch needs a file in place of -");
    if (!cli_flag(cli, "watch") && (cli_flag(cli, "interval") || cli_flag(cli, "until-done")))
        return cli_misuse(cli, "--interval and --until-done need --watch");
    for (int i = 0; i < cli_flag(cli, "plan"); i++)
        readers += is_dash(cli_value_at(cli, "plan", i));
    if (readers > 1)
        return cli_misuse(cli, "only one file can be standard input");
    return cli_flag(cli, "plan") || cli_misuse(cli, "name the plan with --plan FILE");
}

static int run(struct cli *cli)
{
    struct session session = {.cli = cli};
    double interval = DEFAULT_INTERVAL;
    int status;
    if (!check_usage(cli) || !cli_seconds(cli, "interval", &interval) ||
        !session_read_options(&session) || !session_check(&session))
        status = cli_fail(cli);
    else if (cli_flag(cli, "watch"))
        status = session_watch(&session, interval);
    else
        status = session_print(&session);
    session_free_outcome(&session);
    fm_plan_free(session.plan);
    fm_filter_free(session.filter);
    return status;
}

const struct command cabling_command = {
    .name = "cabling",
    .summary = "Check the cables against a plan, and say what to move",
    .notes =
        "A plan is a table (CSV, TSV or xlsx) with headings such as A-Node, A-Port, Z-Node\n"
        "and Z-Port, or Source Device, Source Port, Dest Device and Dest Port. It can also be\n"
        "an ibdiagnet .topo file or a saved fabric. What a port label such as ib0 or HCA1 means\n"
        "is learnt from the hosts that agree. The check needs no subnet manager.",
    .examples = "fabricmap cabling --plan plan.xlsx\n"
                "fabricmap cabling --plan hosts.csv --plan switches.csv --csv > work.csv\n"
                "fabricmap cabling --plan row7.csv --partial --watch\n"
                "fabricmap cabling --plan ours.csv --columns 'Leaf,Leaf port,Host,HCA' --lint",
    .options =
        (const struct cli_option[]){
            PLAN_OPTIONS,
            IGNORE_OPTIONS,
            {"lint", 0, NULL, "check the plan alone, with no fabric"},
            {"watch", 0, NULL, "check again until Ctrl-C, and show what changes"},
            {"interval", 0, "SECONDS", "with --watch, the pause between checks (5)"},
            {"until-done", 0, NULL, "with --watch, end when nothing remains"},
            {"csv", 0, NULL, "print the work list as CSV"},
            {"html", 0, "FILE", "also write a page with the findings on a map"},
            {"junit", 0, "FILE", "also write the findings as JUnit XML"},
            {0},
        },
    .shared = OPTIONS_FABRIC | OPTIONS_JSON,
    .run = run,
};
