#include "classic/queries/port_guard.h"
#include "classic/queries/port_operations.h"
#include "cli/address.h"

#include <fabricmap/dump.h>
#include <string.h>

struct session {
    struct cli *cli;
    struct fm_port_status status;
    struct port_changes changes;
};

static struct fm_dump dump_of(const struct cli *cli, const uint8_t *port_info)
{
    return (struct fm_dump){FM_ATTR_PORT_INFO, cli_flag(cli, "show_keys") ? FM_DUMP_KEYS : 0,
                            port_info};
}

/* Leaves out a field that the port lacks. The list ends with NULL. */
static void print_fields(const struct fm_dump *dump, const char *const *names)
{
    struct fm_dump_field field = {.size = sizeof field};
    for (; *names; names++)
        for (size_t i = 0; fm_dump_field(dump, i, &field); i++)
            if (strcmp(field.name, *names) == 0)
                fm_dump_line(stdout, "", field.name, field.text);
}

static void print_port_info(const struct cli *cli, const struct fm_port_status *status,
                            const struct fm_address *shown_as)
{
    struct fm_dump dump = dump_of(cli, status->info);
    printf("# Port info: %s port %u\n", cli_address_label(cli, shown_as).text, status->port);
    print_fields(&dump, (const char *[]){"LinkState", "PhysLinkState", "Lid", "SMLid", "LMC",
                                         "LinkWidthSupported", "LinkWidthEnabled",
                                         "LinkWidthActive", "LinkSpeedSupported",
                                         "LinkSpeedEnabled", "LinkSpeedActive", NULL});
    if (fm_field_get(status->capabilities, FM_PORT_INFO_CAPABILITIES) & FM_PORT_CAP_EXTENDED_SPEEDS)
        print_fields(&dump, (const char *[]){"LinkSpeedExtSupported", "LinkSpeedExtEnabled",
                                             "LinkSpeedExtActive", "LinkSpeedExtSupported2",
                                             "LinkSpeedExtEnabled2", "LinkSpeedExtActive2", NULL});
    if (!is_switch(status) || !status->port)
        print_fields(&dump, (const char *[]){"Mkey", "MkeyLeasePeriod", "ProtectBits", NULL});
}

static void print_mellanox(const struct cli *cli, const struct fm_port_status *status,
                           const struct fm_address *shown_as)
{
    if (!status->has_mellanox)
        return;
    printf("# MLNX ext Port info: %s port %u\n", cli_address_label(cli, shown_as).text,
           status->port);
    fm_dump_print(stdout, "", &(struct fm_dump){FM_ATTR_MELLANOX_PORT_INFO, 0, status->mellanox});
}

static struct fm_rate rate_of(const struct fm_port_status *status)
{
    if (fm_field_get(status->info, FM_PORT_INFO_PHYSICAL_STATE) != FM_PHYSICAL_LINK_UP)
        return (struct fm_rate){0};
    return fm_rate_active(status->info, status->capabilities,
                          status->has_mellanox ? status->mellanox : NULL);
}

static void put_status(const struct cli *cli, const char *key, const struct fm_port_status *status)
{
    struct fm_dump dump = dump_of(cli, status->info);
    fm_json_object(cli->json, key);
    fm_json_guid(cli->json, "guid", fm_field_get(status->node_info, FM_NODE_INFO_GUID));
    fm_json_integer(cli->json, "port", status->port);
    fm_json_rate_keys(cli->json, rate_of(status));
    fm_json_dump_keys(cli->json, &dump);
    fm_json_end(cli->json);
}

static void show(const struct cli *cli, const char *key, const char *heading,
                 const struct fm_port_status *status, const struct fm_address *shown_as)
{
    if (cli->json) {
        put_status(cli, key, status);
        return;
    }
    printf("%s PortInfo:\n", heading);
    print_port_info(cli, status, shown_as);
    print_mellanox(cli, status, shown_as);
}

static struct fm_rate_set enabled_rates(const struct fm_port_status *status)
{
    return fm_rates_enabled(status->info, status->capabilities,
                            status->has_mellanox ? status->mellanox : NULL);
}

