/* Finds the plan's nodes by GUID and by name. Where several nodes fit, it takes none. */
#include "check/cabling/wiring.h"

#include <fnmatch.h>
#include <string.h>

/* Scanning longer lists for each of their members would take quadratic time. */
enum { MOST_TO_NARROW = 16, GUID_DIGITS = 16 };

static bool is_exactly(const struct fm_node *node, const struct unit *unit)
{
    const char *id = unit->planned->file_id;
    return strcmp(node->name, unit->name) == 0 &&
           (!id || !node->file_id || strcmp(id, node->file_id) == 0);
}

/* The only node of a group with just this spelling, or NULL. */
static const struct fm_node *single_out(const struct namesakes *group, const struct unit *unit)
{
    const struct fm_node *node = NULL;
    size_t count = 0;
    for (const struct namesake *member = group->first; group->count <= MOST_TO_NARROW && member;
         member = member->next)
        if (is_exactly(member->node, unit) && !count++)
            node = member->node;
    return count == 1 ? node : NULL;
}

static void take(struct wiring *wiring, struct unit *unit, const struct namesakes *group,
                 enum basis basis)
{
    const struct fm_node *node = group->count == 1 ? group->first->node : single_out(group, unit);
    if (group->count == 1 || node) {
        wiring_place(wiring, unit, node, basis);
        return;
    }
    unit->namesakes = group;
    unit->may_be_many = !unit->planned->identity && !is_switch(group->first->node);
    if (state_of(wiring, group->first->node)->named_in_plan)
        return;
    for (const struct namesake *member = group->first; member; member = member->next)
        state_of(wiring, member->node)->named_in_plan = true;
}

/* "0x2c90300001234", all 16 digits, or those after a letter as in "S-0002c90300001234". */
static uint64_t guid_in_name(const char *name)
{
    uint64_t guid = 0;
    size_t length = strlen(name);
    if (strncasecmp(name, "0x", 2) == 0)
        fm_number_parse(name, 16, 0, UINT64_MAX, &guid);
    else if (length >= GUID_DIGITS && length <= GUID_DIGITS + strlen("S-"))
        fm_number_parse(name + length - GUID_DIGITS, 16, 0, UINT64_MAX, &guid);
    return guid;
}

static const struct namesakes *nth_adapter(const struct wiring *wiring, const char *host,
                                           unsigned ordinal)
{
    const struct node_index *index = &wiring->index;
    const struct namesakes *group =
        nodes_named(index, fm_label_format("%s mlx5_%u", host, ordinal - 1).text);
    if (!group)
        group = nodes_named(index, fm_label_format("%s HCA-%u", host, ordinal).text);
    return group ? group
                 : nodes_named(index, fm_label_format("%s mlx4_%u", host, ordinal - 1).text);
}

/* Whether a host calls an adapter mlx5_0 or HCA-1 depends on which service names it. */
static const struct namesakes *by_name(const struct wiring *wiring, const struct unit *unit)
{
    const struct namesakes *group = nodes_named(&wiring->index, unit->name);
    const char *device = device_in_name(unit->name);
    unsigned ordinal = device ? adapter_device_number(device) : 0;
    if (group || !ordinal)
        return group;
    struct fm_label host = fm_label_format("%.*s", (int)(device - 1 - unit->name), unit->name);
    return nth_adapter(wiring, host.text, ordinal);
}

static bool names_only_a_host(const struct unit *unit)
{
    const struct plan_end *planned = unit->planned;
    return !unit->ordinal && !planned->device && planned->type != FM_NODE_SWITCH &&
           (planned->port.depth || planned->is_open) && !device_in_name(planned->node);
}

/* With one adapter in the host, "2" can only be its second port, and "1" needs no numbered name. */
static void take_sole_adapter(struct wiring *wiring, struct unit *unit)
{
    const struct fm_node *node = unit->host->first->node;
    const char *device = device_in_name(node->name);
    bool is_second_port = unit->only_port && unit->ordinal > 1 && unit->ordinal <= node->port_count;
    bool is_only_one = unit->ordinal == 1 && !(device && adapter_device_number(device)) &&
                       (node->port_count > 1 || unit->alone.end_count == unit->box->end_count);
    if (is_second_port)
        unit->only_port = unit->ordinal;
    if (is_second_port || is_only_one)
        wiring_place(wiring, unit, node, BASIS_NAME);
}

