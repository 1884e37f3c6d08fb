#include "classic/maps/tables.h"
#include "cli/address.h"

static int run(struct cli *cli)
{
    struct fm_forwarding options;
    struct fm_address address;
    bool ok =
        (cli->operand_count || cli_misuse(cli, "name the switch whose table you want")) &&
        tables_choose(cli, 1, &options) &&
        cli_address(cli, cli->operands[0], FM_REACH_SMP, &address) &&
        fm_forwarding_dump_switch(cli->context, &address, cli_address_label(cli, &address).text,
                                  &options, stdout, &cli->error);
    return ok ? EXIT_OK : cli_fail_at_target(cli);
}

const struct command ibroute_command = {
    .name = "ibroute",
    .summary = "Print one switch's forwarding table",
    .operands = "SWITCH [FIRST-LID [LAST-LID]]",
    .max_operands = 3,
    .examples = "fabricmap ibroute leaf01\n"
                "fabricmap ibroute -n 4 0x10 0x20\n"
                "fabricmap ibroute -M -D 0,1",
    .options =
        (const struct cli_option[]){
            {OPTION_ALL_ENTRIES},
            {OPTION_NO_DESTINATIONS},
            {OPTION_MULTICAST},
            {OPTION_LID},
            {OPTION_GUID},
            {OPTION_DIRECT},
            {OPTION_SM_PORT},
            {0},
        },
    .shared = OPTIONS_PORT | OPTIONS_NAME_MAP | OPTIONS_JSON,
    .classic = true,
    .run = run,
};