static void warn_if_slow(const struct session *session, const struct fm_port_status *peer)
{
    struct fm_rate_set here = enabled_rates(&session->status);
    struct fm_rate_set there = enabled_rates(peer);
    uint32_t widths = here.widths & there.widths;
    uint32_t speeds = here.speeds & there.speeds;
    struct fm_rate rate = rate_of(&session->status);
    if (!widths || !speeds || !rate.lanes || !rate.speed)
        return;
    struct fm_rate best = {.lanes = (uint8_t)(31 - __builtin_clz(widths)),
                           .speed = (uint8_t)(31 - __builtin_clz(speeds))};
    if (rate.lanes < best.lanes || rate.speed < best.speed)
        cli_warn(session->cli,
                 "the link runs at %s, but both ends have %s enabled; reset it, or "
                 "check the cable",
                 fm_rate_label(rate).text, fm_rate_label(best).text);
}

static bool query(const struct session *session)
{
    struct cli *cli = session->cli;
    const struct fm_port_status *status = &session->status;
    show(cli, "status", is_switch(status) ? "Switch" : "CA/RT", status, &status->to);
    if (!is_switch(status) || !status->port ||
        fm_field_get(status->info, FM_PORT_INFO_PHYSICAL_STATE) != FM_PHYSICAL_LINK_UP)
        return true;
    struct fm_port_status peer = {.size = sizeof peer};
    if (!fm_port_status_read_peer(cli->context, status, &peer, &cli->error))
        return fm_fail_while(&cli->error, "reading the other end of the link");
    struct fm_address beyond = {cli_shown_address(cli, &status->to)->lid, .directed = true,
                                .route = {1, {(uint8_t)status->port}}};
    show(cli, "peer", "Peer", &peer, beyond.lid ? &beyond : &peer.to);
    warn_if_slow(session, &peer);
    return true;
}

static void show_setting(const struct cli *cli, const char *name, const char *text)
{
    if (cli->json)
        fm_json_text(cli->json, name, text);
    else
        fm_dump_line(stdout, "", name, text);
}

static void show_plan(const struct session *session)
{
    const struct cli *cli = session->cli;
    const struct port_changes *changes = &session->changes;
    uint8_t info[FM_SMP_DATA_SIZE];
    memcpy(info, session->status.info, sizeof info);
    struct fm_dump dump = dump_of(cli, info);
    struct fm_dump_field field = {.size = sizeof field};
    if (cli->json)
        fm_json_object(cli->json, "would_set");
    else
        puts("\nDry run; would set:");
    for (const struct fm_port_setting *setting = changes->settings;
         setting < changes->settings + changes->count; setting++) {
        fm_field_set(info, setting->field, setting->value);
        for (size_t i = 0; fm_dump_field(&dump, i, &field); i++)
            if (field.field == setting->field)
                show_setting(cli, field.name, field.text);
    }
    if (changes->fdr10 != FM_UNKNOWN)
        show_setting(cli, "FDR10", changes->fdr10 ? "enabled" : "disabled");
    if (cli->json)
        fm_json_end(cli->json);
}

static bool explain_failed_set(const struct session *session)
{
    struct fm_error *error = &session->cli->error;
    if (error->kind == FM_ERROR_NO_ANSWER)
        fm_fail(error, error->kind,
                "%s; a link that goes down takes the reply with it, so look at "
                "the port by another way",
                error->message);
    return false;
}

static bool sets_field(const struct port_changes *changes, enum fm_field field)
{
    for (size_t i = 0; i < changes->count; i++)
        if (changes->settings[i].field == field)
            return true;
    return false;
}

