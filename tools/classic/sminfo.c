#include "cli/address.h"

#include <inttypes.h>

enum { STATE_STANDBY = 2, LAST_STATE = 3, LAST_PRIORITY = 15, LAST_MODIFIER = 5 };

static const char *state_name(uint64_t state)
{
    static const char *const names[] = {"SMINFO_NOTACT", "SMINFO_DISCOVER", "SMINFO_STANDBY",
                                        "SMINFO_MASTER"};
    return state <= LAST_STATE ? names[state] : "???";
}

/* Only a modifier makes it a Set. That is a command to the SM, so it is never sent twice. */
static bool build_request(struct cli *cli, struct fm_request *request, uint8_t *data)
{
    uint64_t modifier = 0;
    uint64_t state = STATE_STANDBY;
    uint64_t priority = 0;
    uint64_t activity = 0;
    if (!cli_number(cli, "state", 0, LAST_STATE, &state) ||
        !cli_number(cli, "priority", 0, LAST_PRIORITY, &priority) ||
        !cli_number(cli, "activity", 0, UINT32_MAX, &activity))
        return false;
    if (cli->operand_count > 1 &&
        !fm_number_parse(cli->operands[1], 0, 0, LAST_MODIFIER, &modifier))
        return fm_fail(&cli->error, FM_ERROR_INPUT,
                       "'%s' is not a modifier: give 1 (hand over), 2 (acknowledge), 3 (disable), "
                       "4 (stand by) or 5 (discover)",
                       cli->operands[1]);
    if (!modifier) {
        if (cli_flag(cli, "state") || cli_flag(cli, "priority") || cli_flag(cli, "activity"))
            cli_warn(cli, "nothing is set: -s, -p and -a need a target and a modifier");
        return true;
    }
    fm_field_set(data, FM_SM_INFO_STATE, state);
    fm_field_set(data, FM_SM_INFO_PRIORITY, priority);
    fm_field_set(data, FM_SM_INFO_ACTIVITY, activity);
    request->method = FM_METHOD_SET;
    request->modifier = (uint32_t)modifier;
    return true;
}

static bool print(struct cli *cli, const struct fm_address *sm, const uint8_t *data)
{
    uint64_t guid = fm_field_get(data, FM_SM_INFO_GUID);
    unsigned activity = (unsigned)fm_field_get(data, FM_SM_INFO_ACTIVITY);
    unsigned priority = (unsigned)fm_field_get(data, FM_SM_INFO_PRIORITY);
    unsigned state = (unsigned)fm_field_get(data, FM_SM_INFO_STATE);
    if (!cli_flag(cli, "json")) {
        printf("sminfo: sm lid %u sm guid 0x%" PRIx64
               ", activity count %u priority %u state %u %s\n",
               sm->lid, guid, activity, priority, state, state_name(state));
        return true;
    }
    if (!cli_open_json(cli))
        return false;
    cli_address_keys(cli->json, sm);
    fm_json_guid(cli->json, "port_guid", guid);
    fm_json_integer(cli->json, "activity", activity);
    fm_json_integer(cli->json, "priority", priority);
    fm_json_integer(cli->json, "state", state);
    fm_json_text(cli->json, "state_name", state <= LAST_STATE ? state_name(state) : NULL);
    return cli_close_json(cli, true);
}

static int run(struct cli *cli)
{
    uint8_t data[FM_SMP_DATA_SIZE] = {0};
    struct fm_request request =
        FM_INIT(fm_request, .attribute = FM_ATTR_SM_INFO, .data = data, .data_length = sizeof data);
    if (!build_request(cli, &request, data) ||
        !(cli->operand_count ? cli_address(cli, cli->operands[0], FM_REACH_SMP, &request.to)
                             : cli_sa_address(cli, &request.to)))
        return cli_fail(cli);

    const struct fm_reply *reply = fm_query(cli->context, &request, &cli->error);
    if (!reply && cli->error.kind != FM_ERROR_LOCAL)
        fm_fail(&cli->error, cli->error.kind, "%s; %s'fabricmap sm' finds every SM and its state",
                cli_error_text(cli), request.method ? "" : "no SM runs there, or it hangs: ");
    return reply && print(cli, cli_shown_address(cli, &request.to), reply->data) ? EXIT_OK
                                                                                 : cli_fail(cli);
}

const struct command sminfo_command = {
    .name = "sminfo",
    .summary = "Show a subnet manager's state, or send it a command",
    .operands = "[TARGET [MODIFIER]]",
    .max_operands = 2,
    .notes = "Without a TARGET, the local port's SM is asked. A MODIFIER sends a Set, which can\n"
             "leave the fabric without an SM: 1 hand over, 2 acknowledge, 3 disable, 4 stand by,\n"
             "5 discover.",
    .examples = "fabricmap sminfo\n"
                "fabricmap sminfo -D 0,1,4\n"
                "fabricmap sminfo --json mgmt02",
    .options =
        (const struct cli_option[]){
            {"state", 's', "0-3",
             "in a Set: 0 inactive, 1 discovering, 2 standby (default), 3 master"},
            {"priority", 'p', "0-15", "in a Set: the sender's priority"},
            {"activity", 'a', "N", "in a Set: the sender's activity count"},
            {OPTION_LID},
            {OPTION_GUID},
            {OPTION_DIRECT},
            {0},
        },
    .shared = OPTIONS_PORT | OPTIONS_NAME_MAP | OPTIONS_JSON,
    .classic = true,
    .run = run,
};
