#include "cli/files.h"
#include "cli/physical.h"
#include "native/counters/watch.h"

#include <private/lost_links.h>

#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

enum { PHY_SECONDS = 300, TOP_SECONDS = 2, TOP_ROWS = 10, TOP_OTHER_LINES = 7 };

#define CLEAR_SCREEN "\033[H\033[2J"

struct schedule {
    double interval; /* 0 for one sweep of totals */
    uint64_t count;  /* 0 for no end */
};

static bool write_top(struct watch *watch, FILE *stream)
{
    size_t rows = TOP_ROWS;
    struct winsize window;
    if (ioctl(fileno(stream), TIOCGWINSZ, &window) == 0) {
        fputs(CLEAR_SCREEN, stream);
        if (window.ws_row >= TOP_OTHER_LINES + 2)
            rows = (window.ws_row - TOP_OTHER_LINES) / 2;
    }
    return fm_report_top(watch->monitor, rows, stream, &watch->cli->error);
}

/* The monitor has made the same selection, and keeps it to itself. */
static bool select_ports(struct watch *watch)
{
    struct cli *cli = watch->cli;
    if (!cli->operand_count)
        return true;
    selection_free(watch->selection);
    watch->selection =
        select_nodes(fm_monitor_latest(watch->monitor)->fabric,
                     (const char *[]){cli->operands[0], NULL}, cli->operands[1], &cli->error);
    const struct fm_port *port = selection_only_port(watch->selection);
    if (port && !port->number && port->node->enhanced_port0 != 1)
        return fm_fail(&cli->error, FM_ERROR_INPUT,
                       "port 0 of %s has no counters: give a number from 1 to %u",
                       fm_node_label(port->node).text, port->node->port_count);
    if (port && !port->peer && port->node->type != FM_NODE_SWITCH)
        return fm_fail(&cli->error, FM_ERROR_NO_ANSWER,
                       "%s has no link to this fabric, so it cannot be asked",
                       fm_port_label(port).text);
    return watch->selection != NULL;
}

static bool write_view(struct watch *watch, uint64_t shown, FILE *stream)
{
    struct cli *cli = watch->cli;
    if (cli_flag(cli, "prometheus"))
        return watch_write_metrics(watch, stream);
    struct fm_counter_view view =
        FM_INIT(fm_counter_view, .format = cli_format(cli), .growth = cli_flag(cli, "interval"),
                .only_errors = cli_flag(cli, "only-errors"),
                .no_heading = shown && cli_flag(cli, "csv"), .planes = cli_flag(cli, "planes"));
    if (shown && view.format == FM_FORMAT_TEXT)
        fputc('\n', stream);
    if (cli_flag(cli, "top"))
        return write_top(watch, stream);
    view.port = selection_only_port(watch->selection);
    return fm_report_counters(watch->monitor, &view, stream, &cli->error);
}

static bool show(struct watch *watch, uint64_t shown)
{
    struct cli *cli = watch->cli;
    const char *path = cli_value(cli, "output");
    /* Metrics say that their sweep met its deadline, and the last ones must not pass for new. */
    struct fm_output *output = cli_flag(cli, "prometheus") && !cli_interrupted()
                                   ? fm_output_open(path, &cli->error)
                                   : cli_output_open(cli, path);
    if (output && write_view(watch, path ? 0 : shown, fm_output_stream(output)))
        return fm_output_commit(output, &cli->error);
    fm_output_discard(output);
    return false;
}

/* A collector must see that the sweep failed, and not go on serving the last good file. */
static int fail_sweep(struct watch *watch)
{
    int status = cli_fail(watch->cli);
    if (cli_flag(watch->cli, "prometheus") && status == EXIT_CANNOT_RUN &&
        cli_value(watch->cli, "output") && !show(watch, 0))
        cli_fail(watch->cli);
    return status;
}

