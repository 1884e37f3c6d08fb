#include "cli/verdict.h"

#include "cli/nagios.h"

#include <fabricmap/html.h>
#include <fabricmap/junit.h>
#include <string.h>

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

static bool same_text(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static bool report_takes_stdout(const struct cli *cli)
{
    return same_text(cli_value(cli, "html"), "-") || same_text(cli_value(cli, "junit"), "-");
}

static bool check_destinations(struct cli *cli)
{
    if (same_text(cli_value(cli, "html"), cli_value(cli, "junit")))
        return cli_misuse(cli, "give --html and --junit different files");
    if (report_takes_stdout(cli) && cli_flag(cli, "json"))
        return cli_misuse(cli, "--json takes standard output, so give the report a file name");
    return true;
}

static bool write_report(struct cli *cli, const struct cli_verdict *verdict, const char *option)
{
    if (!cli_flag(cli, option))
        return true;
    struct fm_output *output = fm_output_open(cli_value(cli, option), &cli->error);
    if (!output)
        return false;
    struct fm_label title = fm_label_format("fabricmap %s", cli->command->name);
    FILE *stream = fm_output_stream(output);
    if (same_text(option, "html")
            ? fm_report_html(verdict->findings, verdict->fabric, title.text, stream, &cli->error)
            : fm_report_junit(verdict->findings, title.text, stream, &cli->error))
        return fm_output_commit(output, &cli->error);
    fm_output_discard(output);
    return false;
}

int cli_print_verdict(struct cli *cli, const struct cli_verdict *verdict)
{
    cli_note_subnets(cli, cli->fabric, verdict->findings);
    if (!check_destinations(cli) || !fm_findings_finish(verdict->findings, &cli->error))
        return cli_fail(cli);
    /* Files come first, or "| head" would lose them; one that fails still leaves the verdict. */
    bool ok = write_report(cli, verdict, "junit");
    ok &= write_report(cli, verdict, "html");
    if (cli->nagios)
        return ok ? nagios_print_verdict(cli, verdict->findings) : cli_fail(cli);
    if (!report_takes_stdout(cli))
        ok &= (cli_flag(cli, "json") ? print_json : print_text)(cli, verdict);
    if (!ok)
        return cli_fail(cli);
    return fm_findings_pass(verdict->findings) ? EXIT_OK : EXIT_FINDINGS;
}
