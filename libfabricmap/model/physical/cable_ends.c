#include <private/cable_ends.h>

#include "base/memory.h"

#include <private/panel.h>
#include <private/phy.h>
#include <stdlib.h>
#include <string.h>

/* Two cages of a switch that is split. A serial number at more ports than that is no cable's own.
 */
enum { MOST_ENDS = 8 };

struct loose_end {
    const struct fm_port *port, *far;
    char part[sizeof((struct phy_module){0}).part];
    char serial[sizeof((struct phy_module){0}).serial];
};

struct cable_ends {
    ARRAY(struct loose_end) loose; /* by port */
};

bool ports_share_cage(const struct fm_port *a, const struct fm_port *b)
{
    if (a->node != b->node || a == b)
        return false;
    struct panel_label label = panel_of_port(a);
    return label.depth && label.parts[0] == panel_of_port(b).parts[0];
}

static int by_cable(const void *left, const void *right)
{
    const struct loose_end *a = left;
    const struct loose_end *b = right;
    int order = strcmp(a->serial, b->serial);
    return order ? order : strcmp(a->part, b->part);
}

static int by_port(const void *left, const void *right)
{
    const struct fm_port *a = ((const struct loose_end *)left)->port;
    const struct fm_port *b = ((const struct loose_end *)right)->port;
    return a->node != b->node ? COMPARE(a->node->index, b->node->index)
                              : COMPARE(a->number, b->number);
}

/* Between two twin cages, a cable joins the first port to the first, and the second to the second.
 */
static bool have_one_position(const struct fm_port *a, const struct fm_port *b)
{
    struct panel_label here = panel_of_port(a);
    struct panel_label there = panel_of_port(b);
    return memcmp(here.parts + 1, there.parts + 1, sizeof here.parts - 1) == 0;
}

/* The one end in another cage that fits. Where there are several, nothing is guessed. */
static const struct fm_port *choose(const struct fm_port *port, const struct loose_end *ends,
                                    size_t count)
{
    const struct fm_port *other = NULL;
    const struct fm_port *aligned = NULL;
    size_t others = 0;
    for (size_t i = 0; i < count; i++) {
        const struct fm_port *end = ends[i].port;
        if (end == port || ports_share_cage(port, end))
            continue;
        if (other && !ports_share_cage(other, end))
            return NULL;
        other = end;
        others++;
        if (have_one_position(port, end))
            aligned = end;
    }
    return others == 1 ? other : aligned;
}

static void pair_up(struct loose_end *ends, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ends[i].far = choose(ends[i].port, ends, count);
    for (size_t i = 0; i < count; i++)
        if (ends[i].far && choose(ends[i].far, ends, count) != ends[i].port)
            ends[i].far = NULL;
}

static bool add_if_loose(struct cable_ends *ends, const struct fm_port *port)
{
    struct phy phy;
    if (fm_port_is_up(port) || !phy_of(port, &phy) || !*phy.module.serial ||
        !phy_is_one_piece(&phy.module))
        return true;
    struct loose_end end = {.port = port};
    memcpy(end.part, phy.module.part, sizeof end.part);
    memcpy(end.serial, phy.module.serial, sizeof end.serial);
    return ARRAY_PUSH(ends->loose, end);
}

struct cable_ends *cable_ends_find(const struct fm_fabric *fabric)
{
    struct cable_ends *ends = calloc(1, sizeof *ends);
    for (const struct fm_port *port = NULL; ends && (port = fm_fabric_next_port(fabric, port));) {
        if (!add_if_loose(ends, port)) {
            cable_ends_free(ends);
            return NULL;
        }
    }
    if (!ends)
        return NULL;
    ARRAY_SORT(ends->loose, by_cable);
    struct loose_end *all = ends->loose.items;
    for (size_t first = 0, end = 0; first < ends->loose.count; first = end) {
        while (end < ends->loose.count && by_cable(&all[first], &all[end]) == 0)
            end++;
        if (end - first <= MOST_ENDS)
            pair_up(&all[first], end - first);
    }
    ARRAY_SORT(ends->loose, by_port);
    return ends;
}

void cable_ends_free(struct cable_ends *ends)
{
    if (ends)
        free(ends->loose.items);
    free(ends);
}

const struct fm_port *cable_far_end(const struct cable_ends *ends, const struct fm_port *port)
{
    if (port->peer || !ends->loose.count)
        return port->peer;
    const struct loose_end *end = bsearch(&(struct loose_end){.port = port}, ends->loose.items,
                                          ends->loose.count, sizeof *end, by_port);
    return end ? end->far : NULL;
}
