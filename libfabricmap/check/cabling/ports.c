/* Finds the ports that a plan's labels mean, once their nodes are known. */
#include "check/cabling/wiring.h"

#include <string.h>

/* The ways to take a switch's labels; a set of these is a reading. */
enum {
    NUMBERS_ARE_LABELS = 1 << 0, /* on a split switch, "3" is the panel's 3 and not port 3 */
    SLOT_COMES_FIRST = 1 << 1,   /* "1/21" is port 21 of the only slot */
    CAGES_HOLD_ONE = 1 << 2,     /* "19/1" is port 19 */
    READINGS = 1 << 3,
};

static const struct fm_port *switch_port(const struct fm_node *node, const struct end *end,
                                         unsigned reading)
{
    struct panel_label label = end->numbers;
    if (reading & SLOT_COMES_FIRST && label.depth > 1)
        memmove(label.parts, label.parts + 1, --label.depth);
    if (reading & CAGES_HOLD_ONE && label.depth > 1)
        label.depth--;
    bool logical = label.depth == 1 &&
                   (end->cable->planned->source->logical || !(reading & NUMBERS_ARE_LABELS));
    unsigned number = logical ? label.parts[0] : panel_to_port(node, label);
    return number ? fm_node_port(node, number) : NULL;
}

static const struct fm_port *adapter_port(const struct fm_node *node, const struct end *end)
{
    const struct plan_end *planned = end->planned;
    if (end->label && end->unit->basis != BASIS_POSITION)
        return NULL;
    if (end->unit->only_port)
        return fm_node_port(node, end->unit->only_port);
    /* Beside a GUID and a bare host name, the number counts adapters, and the GUID has done so. */
    bool counts_adapters = planned->guid && node->port_count == 1 && !planned->identity &&
                           !device_in_name(end->unit->name);
    if (planned->port.depth && !counts_adapters)
        return planned->port.depth == 1 ? fm_node_port(node, planned->port.parts[0]) : NULL;
    /* A device alone means its first port that is cabled. */
    FOR_EACH_PORT_OF (port, node)
        if (port->peer)
            return port;
    return fm_node_port(node, 1);
}

/* Counts the ends whose link leads to the planned node, or may. */
static size_t support_for(const struct unit *unit, unsigned reading)
{
    size_t support = 0;
    for (const struct end *end = unit->ends; end; end = end->next_in_unit) {
        const struct fm_port *port = switch_port(unit->node, end, reading);
        if (port && port->peer)
            support += !end->far->node || port->peer->node == end->far->node;
    }
    return support;
}

static bool has_panel_labels(const struct fm_node *node)
{
    return node->port_count && panel_of_port(fm_node_port(node, 1)).depth;
}

/* The labels mostly show how they are meant. Another reading must fit the fabric better. */
static unsigned best_reading(struct unit *unit)
{
    bool has_halves = false;
    bool has_slot = false;
    bool all_in_slot = true;
    bool all_first = true;
    for (const struct end *end = unit->ends; end; end = end->next_in_unit) {
        struct panel_label label = end->numbers;
        if (label.depth < 2)
            continue;
        has_halves = true;
        has_slot |= !panel_to_port(unit->node, label);
        all_in_slot &= label.parts[0] == 1;
        all_first &= label.parts[label.depth - 1] == 1;
    }
    bool split = switch_is_split(unit->node);
    unsigned possible =
        (split ? NUMBERS_ARE_LABELS : 0) | (has_halves && all_in_slot ? SLOT_COMES_FIRST : 0) |
        (has_halves && all_first && !has_panel_labels(unit->node) ? CAGES_HOLD_ONE : 0);
    unsigned best =
        possible & ((has_halves ? NUMBERS_ARE_LABELS : 0) | (has_slot ? SLOT_COMES_FIRST : 0));
    if (has_slot && !all_in_slot)
        best |= possible & CAGES_HOLD_ONE;
    for (unsigned reading = 0; reading < READINGS; reading++)
        if (reading != best && !(reading & ~possible) &&
            support_for(unit, reading) > support_for(unit, best))
            best = reading;
    unit->numbers_are_labels = best & NUMBERS_ARE_LABELS && !has_halves;
    return best;
}

static void find_ports(struct unit *unit)
{
    const struct fm_node *node = unit->node;
    bool on_switch = node && is_switch(node);
    unsigned reading = on_switch ? best_reading(unit) : 0;
    for (struct end *end = unit->ends; end; end = end->next_in_unit) {
        end->node = node;
        if (on_switch)
            end->port = switch_port(node, end, reading);
        else
            end->port = node ? adapter_port(node, end) : NULL;
    }
}

void wiring_place(struct wiring *wiring, struct unit *unit, const struct fm_node *node,
                  enum basis basis)
{
    if (unit->node && state_of(wiring, unit->node)->unit == unit)
        state_of(wiring, unit->node)->unit = NULL;
    if (node && (!state_of(wiring, node)->unit || basis == BASIS_POSITION))
        state_of(wiring, node)->unit = unit;
    unit->node = node;
    unit->basis = node ? basis : BASIS_NONE;
    find_ports(unit);
}

void wiring_read_labels(struct wiring *wiring)
{
    FOR_EACH_UNIT (unit, wiring)
        if (unit->node && is_switch(unit->node))
            find_ports(unit);
}
