#include "classic/queries/smp_tables.h"

#include <fabricmap/dump.h>
#include <fabricmap/smp.h>
#include <string.h>

static bool show_description(const struct smp_query *query);

static const struct operation {
    const char *name, *alias;
    enum fm_attribute attribute;
    bool of_port;
    const char *heading;                         /* for an attribute with named fields */
    bool (*show)(const struct smp_query *query); /* for any other */
} operations[] = {
    {"NodeInfo", "NI", FM_ATTR_NODE_INFO, false, "Node info", NULL},
    {"NodeDesc", "ND", FM_ATTR_NODE_DESCRIPTION, false, NULL, show_description},
    {"PortInfo", "PI", FM_ATTR_PORT_INFO, true, "Port info", NULL},
    {"PortInfoExtended", "PIE", FM_ATTR_PORT_INFO_EXTENDED, true, "Port info Extended", NULL},
    {"SwitchInfo", "SI", FM_ATTR_SWITCH_INFO, false, "Switch info", NULL},
    {"PKeyTable", "PKeys", FM_ATTR_PKEY_TABLE, true, NULL, show_pkeys},
    {"SL2VLTable", "SL2VL", FM_ATTR_SL_TO_VL_TABLE, true, NULL, show_sl_to_vl},
    {"VLArbitration", "VLArb", FM_ATTR_VL_ARBITRATION, true, NULL, show_vl_arbitration},
    {"GUIDInfo", "GI", FM_ATTR_GUID_INFO, false, NULL, show_guids},
    {"MlnxExtPortInfo", "MEPI", FM_ATTR_MELLANOX_PORT_INFO, true, "MLNX ext Port info", NULL},
    {0},
};

static bool show_description(const struct smp_query *query)
{
    static const char dots[] = "...............................";
    struct cli *cli = query->cli;
    uint8_t node[FM_SMP_DATA_SIZE];
    char description[FM_SMP_DATA_SIZE + 1] = {0};
    if (!cli_load_name_map(cli) ||
        !fm_smp_get_node(cli->context, &query->to, 0, node, &cli->error) ||
        !fm_smp_get(cli->context, &query->to, FM_ATTR_NODE_DESCRIPTION, 0, (uint8_t *)description,
                    &cli->error))
        return false;
    const char *name = fm_name_map_find(cli->name_map, fm_field_get(node, FM_NODE_INFO_GUID));
    if (query->cli->json) {
        fm_json_text(query->cli->json, "description", description);
        fm_json_text(query->cli->json, "node", name ? name : description);
        return true;
    }
    struct fm_label printable = ascii_description((const uint8_t *)description);
    name = name ? name : printable.text;
    printf("Node Description:.%s%s\n", dots + strnlen(name, sizeof dots - 1), name);
    return true;
}

static bool show_fields(const struct smp_query *query, const struct operation *operation)
{
    struct cli *cli = query->cli;
    uint8_t data[FM_SMP_DATA_SIZE];
    struct fm_dump dump = {operation->attribute, cli_flag(cli, "show_keys") ? FM_DUMP_KEYS : 0,
                           data};
    uint32_t modifier = operation->of_port ? query->port : 0;
    if (dump.attribute == FM_ATTR_PORT_INFO && cli_flag(cli, "extended"))
        modifier |= FM_MODIFIER_EXTENDED_SPEEDS;
    if (!(dump.attribute == FM_ATTR_PORT_INFO_EXTENDED
              ? fm_smp_get_port_extended(cli->context, &query->to, modifier, data, &cli->error)
              : fm_smp_get(cli->context, &query->to, dump.attribute, modifier, data,
                           &cli->error))) {
        /* A port that the node lacks is the likeliest cause, and the better message. */
        if (cli->error.kind == FM_ERROR_REFUSED && operation->of_port)
            fm_smp_get_node(cli->context, &query->to, query->port, data, &cli->error);
        return false;
    }
    if (query->cli->json) {
        fm_json_dump_keys(query->cli->json, &dump);
        return true;
    }
    printf("# %s: %s%s\n", operation->heading, cli_address_label(cli, &query->to).text,
           operation->of_port ? fm_label_format(" port %u", query->port).text : "");
    fm_dump_print(stdout, "", &dump);
    return true;
}

static bool show(const struct smp_query *query, const struct operation *operation)
{
    struct cli *cli = query->cli;
    if (!cli_open_json(cli))
        return false;
    if (cli->json) {
        fm_json_text(cli->json, "attribute", operation->name);
        cli_address_keys(cli->json, cli_shown_address(cli, &query->to));
        if (operation->of_port)
            fm_json_integer(cli->json, "port", query->port);
    }
    return cli_complete_json(cli, operation->show ? operation->show(query)
                                                  : show_fields(query, operation));
}

static const struct operation *find_operation(struct cli *cli, const char *word)
{
    for (const struct operation *operation = operations; operation->name; operation++)
        if (strcasecmp(word, operation->name) == 0 || strcasecmp(word, operation->alias) == 0)
            return operation;
    fm_fail(&cli->error, FM_ERROR_INPUT, "'%s' is not an operation; --help lists them", word);
    return NULL;
}

static bool parse_target(struct cli *cli, struct smp_query *query)
{
    bool combined = cli_flag(cli, "combined");
    int port_at = combined ? 3 : 2;
    uint64_t port = 0;
    if (cli->operand_count < port_at)
        return fm_fail(&cli->error, FM_ERROR_INPUT, "-c needs a LID and a route, as in 6 0,12");
    if (cli->operand_count > port_at + 1)
        return cli_misuse(cli, "unexpected argument '%s'", cli->operands[port_at + 1]);
    bool ok = cli_port(cli, NULL, cli->operands[port_at], &port) &&
              (combined ? cli_combined_address(cli, cli->operands[1], cli->operands[2], &query->to)
                        : cli_address(cli, cli->operands[1], FM_REACH_SMP, &query->to)) &&
              cli_port(cli, &query->to, cli->operands[port_at], &port);
    query->port = (unsigned)port;
    return ok;
}

static int run(struct cli *cli)
{
    if (cli->operand_count < 2) {
        cli_misuse(cli, "give an operation and a target, as in 'smpquery portinfo 3 1'");
        return cli_fail(cli);
    }
    struct smp_query query = {.cli = cli};
    const struct operation *operation = find_operation(cli, cli->operands[0]);
    bool ok = operation && parse_target(cli, &query) && show(&query, operation);
    return ok ? EXIT_OK : cli_fail_at_target(cli);
}

const struct command smpquery_command = {
    .name = "smpquery",
    .summary = "Show a subnet management attribute of one node",
    .operands = "OPERATION TARGET [PORT]",
    .max_operands = 4,
    .notes =
        "Operations, in any case. Of a node: NodeInfo (NI), NodeDesc (ND), SwitchInfo (SI),\n"
        "GUIDInfo (GI). Of a port, 0 by default: PortInfo (PI), PortInfoExtended (PIE),\n"
        "PKeyTable (PKeys), SL2VLTable (SL2VL), VLArbitration (VLArb), MlnxExtPortInfo (MEPI).",
    .examples = "fabricmap smpquery portinfo leaf01 3\n"
                "fabricmap smpquery -D nodedesc 0,1\n"
                "fabricmap smpquery -c nodeinfo 6 0,12",
    .options =
        (const struct cli_option[]){
            {"combined", 'c', NULL, "the target is a LID, then a directed route from there"},
            {"extended", 'x', NULL, "PortInfo: say that extended speeds are understood"},
            {OPTION_SHOW_KEYS},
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
