#include "classic/maps/tables.h"

const struct cli_option tables_options[] = {
    {OPTION_ALL_ENTRIES},
    {OPTION_NO_DESTINATIONS},
    {OPTION_MULTICAST},
    {0},
};

static bool parse_lid(struct cli *cli, int operand, uint16_t *lid)
{
    uint64_t value = 0;
    bool ok = operand >= cli->operand_count ||
              cli_parse_number(cli, "a LID", cli->operands[operand], 0, UINT16_MAX, &value);
    *lid = (uint16_t)value;
    return ok;
}

bool tables_choose(struct cli *cli, int operand, struct fm_forwarding *options)
{
    if (!cli_load_name_map(cli))
        return false;
    *options =
        FM_INIT(fm_forwarding, .multicast = cli_flag(cli, "Multicast"), .all = cli_flag(cli, "all"),
                .brief = cli_flag(cli, "no_dests"), .verbose = cli_flag(cli, "verbose"),
                .json = cli_flag(cli, "json"), .names = cli->name_map);
    return parse_lid(cli, operand, &options->first) && parse_lid(cli, operand + 1, &options->last);
}

int tables_dump(struct cli *cli, bool multicast, bool old_name)
{
    struct fm_forwarding options;
    if (!tables_choose(cli, 0, &options) || !cli_discover(cli, NULL))
        return cli_fail(cli);
    options.multicast |= multicast;
    if (!fm_forwarding_dump_fabric(cli->context, cli->fabric, &options, stdout, &cli->error))
        return cli_fail(cli);
    if (old_name && !options.json)
        printf("\n*** WARNING ***: this command has been replaced by dump_fts%s\n\n\n",
               multicast ? " -M" : "");
    cli_report_gaps(cli, cli->fabric);
    return EXIT_OK;
}