/* Such a link has no row, and must not just vanish from the table. */
static bool report_lost_links(struct watch *watch)
{
    const struct fm_seen_link *first = lost_link_next(watch->monitor, NULL, NULL);
    fflush(stdout);
    for (const struct fm_seen_link *link = first; link;
         link = lost_link_next(watch->monitor, NULL, link))
        cli_warn(watch->cli, "the link from %s to %s port %u went down between the readings",
                 fm_port_label(link->went_down).text, lost_link_peer(link)->node,
                 lost_link_peer(link)->port);
    return first != NULL;
}

static int show_sweep(struct watch *watch, uint64_t shown)
{
    struct cli *cli = watch->cli;
    const struct fm_fabric *fabric = fm_monitor_latest(watch->monitor)->fabric;
    fabric = cli_flag(cli, "planes") ? fabric : cli_join_planes(cli, fabric);
    if (!fabric || !select_ports(watch) || !show(watch, shown))
        return cli_fail(cli);
    bool whole = cli_flag(cli, "top") ? !fm_fabric_gap_count(fabric) : cli_report_gaps(cli, fabric);
    whole &= !cli->fabric || cli_report_physical(cli, NULL);
    whole &= cli_report_absent(cli, watch->selection);
    bool lost = cli_flag(cli, "interval") && !cli_flag(cli, "top") && report_lost_links(watch);
    return whole && !lost && !watch->stale_topology ? EXIT_OK : EXIT_FINDINGS;
}

static int follow(struct watch *watch, struct schedule schedule)
{
    double started = cli_now();
    if (!(cli_flag(watch->cli, "from") ? watch_read_physical : watch_sweep)(watch))
        return fail_sweep(watch);
    if (schedule.interval == 0)
        return show_sweep(watch, 0);

    int status = EXIT_OK;
    for (uint64_t shown = 0; status <= EXIT_FINDINGS && (!schedule.count || shown < schedule.count);
         shown++) {
        bool going_on = cli_pause_until(started + schedule.interval);
        started = cli_now();
        bool swept = going_on && watch_sweep(watch);
        if (cli_interrupted()) {
            /* Ctrl-C is the way to end a run that has no end. */
            watch->cli->stopped = schedule.count != 0;
            break;
        }
        int this_time = swept ? show_sweep(watch, shown) : fail_sweep(watch);
        status = MAX(status, MAX(this_time, watch->cli->stopped ? EXIT_FINDINGS : EXIT_OK));
        watch->cli->stopped = false;
    }
    return status;
}

static bool check_usage(struct cli *cli)
{
    static const char *const exclusive[][6] = {
        {"json", "csv", "top", "prometheus", "listen"},
        {"only-errors", "top", "prometheus", "listen"},
        {"planes", "top", "prometheus", "listen"},
        {"interval", "prometheus", "listen"},
        {"output", "top", "listen"},
        {"from", "topology"},
        {"from", "interval"},
        {"from", "top", "listen"},
    };
    for (size_t i = 0; i < sizeof exclusive / sizeof *exclusive; i++)
        if (!cli_at_most_one(cli, exclusive[i]))
            return false;
    return true;
}

static bool read_schedule(struct cli *cli, struct schedule *schedule)
{
    bool top = cli_flag(cli, "top");
    *schedule = (struct schedule){.interval = top ? TOP_SECONDS : 0, .count = !top};
    if (cli_flag(cli, "count") && !top && !cli_flag(cli, "interval"))
        return cli_misuse(cli, "--count goes with --interval or --top");
    if (cli_flag(cli, "phy-interval") && !(cli_flag(cli, "phy") && cli_flag(cli, "listen")))
        return cli_misuse(cli, "--phy-interval goes with --phy and --listen");
    if (cli->operand_count && (cli_flag(cli, "prometheus") || cli_flag(cli, "listen")))
        return cli_misuse(cli, "metrics cover the whole fabric, so give no NODES");
    return cli_seconds(cli, "interval", &schedule->interval) &&
           cli_number(cli, "count", 0, UINT32_MAX, &schedule->count);
}

