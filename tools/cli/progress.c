/* A line on the terminal while a long scan runs. */
#include "cli/cli.h"

#include <unistd.h>

#define QUIET_SECONDS 0.5
#define REDRAW_SECONDS 0.1

void cli_progress_begin(struct cli_progress *progress, const struct cli *cli)
{
    bool wanted = isatty(STDERR_FILENO) && !fm_context_options(cli->context)->trace;
    *progress =
        (struct cli_progress){wanted ? cli->context : NULL, cli_now() + QUIET_SECONDS, false};
}

void cli_progress_draw(const struct fm_fabric *so_far, void *user)
{
    struct cli_progress *progress = user;
    if (!progress->context || cli_now() < progress->next_draw)
        return;
    const struct fm_statistics *statistics = fm_context_statistics(progress->context);
    fprintf(stderr, CLEAR_LINE "Scanning: %zu nodes, %ju MADs, %ju unanswered",
            fm_fabric_node_count(so_far), (uintmax_t)(statistics->smps + statistics->gmps),
            (uintmax_t)statistics->timeouts);
    progress->next_draw = cli_now() + REDRAW_SECONDS;
    progress->drawn = true;
}

void cli_progress_end(const struct cli_progress *progress)
{
    if (progress->drawn)
        fputs(CLEAR_LINE, stderr);
}
