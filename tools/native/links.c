#include "cli/cli.h"

#include <private/selection.h>
#include <private/stated_rate.h>

#include <stdlib.h>

struct filter {
    struct selection *nodes;
    struct stated_rate rate, other_than;
};

/* The end to show first, or NULL to leave the link out. */
static bool is_named(const struct filter *filter, const struct fm_port *port)
{
    for (unsigned plane = 0; plane < FM_PLANES; plane++)
        if (fm_port_plane(port, plane) &&
            selection_has_port(filter->nodes, fm_port_plane(port, plane)))
            return true;
    return false;
}

static const struct fm_port *select_end(const struct fm_port *port, void *user)
{
    const struct filter *filter = user;
    struct fm_rate rate = fm_link_rate(port);
    if (!stated_rate_is(filter->rate, rate) ||
        (stated_rate_is_given(filter->other_than) && stated_rate_is(filter->other_than, rate)))
        return NULL;
    if (is_named(filter, port))
        return port;
    return is_named(filter, port->peer) ? port->peer : NULL;
}

static bool parse_rate(struct cli *cli, const char *option, struct stated_rate *rate)
{
    const char *text = cli_value(cli, option);
    return !text || stated_rate_parse(text, rate) ||
           cli_misuse(cli, "'%s' is not a rate: give one like " STATED_RATE_EXAMPLES, text);
}

static bool mark_nodes(struct cli *cli, struct filter *filter)
{
    int named = cli_flag(cli, "node");
    if (!named && !cli->operand_count)
        return true;
    const char **lists = calloc(named + cli->operand_count + 1, sizeof *lists);
    if (!lists)
        return fm_fail_memory(&cli->error);
    for (int i = 0; i < named + cli->operand_count; i++)
        lists[i] = i < named ? cli_value_at(cli, "node", i) : cli->operands[i - named];
    filter->nodes = select_nodes(cli->fabric, lists, NULL, &cli->error);
    free(lists);
    return filter->nodes != NULL;
}

static const struct fm_fabric *fabric_to_list(struct cli *cli, struct filter *filter)
{
    if (!cli_fabric(cli, 0) || !mark_nodes(cli, filter))
        return NULL;
    return cli_flag(cli, "planes") ? cli->fabric : cli_join_planes(cli, cli->fabric);
}

static int run(struct cli *cli)
{
    struct filter filter = {0};
    bool ok = cli_at_most_one(cli, (const char *[]){"json", "csv", NULL}) &&
              parse_rate(cli, "rate", &filter.rate) &&
              parse_rate(cli, "not-rate", &filter.other_than);
    const struct fm_fabric *fabric = ok ? fabric_to_list(cli, &filter) : NULL;
    ok = fabric &&
         fm_report_links(fabric, select_end, &filter, cli_format(cli), stdout, &cli->error);
    bool whole = ok && cli_report_absent(cli, filter.nodes);
    selection_free(filter.nodes);
    if (!ok)
        return cli_fail(cli);
    return cli_report_gaps(cli, fabric) && whole ? EXIT_OK : EXIT_FINDINGS;
}

const struct command links_command = {
    .name = "links",
    .summary = "List links with both ends, width, speed and state",
    .operands = "[NODES...]",
    .max_operands = INT32_MAX,
    .notes = NODES_HELP "With any, only their links are listed.",
    .examples = "fabricmap links leaf01 'gpu[001-004]'\n"
                "fabricmap links --not-rate 4xHDR\n"
                "fabricmap links --from fabric.topo --csv",
    .options =
        (const struct cli_option[]){
            {"node", 0, "NODES", "the same as giving NODES as an argument"},
            {"rate", 0, "RATE", "only links at this rate: 4xHDR, 4x, HDR or 200G"},
            {"not-rate", 0, "RATE", "only links at any other rate"},
            {"planes", 0, NULL, "list each plane of an XDR cable by itself"},
            {"csv", 0, NULL, "print CSV"},
            {0},
        },
    .shared = OPTIONS_FABRIC | OPTIONS_JSON,
    .run = run,
};
