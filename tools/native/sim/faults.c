/* Actions that plant a fault and leave the links as they are. */
#include "native/sim/sim.h"

#include <inttypes.h>
#include <string.h>

enum { ALL_LOST = 100 };

static bool set_counter(struct sim *sim, const struct fm_port *port, const char *setting)
{
    const char *equals = strchr(setting, '=');
    uint64_t value = 0;
    if (!equals || equals == setting)
        return cli_misuse(sim->cli, "'%s' sets no counter: give one like SymbolErrorCounter=9",
                          setting);
    int length = (int)(equals - setting);
    if (!cli_parse_number(sim->cli, "a count", equals + 1, 0, UINT64_MAX, &value) ||
        !sim_ask(sim, "PerformanceSet %s %s%.*s=%" PRIu64,
                 sim_console_name(sim, port->node, port).text,
                 memchr(setting, '.', length) ? "" : "PortCounters.", length, setting, value))
        return false;
    return strstr(sim->reply, " has been set to ") ||
           fm_fail(sim->error, FM_ERROR_INPUT,
                   "ibsim has no counter '%.*s'; give a name that perfquery prints, such as "
                   "SymbolErrorCounter or PortCountersExtended.PortXmitData",
                   length, setting);
}

bool sim_set_counter(struct sim *sim, char *const *operands, int count)
{
    bool has_port = count > 2 && !strchr(operands[1], '=');
    const struct fm_node *node = sim_find_node(sim, operands[0]);
    const struct fm_port *port =
        node ? sim_find_port(sim, node, has_port ? operands[1] : NULL) : NULL;
    bool ok = port != NULL;
    for (int i = 1 + has_port; ok && i < count; i++)
        ok = set_counter(sim, port, operands[i]);
    return ok;
}

/* The operands are NODE [PORT]. */
static bool set_loss(struct sim *sim, char *const *operands, int count, uint64_t percent)
{
    const struct fm_node *node = sim_find_node(sim, operands[0]);
    const struct fm_port *port = node && count > 1 ? sim_find_port(sim, node, operands[1]) : NULL;
    return node && (port || count == 1) &&
           sim_order(sim, "Error %s %" PRIu64, sim_console_name(sim, node, port).text, percent);
}

bool sim_lossy(struct sim *sim, char *const *operands, int count)
{
    uint64_t percent = 0;
    return cli_parse_number(sim->cli, "a percentage", operands[count - 1], 0, ALL_LOST, &percent) &&
           set_loss(sim, operands, count - 1, percent);
}

bool sim_silent(struct sim *sim, char *const *operands, int count)
{
    return set_loss(sim, operands, count, ALL_LOST);
}

bool sim_heal(struct sim *sim, char *const *operands, int count)
{
    return set_loss(sim, operands, count, 0) && sim_sweep(sim);
}

/* Whether another node has this GUID, or one so near that their port GUIDs could meet. */
static bool is_taken(const struct sim *sim, const struct fm_node *node, uint64_t guid)
{
    for (size_t i = 0; i < fm_fabric_node_count(sim->fabric); i++) {
        uint64_t other = sim->identities[i].unique_guid;
        if (i != node->index && (guid - other <= fm_fabric_node(sim->fabric, i)->port_count ||
                                 other - guid <= node->port_count))
            return true;
    }
    return false;
}

bool sim_set_guid(struct sim *sim, char *const *operands, int count)
{
    uint64_t guid = 0;
    const struct fm_node *node = sim_find_node(sim, operands[0]);
    if (!node || !cli_parse_number(sim->cli, "a GUID", operands[count - 1], 1, UINT64_MAX, &guid))
        return false;
    struct identity *identity = &sim->identities[node->index];
    identity->shown_guid = guid;
    if (!is_taken(sim, node, guid))
        identity->unique_guid = guid;
    return sim_order(sim, "Guid %s 0x%" PRIx64, sim_console_name(sim, node, NULL).text, guid);
}

bool sim_set_lid(struct sim *sim, char *const *operands, int count)
{
    uint64_t lid = 0;
    const struct fm_node *node = sim_find_node(sim, operands[0]);
    if (!node || !cli_parse_number(sim->cli, "a LID", operands[count - 1], 0, UINT16_MAX, &lid))
        return false;
    if (node->type == FM_NODE_SWITCH && count > 2)
        return cli_misuse(sim->cli, "%s is a switch and has one LID: leave out the port",
                          node->name);
    const struct fm_port *port = node->type == FM_NODE_SWITCH
                                     ? fm_node_port(node, 0)
                                     : sim_find_port(sim, node, count > 2 ? operands[1] : NULL);
    /* ibsim refuses 0, but PortInfo has room for only the lower 16 bits. */
    return port && sim_order(sim, "Baselid %s %" PRIu64, sim_console_name(sim, node, port).text,
                             lid ? lid : UINT16_MAX + 1);
}
