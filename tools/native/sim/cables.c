/* Actions that take links down and bring them up. */
#include "native/sim/sim.h"

static const struct fm_port *find_end(struct sim *sim, const char *node_text, const char *port_text)
{
    const struct fm_node *node = sim_find_node(sim, node_text);
    return node ? sim_find_port(sim, node, port_text) : NULL;
}

static struct fm_label name_of(const struct sim *sim, const struct fm_port *port)
{
    return sim_console_name(sim, port->node, port);
}

static bool expect_cable(struct sim *sim, const struct fm_port *port, bool expected)
{
    bool cabled = false;
    return sim_has_cable(sim, port, &cabled) &&
           (cabled == expected ||
            fm_fail(sim->error, FM_ERROR_INPUT, "%s %s", fm_port_label(port).text,
                    cabled ? "already has a cable; unplug that first" : "has no cable to unplug"));
}

/* ibsim forgets IsSM when an adapter's link comes up. */
static bool sweep_new_links(struct sim *sim)
{
    if (!sim_read_sm_logs(sim))
        return false;
    for (const struct sm *sm = sim->sms; sm < sim->sms + sim->sm_count; sm++)
        if (sm->state != SM_STOPPED && sm->node->type != FM_NODE_SWITCH &&
            !sim_advertise_sm(sim, sm->node, true))
            return false;
    return sim_sweep(sim);
}

bool sim_unplug(struct sim *sim, char *const *operands, int count)
{
    const struct fm_node *node = sim_find_node(sim, operands[0]);
    const struct fm_port *port = node && count > 1 ? sim_find_port(sim, node, operands[1]) : NULL;
    return node && (count == 1 || (port && expect_cable(sim, port, true))) &&
           sim_order(sim, "Unlink %s", sim_console_name(sim, node, port).text) && sim_sweep(sim);
}

/* Bit n is set if n lanes are enabled, which follows from the port's link in the file. */
static unsigned enabled_widths(const struct fm_port *port)
{
    const unsigned up_to_4x = 1U << 1 | 1U << 4;
    if (!port->peer)
        return up_to_4x | 1U << 2;
    unsigned lanes = fm_link_rate(port).lanes;
    return lanes == 1 || lanes == 2 || lanes == 8 ? 1U << lanes : up_to_4x;
}

static bool join(struct sim *sim, const struct fm_port *near, const struct fm_port *far)
{
    if (near == far)
        return fm_fail(sim->error, FM_ERROR_INPUT, "a cable needs two different ports");
    /* ibsim would abort. */
    if (!(enabled_widths(near) & enabled_widths(far)))
        return fm_fail(sim->error, FM_ERROR_INPUT,
                       "%s and %s have no link width in common; choose another port",
                       fm_port_label(near).text, fm_port_label(far).text);
    return expect_cable(sim, near, false) && expect_cable(sim, far, false) &&
           sim_order(sim, "Link %s %s", name_of(sim, near).text, name_of(sim, far).text);
}

static bool plug_back(struct sim *sim, const struct fm_port *port)
{
    if (!expect_cable(sim, port, false) || !sim_ask(sim, "ReLink %s", name_of(sim, port).text))
        return false;
    return !*sim->reply ||
           fm_fail(sim->error, FM_ERROR_INPUT,
                   "%s has no cable to put back, or its far port is taken; name both ends",
                   fm_port_label(port).text);
}

bool sim_plug(struct sim *sim, char *const *operands, int count)
{
    if (count == 1) {
        const struct fm_node *node = sim_find_node(sim, operands[0]);
        return node && sim_order(sim, "ReLink %s", sim_console_name(sim, node, NULL).text) &&
               sweep_new_links(sim);
    }
    const struct fm_port *near = find_end(sim, operands[0], operands[1]);
    if (count == 2)
        return near && plug_back(sim, near) && sweep_new_links(sim);
    const struct fm_port *far = near ? find_end(sim, operands[2], operands[3]) : NULL;
    return far && join(sim, near, far) && sweep_new_links(sim);
}

/* On its own, ibsim leaves the link of a disabled port Active. So the cable comes out as well. */
static bool take_down(struct sim *sim, const struct fm_port *port, enum fm_physical_state state)
{
    if (port->node->type != FM_NODE_SWITCH && port->number != 1)
        return fm_fail(sim->error, FM_ERROR_INPUT,
                       "ibsim can disable and enable only port 1 of an adapter; use the switch's "
                       "end of the cable");
    return sim_ask(sim, "Unlink %s", name_of(sim, port).text) &&
           sim_set_physical_state(sim, port, state);
}

bool sim_disable(struct sim *sim, char *const *operands, int count)
{
    const struct fm_port *port = find_end(sim, operands[0], count > 1 ? operands[1] : NULL);
    return port && take_down(sim, port, FM_PHYSICAL_DISABLED) && sim_sweep(sim);
}

bool sim_enable(struct sim *sim, char *const *operands, int count)
{
    const struct fm_port *port = find_end(sim, operands[0], count > 1 ? operands[1] : NULL);
    return port && take_down(sim, port, FM_PHYSICAL_POLLING) &&
           sim_ask(sim, "ReLink %s", name_of(sim, port).text) && sweep_new_links(sim);
}
