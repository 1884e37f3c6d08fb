#include "model/directory.h"

#include "model/planes.h"

#include <private/patterns.h>

#include <stdlib.h>
#include <string.h>

enum {
    GUID_DIGITS = 16,
    MOST_LIDS = 128, /* of one port */
    /* Sorting the endings of all names costs about as much as this many scans of them. */
    SCANS_WORTH_SORTING = 32,
};

uint64_t address_in(const char *text)
{
    uint64_t number = 0;
    /* Files and logs often show a GUID with no "0x". */
    fm_number_parse(text, strlen(text) == GUID_DIGITS ? 16 : 10, 1, UINT64_MAX, &number);
    return number;
}

static uint64_t lid_count(const struct fm_port *port)
{
    return fm_port_has_lid(port) ? 1U << (port->lmc > 0 ? port->lmc : 0) : 0;
}

bool port_has_address(const struct fm_port *port, uint64_t address)
{
    return address && (port->guid == address || address - (uint64_t)port->lid < lid_count(port));
}

static void add_address(struct directory *directory, const struct fm_node *node, uint64_t first,
                        uint64_t count)
{
    if (first && count)
        directory->out_of_memory |=
            !ARRAY_PUSH(directory->addresses, (struct directory_address){first, count, node});
}

static void add_name(struct directory *directory, const struct fm_node *node, const char *text,
                     bool literal)
{
    if (!text || (text != node->name && strcmp(text, node->name) == 0))
        return;
    text = arena_copy_text(&directory->arena, text, strlen(text));
    directory->out_of_memory |=
        !text ||
        !ARRAY_PUSH(directory->names.list, (struct directory_key){text, text, node, literal});
}

static void add_node(struct directory *directory, const struct fm_node *node, const char *label)
{
    add_name(directory, node, node->name, false);
    add_name(directory, node, fm_node_host(node).text, false);
    add_name(directory, node, node->description, true);
    add_name(directory, node, node->file_id, true);
    add_name(directory, node, label, true);
    add_address(directory, node, node->guid, 1);
    directory->node_count++;
}

/* In a view, a switch also goes by the name and the addresses of each of its chips. */
static void add_chips(struct directory *directory, const struct fm_node *node)
{
    for (unsigned plane = 0; planes_of(node) && plane < planes_of(node)->count; plane++) {
        const struct fm_node *chip = planes_of(node)->nodes[plane];
        if (!chip || chip_plane(chip) < 0)
            continue;
        add_name(directory, node, chip->name, true);
        add_name(directory, node, chip->file_id, true);
        add_address(directory, node, chip->guid, 1);
        const struct fm_port *port = fm_node_port(chip, 0);
        add_address(directory, node, (uint64_t)port->lid, lid_count(port));
    }
}

bool directory_open(struct directory *directory, const struct fm_fabric *fabric,
                    struct fm_error *error)
{
    *directory = (struct directory){.fabric = fabric};
    const struct fm_node *node;
    for (size_t i = 0; (node = fm_fabric_node(fabric, i)); i++)
        add_node(directory, node, fm_node_label(node).text);
    for (size_t i = 0; (node = fm_fabric_node(fabric, i)); i++)
        if (chip_plane(node) >= 0)
            add_name(directory, node,
                     fm_label_format("%.*s", (int)chassis_name_length(node), node->name).text,
                     true);
    for (size_t i = 0; (node = fm_fabric_node(fabric, i)); i++)
        add_chips(directory, node);
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        if (port != fm_port_end_port(port))
            continue;
        add_address(directory, port->node, port->guid, 1);
        add_address(directory, port->node, (uint64_t)port->lid, lid_count(port));
    }
    return !directory->out_of_memory || fm_fail_memory(error);
}

void directory_close(struct directory *directory)
{
    free(directory->names.list.items);
    free(directory->tails.list.items);
    free(directory->addresses.items);
    arena_free(&directory->arena);
}