static bool start_monitor(struct watch *watch, bool keep_growth)
{
    struct cli *cli = watch->cli;
    struct fm_monitor_options options =
        FM_INIT(fm_monitor_options, .node = cli->operands[0], .keep_growth = keep_growth,
                .progress = cli_progress_draw, .progress_user = &watch->progress,
                .ports = cli->operand_count ? cli->operands[1] : NULL);
    if (!cli_seconds(cli, "rediscover", &options.rediscover_seconds) ||
        !cli_seconds(cli, "phy-interval", &watch->phy.interval) ||
        !cli_seconds(cli, "deadline", &watch->deadline) || !cli_load_name_map(cli))
        return false;
    options.names = cli->name_map;

    const char *saved = cli_value(cli, "from");
    const char *path = saved ? saved : cli_value(cli, "topology");
    struct fm_fabric *known = path ? fm_fabric_read(path, &cli->error) : NULL;
    if (path && !known)
        return false;
    if (saved && !(fm_fabric_parts(known) & FM_PART_COUNTERS)) {
        fm_fabric_free(known);
        return fm_fail_at(
            &cli->error, path, 0,
            "it holds no counters; give a snapshot, or use --topology to read them live");
    }
    watch->monitor = fm_monitor_new(&options, known, &cli->error);
    return watch->monitor != NULL;
}

static int run(struct cli *cli)
{
    struct watch watch = {.cli = cli, .phy.interval = PHY_SECONDS};
    struct schedule schedule;
    const char *address = cli_value(cli, "listen");
    bool ok = check_usage(cli) && read_schedule(cli, &schedule) && watch_read_judge(&watch) &&
              start_monitor(&watch, schedule.interval > 0) &&
              (!address || watch_serve(&watch, address));
    int status = ok ? EXIT_OK : cli_fail(cli);
    if (ok && !address)
        status = follow(&watch, schedule);
    selection_free(watch.selection);
    fm_monitor_free(watch.monitor);
    free(watch.phy.metrics);
    judge_free(&watch.judge);
    return status;
}

const struct command counters_command = {
    .name = "counters",
    .summary = "Read port counters once, as rates, or for Prometheus",
    .operands = "[NODES [PORT]]",
    .max_operands = 2,
    .notes = NODES_HELP "With none, every linked port is read. No counter is ever reset.",
    .examples = "fabricmap counters --only-errors\n"
                "fabricmap counters leaf01 3 --interval 1\n"
                "fabricmap counters --top\n"
                "fabricmap counters --prometheus --topology fabric.topo --output ib.prom\n"
                "fabricmap counters --listen 9315",
    .options =
        (const struct cli_option[]){
            {"only-errors", 0, NULL, "leave out ports without errors"},
            {"interval", 0, "SECONDS", "read twice, and show rates and growth"},
            {"count", 0, "N", "show N intervals; 0 goes on until Ctrl-C"},
            {"top", 0, NULL, "a live view of the busiest and the most faulty links"},
            {"planes", 0, NULL, "show each plane of an XDR port, and not their sums"},
            {"csv", 0, NULL, "print CSV"},
            {"prometheus", 0, NULL, "print one sweep as Prometheus metrics"},
            {"output", 0, "FILE", "write to FILE, whole or not at all"},
            {"listen", 0, "ADDRESS", "serve metrics on [HOST:]PORT; loopback without a HOST"},
            {"topology", 0, "FILE", "take nodes and LIDs from FILE, and skip discovery"},
            {"rediscover", 0, "SECONDS", "while watching, discover anew this often (60)"},
            {"phy", 0, NULL, "add metrics of optics, bit errors, temperatures and fans"},
            {"phy-interval", 0, "SECONDS", "with --listen, read those this often (300)"},
            JUDGE_OPTIONS,
            IGNORE_OPTIONS,
            {0},
        },
    .shared = OPTIONS_FABRIC | OPTIONS_VS_KEYS | OPTIONS_JSON,
    .run = run,
};
