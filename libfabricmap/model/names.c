/* What nodes, ports and states are called. */
#include "base/input.h"
#include "model/build.h"

#include <private/panel.h>

#define NAME_IN(names, value) ((size_t)(value) < COUNT_OF(names) ? (names)[value] : NULL)

const char *fm_node_type_name(enum fm_node_type type)
{
    static const char *const names[] = {NULL, "adapter", "switch", "router"};
    return NAME_IN(names, type);
}

const char *fm_port_state_name(enum fm_port_state state)
{
    static const char *const names[] = {NULL, "Down", "Init", "Armed", "Active"};
    return NAME_IN(names, state);
}

const char *fm_physical_state_name(enum fm_physical_state state)
{
    static const char *const names[] = {NULL,       "Sleep",  "Polling",           "Disabled",
                                        "Training", "LinkUp", "LinkErrorRecovery", "PhyTest"};
    return NAME_IN(names, state);
}

static bool is_blank(const char *text)
{
    return !text || !text[strspn(text, " \t\r\n\v\f")];
}

static bool count_name(struct fm_fabric *fabric, struct node *node)
{
    const char *name = node->public.name;
    struct name_use *use;
    HASH_FIND_STR(fabric->names, name, use);
    if (!use) {
        use = arena_alloc(&fabric->arena, sizeof *use);
        if (!use)
            return false;
        HASH_ADD_KEYPTR(hh, fabric->names, name, strlen(name), use);
        if (!HASH_ADDED(use))
            return false;
    }
    if (node->name_use)
        node->name_use->nodes--;
    node->name_use = use;
    use->nodes++;
    return true;
}

bool node_set_name(struct fm_fabric *fabric, const struct fm_node *node, const char *name)
{
    if (is_blank(name) || strcmp(name, node->name) == 0)
        return true;
    char *copy = strdup(name);
    if (!copy)
        return false;
    const char *clean = fm_text_clean(text_trim(copy));
    /* Most names are the description as it stands, and share its bytes. */
    const char *kept = node->description && strcmp(clean, node->description) == 0
                           ? node->description
                           : arena_copy_text(&fabric->arena, clean, strlen(clean));
    free(copy);
    if (kept)
        node_edit(node)->name = kept;
    return kept && count_name(fabric, (struct node *)node_edit(node));
}

bool node_set_description(struct fm_fabric *fabric, const struct fm_node *node, const char *bytes,
                          size_t length)
{
    const char *copy = arena_copy_text(&fabric->arena, bytes, strnlen(bytes, length));
    node_edit(node)->description = copy;
    ((struct node *)node_edit(node))->is_described_as_aggregation =
        copy && strstr(copy, "Technologies Aggregation Node");
    return copy && node_set_name(fabric, node, copy);
}

bool node_set_file_id(struct fm_fabric *fabric, const struct fm_node *node, const char *id)
{
    const char *copy = arena_copy_text(&fabric->arena, id, strlen(id));
    node_edit(node)->file_id = copy;
    return copy && (node->description || node_set_name(fabric, node, copy));
}

struct fm_label fm_node_host(const struct fm_node *node)
{
    const char *name = node->name;
    size_t length = node->type == FM_NODE_SWITCH ? strlen(name) : strcspn(name, " ");
    if (strncmp(name, "MF0;", 4) == 0 && strchr(name, ':')) {
        name += 4;
        length = strcspn(name, ":");
    }
    return fm_label_format("%.*s", (int)length, name);
}

static bool shares_guid(const struct fm_node *node)
{
    const struct node *inner = (const struct node *)node;
    return inner->last_twin != inner;
}

static bool shares_name(const struct fm_node *node)
{
    const struct name_use *use = ((const struct node *)node)->name_use;
    return use ? use->nodes > 1 : shares_guid(node);
}

/* The precision leaves room for the rest of the label, whatever a name map says. */
static struct fm_label with_mark(const struct fm_node *node, const char *mark)
{
    return fm_label_format("%.96s [%.128s]", node->name, mark);
}

static struct fm_label name_and_guid(const struct fm_node *node)
{
    /* Some files give an adapter only the GUIDs of its ports. */
    uint64_t guid = node->guid;
    for (unsigned number = 1; !guid && number <= node->port_count; number++)
        guid = fm_node_port(node, number)->guid;
    if (shares_name(node) && guid)
        return with_mark(node, fm_guid_label(guid).text);
    if (shares_name(node) && node->file_id)
        return with_mark(node, fm_text_clean(fm_label_format("%s", node->file_id).text));
    return fm_label_format("%s", node->name);
}

static struct fm_label with_port(struct fm_label name, const struct fm_port *port)
{
    if (port->node->type != FM_NODE_SWITCH && port->node->port_count == 1)
        return name;
    return fm_label_format("%.224s port %s", name.text, port_number_label(port).text);
}

struct fm_label fm_node_label(const struct fm_node *node)
{
    /* Only their cables tell apart two nodes with one name and one GUID. */
    bool alike = shares_name(node) && node->guid && shares_guid(node);
    for (unsigned number = 1; alike && number <= node->port_count; number++) {
        const struct fm_port *peer = fm_node_port(node, number)->peer;
        if (!peer || fm_node_is_aggregation(peer->node))
            continue;
        struct fm_label place = with_port(name_and_guid(peer->node), peer);
        return with_mark(node, fm_label_format("at %s", place.text).text);
    }
    return name_and_guid(node);
}

struct fm_label fm_port_label(const struct fm_port *port)
{
    return with_port(fm_node_label(port->node), port);
}