/* Whether two devices are named in one way: as mlx5_0 and HCA-2 are, or ibp26s0 and ibs1. */
static bool named_alike(const char *a, const char *b)
{
    static const char by_bus[] = "ib[a-z]*";
    return (adapter_device_number(a) && adapter_device_number(b)) ||
           (fnmatch(by_bus, a, 0) == 0 && fnmatch(by_bus, b, 0) == 0) ||
           strcmp(label_shape(a).text, label_shape(b).text) == 0;
}

/* A host that calls its adapters mlx5_0 does not lack "ib0": that is a label for one of them. */
static void find_host_of_label(struct wiring *wiring, struct unit *unit)
{
    const struct plan_end *planned = unit->planned;
    const char *device = planned->device ? planned->device : device_in_name(planned->node);
    const struct namesakes *host =
        device ? adapters_of_host(&wiring->index, unit->box->name) : NULL;
    if (!host || planned->is_stated || planned->identity)
        return;
    size_t count = 0;
    for (const struct namesake *member = host->first; member && count++ < MOST_TO_NARROW;
         member = member->next) {
        const char *name = device_in_name(member->node->name);
        if (name && named_alike(name, device))
            return;
    }
    unit->host = host;
    for (struct end *end = unit->ends; end; end = end->next_in_unit)
        if (!end->label)
            wiring_take_device_for_label(wiring, end, device);
}

bool is_blade_chip(const struct unit *unit)
{
    unsigned blade, chip;
    return unit->basis == BASIS_POSITION || director_leaf_position(unit->node, &blade, &chip);
}

static bool place_by_name(struct wiring *wiring, struct unit *unit)
{
    const struct node_index *index = &wiring->index;
    const struct plan_end *planned = unit->planned;
    const struct namesakes *group = by_name(wiring, unit);
    const struct namesakes *by_id = nodes_with_file_id(index, planned->file_id);
    /* Of too many namesakes to narrow, a topology file's own ID may pick one. */
    if (group && by_id && namesakes_include(index, group, by_id->first->node))
        group = by_id;
    if (!group && names_only_a_host(unit) && (unit->host = adapters_of_host(index, planned->node)))
        return wiring_split_host(wiring, unit);
    if (!group && !unit->ordinal)
        group = nodes_with_file_id(index, unit->name);
    if (!group)
        group = nodes_with_guid(index, guid_in_name(unit->name));
    /* "L1/P1" may be printed on a switch that is one chip. */
    if (!group && planned->blade && planned->is_open)
        group = nodes_named(index, planned->node);
    if (group)
        take(wiring, unit, group, BASIS_NAME);
    else if (!unit->host)
        find_host_of_label(wiring, unit);
    else if (unit->host->count == 1)
        take_sole_adapter(wiring, unit);
    return true;
}

/* The node that now has the name of one whose GUID is gone, if that name is its own. */
static const struct fm_node *replacement_of(const struct wiring *wiring, const struct unit *unit)
{
    if (!unit->planned->guid || unit->node || unit->namesakes)
        return NULL;
    const struct namesakes *group = by_name(wiring, unit);
    const struct fm_node *node = group && group->count == 1 ? group->first->node : NULL;
    return node && !fm_node_has_factory_name(node) && !state_of(wiring, node)->unit ? node : NULL;
}

static void place_replacements(struct wiring *wiring)
{
    const struct fm_node *node;
    FOR_EACH_UNIT (unit, wiring)
        if ((node = replacement_of(wiring, unit)))
            state_of(wiring, node)->votes++;
    /* A file that gives no GUIDs contradicts none. */
    FOR_EACH_UNIT (unit, wiring)
        if ((node = replacement_of(wiring, unit)) && state_of(wiring, node)->votes == 1)
            wiring_place(wiring, unit, node, node->guid ? BASIS_NAME_DESPITE_GUID : BASIS_NAME);
}

bool wiring_place_by_name(struct wiring *wiring)
{
    FOR_EACH_UNIT (unit, wiring) {
        const struct namesakes *group = nodes_with_guid(&wiring->index, unit->planned->guid);
        if (group)
            take(wiring, unit, group, BASIS_GUID);
    }
    place_replacements(wiring);
    /* The adapters that a host is split into join the end of this list. */
    FOR_EACH_UNIT (unit, wiring)
        if (!unit->planned->guid && !place_by_name(wiring, unit))
            return false;
    return true;
}
