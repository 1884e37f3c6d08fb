/* Which nodes have XDR planes. docs/xdr.md lists the assumptions. */
#include "base/memory.h"
#include "model/lids.h"
#include "model/planes.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define CHIP_SUFFIX "/U1"

int chip_plane(const struct fm_node *node)
{
    /* A Q3200 also has a U1 and a U2, but those are two switches in one case. */
    if (node->type != FM_NODE_SWITCH || !node->description ||
        fnmatch("MF0;*:Q34*/U[1-4]", node->description, 0) != 0)
        return -1;
    return node->description[strlen(node->description) - 1] - '1';
}

size_t chassis_name_length(const struct fm_node *node)
{
    bool has_suffix = chip_plane(node) >= 0 && fnmatch("?*/U[1-4]", node->name, 0) == 0;
    return strlen(node->name) - (has_suffix ? strlen(CHIP_SUFFIX) : 0);
}

unsigned adapter_planes(const struct fm_node *node)
{
    if (node->type != FM_NODE_ADAPTER || node->port_count < 2 || node->port_count > FM_PLANES)
        return 1;
    const struct fm_port *previous = NULL;
    for (unsigned number = 1; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        if (!port->peer)
            continue;
        bool on_its_chip = chip_plane(port->peer->node) == (int)number - 1;
        bool shares_guid = previous && are_planes_of_one_port(previous, port) &&
                           fm_link_rate(port).speed == FM_SPEED_XDR;
        if (shares_guid || (on_its_chip && node->port_count == FM_PLANES))
            return node->port_count;
        previous = port;
    }
    return 1;
}

static int compare_chassis(const struct fm_node *a, const struct fm_node *b)
{
    size_t length = strlen(a->description);
    return length != strlen(b->description)
               ? COMPARE(length, strlen(b->description))
               : strncmp(a->description, b->description, length - strlen(CHIP_SUFFIX));
}

bool links_two_chips(const struct fm_port *port)
{
    return port->number > FRONT_PORTS && port->peer && chip_plane(port->node) >= 0 &&
           chip_plane(port->peer->node) >= 0 && !compare_chassis(port->node, port->peer->node);
}

static int by_chassis(const void *left, const void *right)
{
    const struct fm_node *a = *(const struct fm_node *const *)left;
    const struct fm_node *b = *(const struct fm_node *const *)right;
    int order = compare_chassis(a, b);
    order = order ? order : COMPARE(a->system_guid, b->system_guid);
    return order ? order : COMPARE(a->index, b->index);
}

/* Makes one switch of some chips, unless two of them claim one plane. */
static bool join_chips(const struct fm_node *const *chips, size_t count,
                       const struct fm_node **first)
{
    unsigned planes = 0;
    const struct fm_node *earliest = chips[0];
    for (size_t i = 0; i < count; i++) {
        int plane = chip_plane(chips[i]);
        if (plane < 0 || planes >> plane & 1)
            return false;
        planes |= 1U << plane;
        earliest = chips[i]->index < earliest->index ? chips[i] : earliest;
    }
    for (size_t i = 0; i < count; i++)
        first[chips[i]->index] = earliest;
    return true;
}

/* Only their system GUIDs tell apart switches with one name. */
static void join_namesakes(const struct fm_node *const *chips, size_t count,
                           const struct fm_node **first)
{
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && chips[end]->system_guid == chips[start]->system_guid)
            end++;
        join_chips(chips + start, end - start, first);
    }
}

const struct fm_node **first_chips(const struct fm_fabric *fabric)
{
    size_t nodes = fm_fabric_node_count(fabric);
    const struct fm_node **first = calloc(2 * nodes + 1, sizeof(struct fm_node *));
    if (!first)
        return NULL;
    const struct fm_node **chips = first + nodes;
    size_t count = 0;
    for (size_t i = 0; i < nodes; i++) {
        first[i] = fm_fabric_node(fabric, i);
        if (chip_plane(first[i]) >= 0)
            chips[count++] = first[i];
    }
    qsort(chips, count, sizeof(struct fm_node *), by_chassis);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && compare_chassis(chips[start], chips[end]) == 0)
            end++;
        if (!join_chips(chips + start, end - start, first))
            join_namesakes(chips + start, end - start, first);
    }
    return first;
}
