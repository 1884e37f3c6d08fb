#include <private/selection.h>

#include "model/node_search.h"

#include <stdlib.h>

struct chosen {
    struct port_set ports;
    bool named;
};

struct selection {
    struct fm_label absence;
    const struct fm_node *first;
    size_t count;
    struct chosen nodes[]; /* by index */
};

static bool choose(const struct fm_node *node, const struct port_set *ports, void *user)
{
    struct selection *selection = user;
    struct chosen *chosen = &selection->nodes[node->index];
    if (!chosen->named && !selection->count++)
        selection->first = node;
    chosen->named = true;
    port_set_merge(&chosen->ports, ports);
    return true;
}

static struct selection *select_from(const struct fm_fabric *fabric, const char *const *lists,
                                     const char *ports, bool strict, struct fm_error *error)
{
    struct selection *selection =
        calloc(1, sizeof *selection + fm_fabric_node_count(fabric) * sizeof(struct chosen));
    struct directory directory;
    struct absent_names absent = {0};
    struct node_search search = {&directory, choose, selection, ports,
                                 .absent = strict ? &absent : NULL};
    bool ok = directory_open(&directory, fabric, error) && (selection || fm_fail_memory(error));
    for (; ok && *lists; lists++)
        ok = search_nodes(&search, *lists, error);
    if (ok && selection)
        selection->absence = absent_names_label(&absent, fabric);
    absent_names_free(&absent);
    directory_close(&directory);
    if (ok)
        return selection;
    free(selection);
    return NULL;
}

struct selection *select_nodes(const struct fm_fabric *fabric, const char *const *lists,
                               const char *ports, struct fm_error *error)
{
    return select_from(fabric, lists, ports, true, error);
}

struct selection *select_any_nodes(const struct fm_fabric *fabric, const char *list,
                                   struct fm_error *error)
{
    return select_from(fabric, (const char *[]){list, NULL}, NULL, false, error);
}

void selection_free(struct selection *selection)
{
    free(selection);
}

bool selection_has_node(const struct selection *selection, const struct fm_node *node)
{
    return !selection || selection->nodes[node->index].named;
}

bool selection_has_port(const struct selection *selection, const struct fm_port *port)
{
    return !selection || port_set_has(&selection->nodes[port->node->index].ports, port->number);
}

bool selection_has_whole(const struct selection *selection, const struct fm_node *node)
{
    return !selection || selection->nodes[node->index].ports.whole;
}

const struct fm_node *selection_first(const struct selection *selection)
{
    return selection ? selection->first : NULL;
}

const struct fm_port *selection_only_port(const struct selection *selection)
{
    if (!selection || selection->count != 1 || selection_has_whole(selection, selection->first))
        return NULL;
    const struct fm_port *only = NULL;
    for (unsigned number = 0; number <= selection->first->port_count; number++) {
        const struct fm_port *port = fm_node_port(selection->first, number);
        if (!port || !selection_has_port(selection, port))
            continue;
        if (only)
            return NULL;
        only = port;
    }
    return only;
}

bool selection_is_empty(const struct selection *selection)
{
    return selection && !selection->count;
}

struct fm_label selection_absence(const struct selection *selection)
{
    return selection ? selection->absence : (struct fm_label){""};
}
