#include "cli/physical.h"

#include <private/phy.h>
#include <private/phy_report.h>
#include <private/selection.h>

struct job {
    struct selection *nodes;
    struct fm_physical_options options;
    struct phy_listing *listing;
    double interval;
};

static bool is_on_selected_link(const struct fm_port *port, void *nodes)
{
    return selection_has_port(nodes, port) || (port->peer && selection_has_port(nodes, port->peer));
}

static bool names_a_dead_cable(const struct fm_fabric *fabric, const struct selection *nodes)
{
    struct phy phy;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));)
        if (selection_has_port(nodes, port) && !selection_has_whole(nodes, port->node) &&
            !fm_port_is_up(port) && phy_of(port, &phy) && phy_is_one_piece(&phy.module))
            return true;
    return false;
}

static bool read_ports(struct cli *cli, struct job *job)
{
    if (!cli_fabric_for_physical(cli, FM_PART_PHY))
        return false;
    job->options = FM_INIT(fm_physical_options, .parts = FM_PART_PHY);
    if (cli->operand_count) {
        job->nodes = select_nodes(cli->fabric, (const char *[]){cli->operands[0], NULL},
                                  cli->operands[1], &cli->error);
        if (!job->nodes)
            return false;
        job->options.select = is_on_selected_link;
        job->options.select_user = job->nodes;
    }
    return cli_flag(cli, "from") ||
           (cli_read_physical(cli, job->options) &&
            (!names_a_dead_cable(cli->fabric, job->nodes) || cli_read_down_ports(cli)));
}

static bool read_again(struct cli *cli, struct job *job)
{
    phy_listing_start_window(job->listing);
    job->options.only_errors = true;
    return cli_wait_for_second_reading(cli, cli_now() + job->interval) &&
           cli_read_physical(cli, job->options);
}

static bool show(struct cli *cli, const struct job *job)
{
    bool details = cli_flag(cli, "details") || (cli->operand_count && !cli_flag(cli, "brief"));
    return details && cli_format(cli) == FM_FORMAT_TEXT
               ? phy_listing_write_details(job->listing, stdout, &cli->error)
               : phy_listing_write(job->listing, cli_format(cli), stdout, &cli->error);
}

static int run(struct cli *cli)
{
    struct job job = {0};
    bool ok = cli_at_most_one(cli, (const char *[]){"json", "csv", "details", "brief", NULL}) &&
              cli_at_most_one(cli, (const char *[]){"interval", "from", NULL}) &&
              cli_seconds(cli, "interval", &job.interval) && read_ports(cli, &job) &&
              (job.listing = phy_listing_new(cli->fabric, job.nodes, &cli->error)) &&
              (job.interval == 0 || read_again(cli, &job)) && show(cli, &job);
    int status = ok ? EXIT_OK : cli_fail(cli);
    if (ok && !cli_report_physical(cli, &job.options))
        status = EXIT_FINDINGS;
    if (ok && !cli_report_absent(cli, job.nodes))
        status = EXIT_FINDINGS;
    phy_listing_free(job.listing);
    selection_free(job.nodes);
    return status;
}

const struct command phy_command = {
    .name = "phy",
    .summary = "Show cables, optics and bit error rates",
    .operands = "[NODES [PORT]]",
    .max_operands = 2,
    .notes = NODES_HELP "Nothing is reset. 'fabricmap check --phy' judges what this shows.",
    .examples = "fabricmap phy leaf01 3\n"
                "fabricmap phy leaf01 --brief --interval 10\n"
                "fabricmap phy --csv > cables.csv",
    .options =
        (const struct cli_option[]){
            {"interval", 0, "SECONDS", "read twice, and show only the errors in between"},
            {"details", 0, NULL, "both ends of each link side by side; the default with NODES"},
            {"brief", 0, NULL, "a row for each port; the default without NODES"},
            {"csv", 0, NULL, "print CSV: the inventory of cables and modules"},
            {0},
        },
    .shared = OPTIONS_FABRIC | OPTIONS_VS_KEYS | OPTIONS_JSON,
    .run = run,
};
