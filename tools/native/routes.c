#include "cli/cli.h"

#include <private/routes_report.h>

/* A whole switch stands for its uplinks; a port or an adapter, for a link. */
static bool find_kind(struct cli *cli, const struct selection *nodes, bool *names_links)
{
    const struct fm_node *node;
    const struct fm_node *whole_switch = NULL;
    for (size_t i = 0; nodes && (node = fm_fabric_node(cli->fabric, i)); i++) {
        if (node->type == FM_NODE_SWITCH && selection_has_whole(nodes, node))
            whole_switch = node;
        else
            *names_links |= selection_has_node(nodes, node);
    }
    return !whole_switch || !*names_links ||
           cli_misuse(cli, "name either whole switches, such as %s, or links, but not both",
                      fm_node_label(whole_switch).text);
}

static bool print(struct cli *cli, const struct selection *nodes, bool names_links)
{
    struct fm_error *error = &cli->error;
    if (!cli_flag(cli, "json"))
        return names_links
                   ? write_crossings_text(cli->fabric, nodes, stdout, error)
                   : write_balance_text(cli->fabric, nodes, cli_flag(cli, "all"), stdout, error);
    if (!cli_open_json(cli))
        return false;
    fm_json_gap_keys(cli->json, cli->fabric);
    return cli_close_json(cli, (names_links ? write_crossings_json : write_balance_json)(
                                   cli->fabric, nodes, cli->json, error));
}

static int run(struct cli *cli)
{
    struct selection *nodes = NULL;
    bool names_links = false;
    bool ok = cli_fabric(cli, FM_PART_ROUTES);
    if (ok && cli->operand_count) {
        nodes = select_nodes(cli->fabric, (const char *[]){cli->operands[0], NULL},
                             cli->operands[1], &cli->error);
        ok = nodes != NULL;
    }
    ok = ok && find_kind(cli, nodes, &names_links) && print(cli, nodes, names_links);
    bool whole = ok && cli_report_absent(cli, nodes);
    selection_free(nodes);
    if (!ok)
        return cli_fail(cli);
    return cli_report_gaps(cli, cli->fabric) && whole ? EXIT_OK : EXIT_FINDINGS;
}

const struct command routes_command = {
    .name = "routes",
    .summary = "Show oversubscription, how evenly routes spread, and whose routes cross a link",
    .operands = "[NODES [PORT]]",
    .max_operands = 2,
    .notes = NODES_HELP
    "A switch shows the routes on each of its uplinks. A port or a host shows whose\n"
    "routes cross its link. 'fabricmap check --routes' looks for broken routes.",
    .examples = "fabricmap routes\n"
                "fabricmap routes leaf01\n"
                "fabricmap routes leaf01 21 --from fabric.json",
    .options =
        (const struct cli_option[]){
            {"all", 0, NULL, "list every switch that has uplinks, and not only the least even"},
            {0},
        },
    .shared = OPTIONS_FABRIC | OPTIONS_JSON,
    .run = run,
};
