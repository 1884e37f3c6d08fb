/* Finding the one node that a user means. */
#include "model/node_search.h"

#include <private/selection.h>

#include <stdio.h>
#include <string.h>

enum { LISTED_CANDIDATES = 8 };

/* How closely a text names a node that it selects. The closest wins. */
enum closeness { UNSELECTED, BY_HOST_OR_PATTERN, BY_OTHER_NAME, BY_NAME, BY_ADDRESS };

static const struct fm_port *port_with_address(const struct fm_node *node, uint64_t address)
{
    for (unsigned number = 0; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        if (port && port_has_address(port, address))
            return port;
    }
    return NULL;
}

static enum closeness closeness_of(const struct selection *selection, const struct fm_node *node,
                                   const char *text)
{
    if (!selection_has_node(selection, node))
        return UNSELECTED;
    uint64_t address = address_in(text);
    if (address && (node->guid == address || port_with_address(node, address)))
        return BY_ADDRESS;
    if (strcmp(node->name, text) == 0)
        return BY_NAME;
    bool named = strcasecmp(node->name, text) == 0 ||
                 (node->description && strcmp(node->description, text) == 0) ||
                 (node->file_id && strcmp(node->file_id, text) == 0);
    return named ? BY_OTHER_NAME : BY_HOST_OR_PATTERN;
}

struct candidates {
    enum closeness closeness;
    const struct fm_node *node;
    size_t count;
    char list[800];
};

static void consider(struct candidates *best, const struct fm_node *node, enum closeness closeness)
{
    if (!closeness || closeness < best->closeness)
        return;
    if (closeness > best->closeness)
        *best = (struct candidates){.closeness = closeness, .node = node};
    size_t used = strlen(best->list);
    char *end = best->list + used;
    size_t room = sizeof best->list - used;
    if (best->count < LISTED_CANDIDATES)
        snprintf(end, room, "%s'%s'%s%s", used ? ", " : "", node->name, node->guid ? " " : "",
                 node->guid ? fm_guid_label(node->guid).text : "");
    else if (best->count == LISTED_CANDIDATES)
        snprintf(end, room, ", ...");
    best->count++;
}

static bool is_one_node(const struct selection *selection, const struct candidates *best,
                        const char *text, struct fm_error *error)
{
    if (best->count > 1)
        return fm_fail(error, FM_ERROR_INPUT,
                       "'%s' fits %zu nodes; give one by full name or GUID: %s", text, best->count,
                       best->list);
    if (*selection_absence(selection).text)
        return fm_fail(error, FM_ERROR_INPUT, "%s", selection_absence(selection).text);
    return (best->node && selection_has_whole(selection, best->node)) ||
           fm_fail(error, FM_ERROR_INPUT, "'%s' names a port; give just the node", text);
}

const struct fm_node *fm_fabric_find(const struct fm_fabric *fabric, const char *text,
                                     const struct fm_port **port, struct fm_error *error)
{
    struct selection *selection = select_nodes(fabric, (const char *[]){text, NULL}, NULL, error);
    struct candidates best = {0};
    const struct fm_node *node;
    for (size_t i = 0; selection && (node = fm_fabric_node(fabric, i)); i++)
        consider(&best, node, closeness_of(selection, node, text));
    node = selection && is_one_node(selection, &best, text, error) ? best.node : NULL;
    selection_free(selection);
    if (node && port)
        *port = node->type == FM_NODE_SWITCH ? NULL : port_with_address(node, address_in(text));
    return node;
}
