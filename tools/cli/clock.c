#include "cli/cli.h"

#include <time.h>
#include <unistd.h>

double cli_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void cli_sleep_until(double moment)
{
    time_t whole = (time_t)moment;
    struct timespec until = {whole, (long)((moment - (double)whole) * 1e9)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

bool cli_wait_for_second_reading(struct cli *cli, double moment)
{
    if (cli->stopped)
        return fm_fail(&cli->error, FM_ERROR_STOPPED,
                       "the first reading was stopped, so there is no growth to judge");
    if (isatty(STDERR_FILENO) || cli_flag(cli, "verbose"))
        cli_warn(cli, "read the counters; reading them again after %s s",
                 cli_value(cli, "interval"));
    while (cli_now() < moment)
        cli_sleep_until(moment);
    double deadline = 0;
    cli_seconds(cli, "deadline", &deadline);
    fm_context_set_deadline(cli->context, (uint64_t)(deadline * 1000));
    return true;
}
