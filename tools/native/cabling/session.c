#include "native/cabling/session.h"

#include "cli/verdict.h"

bool session_read_options(struct session *session)
{
    struct cli *cli = session->cli;
    session->filter = fm_filter_new(&cli->error);
    return cli_read_filter(cli, session->filter) && cli_read_plan(cli, &session->plan);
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
    return fm_findings_pass(session->findings) ? EXIT_OK : EXIT_FINDINGS;
}

int session_print(struct session *session)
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

void session_free_outcome(struct session *session)
{
    fm_cabling_free(session->cabling);
    fm_findings_free(session->findings);
}
