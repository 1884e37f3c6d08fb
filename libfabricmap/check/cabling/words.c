#include "check/cabling/words.h"

#include <string.h>

const struct unit *inferred_unit(const struct wiring *wiring, const struct fm_node *node)
{
    const struct unit *unit = state_of(wiring, node)->unit;
    return unit && unit->basis == BASIS_POSITION ? unit : NULL;
}

/* The end for which one adapter of a host was placed. */
static const struct end *end_on(const struct wiring *wiring, const struct fm_node *node)
{
    for (unsigned number = 1; number <= node->port_count; number++)
        if (state_of(wiring, node)->sockets[number].ends)
            return state_of(wiring, node)->sockets[number].ends;
    return NULL;
}

struct fm_label node_words(const struct wiring *wiring, const struct fm_node *node)
{
    struct fm_label distinct = fm_node_label(node);
    if (strcmp(distinct.text, node->name) != 0)
        return distinct;
    struct fm_label name = is_switch(node) ? fm_node_host(node) : fm_label_format("%s", node->name);
    const struct namesakes *group = nodes_named(&wiring->index, node->name);
    uint64_t guid = node->guid ? node->guid : fm_node_port(node, 1)->guid;
    if (!guid || !node->description ||
        (group && group->count == 1 && !fm_node_has_factory_name(node)))
        return name;
    return fm_label_format("%.160s [%s]", name.text, fm_guid_label(guid).text);
}

struct fm_label panel_words(const struct fm_port *port)
{
    unsigned blade, chip;
    struct panel_label label = panel_of_port(port);
    if (!director_leaf_position(port->node, &blade, &chip))
        return label.depth ? fm_label_format("panel %s", panel_text(port).text)
                           : (struct fm_label){""};
    if (!label.depth)
        label = (struct panel_label){1, {port->number}};
    return fm_label_format("blade %u port %u/%s", blade, chip, panel_label_text(label).text);
}

/* The plan's own word for an end's port, where messages would not otherwise show it. */
static const char *written_label(const struct end *end)
{
    if (!end)
        return NULL;
    return end->label ? end->label : end->planned->label;
}

const char *location_of(const struct wiring *wiring, const struct fm_port *port)
{
    const struct end *end = socket_of(wiring, port)->ends;
    const struct unit *unit = state_of(wiring, port->node)->unit;
    if (end && end->planned->location)
        return end->planned->location;
    return unit ? unit->location : NULL;
}

static void add_detail(struct fm_label *details, const char *text)
{
    if (text && *text)
        *details = fm_label_format("%s%s%s", details->text, *details->text ? "; " : "", text);
}

static struct fm_label with_details(struct fm_label place, struct fm_label details)
{
    return *details.text ? fm_label_format("%s (%s)", place.text, details.text) : place;
}

struct fm_label planned_panel_words(const struct end *end)
{
    const struct plan_end *planned = end->planned;
    struct fm_label label = panel_label_text(planned->port);
    if (planned->is_open)
        return fm_label_format("%s", planned->label);
    if (planned->blade)
        return fm_label_format("blade %u port %u/%s", planned->blade, planned->chip, label.text);
    return planned->port.depth > 1 ? fm_label_format("panel %s", label.text)
                                   : (struct fm_label){""};
}

static struct fm_label planned_words(const struct end *end)
{
    const struct plan_end *planned = end->planned;
    struct fm_label label = panel_label_text(planned->port);
    if (end->label && !device_in_name(end->unit->name))
        return fm_label_format("%s %s", planned->node, end->label);
    if (planned->blade)
        return fm_label_format("%s %s", planned->node, planned_panel_words(end).text);
    bool is_adapter = device_in_name(end->unit->name) || planned->device;
    if (is_adapter && (end->unit->only_port == 1 || planned->port.parts[0] <= 1))
        return fm_label_format("%s", end->unit->name);
    return fm_label_format("%s port %s", end->unit->name, label.text);
}

