#include "classic/queries/port_selection.h"
#include "cli/address.h"

#include <fabricmap/smp.h>

#define PMA(id) FM_ATTRIBUTE(FM_CLASS_PMA, id)
#define SAMPLES_CONTROL PMA(0x10)

/* Of several that are asked for, the first counts. */
static const struct kind {
    const char *option;
    enum fm_attribute attribute;
    const char *name;
} kinds[] = {
    {"xmtsl", PMA(0x36), "PortXmitDataSL"},
    {"rcvsl", PMA(0x37), "PortRcvDataSL"},
    {"xmtdisc", PMA(0x16), "PortXmitDiscardDetails"},
    {"rcverr", PMA(0x15), "PortRcvErrorDetails"},
    {"extended_speeds", FM_ATTR_EXTENDED_SPEEDS_COUNTERS, "PortExtendedSpeedsCounters"},
    {"oprcvcounters", PMA(0x17), "PortOpRcvCounters"},
    {"flowctlcounters", PMA(0x18), "PortFlowCtlCounters"},
    {"vloppackets", PMA(0x19), "PortVLOpPackets"},
    {"vlopdata", PMA(0x1a), "PortVLOpData"},
    {"vlxmitflowctlerrors", PMA(0x1b), "PortVLXmitFlowCtlUpdateErrors"},
    {"vlxmitcounters", PMA(0x1c), "PortVLXmitWaitCounters"},
    {"swportvlcong", PMA(0x30), "SwPortVLCongestion"},
    {"rcvcc", PMA(0x31), "PortRcvConCtrl"},
    {"slrcvfecn", PMA(0x32), "PortSLRcvFECN"},
    {"slrcvbecn", PMA(0x33), "PortSLRcvBECN"},
    {"xmitcc", PMA(0x34), "PortXmitConCtrl"},
    {"vlxmittimecc", PMA(0x35), "PortVLXmitTimeCong"},
    {"smplctl", SAMPLES_CONTROL, "PortSamplesControl"},
    {"extended", FM_ATTR_PORT_COUNTERS_EXTENDED, "PortCountersExtended"},
    {NULL, FM_ATTR_PORT_COUNTERS, "PortCounters"},
};

struct query {
    struct cli *cli;
    const struct kind *kind;
    struct fm_pma pma;
    struct port_selection selection;
    uint64_t reset_mask;
};

static const struct kind *kind_of(const struct cli *cli)
{
    const struct kind *kind = kinds;
    while (kind->option && !cli_flag(cli, kind->option))
        kind++;
    for (const struct kind *other = kind; other->option; other++)
        if (other != kind && cli_flag(cli, other->option))
            cli_warn(cli, "--%s takes the place of --%s", kind->option, other->option);
    return kind;
}

static bool resets(const struct cli *cli)
{
    return cli_flag(cli, "reset_after_read") || cli_flag(cli, "Reset_only");
}

static bool parse(struct cli *cli, struct query *query)
{
    enum fm_attribute attribute = query->kind->attribute;
    bool has_second_mask =
        attribute == FM_ATTR_PORT_COUNTERS || attribute == FM_ATTR_PORT_COUNTERS_EXTENDED;
    uint64_t widest = has_second_mask ? UINT32_MAX : UINT16_MAX;
    if (attribute == FM_ATTR_EXTENDED_SPEEDS_COUNTERS)
        widest = UINT64_MAX;
    if (attribute == SAMPLES_CONTROL && (resets(cli) || cli_flag(cli, "all_ports")))
        return cli_misuse(cli, "--smplctl shows no counters, so there is nothing to reset or sum");
    return (cli->operand_count < 2 ||
            port_selection_parse(cli, NULL, cli->operands[1], &query->selection)) &&
           (cli->operand_count < 3 || cli_parse_number(cli, "a reset mask", cli->operands[2],
                                                       resets(cli), widest, &query->reset_mask));
}

