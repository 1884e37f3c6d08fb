/*
 * Slurm's topology.conf. A switch with adapters is a leaf and lists their hosts. Any other lists
 * its neighbours that are one step nearer to a leaf, so no switch lists both and none is its own
 * ancestor.
 */
#include <fabricmap/export.h>

#include "base/hash.h"
#include "base/hostlist.h"
#include "model/hardware.h"
#include "report/order.h"

#include <private/each.h>
#include <private/remedy.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."

/* Slurm takes 64 characters. The rest is room to tell equal names apart. */
enum { MAX_BASE_NAME = 40 };

/* One for each node, and one for each root that is made up. */
struct entry {
    const char *name; /* a host's, or that of a switch with hosts below it; else NULL */
    unsigned tier;    /* 1 for a leaf; 0 for an adapter, and for a switch that reaches none */
    bool listed;      /* as a child of some switch */
    bool in_subnet, below_top;
    const struct fm_node *leaf; /* set on the one adapter that stands for its host */
    /* An adapter's host, and that host's links. */
    struct entry *host;
    unsigned links;
    struct entry *next_guest; /* from a leaf on, the hosts below it whose link to it is down */
    UT_hash_handle hh;
};

struct tree {
    struct entry *entries;          /* by node index */
    struct entry *hosts, *switches; /* by name */
    struct node_list sorted;
    struct node_list by_tier; /* the switches */
    struct arena arena;
    FILE *stream;
};

static struct entry *entry_of(const struct tree *tree, const struct fm_node *node)
{
    return &tree->entries[node->index];
}

static const struct fm_node *neighbour(const struct fm_node *node, unsigned port)
{
    const struct fm_port *peer = fm_node_port(node, port)->peer;
    return peer ? peer->node : NULL;
}

static bool is_host_adapter(const struct fm_node *node)
{
    return node && node->type == FM_NODE_ADAPTER && !fm_node_is_aggregation(node);
}

static bool is_child(const struct tree *tree, const struct fm_node *parent,
                     const struct fm_node *node)
{
    if (!node)
        return false;
    const struct entry *entry = entry_of(tree, node);
    if (node->type != FM_NODE_SWITCH)
        return entry->leaf == parent;
    return entry->name && entry->tier + 1 == entry_of(tree, parent)->tier;
}

static bool has_host_name(const struct fm_node *node)
{
    struct fm_label host = fm_node_host(node);
    return !fm_node_has_factory_name(node) && *host.text &&
           !host.text[strspn(host.text, NAME_CHARACTERS)];
}

static bool is_taken(struct entry *names, const char *name)
{
    struct entry *found;
    HASH_FIND_STR(names, name, found);
    return found != NULL;
}

static bool take_name(struct tree *tree, struct entry **names, struct entry *entry,
                      const char *name)
{
    entry->name = arena_copy_text(&tree->arena, name, strlen(name));
    if (entry->name)
        HASH_ADD_KEYPTR(hh, *names, entry->name, strlen(name), entry);
    return HASH_ADDED(entry);
}

/* Slurm wants a host under one leaf. Adapters come by name, so all hosts choose the same rail. */
static bool place_host(struct tree *tree, const struct fm_node *adapter)
{
    struct fm_label host = fm_node_host(adapter);
    if (!has_host_name(adapter) || is_taken(tree->hosts, host.text))
        return true;
    for (unsigned port = 1; port <= adapter->port_count; port++) {
        const struct fm_node *leaf = neighbour(adapter, port);
        if (leaf && leaf->type == FM_NODE_SWITCH) {
            entry_of(tree, adapter)->leaf = leaf;
            return take_name(tree, &tree->hosts, entry_of(tree, adapter), host.text);
        }
    }
    return true;
}

static const struct fm_node *adapter_on(const struct tree *tree, const struct fm_node *leaf,
                                        const struct entry *host)
{
    for (unsigned port = 1; port <= leaf->port_count; port++)
        if (neighbour(leaf, port) && entry_of(tree, neighbour(leaf, port))->host == host)
            return neighbour(leaf, port);
    return NULL;
}

static const char *device_of(const struct fm_node *adapter)
{
    return adapter->name + strcspn(adapter->name, " ");
}

/* Whether a host is cabled like the owner of another adapter on its leaf, but for its first rail.
 */
static bool lacks_first_rail(const struct tree *tree, const struct fm_node *adapter,
                             const struct fm_node *other)
{
    const struct entry *host = entry_of(tree, adapter);
    const struct entry *full = entry_of(tree, other)->host;
    return full && full->links > host->links && !adapter_on(tree, full->leaf, host) &&
           (2 * host->links > full->links || strcmp(device_of(adapter), device_of(other)) == 0) &&
           strcmp(name_stem(fm_node_host(adapter)).text, name_stem(fm_node_host(other)).text) == 0;
}

