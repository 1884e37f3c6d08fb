/* From what a user calls a node or port to what ibsim calls it, and the GUIDs that nodes show. */
#include "native/sim/sim.h"

#include <inttypes.h>
#include <private/panel.h>
#include <stdlib.h>
#include <string.h>

/* The subnet manager may have given out LIDs that the file does not have. */
static const struct fm_node *find_by_live_lid(struct sim *sim, uint64_t lid)
{
    if (!sim->ibsim.pid || lid > FM_MAX_UNICAST_LID ||
        !sim_ask(sim, "Route %" PRIu64 " %" PRIu64, lid, lid))
        return NULL;
    for (size_t i = 0; i < fm_fabric_node_count(sim->fabric); i++) {
        const struct fm_node *node = fm_fabric_node(sim->fabric, i);
        struct fm_label start =
            fm_label_format("From node %s", sim_console_name(sim, node, NULL).text);
        if (strncmp(sim->reply, start.text, strlen(start.text)) == 0)
            return node;
    }
    return NULL;
}

/* GUIDs that ibsim made up, or that an action set. */
static const struct fm_node *find_by_live_guid(const struct sim *sim, uint64_t guid)
{
    for (size_t i = 0; i < fm_fabric_node_count(sim->fabric); i++) {
        const struct fm_node *node = fm_fabric_node(sim->fabric, i);
        unsigned port_guids = node->type == FM_NODE_SWITCH ? 0 : node->port_count;
        if (guid - sim->identities[i].shown_guid <= port_guids)
            return node;
    }
    return NULL;
}

static bool file_has_guid(const struct sim *sim, uint64_t guid)
{
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(sim->fabric, port));)
        if (port->guid == guid || port->node->guid == guid)
            return true;
    return false;
}

const struct fm_node *sim_find_node(struct sim *sim, const char *text)
{
    const struct fm_node *node = NULL;
    uint64_t number = 0;
    if (fm_number_parse(text, 10, 1, UINT64_MAX, &number) && !file_has_guid(sim, number)) {
        node = find_by_live_lid(sim, number);
        if (!node && number > UINT16_MAX)
            node = find_by_live_guid(sim, number);
    }
    return node ? node : fm_fabric_find(sim->fabric, text, NULL, sim->error);
}

const struct fm_port *sim_find_port(struct sim *sim, const struct fm_node *node, const char *text)
{
    unsigned number = 1;
    if (text ? port_number_parse(node, text, 1, &number, sim->error) : node->port_count == 1)
        return fm_node_port(node, number);
    if (!text)
        fm_fail(sim->error, FM_ERROR_INPUT, "%s has %u ports: say which, after its name",
                node->name, node->port_count);
    return NULL;
}

struct fm_label sim_console_name(const struct sim *sim, const struct fm_node *node,
                                 const struct fm_port *port)
{
    const char *id = fm_ibsim_id(sim->plan, node);
    return port ? fm_label_format("\"%s\"[%u]", id, port->number) : fm_label_format("\"%s\"", id);
}

bool sim_load_identities(struct sim *sim)
{
    size_t count = fm_fabric_node_count(sim->fabric);
    sim->identities = calloc(count, sizeof *sim->identities);
    if (!sim->identities)
        return fm_fail_memory(sim->error);
    for (size_t i = 0; i < count; i++) {
        const struct fm_node *node = fm_fabric_node(sim->fabric, i);
        uint64_t unique = fm_ibsim_unique_guid(sim->plan, node);
        sim->identities[i] = (struct identity){unique, node->guid ? node->guid : unique};
    }
    return true;
}

bool sim_set_router_lids(struct sim *sim)
{
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(sim->fabric, port));)
        if (port->node->type == FM_NODE_ROUTER && port->lid > 0 &&
            !sim_order(sim, "Baselid %s %d %d", sim_console_name(sim, port->node, port).text,
                       port->lid, port->lmc))
            return false;
    return true;
}

bool sim_show_repeated_guids(struct sim *sim, bool shown)
{
    for (size_t i = 0; i < fm_fabric_node_count(sim->fabric); i++) {
        const struct identity *identity = &sim->identities[i];
        if (identity->shown_guid != identity->unique_guid &&
            !sim_order(sim, "Guid %s 0x%" PRIx64,
                       sim_console_name(sim, fm_fabric_node(sim->fabric, i), NULL).text,
                       shown ? identity->shown_guid : identity->unique_guid))
            return false;
    }
    return true;
}
