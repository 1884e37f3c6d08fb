/* The fabric that a command works on, live or saved. */
#include "cli/cli.h"

#include <time.h>
#include <unistd.h>

#define SYSTEM_NAME_MAP "/etc/rdma/ib-node-name-map"
#define CLEAR_LINE "\r\033[K"

enum { QUIET_MS = 500, REDRAW_MS = 100 };

struct progress {
    const struct fm_context *context;
    int64_t next_draw_ms;
    bool drawn;
};

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void draw_progress(const struct fm_fabric *so_far, void *user)
{
    struct progress *progress = user;
    if (now_ms() < progress->next_draw_ms)
        return;
    const struct fm_statistics *statistics = fm_context_statistics(progress->context);
    fprintf(stderr, CLEAR_LINE "Scanning: %zu nodes, %ju MADs, %ju unanswered",
            fm_fabric_node_count(so_far), (uintmax_t)(statistics->smps + statistics->gmps),
            (uintmax_t)statistics->timeouts);
    progress->next_draw_ms = now_ms() + REDRAW_MS;
    progress->drawn = true;
}

bool cli_load_name_map(struct cli *cli)
{
    const char *path = cli_value(cli, "node-name-map");
    if (cli->name_map || (!path && access(SYSTEM_NAME_MAP, R_OK) != 0))
        return true;
    cli->name_map = fm_name_map_read(path ? path : SYSTEM_NAME_MAP, &cli->error);
    return cli->name_map != NULL;
}

static struct fm_fabric *adopt(struct cli *cli, struct fm_fabric *fabric)
{
    fm_fabric_free(cli->fabric);
    cli->fabric = fabric;
    return fabric && fm_name_map_apply(cli->name_map, fabric, &cli->error) ? fabric : NULL;
}

struct fm_fabric *cli_discover(struct cli *cli, const struct fm_scan_options *options)
{
    if (!cli_load_name_map(cli) || !cli_context(cli))
        return NULL;
    struct fm_scan_options scan = options ? *options : FM_INIT(fm_scan_options, .parts = 0);
    struct progress progress = {cli->context, now_ms() + QUIET_MS, false};
    if (isatty(STDERR_FILENO) && !fm_context_options(cli->context)->trace) {
        scan.progress = draw_progress;
        scan.progress_user = &progress;
    }
    cli_begin_scan(cli);
    struct fm_fabric *fabric = fm_discover(cli->context, &scan, &cli->error);
    cli_end_scan(cli, fabric);
    if (progress.drawn)
        fputs(CLEAR_LINE, stderr);
    return adopt(cli, fabric);
}

struct fm_fabric *cli_fabric(struct cli *cli, unsigned parts)
{
    const char *path = cli_value(cli, "from");
    if (!path)
        return cli_discover(cli, &FM_INIT(fm_scan_options, .parts = parts));
    return cli_load_name_map(cli) ? adopt(cli, fm_fabric_read(path, &cli->error)) : NULL;
}