static void print_heading(const struct query *query, unsigned port, unsigned flags)
{
    const struct fm_pma *pma = &query->pma;
    struct fm_label where =
        fm_label_format("%s port %u", cli_address_label(query->cli, &pma->to).text, port);
    if (pma->attribute == FM_ATTR_PORT_COUNTERS)
        printf("# Port counters: %s (CapMask: 0x%02X)\n", where.text, pma->capabilities);
    else if (pma->attribute == FM_ATTR_PORT_COUNTERS_EXTENDED)
        printf("# Port extended counters: %s (CapMask: 0x%02X CapMask2: 0x%07X)\n", where.text,
               pma->capabilities, pma->capabilities2);
    else if (pma->attribute == SAMPLES_CONTROL)
        printf("# %s: %s\n", query->kind->name, where.text);
    else
        printf("# %s%s counters: %s\n", query->kind->name,
               flags & FM_DUMP_RS_FEC ? " with RS-FEC Active" : "", where.text);
}

static bool show(const struct query *query, unsigned port, const uint8_t *data)
{
    struct cli *cli = query->cli;
    enum fm_fec_layout layout = FM_FEC_LAYOUT_PLAIN;
    if (query->pma.attribute == FM_ATTR_EXTENDED_SPEEDS_COUNTERS &&
        !fm_pma_fec_layout(cli->context, &query->pma, port, &layout, &cli->error))
        return false;
    if (layout == FM_FEC_LAYOUT_UNKNOWN)
        cli_warn(cli, "port %u has a FEC mode whose counters may not be those named here", port);
    struct fm_dump dump = {query->pma.attribute, query->pma.dump_flags, data};
    dump.flags |= layout == FM_FEC_LAYOUT_RS ? FM_DUMP_RS_FEC : 0;
    if (cli->json) {
        fm_json_object(cli->json, NULL);
        fm_json_integer(cli->json, "port", port);
        fm_json_dump_keys(cli->json, &dump);
        fm_json_end(cli->json);
    } else {
        print_heading(query, port, dump.flags);
        fm_dump_print(stdout, "", &dump);
    }
    return true;
}

static bool explain_failure(const struct query *query, unsigned port)
{
    struct cli *cli = query->cli;
    uint8_t node[FM_SMP_DATA_SIZE];
    struct fm_error why = cli->error;
    /* The node answered for its ClassPortInfo, so it is the port or the attribute that is wrong. */
    if (why.kind != FM_ERROR_REFUSED && why.kind != FM_ERROR_NO_ANSWER)
        return false;
    if (port != FM_PMA_ALL_PORTS &&
        !fm_smp_get_node(cli->context, &query->pma.to, port, node, &cli->error))
        return false;
    if (!port && fm_field_get(node, FM_NODE_INFO_TYPE) != FM_NODE_SWITCH)
        return fm_fail(&cli->error, why.kind,
                       "%s; an adapter has no port 0, so add a port such as 1", why.message);
    return fm_fail(&cli->error, why.kind, "port %u: %s; the node may not keep %s", port,
                   why.message, query->kind->name);
}

static bool read_ports(const struct query *query)
{
    struct cli *cli = query->cli;
    const struct port_selection *selection = &query->selection;
    struct fm_batch *batch =
        fm_pma_read(cli->context, &query->pma, selection->ports, selection->count, &cli->error);
    uint8_t sum[FM_PMA_DATA_SIZE] = {0};
    bool ok = batch != NULL;
    for (size_t i = 0; ok && i < selection->count; i++) {
        const struct fm_reply *reply = fm_batch_reply(batch, i, &cli->error);
        if (!reply)
            ok = explain_failure(query, selection->ports[i]);
        else if (selection->summed)
            fm_pma_add(&query->pma, sum, reply->data);
        else
            ok = show(query, selection->ports[i], reply->data);
    }
    fm_batch_free(batch);
    return ok && (!selection->summed || show(query, FM_PMA_ALL_PORTS, sum));
}

static bool reset_ports(const struct query *query)
{
    struct cli *cli = query->cli;
    /* What was read is lost for good unless it has been written out. */
    if (fflush(stdout) != 0 || ferror(stdout))
        return fm_fail(&cli->error, FM_ERROR_LOCAL, "nothing was reset, since the output failed");
    return fm_pma_reset(cli->context, &query->pma, query->selection.ports, query->selection.count,
                        query->reset_mask ? query->reset_mask : query->pma.all_counters,
                        &cli->error);
}

