/* Actions that take links down and bring them up. */
#include "native/sim/devices.h"

static const struct fm_port *find_end(struct sim *sim, const char *node_text, const char *port_text)
{
    const struct fm_node *node = sim_find_node(sim, node_text);
    return node ? sim_find_port(sim, node, port_text) : NULL;
}

static struct fm_label name_of(const struct sim *sim, const struct fm_port *port)
{
    return sim_console_name(sim, port->node, port);
}

static bool expect_no_link(struct sim *sim, const struct fm_port *port)
{
    return !sim_hardware_port(port)->linked ||
           fm_fail(sim->error, FM_ERROR_INPUT, "%s already has a cable; unplug that first",
                   fm_port_label(port).text);
}

/* Takes down the link, if there is one. */
static bool unlink_port(struct sim *sim, const struct fm_port *port, enum down_reason reason)
{
    return !sim_hardware_port(port)->linked ||
           (sim_order(sim, "Unlink %s", name_of(sim, port).text) &&
            sim_follow_links(sim, port->node, reason));
}

/* ibsim forgets IsSM when an adapter's link comes up. */
static bool sweep_new_links(struct sim *sim, const struct fm_node *node)
{
    if (!sim_follow_links(sim, node, DOWN_UNPLUGGED) || !sim_read_sm_logs(sim))
        return false;
    for (const struct sm *sm = sim->sms; sm < sim->sms + sim->sm_count; sm++)
        if (sm->state != SM_STOPPED && sm->node->type != FM_NODE_SWITCH &&
            !sim_advertise_sm(sim, sm->node, true))
            return false;
    return sim_sweep(sim);
}

/* The other end stays in its cage. */
bool sim_unplug(struct sim *sim, char *const *operands, int count)
{
    const struct fm_node *node = sim_find_node(sim, operands[0]);
    const struct fm_port *port = node && count > 1 ? sim_find_port(sim, node, operands[1]) : NULL;
    if (!node || (count > 1 && !port))
        return false;
    if (port && !sim_hardware_port(port)->plug.seated)
        return fm_fail(sim->error, FM_ERROR_INPUT, "%s has no cable to unplug",
                       fm_port_label(port).text);
    if (!(port ? unlink_port(sim, port, DOWN_UNPLUGGED)
               : sim_order(sim, "Unlink %s", sim_console_name(sim, node, NULL).text) &&
                     sim_follow_links(sim, node, DOWN_UNPLUGGED)))
        return false;
    for (unsigned number = 1; number <= node->port_count; number++)
        if (!port || port->number == number)
            hw_port(sim_device(node), number)->plug.seated = false;
    return sim_sweep(sim);
}

bool sim_cut(struct sim *sim, char *const *operands, int count)
{
    const struct fm_port *port = find_end(sim, operands[0], count > 1 ? operands[1] : NULL);
    if (port && !sim_hardware_port(port)->linked)
        return fm_fail(sim->error, FM_ERROR_INPUT, "%s has no link to cut",
                       fm_port_label(port).text);
    return port && unlink_port(sim, port, DOWN_LOCK_LOST) && sim_sweep(sim);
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
    return expect_no_link(sim, near) && expect_no_link(sim, far) &&
           sim_order(sim, "Link %s %s", name_of(sim, near).text, name_of(sim, far).text);
}

static bool plug_back(struct sim *sim, const struct fm_port *port)
{
    if (!expect_no_link(sim, port) || !sim_ask(sim, "ReLink %s", name_of(sim, port).text))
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
               sweep_new_links(sim, node);
    }
    const struct fm_port *near = find_end(sim, operands[0], operands[1]);
    if (count == 2)
        return near && plug_back(sim, near) && sweep_new_links(sim, near->node);
    const struct fm_port *far = near ? find_end(sim, operands[2], operands[3]) : NULL;
    return far && join(sim, near, far) && sweep_new_links(sim, near->node);
}

/* On its own, ibsim leaves the link of a disabled port Active. So the cable comes out as well. */
static bool take_down(struct sim *sim, const struct fm_port *port, enum fm_physical_state state)
{
    if (port->node->type != FM_NODE_SWITCH && port->number != 1)
        return fm_fail(sim->error, FM_ERROR_INPUT,
                       "ibsim can disable and enable only port 1 of an adapter; use the switch's "
                       "end of the cable");
    return unlink_port(sim, port, DOWN_BY_COMMAND) && sim_set_physical_state(sim, port, state);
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
           sim_ask(sim, "ReLink %s", name_of(sim, port).text) && sweep_new_links(sim, port->node);
}

bool sim_replace_cable(struct sim *sim, char *const *operands, int count)
{
    const struct fm_port *port = find_end(sim, operands[0], count > 1 ? operands[1] : NULL);
    struct port *end = port ? sim_hardware_port(port) : NULL;
    if (port && !hw_far_end(end))
        return fm_fail(sim->error, FM_ERROR_INPUT, "%s has no cable to replace",
                       fm_port_label(port).text);
    if (!port || !unlink_port(sim, port, DOWN_UNPLUGGED))
        return false;
    sim_renew_cable(end, end->plug.piece.kind);
    hw_errors_clear(end);
    hw_errors_clear(hw_far_end(end));
    return plug_back(sim, port) && sweep_new_links(sim, port->node);
}

bool sim_restart(struct sim *sim, char *const *operands, int count)
{
    (void)count;
    const struct fm_node *node = sim_find_node(sim, operands[0]);
    if (!node)
        return false;
    struct device *device = sim_device(node);
    bool was_linked[FM_MAX_PORT + 1] = {0};
    for (unsigned number = 1; number <= node->port_count; number++)
        was_linked[number] = hw_port(device, number)->linked;
    bool ok = sim_order(sim, "Unlink %s", sim_console_name(sim, node, NULL).text) &&
              sim_follow_links(sim, node, DOWN_BY_RESET) && sim_sweep(sim);
    device->booted_at = hw_now();
    device->semaphore = false;
    /* Only an enhanced port 0 has counters. */
    for (unsigned number = node->enhanced_port0 != 1; ok && number <= node->port_count; number++)
        ok = sim_zero_counters(sim, fm_node_port(node, number));
    for (unsigned number = 1; ok && number <= node->port_count; number++)
        ok = !was_linked[number] ||
             sim_ask(sim, "ReLink %s", name_of(sim, fm_node_port(node, number)).text);
    return ok && sweep_new_links(sim, node);
}
