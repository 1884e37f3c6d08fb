#include "classic/queries/port_selection.h"

#include "cli/address.h"

#include <fabricmap/smp.h>
#include <private/panel.h>
#include <string.h>

static bool add_range(struct port_selection *selection, char *text)
{
    char *dash = strchr(text, '-');
    if (dash)
        *dash = '\0';
    uint64_t first;
    if (!fm_number_parse(text, 0, 0, FM_PMA_ALL_PORTS, &first))
        return false;
    uint64_t last = first;
    if (dash && !fm_number_parse(dash + 1, 0, first + 1, FM_MAX_PORT, &last))
        return false;
    for (; first <= last && selection->count < sizeof selection->ports; first++)
        selection->ports[selection->count++] = (uint8_t)first;
    return first > last;
}

static bool add_label(struct cli *cli, const struct fm_address *to, const char *text,
                      struct port_selection *selection)
{
    uint64_t port = 0;
    if (!cli_port(cli, to, text, &port))
        return false;
    if (selection->count < sizeof selection->ports)
        selection->ports[selection->count++] = (uint8_t)port;
    return true;
}

bool port_selection_parse(struct cli *cli, const struct fm_address *to, const char *text,
                          struct port_selection *selection)
{
    const char *at = text;
    selection->count = 0;
    do {
        struct fm_label range = take_item(&at);
        if (is_panel_text(range.text)) {
            if (!add_label(cli, to, range.text, selection))
                return false;
        } else if (!add_range(selection, range.text)) {
            return fm_fail(&cli->error, FM_ERROR_INPUT,
                           "'%s' is not a port list: give 3, 1-10, 1,4,8, or 255 for all", text);
        }
    } while (at && *at);
    return true;
}

static bool list_all(struct cli *cli, const struct fm_address *to, struct port_selection *selection)
{
    uint8_t node[FM_SMP_DATA_SIZE];
    uint8_t switch_info[FM_SMP_DATA_SIZE] = {0};
    if (!fm_smp_get_node(cli->context, to, 0, node, &cli->error) ||
        (fm_field_get(node, FM_NODE_INFO_TYPE) == FM_NODE_SWITCH &&
         !fm_smp_get(cli->context, to, FM_ATTR_SWITCH_INFO, 0, switch_info, &cli->error)))
        return false;
    selection->count = 0;
    for (unsigned port = !fm_field_get(switch_info, FM_SWITCH_INFO_ENHANCED_PORT0);
         port <= fm_field_get(node, FM_NODE_INFO_PORT_COUNT) && port <= FM_MAX_PORT; port++)
        selection->ports[selection->count++] = (uint8_t)port;
    return true;
}

static uint8_t default_port(const struct cli *cli, const struct fm_address *to)
{
    if (cli_flag(cli, "all_ports") && (cli->operand_count || cli_flag(cli, "loop_ports")))
        return FM_PMA_ALL_PORTS;
    if (!cli->operand_count)
        return (uint8_t)fm_context_port(cli->context)->number;
    /* An adapter that was given by name has no port 0, and its LID tells which one is meant. */
    const struct fm_port *port = NULL;
    if (cli->fabric)
        fm_fabric_find(cli->fabric, fm_label_format("%u", to->lid).text, &port, NULL);
    return port ? port->number : 0;
}

bool port_selection_settle(struct cli *cli, const struct fm_pma *pma,
                           struct port_selection *selection)
{
    bool all = cli_flag(cli, "all_ports");
    bool loop = cli_flag(cli, "loop_ports");
    if (selection->count && !port_selection_parse(cli, &pma->to, cli->operands[1], selection))
        return false;
    if (!selection->count)
        selection->ports[selection->count++] = default_port(cli, &pma->to);
    selection->summed = all && !loop && selection->count > 1;
    if (selection->count > 1 || selection->ports[0] != FM_PMA_ALL_PORTS ||
        (pma->capabilities & FM_PMA_CAP_ALL_PORTS && !loop))
        return true;
    if (!all && !(pma->capabilities & FM_PMA_CAP_ALL_PORTS))
        return fm_fail(&cli->error, FM_ERROR_INPUT,
                       "the node at %s does not take port 255; give -a to have each port read",
                       fm_address_label(&pma->to).text);
    selection->summed = !loop;
    return list_all(cli, &pma->to, selection);
}
