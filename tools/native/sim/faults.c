/* Actions that plant a fault and leave the links as they are. */
#include "native/sim/devices.h"

#include <inttypes.h>
#include <string.h>

#define EXTENDED "PortCountersExtended."

enum { ALL_LOST = 100 };

static bool set_in_ibsim(struct sim *sim, const struct fm_port *port, const char *name,
                         uint64_t value)
{
    if (!sim_ask(sim, "PerformanceSet %s %s%s=%" PRIu64,
                 sim_console_name(sim, port->node, port).text,
                 strchr(name, '.') ? "" : "PortCounters.", name, value))
        return false;
    return strstr(sim->reply, " has been set to ") ||
           fm_fail(sim->error, FM_ERROR_INPUT,
                   "ibsim has no counter '%s'; give a name that perfquery prints, such as "
                   "SymbolErrorCounter or PortCountersExtended.PortXmitData",
                   name);
}

/* An error counter is one, whichever attribute shows it. COUNTERS if this is none. */
static enum counter find_counter(const char *name)
{
    const char *dot = strchr(name, '.');
    enum counter counter = 0;
    while (counter < COUNTERS &&
           strcasecmp(hw_counter_fields[counter].name, dot ? dot + 1 : name) != 0)
        counter++;
    return counter;
}

static bool set_counter(struct sim *sim, const struct fm_port *port, const char *setting)
{
    const char *equals = strchr(setting, '=');
    uint64_t value = 0;
    if (!equals || equals == setting)
        return cli_misuse(sim->cli, "'%s' sets no counter: give one like SymbolErrorCounter=9",
                          setting);
    struct fm_label name = fm_label_format("%.*s", (int)(equals - setting), setting);
    if (!cli_parse_number(sim->cli, "a count", equals + 1, 0, UINT64_MAX, &value))
        return false;
    enum counter counter = sim->has_devices ? find_counter(name.text) : COUNTERS;
    if (counter == COUNTERS)
        return set_in_ibsim(sim, port, name.text, value);
    hw_counter_set(sim_hardware_port(port), counter, value);
    return counter >= IBSIM_COUNTERS || set_in_ibsim(sim, port, hw_counter_fields[counter].name, 0);
}

bool sim_set_counter(struct sim *sim, char *const *operands, int count)
{
    (void)count;
    const struct fm_port *port = sim_take_port(sim, &operands);
    bool ok = port && (*operands || set_counter(sim, port, operands[-1]));
    for (; ok && *operands; operands++)
        ok = set_counter(sim, port, *operands);
    return ok;
}

bool sim_zero_counters(struct sim *sim, const struct fm_port *port)
{
    static const char *const traffic[] = {"XmitData", "RcvData", "XmitPkts", "RcvPkts"};
    static const char *const casts[] = {"UnicastXmitPkts", "UnicastRcvPkts", "MultiCastXmitPkts",
                                        "MultiCastRcvPkts"};
    struct port *own = sim_hardware_port(port);
    hw_errors_clear(own);
    memset(own->added, 0, sizeof own->added);
    own->link_downs = 0;
    own->down_reason = DOWN_NEVER;
    bool ok = true;
    for (enum counter counter = 0; ok && counter < IBSIM_COUNTERS; counter++)
        ok = set_in_ibsim(sim, port, hw_counter_fields[counter].name, 0);
    for (size_t i = 0; ok && i < sizeof traffic / sizeof *traffic; i++)
        ok = set_in_ibsim(sim, port, fm_label_format("Port%s", traffic[i]).text, 0) &&
             set_in_ibsim(sim, port, fm_label_format(EXTENDED "Port%s", traffic[i]).text, 0) &&
             set_in_ibsim(sim, port, fm_label_format(EXTENDED "Port%s", casts[i]).text, 0);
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
