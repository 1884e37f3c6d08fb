#include "check/cabling/labels.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

/* No machine has more labels, and comparing them all with each other would be slow. */
enum { MOST_SLOTS = 512, MOST_CHIPS = 4 };

struct text {
    const char *spelling;
    uint32_t hash;
};

static const struct text *intern(struct learning *learning, const char *spelling)
{
    static const struct text none = {.spelling = ""};
    struct fm_label key = name_fold(spelling);
    struct text *text =
        dictionary_enter(&learning->texts, &learning->arena, key_of_text(key.text), sizeof *text);
    if (!wiring_allocated(learning->wiring, text))
        return &none;
    if (!text->spelling)
        *text = (struct text){wiring_copy(learning->wiring, spelling),
                              hash_bytes(key.text, strlen(key.text))};
    return text;
}

static struct fm_label meaning_text(const struct fm_port *port)
{
    const struct fm_node *node = port->node;
    unsigned blade, chip;
    if (director_leaf_position(node, &blade, &chip))
        return fm_label_format("chip %u port %u", chip, port->number);
    const char *device = is_switch(node) ? NULL : strchr(node->name, ' ');
    if (!device)
        return fm_label_format("port %u", port->number);
    return node->port_count > 1 ? fm_label_format("%s port %u", device + 1, port->number)
                                : fm_label_format("%s", device + 1);
}

const char *learning_meaning_of(struct learning *learning, const struct fm_port *port)
{
    return intern(learning, meaning_text(port).text)->spelling;
}

const struct namesakes *label_choices(const struct end *end)
{
    return end->unit->node ? end->unit->chips : end->unit->host;
}

static void add_chip(struct wiring *wiring, struct namesakes *chips, const struct fm_node *node)
{
    struct namesake *member = arena_alloc(&wiring->arena, sizeof *member);
    if (!wiring_allocated(wiring, member))
        return;
    *member = (struct namesake){.node = node, .next = chips->first};
    chips->first = member;
    chips->count++;
}

/* A node alone, or with the other chips of its blade. */
static const struct namesakes *chips_of(struct wiring *wiring, const struct unit *unit)
{
    struct namesakes *chips = &state_of(wiring, unit->node)->chips;
    if (chips->count)
        return chips;
    add_chip(wiring, chips, unit->node);
    const struct plan_end *planned = unit->planned;
    for (unsigned chip = 2; planned->blade && chip <= MOST_CHIPS; chip++) {
        struct fm_label name = fm_label_format("%s L%02u/U%u", planned->node, planned->blade, chip);
        const struct namesakes *group = nodes_named(&wiring->index, name.text);
        if (group && group->count == 1 && group->first->node != unit->node)
            add_chip(wiring, chips, group->first->node);
    }
    return chips->count ? chips : NULL;
}

static void forget_meanings(struct wiring *wiring)
{
    FOR_EACH_UNIT (unit, wiring) {
        for (struct end *end = unit->ends; end; end = end->next_in_unit) {
            if (!end->label)
                continue;
            if (end->node && end->node != unit->node && state_of(wiring, end->node)->unit == unit)
                state_of(wiring, end->node)->unit = NULL;
            end->node = unit->node;
            end->port = NULL;
            end->meaning = NULL;
            unit->chips = unit->node ? chips_of(wiring, unit) : NULL;
        }
    }
}

/* "L1/P3" and "L2/P3" are one label, each on its own blade. */
static const char *label_of(struct learning *learning, const struct end *end)
{
    const struct plan_end *planned = end->planned;
    if (!planned->blade || (end->node && !is_blade_chip(end->unit)))
        return intern(learning, end->label)->spelling;
    struct fm_label label = fm_label_format("L*/P%s", panel_label_text(planned->port).text);
    return intern(learning, label.text)->spelling;
}

static int by_enclosure_and_label(const void *left, const void *right)
{
    const struct end *a = *(struct end *const *)left;
    const struct end *b = *(struct end *const *)right;
    const struct namesakes *ours = label_choices(a);
    const struct namesakes *theirs = label_choices(b);
    if (ours == theirs)
        return fm_name_compare(a->label, b->label);
    int order = COMPARE(ours->first->node->index, theirs->first->node->index);
    return order ? order : COMPARE((uintptr_t)ours, (uintptr_t)theirs);
}

static int by_outlet(const void *a, const void *b)
{
    return ports_by_name(((const struct outlet *)a)->port, ((const struct outlet *)b)->port);
}

static bool list_outlets(struct learning *learning, struct enclosure *box)
{
    const struct fm_node *first = box->members->first->node;
    size_t room = 0;
    for (const struct namesake *member = box->members->first; member; member = member->next)
        room += member->node->port_count;
    if (!(box->outlets = arena_alloc(&learning->arena, (room + 1) * sizeof *box->outlets)))
        return false;
    if (is_switch(first))
        box->family = (uint64_t)(uint32_t)first->device_id << 8 | first->port_count;
    box->build = ~box->family;
    for (const struct namesake *member = box->members->first; member; member = member->next) {
        FOR_EACH_PORT_OF (port, member->node) {
            if (port->peer && !fm_link_is_cable(port))
                continue;
            const struct text *meaning = intern(learning, meaning_text(port).text);
            box->outlets[box->outlet_count++] = (struct outlet){
                port, meaning->spelling, .taken = socket_of(learning->wiring, port)->named_in_plan};
            if (port->peer)
                box->build += meaning->hash * (2 * (uint64_t)(uint32_t)member->node->device_id + 1);
        }
    }
    qsort(box->outlets, box->outlet_count, sizeof *box->outlets, by_outlet);
    return true;
}

