#include "cli/address.h"

#include <fabricmap/smp.h>

#define GID_PREFIX ((enum fm_field)FM_FIELD(0, 0, 64))
#define GID_GUID ((enum fm_field)FM_FIELD(8, 0, 64))

static void print_text(const struct cli *cli, const char *gid, unsigned first, unsigned last)
{
    bool decimal = cli_flag(cli, "Lid_show");
    bool lids = decimal || cli_flag(cli, "lid_show");
    if (cli_flag(cli, "gid_show") || !lids)
        printf("GID %s ", gid);
    if (decimal)
        printf("LID start %u end %u", first, last);
    else if (lids || !cli_flag(cli, "gid_show"))
        printf("LID start 0x%x end 0x%x", first, last);
    putchar('\n');
}

static bool print(struct cli *cli, const uint8_t *node_info, const uint8_t *port_info)
{
    uint8_t gid[16] = {0};
    fm_field_set(gid, GID_PREFIX, fm_field_get(port_info, FM_PORT_INFO_GID_PREFIX));
    fm_field_set(gid, GID_GUID, fm_field_get(node_info, FM_NODE_INFO_PORT_GUID));
    unsigned first = (unsigned)fm_field_get(port_info, FM_PORT_INFO_LID);
    unsigned last = first + (1U << fm_field_get(port_info, FM_PORT_INFO_LMC)) - 1;
    if (!cli_flag(cli, "json")) {
        print_text(cli, cli_gid_label(gid).text, first, last);
        return true;
    }
    if (!cli_open_json(cli))
        return false;
    fm_json_text(cli->json, "gid", cli_gid_label(gid).text);
    fm_json_integer(cli->json, "lid", first);
    fm_json_integer(cli->json, "last_lid", last);
    return cli_close_json(cli, true);
}

static int run(struct cli *cli)
{
    struct fm_address to;
    uint8_t node_info[FM_SMP_DATA_SIZE];
    uint8_t port_info[FM_SMP_DATA_SIZE];
    uint64_t port = 0;
    bool ok =
        (cli->operand_count < 2 ||
         cli_parse_number(cli, "a port", cli->operands[1], 0, UINT8_MAX, &port)) &&
        cli_address(cli, cli->operands[0], FM_REACH_SMP, &to) &&
        fm_smp_get_node(cli->context, &to, (unsigned)port, node_info, &cli->error) &&
        fm_smp_get(cli->context, &to, FM_ATTR_PORT_INFO, (uint32_t)port, port_info, &cli->error) &&
        print(cli, node_info, port_info);
    return ok ? EXIT_OK : cli_fail_at_target(cli);
}

const struct command ibaddr_command = {
    .name = "ibaddr",
    .summary = "Show a port's GID and LIDs",
    .operands = "[TARGET [PORT]]",
    .max_operands = 2,
    .notes = "Without a TARGET, the local port is shown.",
    .examples = "fabricmap ibaddr\n"
                "fabricmap ibaddr -L leaf01\n"
                "fabricmap ibaddr -G 0x0002c90300001234",
    .options =
        (const struct cli_option[]){
            {"gid_show", 'g', NULL, "show the GID"},
            {"lid_show", 'l', NULL, "show the LIDs"},
            {"Lid_show", 'L', NULL, "show the LIDs in decimal"},
            {OPTION_GUID},
            {OPTION_DIRECT},
            {OPTION_SM_PORT},
            {0},
        },
    .shared = OPTIONS_PORT | OPTIONS_NAME_MAP | OPTIONS_JSON,
    .classic = true,
    .run = run,
};
