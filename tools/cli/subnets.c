/* Telling the user that this host has ports on more than the subnet that was examined. */
#include "cli/cli.h"

#include <private/port_roles.h>
#include <stdlib.h>

enum { LISTED_PORTS = 4 };

static bool is_in(const struct fm_fabric *fabric, uint64_t port_guid)
{
    const struct fm_port *port = fm_fabric_next_port(fabric, NULL);
    while (port && port->guid != port_guid)
        port = fm_fabric_next_port(fabric, port);
    return port != NULL;
}

/* LIDs and subnet prefixes repeat between subnets, so only the map can tell. */
static bool leads_elsewhere(const struct port_role *port, const struct fm_fabric *fabric)
{
    return port->role == FM_ROLE_FABRIC && port->link_up && port->guid &&
           !is_in(fabric, port->guid);
}

static void note(const struct cli *cli, const struct port_roles *roles,
                 const struct fm_fabric *fabric, struct fm_findings *findings)
{
    const struct fm_local_port *own = fm_context_port(cli->context);
    struct fm_label others = {""};
    size_t count = 0;
    for (const struct port_role *port = roles->items; port < roles->items + roles->count; port++)
        if (leads_elsewhere(port, fabric) && count++ < LISTED_PORTS)
            others = fm_label_format("%s%s-C %s -P %u", others.text, count > 1 ? ", " : "",
                                     port->device, port->number);
    if (!count)
        return;
    char text[2 * sizeof others];
    snprintf(text, sizeof text,
             "only the subnet of %s port %u was examined, and %zu other port%s of this host %s not "
             "%s it; to look from there, give %s%s%s",
             own->device, own->number, count, count == 1 ? "" : "s", count == 1 ? "is" : "are",
             fm_fabric_gap_count(fabric) ? "in what could be read of" : "on",
             count == 1 ? "" : "one of ", others.text,
             count > LISTED_PORTS ? ", or another that 'fabricmap local' lists" : "");
    if (findings)
        fm_findings_skip(findings, "other-subnets", "%s", text);
    else if (!*fm_context_options(cli->context)->device)
        cli_warn(cli, "%s", text);
}

/* Such a subnet is healthy, and must not pass for the fabric of a host that has lost its adapters.
 */
static void note_nvlink(const struct cli *cli, struct fm_findings *findings)
{
    const struct fm_local_port *own = fm_context_port(cli->context);
    struct fm_label why = fm_label_format(
        "this host has no port on one, and %s only manages NVLink inside the host", own->device);
    if (findings)
        fm_findings_add_unread(findings, "any InfiniBand fabric: %s", why.text);
    else
        cli_warn(cli, "this is no InfiniBand fabric: %s", why.text);
}

void cli_note_subnets(struct cli *cli, const struct fm_fabric *fabric, struct fm_findings *findings)
{
    struct port_roles roles;
    if (!cli->context || !fabric || cli->command->classic || !port_roles_read("/sys", &roles))
        return;
    cli->has_noted_subnets = true;
    const struct fm_local_port *own = fm_context_port(cli->context);
    if (!*fm_context_options(cli->context)->device &&
        port_roles_find(&roles, own->device, own->number)->role == FM_ROLE_NVLINK)
        note_nvlink(cli, findings);
    note(cli, &roles, fabric, findings);
    free(roles.items);
}