/* A host stays with its neighbours while a cable is out, or its jobs would be placed elsewhere. */
static void keep_with_neighbours(struct tree *tree, const struct fm_node *adapter)
{
    struct entry *host = entry_of(tree, adapter);
    for (unsigned port = 1; host->leaf && port <= host->leaf->port_count; port++) {
        const struct fm_node *other = neighbour(host->leaf, port);
        if (!other || !lacks_first_rail(tree, adapter, other))
            continue;
        host->leaf = entry_of(tree, other)->host->leaf;
        host->next_guest = entry_of(tree, host->leaf)->next_guest;
        entry_of(tree, host->leaf)->next_guest = host;
        return;
    }
}

static void find_hosts(struct tree *tree)
{
    FOR_EACH_POINTER (node, tree->sorted.nodes) {
        struct entry *entry = entry_of(tree, node);
        struct fm_label name = fm_node_host(node);
        if (is_host_adapter(node))
            HASH_FIND_STR(tree->hosts, name.text, entry->host);
        for (unsigned port = 1; entry->host && port <= node->port_count; port++)
            entry->host->links += neighbour(node, port) != NULL;
    }
    FOR_EACH_POINTER (node, tree->sorted.nodes)
        keep_with_neighbours(tree, node);
}

static bool place(struct tree *tree, const struct fm_node *node, unsigned tier)
{
    if (!node || node->type != FM_NODE_SWITCH || entry_of(tree, node)->tier)
        return true;
    entry_of(tree, node)->tier = tier;
    return ARRAY_PUSH(tree->by_tier.nodes, node);
}

static bool find_tiers(struct tree *tree)
{
    bool ok = true;
    for (size_t i = 0; ok && i < tree->sorted.nodes.count; i++) {
        const struct fm_node *node = tree->sorted.nodes.items[i];
        ok = !is_host_adapter(node) || place_host(tree, node);
        for (unsigned port = 1; ok && port <= node->port_count; port++)
            ok = !is_host_adapter(neighbour(node, port)) || place(tree, node, 1);
    }
    if (ok)
        find_hosts(tree);
    for (size_t i = 0; ok && i < tree->by_tier.nodes.count; i++) {
        const struct fm_node *node = tree->by_tier.nodes.items[i];
        for (unsigned port = 1; ok && port <= node->port_count; port++)
            ok = place(tree, neighbour(node, port), entry_of(tree, node)->tier + 1);
    }
    return ok;
}

/* "leaf1" for "MF0;leaf1:MQM8700/U1", and "core-L16-U2" for a director's "MF0;core:M/L16/U2". */
static struct fm_label switch_name(const struct fm_node *node)
{
    if (fm_node_has_factory_name(node) && node->guid)
        return fm_label_format("switch-%s", fm_guid_label(node->guid).text + strlen("0x"));
    struct fm_label host = fm_node_host(node);
    const char *chip = strcmp(host.text, node->name) != 0 ? strchr(node->name, '/') : NULL;
    struct fm_label name = fm_label_format("%s%s", host.text, chip && chip[1] != 'U' ? chip : "");
    for (char *at = name.text; *at; at++)
        if (!strchr(NAME_CHARACTERS, *at))
            *at = '-';
    name.text[MAX_BASE_NAME] = '\0';
    return name;
}

/* Where the name is taken, the number tells the two apart. */
static bool give_name(struct tree *tree, struct entry *entry, const char *base, size_t number)
{
    struct fm_label name = fm_label_format("%s", base);
    while (is_taken(tree->switches, name.text))
        name = fm_label_format("%s_%zu", base, number++);
    return take_name(tree, &tree->switches, entry, name.text);
}

static void write_line(const struct tree *tree, const struct entry *entry, const char **children,
                       size_t count)
{
    fprintf(tree->stream, "SwitchName=%s %s=", entry->name,
            entry->tier == 1 ? "Nodes" : "Switches");
    hostlist_write(children, count, tree->stream);
    fputc('\n', tree->stream);
}

static bool write_switch(struct tree *tree, const struct fm_node *node, size_t number)
{
    struct entry *entry = entry_of(tree, node);
    ARRAY(const char *) children = {0};
    bool ok = true;
    for (unsigned port = 1; ok && port <= node->port_count; port++) {
        const struct fm_node *child = neighbour(node, port);
        if (!is_child(tree, node, child))
            continue;
        ok = ARRAY_PUSH(children, entry_of(tree, child)->name);
        entry_of(tree, child)->listed = true;
    }
    for (const struct entry *guest = entry->next_guest; ok && guest; guest = guest->next_guest)
        ok = ARRAY_PUSH(children, guest->name);
    ok = ok && (!children.count || give_name(tree, entry, switch_name(node).text, number));
    if (ok && children.count)
        write_line(tree, entry, children.items, children.count);
    free(children.items);
    return ok;
}

