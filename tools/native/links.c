#include "cli/cli.h"

#include <stdlib.h>

struct filter {
    bool *nodes; /* by index; NULL for all */
    struct fm_rate rate, other_than;
};

static bool has_rate(const struct fm_port *port, struct fm_rate wanted)
{
    struct fm_rate rate = fm_link_rate(port);
    return (!wanted.lanes || rate.lanes == wanted.lanes) &&
           (!wanted.speed || rate.speed == wanted.speed);
}

/* The end to show first, or NULL to leave the link out. */
static const struct fm_port *select_end(const struct fm_port *port, void *user)
{
    const struct filter *filter = user;
    bool excluding = filter->other_than.lanes || filter->other_than.speed;
    if (!has_rate(port, filter->rate) || (excluding && has_rate(port, filter->other_than)))
        return NULL;
    if (!filter->nodes || filter->nodes[port->node->index])
        return port;
    return filter->nodes[port->peer->node->index] ? port->peer : NULL;
}

static bool parse_rate(struct cli *cli, const char *option, struct fm_rate *rate)
{
    const char *text = cli_value(cli, option);
    return !text || fm_rate_parse(text, rate) ||
           cli_misuse(cli, "'%s' is not a rate: give one like 4xHDR, 4x or HDR", text);
}

static bool mark_nodes(struct cli *cli, struct filter *filter)
{
    int named = cli_flag(cli, "node");
    if (!named && !cli->operand_count)
        return true;
    filter->nodes = calloc(fm_fabric_node_count(cli->fabric) + 1, sizeof *filter->nodes);
    if (!filter->nodes)
        return fm_fail_memory(&cli->error);
    for (int i = 0; i < named + cli->operand_count; i++) {
        const char *text = i < named ? cli_value_at(cli, "node", i) : cli->operands[i - named];
        const struct fm_node *node = fm_fabric_find(cli->fabric, text, NULL, &cli->error);
        if (!node)
            return false;
        filter->nodes[node->index] = true;
    }
    return true;
}

static int run(struct cli *cli)
{
    struct filter filter = {0};
    bool ok =
        cli_at_most_one(cli, (const char *[]){"json", "csv", NULL}) &&
        parse_rate(cli, "rate", &filter.rate) && parse_rate(cli, "not-rate", &filter.other_than) &&
        cli_fabric(cli, 0) && mark_nodes(cli, &filter) &&
        fm_report_links(cli->fabric, select_end, &filter, cli_format(cli), stdout, &cli->error);
    free(filter.nodes);
    if (!ok)
        return cli_fail(cli);
    return cli_report_gaps(cli, cli->fabric) ? EXIT_OK : EXIT_FINDINGS;
}

const struct command links_command = {
    .name = "links",
    .summary = "List links with both ends, width, speed and state",
    .operands = "[NODE...]",
    .max_operands = INT32_MAX,
    .notes = "A NODE is a name, a LID or a GUID. With any, only their links are listed.",
    .examples = "fabricmap links leaf01\n"
                "fabricmap links --not-rate 4xHDR\n"
                "fabricmap links --from fabric.topo --csv",
    .options =
        (const struct cli_option[]){
            {"node", 0, "NODE", "the same as giving NODE as an argument"},
            {"rate", 0, "RATE", "only links at this rate: 4xHDR, 4x or HDR"},
            {"not-rate", 0, "RATE", "only links at any other rate"},
            {"csv", 0, NULL, "print CSV"},
            {0},
        },
    .shared = OPTIONS_FABRIC | OPTIONS_JSON,
    .run = run,
};
