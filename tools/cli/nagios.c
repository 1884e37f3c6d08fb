#include "cli/cli.h"
#include "cli/site.h"

#include <ctype.h>
#include <string.h>

enum status { STATUS_OK, STATUS_WARNING, STATUS_CRITICAL, STATUS_UNKNOWN };

/* Nagios 3 keeps 4 KiB of a plugin's output, and the first line should fit an alert's subject. */
enum { SUMMARY_BYTES = 160, DETAIL_BYTES = 300, DETAIL_LINES = 10 };

bool nagios_is_among(const struct command *command, char **words)
{
    while (*words && strcmp(*words, "--nagios") != 0)
        words++;
    return *words && command->shared & OPTIONS_NAGIOS;
}

bool nagios_check_options(struct cli *cli)
{
    if (cli_report_takes_stdout(cli))
        return cli_misuse(cli, "--nagios takes standard output, so give the report a file name");
    return cli_at_most_one(cli, (const char *[]){"nagios", "json", "hosts", "report", NULL});
}

/* A '|' would start the performance data, and names come from the wire. */
static void print_text(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    while (length && (text[length] & 0xc0) == 0x80)
        length--;
    for (size_t i = 0; i < length; i++)
        putchar(text[i] == '|' ? '/' : text[i]);
    fputs(text[length] ? "..." : "", stdout);
}

static void print_status(const struct cli *cli, enum status status)
{
    static const char *const names[] = {"OK", "WARNING", "CRITICAL", "UNKNOWN"};
    fputs("FABRICMAP ", stdout);
    for (const char *letter = cli->command->name; *letter; letter++)
        putchar(toupper(*letter));
    printf(" %s - ", names[status]);
}

static enum status status_of(const struct cli *cli, const struct fm_findings *findings)
{
    if (fm_findings_count(findings, FM_SEVERITY_ERROR))
        return STATUS_CRITICAL;
    if (fm_findings_count(findings, FM_SEVERITY_WARNING))
        return STATUS_WARNING;
    return fm_findings_pass(findings) && !cli->stopped ? STATUS_OK : STATUS_UNKNOWN;
}

static void print_detail(const char *heading, const char *text, size_t *count)
{
    if ((*count)++ >= DETAIL_LINES)
        return;
    printf("%s: ", heading);
    print_text(text, DETAIL_BYTES);
    putchar('\n');
}

static void print_details(const struct fm_findings *findings)
{
    size_t count = 0;
    const struct fm_finding *finding;
    for (size_t i = 0; (finding = fm_findings_get(findings, i)); i++)
        print_detail(
            fm_label_format("%s %s", fm_severity_name(finding->severity), finding->code).text,
            finding->message, &count);
    for (size_t i = 0; fm_findings_unread(findings, i); i++)
        print_detail("could not read", fm_findings_unread(findings, i), &count);
    for (size_t i = 0; fm_findings_skipped(findings, i); i++)
        print_detail("not checked", fm_findings_skipped(findings, i)->reason, &count);
    if (count > DETAIL_LINES)
        printf("and %zu more\n", count - DETAIL_LINES);
}

int nagios_print_verdict(struct cli *cli, const struct fm_findings *findings)
{
    enum status status = status_of(cli, findings);
    size_t unread = 0;
    while (fm_findings_unread(findings, unread))
        unread++;
    print_status(cli, status);
    fputs(fm_report_verdict(findings).text, stdout);
    if (status == STATUS_WARNING || status == STATUS_CRITICAL) {
        fputs(": ", stdout);
        print_text(fm_findings_get(findings, 0)->message, SUMMARY_BYTES);
    }
    /* Each is label=value;warning above;critical above;least. */
    printf(" | errors=%zu;;0;0 warnings=%zu;0;;0 notes=%zu;;;0 unread=%zu;;;0\n",
           fm_findings_count(findings, FM_SEVERITY_ERROR),
           fm_findings_count(findings, FM_SEVERITY_WARNING),
           fm_findings_count(findings, FM_SEVERITY_INFO), unread);
    print_details(findings);
    site_print(cli, "", stdout);
    return status;
}

int nagios_print_failure(const struct cli *cli, const char *message)
{
    print_status(cli, STATUS_UNKNOWN);
    print_text(message, sizeof cli->error.message);
    putchar('\n');
    return STATUS_UNKNOWN;
}
