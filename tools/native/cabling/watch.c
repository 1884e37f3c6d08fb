/* cabling --watch */
#include "native/cabling/session.h"

#include <sys/param.h>
#include <time.h>

/* A longer list would scroll the changes away. */
enum { MOST_TO_REPEAT = 10 };

static int status_of(const struct session *session)
{
    return fm_findings_pass(session->findings) ? EXIT_OK : EXIT_FINDINGS;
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

int session_watch(struct session *session, double interval)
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
