#include "classic/queries/sa_query.h"
#include "cli/address.h"

#include <errno.h>

/* The original exits with errno values. */
static int fail(struct sa_session *session)
{
    struct cli *cli = session->cli;
    enum fm_error_kind kind = cli->error.kind;
    if (kind == FM_ERROR_NO_ANSWER)
        fm_fail(&cli->error, kind,
                "the SA is silent: %s; 'fabricmap sm' finds every SM and its state",
                cli_error_text(cli));
    if (kind == FM_ERROR_REFUSED)
        fm_fail(&cli->error, kind, "the SA refused: %s; check the arguments, or give --smkey",
                cli_error_text(cli));
    int status = cli_fail(cli);
    if (session->failure)
        return session->failure;
    if (kind == FM_ERROR_NO_ANSWER)
        return ETIMEDOUT;
    return kind == FM_ERROR_REFUSED || kind == FM_ERROR_BAD_REPLY ? EIO : status;
}

static int run(struct cli *cli)
{
    struct sa_session session = {.cli = cli, .operands = cli->operands};
    if (!cli_load_name_map(cli) || !cli_sa_address(cli, &session.sa) || !cli_open_json(cli))
        return cli_fail(cli);
    bool ok = sa_run_mode(&session);
    fm_sa_table_free(session.nodes);
    return cli_complete_json(cli, ok) ? EXIT_OK : fail(&session);
}

const struct command saquery_command = {
    .name = "saquery",
    .summary = "Show records from the subnet administrator",
    .operands = "[RECORD] [ARGUMENT...]",
    .max_operands = 3,
    .notes =
        "Records, in any case; a LID can be a node's full name, and any part can be left out:\n"
        "  NodeRecord (NR) LID, the default     PortInfoRecord (PIR) LID/PORT/OPTIONS\n"
        "  LinkRecord (LR) LID/PORT LID/PORT    SL2VLTableRecord (SL2VL) LID/IN/OUT\n"
        "  SwitchInfoRecord (SWIR) LID          PKeyTableRecord (PKTR) LID/PORT/BLOCK\n"
        "  SMInfoRecord (SMIR) LID              VLArbitrationTableRecord (VLAR) LID/PORT/BLOCK\n"
        "  LFTRecord (LFTR) LID/BLOCK           MFTRecord (MFTR) LID/POSITION/BLOCK\n"
        "  GUIDInfoRecord (GIR) LID/BLOCK       InformInfoRecord (IIR) GID\n"
        "  PathRecord (PR), MCMemberRecord (MCMR), ServiceRecord (SR), ClassPortInfo (CPI)",
    .examples = "fabricmap saquery -L 'node01 mlx5_0'\n"
                "fabricmap saquery LR 12\n"
                "fabricmap saquery --src-to-dst 3:12 --json",
    .options =
        (const struct cli_option[]){
            {"N", 'N', NULL, "nodes: all, or those with the name given"},
            {"list", 'D', NULL, "the LID and name of each adapter"},
            {"L", 'L', NULL, "the LIDs of the name given"},
            {"l", 'l', NULL, "the first LID of the name given"},
            {"G", 'G', NULL, "the port GUIDs of the name given"},
            {"O", 'O', NULL, "the name of the LID given"},
            {"U", 'U', NULL, "the name of the port GUID given"},
            {"s", 's', NULL, "ports that have an SM, or may not have one"},
            {"g", 'g', NULL, "multicast groups"},
            {"m", 'm', NULL, "multicast members: all, or of the multicast LID given"},
            {"x", 'x', NULL, "links"},
            {"c", 'c', NULL, "the SA's ClassPortInfo"},
            {"S", 'S', NULL, "services"},
            {"I", 'I', NULL, "subscriptions to traps"},
            {"p", 'p', NULL, "paths"},
            {"src-to-dst", 0, "SRC:DST", "paths between two LIDs or names"},
            {"sgid-to-dgid", 0, "SGID-DGID", "paths between two GIDs"},
            {"slid", 0, "LID", "paths: from this LID"},
            {"dlid", 0, "LID", "paths: to this LID"},
            {"sgid", 0, "GID", "paths: from this GID"},
            {"dgid", 0, "GID", "paths: to this GID"},
            {"reversible", 'r', "0|1", "paths: 1 for those that also lead back"},
            {"numb_path", 'n', "N", "paths: at most this many for each pair"},
            {"qos_class", 'Q', "N", "paths: of this QoS class"},
            {"service_id", 0, "N", "paths: for this service"},
            {"pkey", 0, "KEY", "paths, multicast: in this partition; x to be asked"},
            {"sl", 0, "N", "paths, multicast: with this service level"},
            {"mtu", 'M', "N", "paths, multicast: selector and MTU, as in 0x84"},
            {"rate", 'R', "N", "paths, multicast: selector and rate"},
            {"pkt_lifetime", 0, "N", "paths, multicast: selector and packet lifetime"},
            {"tclass", 'T', "N", "paths, multicast: with this traffic class"},
            {"flow_label", 'F', "N", "paths, multicast: with this flow label"},
            {"hop_limit", 'H', "N", "paths, multicast: with this hop limit"},
            {"mlid", 0, "LID", "multicast: of this multicast LID"},
            {"mgid", 0, "GID", "multicast: of this group"},
            {"gid", 0, "GID", "multicast: of this member"},
            {"qkey", 'q', "KEY", "multicast: with this Q_Key; x to be asked"},
            {"scope", 0, "N", "multicast: with this scope"},
            {"join_state", 'J', "N", "multicast: with this join state"},
            {"proxy_join", 'X', "0|1", "multicast: joined by a proxy, or not"},
            {"smkey", 0, "KEY", "the SA's key, for trusted queries; x to be asked"},
            {OPTION_SHOW_KEYS},
            {0},
        },
    .shared = OPTIONS_PORT | OPTIONS_NAME_MAP | OPTIONS_JSON,
    .classic = true,
    .run = run,
};
