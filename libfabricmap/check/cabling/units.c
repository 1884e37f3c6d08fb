/* Groups the ends of a plan's cables into nodes, and those into hosts and switches. */
#include "check/cabling/wiring.h"

#include <inttypes.h>
#include <string.h>

/* A host with more adapters is rarer than a switch with only its uplinks in a plan. */
enum { MOST_ADAPTERS = 16, MOST_ADAPTER_PORTS = 2 };

const char *device_in_name(const char *name)
{
    const char *blank = strrchr(name, ' ');
    size_t length = blank ? adapter_device_length(blank + 1) : 0;
    return length && !blank[1 + length] ? blank + 1 : NULL;
}

static struct fm_label full_name(const struct plan_end *end)
{
    const char *device = device_in_name(end->node);
    if (end->device && !(device && strcasecmp(device, end->device) == 0))
        return fm_label_format("%s %s", end->node, end->device);
    if (end->blade)
        return fm_label_format("%s L%02u/U%u", end->node, end->blade, end->chip);
    if (end->chip > 1)
        return fm_label_format("%s U%u", end->node, end->chip);
    return fm_label_format("%s", end->node);
}

const char *wiring_copy(struct wiring *wiring, const char *text)
{
    const char *copy = arena_copy_text(&wiring->arena, text, strlen(text));
    return wiring_allocated(wiring, copy) ? copy : "";
}

void wiring_take_device_for_label(struct wiring *wiring, struct end *end, const char *device)
{
    unsigned port = end->planned->port.parts[0];
    end->label =
        port > 1 ? wiring_copy(wiring, fm_label_format("%s/%u", device, port).text) : device;
    end->numbers = numbers_in_label(end->label);
    wiring->has_labels = true;
}

/* Returns the name of the end's unit. Beside a switch, "IB19" is no adapter. */
static struct fm_label read_end(struct wiring *wiring, struct end *end)
{
    const struct plan_end *planned = end->planned;
    end->label = planned->is_open ? planned->label : NULL;
    end->numbers = end->label && !planned->blade ? numbers_in_label(end->label) : planned->port;
    wiring->has_labels |= planned->is_open;
    const struct namesakes *group =
        planned->device && wiring->fabric ? nodes_named(&wiring->index, planned->node) : NULL;
    if (!group || !is_switch(group->first->node))
        return full_name(planned);
    wiring_take_device_for_label(wiring, end, planned->device);
    return fm_label_format("%s", planned->node);
}

static struct box *box_of(struct wiring *wiring, struct unit *unit)
{
    const char *node = unit->planned->node;
    if (fm_node_has_factory_name(&(struct fm_node){.name = node}))
        return &unit->alone;
    const char *device = device_in_name(node);
    struct fm_label name =
        fm_label_format("%.*s", (int)(device ? device - 1 - node : PLAN_MAX_NAME), node);
    struct box *box = dictionary_enter(&wiring->boxes, &wiring->arena,
                                       key_of_text(name_fold(name.text).text), sizeof *box);
    if (box && !box->name)
        box->name = wiring_copy(wiring, name.text);
    return box;
}

/* ordinal keeps the adapter that a port number counts apart from one that is named in full. */
static struct unit *join_unit(struct wiring *wiring, struct end *end, const char *name,
                              unsigned ordinal)
{
    const struct plan_end *planned = end->planned;
    struct fm_label key = fm_label_format("%" PRIx64 " %" PRIx32 " %x %s", planned->guid,
                                          planned->identity, ordinal, name_fold(name).text);
    struct unit *unit =
        dictionary_enter(&wiring->units, &wiring->arena, key_of_text(key.text), sizeof *unit);
    if (unit && !unit->planned) {
        unit->planned = planned;
        unit->name = unit->alone.name = wiring_copy(wiring, name);
        unit->box = box_of(wiring, unit);
    }
    if (!unit || !unit->box)
        return NULL;
    end->unit = unit;
    end->next_in_unit = unit->ends;
    unit->ends = end;
    unit->alone.end_count++;
    if (!unit->location)
        unit->location = planned->location;
    return unit;
}

bool wiring_make_units(struct wiring *wiring)
{
    for (size_t i = 0; i < wiring->cable_count; i++) {
        struct cable *cable = &wiring->cables[i];
        cable->planned = &wiring->plan->cables.items[i];
        cable->rate = cable->planned->rate;
        cable->id = cable->planned->id;
        for (int side = 0; side < 2; side++) {
            struct end *end = &cable->ends[side];
            *end = (struct end){&cable->planned->ends[side], cable, .far = &cable->ends[!side]};
            struct unit *unit = join_unit(wiring, end, read_end(wiring, end).text, 0);
            if (!unit)
                return false;
            unit->box->end_count += unit->box != &unit->alone;
        }
    }
    return true;
}

bool wiring_split_host(struct wiring *wiring, struct unit *host)
{
    struct end *next;
    struct end *labelled = NULL;
    for (struct end *end = host->ends; end; end = next) {
        next = end->next_in_unit;
        if (end->label) {
            end->next_in_unit = labelled;
            labelled = end;
            continue;
        }
        const struct plan_end *planned = end->planned;
        unsigned ordinal = planned->chip ? planned->chip : planned->port.parts[0];
        /* "2/1" is the first port of the second adapter. */
        unsigned port = planned->port.parts[planned->port.depth - 1];
        struct fm_label name = fm_label_format("%s mlx5_%u", planned->node, ordinal - 1);
        struct unit *unit = join_unit(wiring, end, name.text, ordinal);
        if (!unit)
            return false;
        unit->ordinal = ordinal;
        unit->host = host->host;
        if (!planned->chip)
            unit->only_port = planned->port.depth > 1 ? port : 1;
        if (!unit->location)
            unit->location = host->location;
    }
    host->ends = labelled;
    return true;
}

static bool is_adapter(const struct end *end)
{
    if (end->node)
        return !is_switch(end->node);
    return end->planned->type == FM_NODE_ADAPTER || end->unit->host ||
           device_in_name(end->unit->name);
}

static bool shows_switch(const struct end *end)
{
    const struct plan_end *planned = end->planned;
    if (is_adapter(end))
        return false;
    if (end->node || planned->type == FM_NODE_SWITCH || planned->port.depth > 1)
        return true;
    if (end->label)
        return is_adapter(end->far);
    /* Two hosts can be cabled back to back. */
    bool could_be_host = planned->port.parts[0] <= MOST_ADAPTER_PORTS;
    return planned->port.parts[0] > MOST_ADAPTERS || (is_adapter(end->far) && !could_be_host);
}

/* A table does not say whether an absent "name, 3" is a switch or a host. */
void wiring_guess_switches(struct wiring *wiring)
{
    FOR_EACH_UNIT (unit, wiring) {
        for (const struct end *end = unit->ends; end; end = end->next_in_unit)
            unit->alone.is_switch |= shows_switch(end);
        unit->box->is_switch |= unit->alone.is_switch;
    }
}