struct fm_label port_words(const struct wiring *wiring, const struct fm_port *port)
{
    const struct fm_node *node = port->node;
    const struct unit *inferred = inferred_unit(wiring, node);
    struct fm_label place =
        inferred ? fm_label_format("%s", inferred->name) : node_words(wiring, node);
    struct fm_label panel = panel_words(port);
    unsigned blade, chip;
    bool in_director = director_leaf_position(node, &blade, &chip);
    struct fm_label details = {""};
    const struct end *counted = inferred && inferred->may_be_many ? end_on(wiring, node) : NULL;
    if (counted)
        place = planned_words(counted);
    else if (in_director)
        place = fm_label_format("%s %s", place.text, panel.text);
    else if (is_switch(node) || node->port_count > 1)
        place = fm_label_format("%s port %u", place.text, port->number);
    add_detail(&details, counted ? NULL : written_label(socket_of(wiring, port)->ends));
    add_detail(&details, in_director ? NULL : panel.text);
    add_detail(&details, location_of(wiring, port));
    add_detail(&details, inferred ? "inferred" : NULL);
    return with_details(place, details);
}

const char *planned_location(const struct end *end)
{
    return end->planned->location ? end->planned->location : end->unit->location;
}

struct fm_label end_words(const struct wiring *wiring, const struct end *end)
{
    if (end->port)
        return port_words(wiring, end->port);
    struct fm_label details = {""};
    add_detail(&details, end->planned->is_stated ? end->planned->label : end->meaning);
    add_detail(&details, planned_location(end));
    return with_details(planned_words(end), details);
}

struct fm_label cable_from_words(const struct wiring *wiring, const struct end *end)
{
    return fm_label_format("%s%s", cable_id_words(end->cable->id).text,
                           end_words(wiring, end).text);
}

struct fm_label cable_name(const struct cable *cable)
{
    return cable->id ? fm_label_format(" cable %s", cable->id) : (struct fm_label){""};
}

struct fm_label port_state_words(const struct wiring *wiring, const struct fm_port *port)
{
    const char *physical = fm_physical_state_name(port->physical_state);
    if (port->peer)
        return fm_label_format("holds the link from %s", port_words(wiring, port->peer).text);
    if (fm_port_is_up(port))
        return fm_label_format("is up, but its far end could not be read");
    if (port->physical_state == FM_PHYSICAL_DISABLED)
        return fm_label_format("is Disabled");
    if (physical)
        return fm_label_format("is Down (%s)", physical);
    return fm_label_format("%s", wiring->has_blind_spots ? "was not read" : "has no link");
}

const char *absence_words(const struct wiring *wiring)
{
    return wiring->has_blind_spots ? "was not found in what could be read" : "is not in the fabric";
}

int compare_ports(const struct fm_port *a, const struct fm_port *b)
{
    int order = COMPARE(is_switch(b->node), is_switch(a->node));
    return order ? order : ports_by_name(a, b);
}

int compare_ends(const struct end *a, const struct end *b)
{
    if (a->port && b->port)
        return compare_ports(a->port, b->port);
    if (a->port || b->port)
        return a->port ? -1 : 1;
    int order = COMPARE(b->unit->alone.is_switch, a->unit->alone.is_switch);
    order = order ? order : fm_name_compare(a->unit->name, b->unit->name);
    if (!order && a->label && b->label)
        order = fm_name_compare(a->label, b->label);
    return order ? order : memcmp(&a->planned->port, &b->planned->port, sizeof a->planned->port);
}

struct end *leading_end(struct cable *cable)
{
    return &cable->ends[compare_ends(&cable->ends[0], &cable->ends[1]) > 0];
}

/* Without its switch, "3/2" is still port 6 on every model but a split Quantum-2. */
int planned_number(const struct end *end)
{
    struct panel_label label = end->planned->port;
    if (end->unit->only_port)
        return (int)end->unit->only_port;
    if (end->planned->is_open)
        return FM_UNKNOWN;
    if (label.depth <= 1)
        return label.depth ? label.parts[0] : 1;
    unsigned number = end->node ? 0 : panel_to_port(&(struct fm_node){0}, label);
    return number ? (int)number : FM_UNKNOWN;
}

void wiring_at_end(struct wiring *wiring, const struct end *end)
{
    if (end->port)
        fm_findings_at_port(wiring->findings, end->port);
    else if (end->node)
        fm_findings_at(wiring->findings, end->node->name, end->node->guid, 0, planned_number(end));
    else
        fm_findings_at(wiring->findings, end->unit->name, 0, 0, planned_number(end));
}

void wiring_append_more(struct wiring *wiring, size_t count)
{
    if (count > LISTED_IN_MESSAGE)
        fm_findings_append(wiring->findings, "; and %zu more", count - LISTED_IN_MESSAGE);
}