const struct fm_node *directory_add_stand_in(struct directory *directory,
                                             const struct fm_place *place)
{
    struct fm_node *node = arena_alloc(&directory->arena, sizeof *node);
    if (!node)
        return NULL;
    *node = (struct fm_node){.index = (uint32_t)directory->node_count,
                             .type = place->port_guid ? FM_NODE_ADAPTER : FM_NODE_UNKNOWN,
                             .guid = place->guid,
                             .name = place->node};
    add_node(directory, node, place->label);
    add_address(directory, node, place->port_guid, 1);
    return directory->out_of_memory ? NULL : node;
}

static int by_tail(const void *left, const void *right)
{
    const struct directory_key *a = left;
    const struct directory_key *b = right;
    int order = strcasecmp(a->tail, b->tail);
    return order ? order : COMPARE(a->node->index, b->node->index);
}

static int by_address(const void *left, const void *right)
{
    const struct directory_address *a = left;
    const struct directory_address *b = right;
    return a->first != b->first ? COMPARE(a->first, b->first)
                                : COMPARE(a->node->index, b->node->index);
}

static void sort_once(struct directory *directory)
{
    if (directory->sorted)
        return;
    ARRAY_SORT(directory->names.list, by_tail);
    ARRAY_SORT(directory->addresses, by_address);
    directory->sorted = true;
}

/* The place of the first key that does not sort before text. */
static size_t first_key_from(const struct directory_keys *keys, const char *text)
{
    size_t low = 0;
    for (size_t high = keys->list.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcasecmp(keys->list.items[middle].tail, text) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool find_address(const struct directory *directory, uint64_t address, node_visitor *visit,
                         void *user)
{
    const struct directory_address *all = directory->addresses.items;
    size_t end = 0;
    for (size_t high = directory->addresses.count; end < high;) {
        size_t middle = end + (high - end) / 2;
        if (all[middle].first <= address)
            end = middle + 1;
        else
            high = middle;
    }
    bool found = false;
    for (size_t i = end; i-- > 0 && address - all[i].first < MOST_LIDS;) {
        if (address - all[i].first < all[i].count) {
            visit(all[i].node, user);
            found = true;
        }
    }
    return found;
}

bool directory_find_literal(struct directory *directory, const char *text, node_visitor *visit,
                            void *user)
{
    sort_once(directory);
    const struct directory_keys *keys = &directory->names;
    bool found = find_address(directory, address_in(text), visit, user);
    for (size_t i = first_key_from(keys, text);
         i < keys->list.count && strcasecmp(keys->list.items[i].text, text) == 0; i++) {
        visit(keys->list.items[i].node, user);
        found = true;
    }
    return found;
}

static void list_tails(struct directory *directory)
{
    for (size_t i = 0; i < directory->names.list.count; i++)
        for (struct directory_key key = directory->names.list.items[i]; !key.literal && *key.tail;
             key.tail++)
            directory->out_of_memory |= !ARRAY_PUSH(directory->tails.list, key);
    ARRAY_SORT(directory->tails.list, by_tail);
}

bool directory_find_pattern(struct directory *directory, const char *pattern, node_visitor *visit,
                            void *user)
{
    sort_once(directory);
    if (!directory->tails.list.count &&
        directory->keys_scanned > SCANS_WORTH_SORTING * directory->names.list.count)
        list_tails(directory);

    /* Only the keys that begin with some plain part of the pattern can match. */
    const struct directory_keys *keys = &directory->names;
    struct fm_label start = fm_label_format("%.*s", (int)strcspn(pattern, "*?["), pattern);
    struct fm_label longest = pattern_longest_literal(pattern);
    if (directory->tails.list.count && strlen(longest.text) > strlen(start.text)) {
        keys = &directory->tails;
        start = longest;
    }
    bool found = false;
    size_t length = strlen(start.text);
    for (size_t i = first_key_from(keys, start.text);
         i < keys->list.count && strncasecmp(keys->list.items[i].tail, start.text, length) == 0;
         i++) {
        const struct directory_key *key = &keys->list.items[i];
        directory->keys_scanned++;
        if (!key->literal && strcasestr(key->text, longest.text) &&
            pattern_matches(pattern, key->text)) {
            visit(key->node, user);
            found = true;
        }
    }
    return found;
}
