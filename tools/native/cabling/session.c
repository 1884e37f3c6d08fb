#include "native/cabling/session.h"

#include "cli/verdict.h"

#include <stdlib.h>

/* Each --labels adds to the list. The caller frees it; it stays NULL if there is none. */
static bool join_labels(struct cli *cli, char **list)
{
    for (int i = 0; i < cli_flag(cli, "labels"); i++) {
        char *longer;
        int length = asprintf(&longer, "%s%s%s", *list ? *list : "", *list ? "," : "",
                              cli_value_at(cli, "labels", i));
        free(*list);
        *list = length < 0 ? NULL : longer;
        if (!*list)
            return fm_fail_memory(&cli->error);
    }
    return true;
}

bool session_read_plans(struct session *session)
{
    struct cli *cli = session->cli;
    char *labels = NULL;
    if (!join_labels(cli, &labels))
        return false;
    struct fm_plan_options options = FM_INIT(fm_plan_options, .columns = cli_value(cli, "columns"),
                                             .sheet = cli_value(cli, "sheet"), .labels = labels,
                                             .encoding = cli_value(cli, "encoding"));
    session->plan = fm_plan_new(&cli->error);
    bool ok = session->plan != NULL;
    for (int i = 0; ok && i < cli_flag(cli, "plan"); i++)
        ok = fm_plan_read(session->plan, cli_value_at(cli, "plan", i), &options, &cli->error);
    free(labels);
    return ok;
}

bool session_check(struct session *session)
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
    return session->cabling && fm_findings_finish(session->findings, &cli->error);
}

static bool write_summary(struct cli *cli, void *cabling)
{
    (void)cli;
    printf("%s.\n", fm_report_cabling_summary(cabling).text);
    return true;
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
    return fm_findings_pass(session->findings) ? EXIT_OK : EXIT_FINDINGS;
}

int session_print(struct session *session)
{
    if (cli_flag(session->cli, "csv"))
        return print_work_list(session);
    return cli_print_verdict(session->cli, &(struct cli_verdict){.findings = session->findings,
                                                                 .fabric = session->cli->fabric,
                                                                 .write_text = write_summary,
                                                                 .write_json = write_keys,
                                                                 .user = session->cabling});
}

void session_free_outcome(struct session *session)
{
    fm_cabling_free(session->cabling);
    fm_findings_free(session->findings);
}
