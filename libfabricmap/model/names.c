/* What nodes, ports and states are called. */
#include "base/input.h"
#include "model/build.h"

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

bool node_set_name(struct fm_fabric *fabric, const struct fm_node *node, const char *name)
{
    if (is_blank(name))
        return true;
    char *copy = arena_copy_text(&fabric->arena, name, strlen(name));
    if (copy)
        node_edit(node)->name = fm_text_clean(text_trim(copy));
    return copy != NULL;
}

bool node_set_description(struct fm_fabric *fabric, const struct fm_node *node, const char *bytes,
                          size_t length)
{
    const char *copy = arena_copy_text(&fabric->arena, bytes, strnlen(bytes, length));
    node_edit(node)->description = copy;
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

struct fm_label fm_port_label(const struct fm_port *port)
{
    const struct fm_node *node = port->node;
    if (node->type != FM_NODE_SWITCH && node->port_count == 1)
        return fm_label_format("%s", node->name);
    return fm_label_format("%s port %u", node->name, port->number);
}
