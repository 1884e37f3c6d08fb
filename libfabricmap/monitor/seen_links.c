/* Links that have been seen, so that one that is gone shows as down, and not as nothing. */
#include "monitor/state.h"

#include <sys/param.h>

#define FORGET_AFTER_US (INT64_C(7) * 24 * 3600 * 1000000)

/* A link outlives the readings that had it, so it goes by the labels of its metrics. */
struct port_key {
    uint64_t guid, number;
};

/* A file may lack port GUIDs. */
static struct port_key key_of_port(const struct fm_port *port)
{
    return (struct port_key){port->guid ? port->guid : port->node->guid, port->number};
}

struct watched_end {
    struct port_key key;
    struct watched_link *link;
    const struct fm_port *port; /* in the latest fabric */
    struct fm_count link_downed;
    UT_hash_handle hh;
};

struct watched_link {
    struct fm_seen_link seen;
    struct watched_end ends[2];
    bool was_up;
    int64_t last_up;
    char *names[2];
};

static struct watched_end *find(const struct fm_monitor *monitor, const struct fm_port *port)
{
    struct port_key key = key_of_port(port);
    struct watched_end *end;
    HASH_FIND(hh, monitor->ends, &key, sizeof key, end);
    return end;
}

static void forget(struct fm_monitor *monitor, struct watched_link *link)
{
    for (int side = 0; side < 2; side++) {
        if (monitor->ends && HASH_ADDED(&link->ends[side]))
            HASH_DELETE(hh, monitor->ends, &link->ends[side]);
        free(link->names[side]);
    }
    free(link);
}

static bool watch(struct fm_monitor *monitor, const struct fm_port *port)
{
    struct watched_link *link = calloc(1, sizeof *link);
    if (!link)
        return false;
    /* The order makes a link's labels, so it may not depend on where discovery began. */
    const struct fm_port *peer = port->peer;
    bool swap = port->node->type != peer->node->type
                    ? peer->node->type == FM_NODE_SWITCH
                    : key_of_port(peer).guid < key_of_port(port).guid;
    const struct fm_port *ports[] = {swap ? peer : port, swap ? port : peer};
    for (int side = 0; side < 2; side++) {
        struct watched_end *end = &link->ends[side];
        *end = (struct watched_end){key_of_port(ports[side]), link, ports[side], .hh = {0}};
        link->seen.ends[side] = (struct fm_seen_end){NULL, end->key.guid, ports[side]->number};
        HASH_ADD(hh, monitor->ends, key, sizeof end->key, end);
        if (!HASH_ADDED(end)) {
            forget(monitor, link);
            return false;
        }
    }
    return true;
}

static bool note_link(struct fm_monitor *monitor, const struct fm_port *port)
{
    struct watched_end *near = find(monitor, port);
    struct watched_end *far = find(monitor, port->peer);
    if (near && far && near->link == far->link)
        return true;
    /* A port with a twin's GUID must not push out a link that is there too. */
    if ((near && near->port != port) || (far && far->port != port->peer))
        return true;
    if (near)
        forget(monitor, near->link);
    if (far)
        forget(monitor, far->link);
    return watch(monitor, port);
}

/* Between discoveries, "up" is old news unless the port has just answered. */
static int8_t state_of_link(const struct fm_monitor *monitor, const struct watched_link *link)
{
    int8_t up = FM_UNKNOWN;
    for (int side = 0; side < 2; side++) {
        const struct fm_port *port = link->ends[side].port;
        if (!port || !port->physical_state)
            continue;
        if (!fm_port_is_up(port))
            return 0;
        if (monitor->latest.discovered || !monitor->discovered_at || port_counted_at(port))
            up = 1;
    }
    return up;
}

static const struct fm_port *down_end(const struct fm_monitor *monitor,
                                      const struct watched_link *link)
{
    for (int side = 0; side < 2; side++) {
        const struct fm_port *port = link->ends[side].port;
        if (port && port->physical_state && !fm_port_is_up(port) &&
            selection_has_port(monitor->selection, port))
            return port;
    }
    return NULL;
}

/* LinkDowned also tells of a link that was back before the sweep. Each down is counted once. */
static void count_flaps(const struct fm_monitor *monitor, struct watched_link *link)
{
    uint64_t counted = 0;
    for (struct watched_end *end = link->ends; end < link->ends + 2; end++) {
        struct fm_count now = end->port && is_watched(monitor, end->port)
                                  ? fm_port_counter(end->port, FM_COUNTER_LINK_DOWNED)
                                  : (struct fm_count){0};
        if (now.bits && end->link_downed.bits && now.value > end->link_downed.value)
            counted = MAX(counted, now.value - end->link_downed.value);
        end->link_downed = now;
    }
    link->seen.flaps += link->was_up && link->seen.up == 0 ? 1 : counted;
    if (link->seen.up != FM_UNKNOWN)
        link->was_up = link->seen.up;
}

static bool update_end(struct fm_monitor *monitor, struct watched_link *link, int side)
{
    const struct fm_port *port = link->ends[side].port;
    if (!port)
        return true;
    if (!link->names[side] || strcmp(link->names[side], port->node->name) != 0) {
        char *name = strdup(port->node->name);
        if (!name)
            return false;
        free(link->names[side]);
        link->seen.ends[side].node = link->names[side] = name;
    }
    bool vacant = port->node->type == FM_NODE_SWITCH && link->seen.up == 0;
    return !vacant || ARRAY_PUSH(monitor->refresh.vacant, port);
}

static bool update_link(struct fm_monitor *monitor, struct watched_link *link)
{
    const struct fm_port *port = link->ends[0].port;
    link->seen.port = port && port->peer ? port : NULL;
    link->seen.up = state_of_link(monitor, link);
    link->seen.went_down = link->was_up ? down_end(monitor, link) : NULL;
    count_flaps(monitor, link);
    int64_t now = fm_fabric_time(monitor->fabric);
    if (link->seen.port || link->last_up <= 0)
        link->last_up = now;
    if (now - link->last_up <= FORGET_AFTER_US)
        return update_end(monitor, link, 0) && update_end(monitor, link, 1);
    forget(monitor, link);
    return true;
}

/* A link's two ends follow each other in the table. */
static struct watched_link *link_after(const struct fm_monitor *monitor,
                                       const struct watched_link *link)
{
    const struct watched_end *end = link ? link->ends[1].hh.next : monitor->ends;
    return end ? end->link : NULL;
}

bool seen_links_update(struct fm_monitor *monitor)
{
    const struct fm_fabric *fabric = monitor->fabric;
    for (struct watched_end *end = monitor->ends; end; end = end->hh.next)
        end->port = NULL;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));) {
        struct watched_end *end = find(monitor, port);
        if (end && !end->port)
            end->port = port;
    }
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_link(fabric, port));)
        if (key_of_port(port).guid && key_of_port(port->peer).guid && port != port->peer &&
            !note_link(monitor, port))
            return false;

    monitor->refresh.vacant.count = 0;
    for (struct watched_link *link = link_after(monitor, NULL), *next; link; link = next) {
        next = link_after(monitor, link);
        if (!update_link(monitor, link))
            return false;
    }
    return true;
}

void seen_links_free(struct fm_monitor *monitor)
{
    while (monitor->ends) /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): as forget moves it on. */
        forget(monitor, monitor->ends->link);
}

const struct fm_seen_link *fm_monitor_next_link(const struct fm_monitor *monitor,
                                                const struct fm_seen_link *previous)
{
    const struct watched_link *link =
        monitor->latest.fabric ? link_after(monitor, (const struct watched_link *)previous) : NULL;
    return link ? &link->seen : NULL;
}