static struct outlet *outlet_seen(const struct enclosure *box, const struct end *end)
{
    const struct fm_port *port = end->far->port ? end->far->port->peer : NULL;
    for (size_t i = 0; port && i < box->outlet_count; i++)
        if (box->outlets[i].port == port)
            return &box->outlets[i];
    return NULL;
}

static void find_order(struct enclosure *box)
{
    size_t rank = 0;
    size_t in_order = 0;
    for (struct slot *slot = box->slots; slot < box->slots + box->slot_count; slot++) {
        if (!slot->seen)
            continue;
        size_t lower = 0;
        for (size_t i = 0; i < box->slot_count; i++)
            lower += box->slots[i].seen && box->slots[i].seen < slot->seen;
        slot->in_order = lower == rank++;
        in_order += slot->in_order;
    }
    /* Among labels that keep no order, one may do so by chance. */
    for (size_t i = 0; 2 * in_order < rank && i < box->slot_count; i++)
        box->slots[i].in_order = false;
}

static bool add_enclosure(struct learning *learning, struct end **ends, size_t count)
{
    struct enclosure box = {.members = label_choices(ends[0])};
    if (box.members->count > MOST_MEMBERS || count > MOST_SLOTS)
        return true;
    box.slots = arena_alloc(&learning->arena, count * sizeof *box.slots);
    if (!box.slots || !list_outlets(learning, &box))
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *label = label_of(learning, ends[i]);
        if (!i || label != box.slots[box.slot_count - 1].label)
            box.slots[box.slot_count++] = (struct slot){.label = label, .ends = &ends[i]};
        struct slot *slot = &box.slots[box.slot_count - 1];
        slot->end_count++;
        if (!slot->seen)
            slot->seen = outlet_seen(&box, ends[i]);
    }
    find_order(&box);
    return ARRAY_PUSH(learning->enclosures, box);
}

static void mark_named_ports(struct wiring *wiring, bool named)
{
    FOR_EACH_END (end, wiring)
        if (end->port)
            socket_of(wiring, end->port)->named_in_plan = named;
}

static void gather(struct learning *learning)
{
    struct wiring *wiring = learning->wiring;
    FOR_EACH_END (end, wiring)
        if (end->label && !end->port && label_choices(end))
            wiring_allocated(wiring, ARRAY_PUSH(learning->ends, end));
    ARRAY_SORT(learning->ends, by_enclosure_and_label);
    mark_named_ports(wiring, true);
    struct end **ends = learning->ends.items;
    for (size_t first = 0, next = 0; first < learning->ends.count; first = next) {
        while (next < learning->ends.count &&
               label_choices(ends[next]) == label_choices(ends[first]))
            next++;
        wiring_allocated(wiring, add_enclosure(learning, ends + first, next - first));
    }
    mark_named_ports(wiring, false);
}

/* Takes a host's first label for its first adapter, and so on, if nothing else is known of it. */
static bool pair_in_order(struct enclosure *box)
{
    size_t cabled = 0;
    for (size_t i = 0; i < box->outlet_count; i++)
        cabled += box->outlets[i].port->peer && !box->outlets[i].taken;
    for (size_t i = 0; i < box->slot_count; i++)
        if (box->slots[i].meaning || box->slots[i].ends[0]->far->node)
            return false;
    if (box->family || cabled != box->slot_count)
        return false;
    struct slot *slot = box->slots;
    for (struct outlet *outlet = box->outlets; outlet < box->outlets + box->outlet_count; outlet++)
        if (outlet->port->peer && !outlet->taken)
            slot++->outlet = outlet;
    return true;
}

static void apply(struct wiring *wiring, const struct slot *slot)
{
    for (size_t i = 0; i < slot->end_count; i++) {
        struct end *end = slot->ends[i];
        end->meaning = slot->meaning;
        if (!slot->outlet)
            continue;
        end->port = slot->outlet->port;
        end->node = end->port->node;
        if (!state_of(wiring, end->node)->unit)
            state_of(wiring, end->node)->unit = end->unit;
    }
}

bool wiring_learn_labels(struct wiring *wiring, bool presume_order)
{
    forget_meanings(wiring);
    wiring_read_labels(wiring);
    wiring_try_label_numbers(wiring);
    struct learning learning = {.wiring = wiring};
    gather(&learning);
    learning_settle(&learning);
    learning_record(&learning);
    bool presumed = false;
    FOR_EACH_ITEM (box, learning.enclosures) {
        presumed |= presume_order && pair_in_order(box);
        for (size_t slot = 0; slot < box->slot_count; slot++)
            apply(wiring, &box->slots[slot]);
    }
    dictionary_clear(&learning.tallies);
    dictionary_clear(&learning.texts);
    free(learning.ends.items);
    free(learning.enclosures.items);
    arena_free(&learning.arena);
    return presumed;
}
