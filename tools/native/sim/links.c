/* Keeps the hardware in step with the links that ibsim has. */
#include "native/sim/devices.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static void take_down(struct port *port, enum down_reason reason, bool by_peer)
{
    port->linked = false;
    port->link_downs++;
    port->added[LINK_DOWNED]++;
    port->down_reason = (uint8_t)reason;
    /* When the signal is lost, each end blames its own receiver. */
    port->down_by_peer = by_peer && reason != DOWN_LOCK_LOST;
    port->plug.cut = reason == DOWN_LOCK_LOST;
}

static void lose_link(struct port *port, enum down_reason reason)
{
    struct port *peer = hw_port_at(port->peer);
    hw_errors_settle(port);
    hw_errors_settle(peer);
    take_down(port, reason, false);
    if (peer != port)
        take_down(peer, reason, true);
    port->plug.seated = reason != DOWN_UNPLUGGED;
}

static void gain_link(struct port *near, struct port *far)
{
    struct port *ends[] = {near, far};
    if (hw_far_end(near) != far)
        sim_move_cable(near, far);
    /* A guess, which the first PortInfo that anybody reads puts right. */
    uint8_t speed = MIN(near->fastest_enabled, far->fastest_enabled);
    for (size_t i = 0; i < 2; i++) {
        hw_errors_settle(ends[i]);
        ends[i]->trained = (struct fm_rate){.lanes = 4, .speed = MIN(speed, FM_SPEED_HDR)};
        ends[i]->plug.seated = true;
        ends[i]->plug.cut = ends[i]->disabled = false;
    }
    near->linked = far->linked = true;
}

/* A linked port's line in a dump goes on with: [PORT] "ID"[PORT] */
static struct port *peer_in_dump(const char *dump, unsigned number)
{
    struct fm_label start = fm_label_format("\t[%u]\t\"", number);
    const char *id = strstr(dump, start.text);
    if (!id)
        return NULL;
    id += strlen(start.text);
    size_t length = strcspn(id, "\"");
    for (uint32_t i = 0; length < NODE_ID_SIZE && i < hardware->device_count; i++) {
        const struct device *device = &hardware->devices[i];
        if (strncmp(device->id, id, length) == 0 && !device->id[length])
            return hw_port(device, (unsigned)strtoul(id + length + strlen("\"["), NULL, 10));
    }
    return NULL;
}

bool sim_follow_links(struct sim *sim, const struct fm_node *node, enum down_reason reason)
{
    if (!sim_order(sim, "Dump %s", sim_console_name(sim, node, NULL).text))
        return false;
    for (unsigned number = 1; number <= node->port_count; number++) {
        struct port *port = hw_port(sim_device(node), number);
        struct port *peer = peer_in_dump(sim->reply, number);
        if (port->linked && peer != hw_far_end(port))
            lose_link(port, reason);
        if (peer && peer->linked && !port->linked)
            lose_link(peer, reason);
        if (peer && !port->linked)
            gain_link(port, peer);
    }
    return true;
}

bool sim_follow_console(struct sim *sim, const char *line)
{
    /* The agents need the first level of ibsim's log. A user who asks for it gets all of it. */
    if (sim->has_devices && strchr("Vv", line[strspn(line, " \t")]) &&
        strpbrk(line, "0123456789")) {
        hardware->logs_packets = !strstr(sim->reply, "level is 0");
        return hardware->logs_packets || sim_order(sim, "Verbose 1");
    }
    const struct fm_node *node = NULL;
    for (size_t i = 0; (node = fm_fabric_node(sim->fabric, i)); i++)
        if ((*line == '!' || strstr(line, sim_console_name(sim, node, NULL).text)) &&
            !sim_follow_links(sim, node, DOWN_UNPLUGGED))
            return false;
    return true;
}