/* Lists the switches that are linked to `top` in any way or, if downwards, lie below it. */
static bool walk(struct tree *tree, const struct fm_node *top, bool downwards,
                 struct node_list *found)
{
    *(downwards ? &entry_of(tree, top)->below_top : &entry_of(tree, top)->in_subnet) = true;
    bool ok = ARRAY_PUSH(found->nodes, top);
    for (size_t i = 0; ok && i < found->nodes.count; i++) {
        const struct fm_node *node = found->nodes.items[i];
        for (unsigned port = 1; ok && port <= node->port_count; port++) {
            const struct fm_node *next = neighbour(node, port);
            if (!next || next->type != FM_NODE_SWITCH || (downwards && !is_child(tree, node, next)))
                continue;
            struct entry *entry = entry_of(tree, next);
            bool *seen = downwards ? &entry->below_top : &entry->in_subnet;
            ok = *seen || ARRAY_PUSH(found->nodes, next);
            *seen = true;
        }
    }
    return ok;
}

/* Slurm runs a job only on hosts that have a switch above them all. A ring or mesh has none. */
static bool write_root_if_needed(struct tree *tree, const struct node_list *subnet, size_t number)
{
    ARRAY(const char *) tops = {0};
    bool needed = false;
    bool ok = true;
    for (size_t i = 0; ok && i < subnet->nodes.count; i++) {
        const struct entry *entry = entry_of(tree, subnet->nodes.items[i]);
        needed |= entry->name && entry->tier == 1 && !entry->below_top;
        ok = !entry->name || entry->listed || ARRAY_PUSH(tops, entry->name);
    }
    struct entry *root = arena_alloc(&tree->arena, sizeof *root);
    ok = ok && root && (!needed || give_name(tree, root, "fabric", number));
    if (ok && needed) {
        fputs("# Not a real switch: it lets a job span any of the hosts below it.\n", tree->stream);
        write_line(tree, root, tops.items, tops.count);
    }
    free(tops.items);
    return ok;
}

static bool write_roots(struct tree *tree)
{
    bool ok = true;
    size_t subnets = 0;
    for (size_t i = tree->by_tier.nodes.count; ok && i-- > 0;) {
        const struct fm_node *top = tree->by_tier.nodes.items[i];
        if (!entry_of(tree, top)->name || entry_of(tree, top)->in_subnet)
            continue;
        struct node_list subnet = {0};
        struct node_list below = {0};
        ok = walk(tree, top, false, &subnet) && walk(tree, top, true, &below) &&
             write_root_if_needed(tree, &subnet, ++subnets);
        free(subnet.nodes.items);
        free(below.nodes.items);
    }
    return ok;
}

static size_t write_left_out(const struct tree *tree)
{
    size_t count = 0;
    FOR_EACH_POINTER (node, tree->sorted.nodes) {
        if (!is_host_adapter(node) || has_host_name(node))
            continue;
        /* The name is not last, where a backslash would join the next line to the comment. */
        fprintf(tree->stream, "# Left out: \"%s\"%s%s has no host name.\n", node->name,
                node->guid ? " " : "", node->guid ? fm_guid_label(node->guid).text : "");
        count++;
    }
    return count;
}

static bool write_tree(struct tree *tree, size_t *left_out, struct fm_error *error)
{
    bool ok = find_tiers(tree);
    for (size_t i = 0; ok && i < tree->by_tier.nodes.count; i++)
        ok = write_switch(tree, tree->by_tier.nodes.items[i], i + 1);
    if (!ok || !write_roots(tree))
        return fm_fail_memory(error);
    if (!tree->switches)
        return fm_fail(error, FM_ERROR_INPUT,
                       "no switch has an adapter that is named after its host, like 'node1 "
                       "mlx5_0'; name them") ||
               error_set_remedy(error, REMEDY_NAME_MAP);
    *left_out = write_left_out(tree);
    return true;
}

bool fm_export_slurm(const struct fm_fabric *fabric, FILE *stream, size_t *left_out,
                     struct fm_error *error)
{
    struct tree tree = {.entries = calloc(fm_fabric_node_count(fabric) + 1, sizeof(struct entry)),
                        .stream = stream};
    *left_out = 0;
    if (!tree.entries)
        return fm_fail_memory(error);
    bool ok = list_nodes(&tree.sorted, fabric, error) && write_tree(&tree, left_out, error);
    HASH_CLEAR(hh, tree.hosts);
    HASH_CLEAR(hh, tree.switches);
    free(tree.entries);
    free(tree.sorted.nodes.items);
    free(tree.by_tier.nodes.items);
    arena_free(&tree.arena);
    return ok;
}
