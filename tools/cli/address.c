#include "cli/address.h"

#include <fabricmap/smp.h>
#include <private/panel.h>

#include <arpa/inet.h>
#include <string.h>

enum notation { BY_LID, BY_GUID, BY_ROUTE };
enum { PERMISSIVE_LID = 0xffff };

static enum notation notation_of(const struct cli *cli)
{
    static const struct choice options[] = {
        {"Lid", BY_LID}, {"Guid", BY_GUID}, {"Direct", BY_ROUTE}, {0}};
    return cli_last_choice(cli, options);
}

static bool is_number(const char *text)
{
    uint64_t number;
    return fm_number_parse(text, 0, 0, UINT64_MAX, &number) || !text[strspn(text, "-0123456789")];
}

static bool by_lid(struct cli *cli, const char *text, struct fm_address *address)
{
    uint64_t lid;
    if (!fm_number_parse(text, 0, 1, FM_MAX_UNICAST_LID, &lid))
        return fm_fail(&cli->error, FM_ERROR_INPUT,
                       "'%s' is not a LID: give a number from 1 to %d, a node's name, or -G and a "
                       "port GUID",
                       text, FM_MAX_UNICAST_LID);
    *address = (struct fm_address){.lid = (uint16_t)lid};
    return cli_context(cli) != NULL;
}

static bool by_name(struct cli *cli, const char *text, enum fm_reach reach,
                    struct fm_address *address)
{
    if (!cli->fabric && !cli_discover(cli, NULL))
        return false;
    const struct fm_node *node = fm_fabric_find(cli->fabric, text, NULL, &cli->error);
    if (!node && *text >= '0' && *text <= '9')
        return fm_fail_while(&cli->error, "'%s' is not a LID%s", text,
                             strchr(text, ',') ? " (a directed route needs -D)" : "");
    if (!node || !fm_resolve_node(cli->context, cli->fabric, node, reach, address, &cli->error))
        return false;
    cli->named = *address;
    if (!fm_resolve_node(cli->context, cli->fabric, node, FM_REACH_LID, &cli->named_as, NULL))
        cli->named_as = *address;
    return true;
}

static bool by_guid(struct cli *cli, const char *text, enum fm_reach reach,
                    struct fm_address *address)
{
    uint64_t guid;
    if (!fm_number_parse(text, 0, 1, UINT64_MAX, &guid))
        return fm_fail(&cli->error, FM_ERROR_INPUT,
                       "'%s' is not a GUID: give 0x and up to 16 hexadecimal digits", text);
    struct fm_address sa;
    bool named_sa = cli_flag(cli, "sm_port");
    return (!named_sa || cli_sa_address(cli, &sa)) && cli_context(cli) &&
           fm_resolve_guid(cli->context, named_sa ? &sa : NULL, guid, reach, address, &cli->error);
}

static bool by_route(struct cli *cli, const char *text, struct fm_address *address)
{
    address->directed = true;
    return fm_route_parse(text, &address->route, &cli->error) && cli_context(cli);
}

bool cli_address(struct cli *cli, const char *text, enum fm_reach reach, struct fm_address *address)
{
    *address = (struct fm_address){0};
    if (!text && reach == FM_REACH_SMP)
        return by_route(cli, "0", address);
    if (!text)
        return cli_context(cli) && fm_resolve_self(cli->context, address, &cli->error);
    if (notation_of(cli) == BY_ROUTE)
        return by_route(cli, text, address);
    if (notation_of(cli) == BY_GUID)
        return by_guid(cli, text, reach, address);
    return is_number(text) ? by_lid(cli, text, address) : by_name(cli, text, reach, address);
}

bool cli_combined_address(struct cli *cli, const char *start, const char *route,
                          struct fm_address *address)
{
    if (notation_of(cli) == BY_ROUTE)
        return cli_misuse(cli, "a combined route starts at a LID, so leave out -D");
    return cli_address(cli, start, FM_REACH_LID, address) && by_route(cli, route, address);
}

bool cli_port(struct cli *cli, const struct fm_address *to, const char *text, uint64_t *port)
{
    if (text && !is_panel_text(text))
        return cli_parse_number(cli, "a port", text, 0, UINT8_MAX, port);
    if (!text || !to)
        return true;
    uint8_t info[FM_SMP_DATA_SIZE];
    if (!fm_smp_get_node(cli->context, to, 0, info, &cli->error))
        return false;
    struct fm_label name = fm_label_format("the node at %s", fm_address_label(to).text);
    struct fm_node model = {.name = name.text,
                            .type = (enum fm_node_type)fm_field_get(info, FM_NODE_INFO_TYPE),
                            .device_id = (int32_t)fm_field_get(info, FM_NODE_INFO_DEVICE_ID),
                            .port_count = (uint8_t)fm_field_get(info, FM_NODE_INFO_PORT_COUNT)};
    unsigned number;
    if (!port_number_parse(&model, text, 1, &number, &cli->error))
        return false;
    *port = number;
    return true;
}

bool cli_sa_address(struct cli *cli, struct fm_address *address)
{
    const char *text = cli_value(cli, "sm_port");
    if (text)
        return by_lid(cli, text, address);
    return cli_context(cli) && fm_resolve_sm(cli->context, address, &cli->error);
}

const struct fm_address *cli_shown_address(const struct cli *cli, const struct fm_address *address)
{
    bool is_named =
        cli->named.directed && address->directed && !address->lid &&
        strcmp(fm_route_label(&address->route).text, fm_route_label(&cli->named.route).text) == 0;
    return is_named ? &cli->named_as : address;
}

struct fm_label cli_address_label(const struct cli *cli, const struct fm_address *address)
{
    address = cli_shown_address(cli, address);
    if (!address->directed)
        return fm_label_format("Lid %u", address->lid);
    return fm_label_format("%sDR path slid %u; dlid %u; %s",
                           address->lid ? fm_label_format("Lid %u ", address->lid).text : "",
                           address->lid ? fm_context_port(cli->context)->lid : PERMISSIVE_LID,
                           PERMISSIVE_LID, fm_route_label(&address->route).text);
}

struct fm_label cli_gid_label(const uint8_t *gid)
{
    struct fm_label label = {""};
    inet_ntop(AF_INET6, gid, label.text, sizeof label.text);
    return label;
}

void cli_address_keys(struct fm_json *json, const struct fm_address *address)
{
    fm_json_integer(json, "lid", address->lid ? address->lid : FM_UNKNOWN);
    fm_json_text(json, "route", address->directed ? fm_route_label(&address->route).text : NULL);
}

int cli_fail_at_target(struct cli *cli)
{
    if (cli->error.kind == FM_ERROR_NO_ANSWER && !strchr(cli->error.message, ';'))
        fm_fail(&cli->error, FM_ERROR_NO_ANSWER,
                "%s; check the address and any M_Key, or look for a broken link with 'fabricmap "
                "check'",
                cli->error.message);
    return cli_fail(cli);
}
