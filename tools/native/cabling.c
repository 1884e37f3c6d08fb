#include "cli/filter.h"
#include "cli/plan.h"
#include "cli/verdict.h"

#include <fabricmap/cabling.h>

#include <sys/param.h>
#include <time.h>

#define DEFAULT_INTERVAL 5.0

/* With --watch, a longer list would scroll the changes away. */
enum { MOST_TO_REPEAT = 10 };

/* A plan, and one check of it against the fabric. */
struct session {
    struct cli *cli;
    struct fm_plan *plan;
    struct fm_filter *filter;
    struct fm_findings *findings;
    struct fm_cabling *cabling;
};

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

static int status_of(const struct session *session)
{
    return fm_findings_pass(session->findings) ? EXIT_OK : EXIT_FINDINGS;
}

/* With no fabric, a finding is silenced only if each of its places is named. */
static bool keep_of_plan(const struct fm_finding *finding, void *filter)
{
    for (const struct fm_place *place = finding->places; place; place = place->next) {
        struct fm_place alone = *place;
        alone.next = NULL;
        if (!fm_filter_ignores(filter, finding->code, &alone))
            return true;
    }
    return !finding->places && !fm_filter_ignores(filter, finding->code, NULL);
}

static bool silence(struct session *session)
{
    struct cli *cli = session->cli;
    if (cli->fabric)
        return fm_filter_apply(session->filter, session->findings, cli->fabric, &cli->error);
    fm_findings_filter(session->findings, keep_of_plan, session->filter);
    return true;
}

/* Reads the fabric afresh, unless --lint is given. Free the outcome even after a failure. */
static bool session_check(struct session *session)
{
    struct cli *cli = session->cli;
    if (!cli_flag(cli, "lint") && !cli_fabric(cli, 0))
        return false;
    struct fm_cabling_options options =
        FM_INIT(fm_cabling_options, .partial = cli_flag(cli, "partial"));
    session->findings = fm_findings_new(&cli->error);
    if (!session->findings)
        return false;
    session->cabling =
        fm_cabling_check(session->plan, cli->fabric, &options, session->findings, &cli->error);
    return session->cabling && silence(session) &&
           fm_findings_finish(session->findings, &cli->error);
}

static void write_keys(struct fm_json *json, void *cabling)
{
    fm_report_cabling_json(cabling, json);
}

/* What has no row in the work list goes to standard error. */
static int print_work_list(struct session *session)
{
    struct cli *cli = session->cli;
    if (!fm_report_cabling_csv(session->cabling, stdout, &cli->error))
        return cli_fail(cli);
    fflush(stdout);
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(session->findings, i)); i++)
        if (finding->severity == FM_SEVERITY_INFO)
            cli_warn(cli, "%s", finding->message);
    const struct fm_skip *skip;
    for (size_t i = 0; (skip = fm_findings_skipped(session->findings, i)); i++)
        cli_warn(cli, "not checked: %s", skip->reason);
    const char *unread = fm_findings_unread(session->findings, 0);
    if (unread)
        cli_warn(cli, "the list is incomplete; first of all, could not read %s", unread);
    return status_of(session);
}

static int session_print(struct session *session)
{
    if (cli_flag(session->cli, "csv"))
        return print_work_list(session);
    struct fm_label summary =
        fm_label_format("%s.", fm_report_cabling_summary(session->cabling).text);
    return cli_print_verdict(session->cli, &(struct cli_verdict){.findings = session->findings,
                                                                 .fabric = session->cli->fabric,
                                                                 .summary = summary.text,
                                                                 .write_json = write_keys,
                                                                 .user = session->cabling});
}

static void session_free_outcome(struct session *session)
{
    fm_cabling_free(session->cabling);
    fm_findings_free(session->findings);
}

static int print_changes(struct session *now, const struct session *before)
{
    struct cli *cli = now->cli;
    if (cli_flag(cli, "json"))
        return session_print(now);
    char clock[sizeof "23:59:59"];
    struct tm local;
    strftime(clock, sizeof clock, "%T", localtime_r(&(time_t){time(NULL)}, &local));
    size_t remaining = fm_cabling_remaining(now->cabling);
    printf("\n--- %s, %zu %s ---\n", clock, remaining, remaining == 1 ? "remains" : "remain");
    fm_report_cabling_changes(before->cabling, now->cabling, stdout);
    if (remaining <= MOST_TO_REPEAT || cli_flag(cli, "html") || cli_flag(cli, "junit"))
        return session_print(now);
    printf("%s.\n", fm_report_cabling_summary(now->cabling).text);
    return status_of(now);
}

static bool goes_on(const struct cli *cli, int status)
{
    if (fflush(stdout) != 0 || cli->stopped || status > EXIT_FINDINGS)
        return false;
    return status != EXIT_OK || !cli_flag(cli, "until-done");
}

/* False at Ctrl-C, or at the deadline. */
static bool wait_for_next(const struct cli *cli, double interval)
{
    double next = cli_now() + interval;
    return cli_pause_until(MIN(next, cli->deadline)) && next < cli->deadline;
}

/* Checks again and again until it is interrupted, and returns the last status. */
static int session_watch(struct session *session, double interval)
{
    struct cli *cli = session->cli;
    /* Catches Ctrl-C before anything is shown. */
    cli_pause_until(0);
    int status = session_print(session);
    bool failing = false;
    while (goes_on(cli, status) && wait_for_next(cli, interval)) {
        struct session other = {.cli = cli, .plan = session->plan, .filter = session->filter};
        bool checked = session_check(&other);
        /* A scan that was cut short shows nothing about the cables. */
        if (checked && !cli->stopped) {
            struct session now = other;
            other = *session;
            *session = now;
            if (fm_report_cabling_changes(other.cabling, now.cabling, NULL) ||
                status != status_of(session))
                status = print_changes(session, &other);
        } else if (!cli->stopped && !failing) {
            cli_warn(cli, "%s; still trying", cli_error_text(cli));
        }
        failing = !checked;
        session_free_outcome(&other);
    }
    /* The status is that of the last check that was shown, and an incomplete one never passes. */
    cli->stopped = false;
    return status;
}

static int run(struct cli *cli)
{
    struct session session = {.cli = cli, .filter = fm_filter_new(&cli->error)};
    double interval = DEFAULT_INTERVAL;
    int status;
    if (!check_usage(cli) || !cli_seconds(cli, "interval", &interval) ||
        !cli_read_filter(cli, session.filter) || !cli_read_plan(cli, &session.plan) ||
        !session_check(&session))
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
