#include "cli/verdict.h"

static bool print_json(struct cli *cli, const struct cli_verdict *verdict)
{
    struct fm_json *json = fm_json_open(stdout, &cli->error);
    if (!json)
        return false;
    if (verdict->write_json)
        verdict->write_json(json, verdict->user);
    fm_report_json(verdict->findings, json);
    return fm_json_close(json, &cli->error);
}

static bool print_text(struct cli *cli, const struct cli_verdict *verdict)
{
    if (verdict->write_text && !verdict->write_text(cli, verdict->user))
        return false;
    fm_report_text(verdict->findings, cli_colour(), stdout);
    return true;
}

int cli_print_verdict(struct cli *cli, const struct cli_verdict *verdict)
{
    if (!fm_findings_finish(verdict->findings, &cli->error) ||
        !(cli_flag(cli, "json") ? print_json : print_text)(cli, verdict))
        return cli_fail(cli);
    return fm_findings_pass(verdict->findings) ? EXIT_OK : EXIT_FINDINGS;
}
