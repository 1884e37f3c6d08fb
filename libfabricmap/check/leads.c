/* What a switch's port led to, when its link is down or its far end is silent. */
#include "check/kin.h"
#include "check/rules/period.h"
#include "model/hardware.h"

#include <fabricmap/attribute.h>

#include <stdlib.h>

enum { LIFETIMES = 32 };

enum setting { SET_FOR_NOTHING, SET_FOR_HOST, SET_FOR_SWITCH };

/*
 * An SM lets packets wait less long at a port that faces a host, and the port keeps that setting
 * when its link goes down. These are the ports with each lifetime, by what they are used for.
 */
struct lifetimes {
    size_t ports[LIFETIMES][SET_FOR_SWITCH + 1];
};

static int lifetime_of(const struct fm_port *port)
{
    const uint8_t *info = fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL);
    return info ? (int)fm_field_get(info, FM_PORT_INFO_HOQ_LIFE) : FM_UNKNOWN;
}

static void learn_lifetime(const struct check *check, struct lifetimes *lifetimes,
                           const struct fm_port *port)
{
    int lifetime = lifetime_of(port);
    enum lead lead = lead_of(check, port);
    bool is_spare = is_marked(check, port, MARK_VACANT) && !is_marked(check, port, MARK_USED);
    if (lifetime >= 0 && lead)
        lifetimes->ports[lifetime][lead == LEADS_TO_HOST ? SET_FOR_HOST : SET_FOR_SWITCH]++;
    else if (lifetime >= 0 && is_spare && fm_port_counter(port, FM_COUNTER_LINK_DOWNED).bits)
        lifetimes->ports[lifetime][SET_FOR_NOTHING]++;
}

static enum setting setting_of(const struct lifetimes *lifetimes, const struct fm_port *port)
{
    int lifetime = lifetime_of(port);
    if (lifetime < 0)
        return SET_FOR_NOTHING;
    size_t spare = 0;
    size_t to_switches = 0;
    size_t to_hosts = 0;
    for (size_t i = 0; i < LIFETIMES; i++) {
        spare += lifetimes->ports[i][SET_FOR_NOTHING];
        to_hosts += lifetimes->ports[i][SET_FOR_HOST];
        to_switches += lifetimes->ports[i][SET_FOR_SWITCH];
    }
    const size_t *ports = lifetimes->ports[lifetime];
    if (2 * ports[SET_FOR_NOTHING] > spare || !lifetime || !to_hosts)
        return SET_FOR_NOTHING;
    if (ports[SET_FOR_HOST])
        return ports[SET_FOR_SWITCH] || !to_switches ? SET_FOR_NOTHING : SET_FOR_HOST;
    return ports[SET_FOR_SWITCH] || !to_switches ? SET_FOR_SWITCH : SET_FOR_NOTHING;
}

const struct fm_port *next_link(const struct check *check, const struct fm_port *port, int step)
{
    do
        port = fm_node_port(port->node, port->number + step);
    while (port && !(port->peer && lead_of(check, port)));
    return port;
}

/* Leaves mostly have their hosts in one half of their ports, and their uplinks in the other. */
static enum lead lead_in_same_half(const struct check *check, const struct fm_port *port)
{
    int half = port->node->port_count / 2;
    const struct fm_port *nearest = NULL;
    for (int step = -1; step <= 1; step += 2) {
        const struct fm_port *other = next_link(check, port, step);
        if (other && (other->number > half) == (port->number > half) &&
            (!nearest || abs(other->number - port->number) < port->number - nearest->number))
            nearest = other;
    }
    return lead_of(check, nearest);
}

static enum lead lead_of_twins(const struct check *check, const struct fm_port *port)
{
    const struct node_facts *facts = facts_of(check, port->node);
    const struct kin *kins[] = {facts->down.kin, facts->up.kin, facts->kin};
    enum lead lead = LEADS_NOWHERE;
    for (size_t i = 0; !lead && i < COUNT_OF(kins); i++)
        lead = usual_lead(kins[i], port->number);
    return lead;
}

/* For a port that is known to lead to a switch. */
static enum lead direction_of(const struct check *check, const struct fm_port *port)
{
    const struct node_facts *facts = facts_of(check, port->node);
    enum lead near = lead_in_same_half(check, port);
    if (near && near != LEADS_TO_HOST)
        return near;
    if (facts->up.links)
        return facts->hosts && !facts->down.links ? LEADS_UP : LEADS_DOWN;
    return facts->down.links ? LEADS_UP : LEADS_ACROSS;
}

static enum lead guess(const struct check *check, const struct lifetimes *lifetimes,
                       const struct fm_port *port)
{
    const struct fm_port *former = former_peer(check->period, port);
    if (former)
        return lead_of(&check->period->before, former->peer);
    bool is_silent = is_marked(check, port, MARK_SILENT);
    enum setting setting = setting_of(lifetimes, port);
    if (setting == SET_FOR_HOST)
        return LEADS_TO_HOST;
    /* An SM that cannot see the far end may take it for a switch. */
    bool to_switch = setting == SET_FOR_SWITCH && !is_silent;
    enum lead lead = lead_of_twins(check, port);
    if (lead)
        return lead;
    lead = lead_of(check, next_link(check, port, -1));
    if (lead && lead == lead_of(check, next_link(check, port, 1)) &&
        !(to_switch && lead == LEADS_TO_HOST))
        return lead;
    const struct node_facts *facts = facts_of(check, port->node);
    lead = lead_in_same_half(check, port);
    /* A spine that every leaf reaches by the same port leaves no example of that port. */
    to_switch |= (lead && lead != LEADS_TO_HOST) || (!facts->hosts && facts->down.links) ||
                 (!lead && facts->kin->habits[port->number].silent > 1);
    return to_switch ? direction_of(check, port) : LEADS_TO_HOST;
}

/* With a baseline that the user chose, what a port counted before it is settled. */
static bool was_used(const struct check *check, const struct fm_port *port)
{
    if (former_peer(check->period, port))
        return true;
    FOR_EACH_COUNTER (counter)
        if (fm_port_counter(port, counter).value && (check->options.baseline_is_first_reading ||
                                                     amount_of(check->period, port, counter).value))
            return true;
    return false;
}

static bool is_down(const struct check *check, const struct fm_port *port)
{
    bool is_live = fm_fabric_parts(check->fabric) & FM_PART_PORT_INFO;
    return is_switch(port->node) && port->number && !port->peer && !fm_port_is_up(port) &&
           (port->physical_state || !is_live) && !is_aggregation_port(port);
}

void leads_guess(struct check *check)
{
    kin_find(check);
    if (check->out_of_memory)
        return;
    struct lifetimes lifetimes = {0};
    FOR_EACH_PORT (port, check->fabric) {
        if (is_down(check, port) && port->physical_state != FM_PHYSICAL_DISABLED)
            mark_port(check, port, MARK_VACANT);
        if (is_down(check, port) && was_used(check, port))
            mark_port(check, port, MARK_USED);
        learn_lifetime(check, &lifetimes, port);
    }
    FOR_EACH_PORT (port, check->fabric) {
        if (!is_switch(port->node) || !port->number || port->peer || is_aggregation_port(port))
            continue;
        enum lead lead = guess(check, &lifetimes, port);
        facts_at(check, port)->lead = (uint8_t)lead;
        if (lead != LEADS_TO_HOST && is_marked(check, port, MARK_SILENT))
            mark_port(check, port, MARK_SILENT_SWITCH);
    }
}
