/* Standard error, and exit statuses. */
#include "cli/cli.h"
#include "cli/site.h"

#include <poll.h>
#include <private/remedy.h>
#include <private/selection.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LISTED_GAPS = 10 };

void cli_warn(const struct cli *cli, const char *format, ...)
{
    char line[2 * sizeof cli->error.message];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    fprintf(stderr, "%s%s: %s\n", cli->command->classic ? "" : "fabricmap ", cli->command->name,
            fm_text_clean(line));
}

bool cli_misuse(struct cli *cli, const char *format, ...)
{
    char cause[sizeof cli->error.message];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    cli->bad_usage = true;
    return fm_fail(&cli->error, FM_ERROR_INPUT, "%s; see 'fabricmap %s --help'", cause,
                   cli->command->name);
}

const char *cli_error_text(struct cli *cli)
{
    static const char *const flags[] = {
        [REMEDY_NONE] = "",
        [REMEDY_OTHER_DEVICE] = " with -C",
        [REMEDY_OTHER_PORT] = " with -C and -P",
        [REMEDY_ANY_PORT] = "; leave out -P to have one chosen",
        [REMEDY_OTHER_PKEY] = " with -Y",
        [REMEDY_OTHER_TCP_PORT] = " with -p",
        [REMEDY_NAME_MAP] = " with --node-name-map",
        [REMEDY_COLUMNS] = " with --columns NODE,PORT,NODE,PORT",
        [REMEDY_ENCODING] = ", as in --encoding windows-1252",
        [REMEDY_LIST_LINKS] = " with 'fabricmap links --from'",
    };
    char *message = cli->error.message;
    strncat(message, flags[error_remedy(&cli->error)],
            sizeof cli->error.message - strlen(message) - 1);
    error_set_remedy(&cli->error, REMEDY_NONE);
    return message;
}

int cli_fail(struct cli *cli)
{
    site_blame(cli);
    if (cli->nagios)
        return nagios_print_failure(cli, cli_error_text(cli));
    fflush(stdout);
    cli_warn(cli, "%s", cli_error_text(cli));
    if (cli->bad_usage)
        return EXIT_USAGE;
    if (cli->command->classic)
        return EXIT_CLASSIC_FAILURE;
    return cli->error.kind == FM_ERROR_INPUT ? EXIT_USAGE : EXIT_CANNOT_RUN;
}

bool cli_report_absent(const struct cli *cli, const struct selection *selection)
{
    struct fm_label absence = selection_absence(selection);
    if (*absence.text)
        cli_warn(cli, "%s", absence.text);
    return !*absence.text;
}

bool cli_report_gaps(const struct cli *cli, const struct fm_fabric *fabric)
{
    size_t count = fm_fabric_gap_count(fabric);
    if (!count)
        return true;
    size_t listed = cli_flag(cli, "verbose") || count < LISTED_GAPS ? count : LISTED_GAPS;
    fflush(stdout);
    for (size_t i = 0; i < listed; i++) {
        const struct fm_gap *gap = fm_fabric_gap(fabric, i);
        cli_warn(cli, "could not read %s%s", fm_gap_label(gap).text,
                 gap->cause == FM_ERROR_PARTITION ? " with -Y" : "");
    }
    cli_warn(cli, "the result is incomplete: %zu %s failed%s", count, count == 1 ? "read" : "reads",
             listed < count ? "; --verbose lists them all" : "");
    return false;
}

int cli_finish_output(struct cli *cli, int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status == EXIT_OK && cli->stopped ? EXIT_FINDINGS : status;
    /* Whoever closed a pipe early, as head does, needs no telling. */
    struct pollfd output = {.fd = STDOUT_FILENO};
    if (poll(&output, 1, 0) <= 0 || !(output.revents & (POLLERR | POLLHUP)))
        cli_warn(cli, "cannot write standard output; is the disk full?");
    return cli->command->classic ? EXIT_CLASSIC_FAILURE : EXIT_CANNOT_RUN;
}

bool cli_colour(void)
{
    const char *refused = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(refused && *refused) && terminal &&
           strcmp(terminal, "dumb") != 0;
}
