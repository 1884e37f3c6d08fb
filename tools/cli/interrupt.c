/* Ctrl-C during a scan stops it, so that what was read is still shown. A second one kills. */
#include "cli/cli.h"

#include <signal.h>
#include <stdatomic.h>

static _Atomic(struct fm_context *) scanning;
static volatile sig_atomic_t interrupted;
static struct sigaction earlier;

static void stop_scan(int number)
{
    (void)number;
    interrupted = true;
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): it only sets an atomic flag */
    fm_context_stop(scanning);
}

void cli_begin_scan(struct cli *cli)
{
    scanning = cli->context;
    sigaction(SIGINT, NULL, &earlier);
    /* A command that handles the signal itself keeps it. */
    if (earlier.sa_handler == SIG_DFL)
        sigaction(SIGINT, &(struct sigaction){.sa_handler = stop_scan, .sa_flags = SA_RESETHAND},
                  NULL);
}

void cli_end_scan(struct cli *cli, const struct fm_fabric *fabric)
{
    sigaction(SIGINT, &earlier, NULL);
    cli->stopped |= interrupted;
    for (size_t i = 0; fabric && i < fm_fabric_gap_count(fabric); i++)
        cli->stopped |= fm_fabric_gap(fabric, i)->cause == FM_ERROR_STOPPED;
}
