#include "cli/physical.h"

#include <private/phy_report.h>
#include <private/selection.h>

static bool is_selected_switch(const struct fm_port *port, void *nodes)
{
    return port->node->type == FM_NODE_SWITCH && selection_has_node(nodes, port->node);
}

static bool select_switches(struct cli *cli, struct selection **nodes)
{
    if (!cli->operand_count)
        return true;
    *nodes = select_nodes(cli->fabric, (const char *const *)cli->operands, NULL, &cli->error);
    for (const struct fm_port *port = NULL;
         *nodes && (port = fm_fabric_next_port(cli->fabric, port));)
        if (is_selected_switch(port, *nodes))
            return true;
    return *nodes && fm_fail(&cli->error, FM_ERROR_INPUT, "'%s' names no switch", cli->operands[0]);
}

static int run(struct cli *cli)
{
    struct selection *nodes = NULL;
    bool ok = cli_at_most_one(cli, (const char *[]){"json", "csv", "details", "brief", NULL}) &&
              cli_fabric_for_physical(cli, FM_PART_CHASSIS) && select_switches(cli, &nodes);
    struct fm_physical_options options =
        FM_INIT(fm_physical_options, .parts = FM_PART_CHASSIS, .select = is_selected_switch,
                .select_user = nodes);
    bool details = cli_flag(cli, "details") || (nodes && !cli_flag(cli, "brief"));
    ok = ok && (cli_flag(cli, "from") || cli_read_physical(cli, options)) &&
         write_switches(cli->fabric, nodes, cli_format(cli), details, stdout, &cli->error);
    int status = ok ? EXIT_OK : cli_fail(cli);
    if (ok && !cli_report_physical(cli, &options))
        status = EXIT_FINDINGS;
    if (ok && !cli_report_absent(cli, nodes))
        status = EXIT_FINDINGS;
    selection_free(nodes);
    return status;
}

const struct command switches_command = {
    .name = "switches",
    .summary = "Show each switch's model, temperature, fans and power supplies",
    .operands = "[NODES...]",
    .max_operands = INT32_MAX,
    .notes = NODES_HELP "'fabricmap check --phy' judges what this shows.",
    .examples = "fabricmap switches\n"
                "fabricmap switches leaf01\n"
                "fabricmap switches --csv > switches.csv",
    .options =
        (const struct cli_option[]){
            {"details", 0, NULL, "every sensor, fan and supply; the default with NODES"},
            {"brief", 0, NULL, "a row for each switch; the default without NODES"},
            {"csv", 0, NULL, "print CSV"},
            {0},
        },
    .shared = OPTIONS_FABRIC | OPTIONS_VS_KEYS | OPTIONS_JSON,
    .run = run,
};