static bool apply(struct session *session)
{
    struct cli *cli = session->cli;
    struct fm_port_status *status = &session->status;
    const struct port_changes *changes = &session->changes;
    if (changes->disables && !cli->json)
        puts("Disable may be irreversible");
    if (changes->fdr10 != FM_UNKNOWN) {
        if (!fm_port_enable_fdr10(cli->context, status, changes->fdr10, &cli->error))
            return false;
        if (!cli->json) {
            puts("\nAfter MLNXExtendedPortInfo set:");
            print_mellanox(cli, status, &status->to);
        }
    }
    bool read_back = true;
    uint64_t lid_before = fm_field_get(status->info, FM_PORT_INFO_LID);
    if (changes->count && !fm_port_change(cli->context, status, changes->settings, changes->count,
                                          &read_back, &cli->error))
        return explain_failed_set(session);
    if (!read_back)
        cli_warn(cli,
                 "the port no longer answers at this address, so this is its reply to the Set");
    if (fm_field_get(status->info, FM_PORT_INFO_LID) == FM_STAND_IN_LID &&
        lid_before != FM_STAND_IN_LID && !sets_field(changes, FM_PORT_INFO_LID))
        cli_warn(cli,
                 "a Set must carry a LID, so the port has 0x%x until a subnet manager gives it one",
                 FM_STAND_IN_LID);
    if (cli->json) {
        put_status(cli, "after", status);
    } else {
        puts("\nAfter PortInfo set:");
        print_port_info(cli, status, &status->to);
    }
    return true;
}

static bool change(struct session *session)
{
    struct cli *cli = session->cli;
    const struct fm_port_status *status = &session->status;
    struct port_changes *changes = &session->changes;
    if (!port_changes_check(cli, changes, status))
        return false;
    show(cli, "status", is_switch(status) ? "Initial Switch" : "Initial CA/RT", status,
         &status->to);
    if (changes->only_if_disabled &&
        fm_field_get(status->info, FM_PORT_INFO_PHYSICAL_STATE) != FM_PHYSICAL_DISABLED) {
        if (!cli->json)
            puts("Port is already in enable state");
        if (!--changes->count && changes->fdr10 == FM_UNKNOWN)
            return true;
    }
    if (!cli_flag(cli, "dry-run"))
        return apply(session);
    show_plan(session);
    return true;
}

static int run(struct cli *cli)
{
    struct session session = {cli, .status = {.size = sizeof session.status}};
    uint64_t port = 0;
    if (!(cli->operand_count >= 2 ||
          cli_misuse(cli, "give a target and a port, as in 'leaf01 3'")) ||
        !cli_port(cli, NULL, cli->operands[1], &port) ||
        !port_changes_parse(cli, cli->operands + 2, &session.changes))
        return cli_fail(cli);
    if (!cli_address(cli, cli->operands[0], FM_REACH_SMP, &session.status.to) ||
        !cli_port(cli, &session.status.to, cli->operands[1], &port))
        return cli_fail_at_target(cli);
    session.status.port = (unsigned)port;
    if (!fm_port_status_read(cli->context, &session.status, &cli->error) || !cli_open_json(cli))
        return cli_fail_at_target(cli);

    bool ok = session.changes.count || session.changes.fdr10 != FM_UNKNOWN ? change(&session)
                                                                           : query(&session);
    return cli_complete_json(cli, ok) ? EXIT_OK : cli_fail_at_target(cli);
}

const struct command ibportstate_command = {
    .name = "ibportstate",
    .summary = "Show or change the state, speed and width of one port",
    .operands = "TARGET PORT [OPERATION...]",
    .max_operands = INT32_MAX,
    .notes =
        "One of: query (the default), enable, disable, on, off, reset, down, arm, active.\n"
        "Any of these, each with a value: speed, espeed, espeed2, fdr10, width, vls, mtu, lid,\n"
        "smlid, lmc, mkey, mkeylease, mkeyprot. A speed or width counts from the next reset.",
    .examples = "fabricmap ibportstate leaf01 3\n"
                "fabricmap ibportstate --dry-run leaf01 3 disable\n"
                "fabricmap ibportstate -D 0,1 3 width 2 reset",
    .options =
        (const struct cli_option[]){
            {"dry-run", 0, NULL, "show what would be set, and set nothing"},
            {"force", 0, NULL, "disable even this command's own link, or the last one to a switch"},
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
