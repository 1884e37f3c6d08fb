/* Ctrl-C during a scan stops it, so that what was read is still shown. A second one kills. */
#include "cli/cli.h"

#include <signal.h>
#include <stdatomic.h>

static _Atomic(struct fm_context *) scanning;
static volatile sig_atomic_t interrupted;
static struct sigaction before_scan;

static void stop_scan(int number)
{
    (void)number;
    interrupted = true;
    if (scanning)
        fm_context_stop(scanning);
}

/* A signal that is ignored, or that the command handles itself, is left alone. */
static struct sigaction catch_interrupt(void)
{
    struct sigaction before;
    sigaction(SIGINT, NULL, &before);
    if (before.sa_handler == SIG_DFL)
        sigaction(
            SIGINT,
            &(struct sigaction){.sa_handler = stop_scan, .sa_flags = SA_RESETHAND | SA_RESTART},
            NULL);
    return before;
}

void cli_begin_scan(struct cli *cli)
{
    scanning = cli->context;
    before_scan = catch_interrupt();
}

void cli_end_scan(struct cli *cli, const struct fm_fabric *fabric)
{
    scanning = NULL;
    if (before_scan.sa_handler == SIG_DFL)
        sigaction(SIGINT, &before_scan, NULL);
    cli->stopped |= interrupted || (!fabric && cli->error.kind == FM_ERROR_STOPPED);
    for (size_t i = 0; fabric && i < fm_fabric_gap_count(fabric); i++)
        cli->stopped |= fm_fabric_gap(fabric, i)->cause == FM_ERROR_STOPPED;
}

bool cli_interrupted(void)
{
    return interrupted;
}

bool cli_pause_until(double moment)
{
    catch_interrupt();
    while (!interrupted && cli_now() < moment)
        cli_sleep_until(moment);
    return !interrupted;
}