static bool read_and_reset(struct query *query)
{
    struct cli *cli = query->cli;
    if (!cli_open_json(cli))
        return false;
    if (cli->json) {
        fm_json_text(cli->json, "attribute", query->kind->name);
        fm_json_integer(cli->json, "lid", query->pma.to.lid);
        fm_json_integer(cli->json, "capabilities", query->pma.capabilities);
        fm_json_integer(cli->json, "capabilities2", query->pma.capabilities2);
        fm_json_array(cli->json, "ports");
    }
    bool ok =
        (cli_flag(cli, "Reset_only") || read_ports(query)) && (!resets(cli) || reset_ports(query));
    if (cli->json)
        fm_json_end(cli->json);
    return cli_complete_json(cli, ok);
}

static int run(struct cli *cli)
{
    const struct kind *kind = kind_of(cli);
    struct query query = {cli, kind, .pma = FM_INIT(fm_pma, .attribute = kind->attribute)};
    bool ok = parse(cli, &query) &&
              cli_address(cli, cli->operands[0], FM_REACH_LID, &query.pma.to) &&
              fm_pma_prepare(cli->context, &query.pma, &cli->error) &&
              port_selection_settle(cli, &query.pma, &query.selection) && read_and_reset(&query);
    return ok ? EXIT_OK : cli_fail_at_target(cli);
}

const struct command perfquery_command = {
    .name = "perfquery",
    .summary = "Read or reset the port counters of one node",
    .operands = "[TARGET [PORTS [RESET_MASK]]]",
    .max_operands = 3,
    .notes = "Without a TARGET, the local port is read. PORTS is 3, 1-10, 1,4,8, or 255 for all.\n"
             "Data counters count 4-byte words.",
    .examples = "fabricmap perfquery -x leaf01 3\n"
                "fabricmap perfquery -a -l 32\n"
                "fabricmap perfquery -R 32 2 0x0fff",
    .options =
        (const struct cli_option[]){
            {"extended", 'x', NULL, "64-bit counters"},
            {"xmtsl", 'X', NULL, "data sent, by SL"},
            {"rcvsl", 'S', NULL, "data received, by SL"},
            {"xmtdisc", 'D', NULL, "discarded packets, by cause"},
            {"rcverr", 'E', NULL, "receive errors, by cause"},
            {"extended_speeds", 'T', NULL, "block and FEC errors, by lane"},
            {"oprcvcounters", 0, NULL, "packets and data received with the sampled opcode"},
            {"flowctlcounters", 0, NULL, "flow control packets"},
            {"vloppackets", 0, NULL, "packets received with the sampled opcode, by VL"},
            {"vlopdata", 0, NULL, "data received with the sampled opcode, by VL"},
            {"vlxmitflowctlerrors", 0, NULL, "flow control update errors, by VL"},
            {"vlxmitcounters", 0, NULL, "ticks spent waiting to send, by VL"},
            {"swportvlcong", 0, NULL, "packets discarded for congestion, by VL"},
            {"rcvcc", 0, NULL, "congestion notices received"},
            {"slrcvfecn", 0, NULL, "forward congestion notices received, by SL"},
            {"slrcvbecn", 0, NULL, "backward congestion notices received, by SL"},
            {"xmitcc", 0, NULL, "time spent congested"},
            {"vlxmittimecc", 0, NULL, "time spent congested, by VL"},
            {"smplctl", 'c', NULL, "the settings for sampling"},
            {"all_ports", 'a', NULL, "sum all ports, or those listed"},
            {"loop_ports", 'l', NULL, "with -a or port 255, show each port and no sum"},
            {"reset_after_read", 'r', NULL, "reset the counters after showing them"},
            {"Reset_only", 'R', NULL, "reset the counters, and show nothing"},
            {OPTION_LID},
            {OPTION_GUID},
            {OPTION_SM_PORT},
            {0},
        },
    .shared = OPTIONS_PORT | OPTIONS_NAME_MAP | OPTIONS_JSON,
    .classic = true,
    .run = run,
};
