/* Probes, and which node each one reached. GUIDs can repeat, so that takes some care. */
#include "scan/discovery.h"

#include <sys/param.h>

/* What a careful scan saw beyond a port. */
struct sighting {
    const struct fm_port *from;
    uint8_t node_info[FM_SMP_DATA_SIZE];
    bool settled;
    bool read_again;
    UT_hash_handle hh;
};

static unsigned entry_number(const uint8_t *node_info)
{
    return (unsigned)fm_field_get(node_info, FM_NODE_INFO_LOCAL_PORT);
}

bool node_info_is_sound(const uint8_t *node_info)
{
    enum fm_node_type type = (unsigned)fm_field_get(node_info, FM_NODE_INFO_TYPE);
    uint64_t port_count = fm_field_get(node_info, FM_NODE_INFO_PORT_COUNT);
    return fm_node_type_name(type) && port_count && port_count <= FM_MAX_PORT &&
           entry_number(node_info) <= port_count &&
           (entry_number(node_info) || type == FM_NODE_SWITCH);
}

static bool describes(const uint8_t *node_info, const struct fm_port *port)
{
    const struct fm_node *node = port->node;
    return node->guid == fm_field_get(node_info, FM_NODE_INFO_GUID) &&
           node->type == fm_field_get(node_info, FM_NODE_INFO_TYPE) &&
           node->port_count == fm_field_get(node_info, FM_NODE_INFO_PORT_COUNT) &&
           port->number == entry_number(node_info);
}

/* Walks the known ports that a NodeInfo could have come from. */
static const struct fm_port *next_candidate(const struct discovery *discovery,
                                            const uint8_t *node_info,
                                            const struct fm_port *previous)
{
    uint64_t guid = fm_field_get(node_info, FM_NODE_INFO_GUID);
    const struct fm_node *node = previous ? previous->node : NULL;
    while ((node = fm_fabric_next_with_guid(discovery->scan.fabric, guid, node))) {
        const struct fm_port *port = fm_node_port(node, entry_number(node_info));
        if (port && describes(node_info, port))
            return port;
    }
    return NULL;
}

#define FOR_EACH_CANDIDATE(port, discovery, node_info)                                             \
    for (const struct fm_port *port = next_candidate(discovery, node_info, NULL); port;            \
         port = next_candidate(discovery, node_info, port))

static bool is_known_down(const struct fm_port *port)
{
    return port->state == FM_PORT_DOWN && !fm_port_is_up(port);
}

static void start_over(struct discovery *discovery)
{
    discovery->scan.abandoned = true;
}

void links_check_state(struct discovery *discovery, const struct fm_port *port)
{
    /* Once the fabric is known to be changing, this is no sign of a shared GUID. */
    if (!discovery->careful && !discovery->scan.changed && port->peer && is_known_down(port))
        start_over(discovery);
}

static bool probe_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply);

/* Asks again what lies beyond a port whose link is known. */
static void check_link(struct scan *scan, const struct fm_port *port)
{
    static const struct reading check = {
        .attribute = FM_ATTR_NODE_INFO, .probe = true, .extra = true, .answered = probe_answered};
    scan_read_port(scan, &check, port);
}

/*
 * An adapter is a dead end, so a second link to one of its ports means a second adapter, unless its
 * cable has just been moved.
 */
static void reached_end_node(struct discovery *discovery, const struct fm_port *from,
                             const uint8_t *node_info)
{
    FOR_EACH_CANDIDATE (port, discovery, node_info) {
        if (!port->peer) {
            discovery_add_link(discovery, from, port, node_info);
            return;
        }
    }
    const struct fm_port *first = next_candidate(discovery, node_info, NULL);
    if (first && first->peer->node->type == FM_NODE_SWITCH)
        check_link(&discovery->scan, first->peer);
    discovery_add_node(discovery, node_info, from);
}

static void believe(struct discovery *discovery, const struct fm_port *from,
                    const struct fm_port *to, const uint8_t *node_info)
{
    if (to->peer || is_known_down(to)) {
        start_over(discovery);
        return;
    }
    discovery_add_link(discovery, from, to, node_info);
    struct node_state *state = state_of(&discovery->scan, to->node);
    state->highest_unchecked = MAX(state->highest_unchecked, to->number);
    if (!state->lowest_unchecked || to->number < state->lowest_unchecked)
        state->lowest_unchecked = to->number;
}

static struct sighting *sighting_from(const struct discovery *discovery, const struct fm_port *port)
{
    struct sighting *sighting;
    HASH_FIND_PTR(discovery->sightings, &port, sighting);
    return sighting;
}

static void record(struct discovery *discovery, const struct fm_port *from,
                   const uint8_t *node_info)
{
    struct sighting *sighting = sighting_from(discovery, from);
    if (!sighting) {
        sighting = calloc(1, sizeof *sighting);
        if (!scan_allocated(&discovery->scan, sighting))
            return;
        sighting->from = from;
        HASH_ADD_PTR(discovery->sightings, from, sighting);
        if (!scan_allocated(&discovery->scan, HASH_ADDED(sighting))) {
            free(sighting);
            return;
        }
    }
    memcpy(sighting->node_info, node_info, sizeof sighting->node_info);
}

static bool probe_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    struct discovery *discovery = discovery_of(scan);
    const uint8_t *node_info = reply->data;
    if (!node_info_is_sound(node_info) || !entry_number(node_info))
        return false;
    if (discovery->careful)
        record(discovery, job->port, node_info);

    const struct fm_port *known = next_candidate(discovery, node_info, NULL);
    if (job->port->peer) {
        if (describes(node_info, job->port->peer))
            return true;
        if (discovery->careful)
            scan_note_change(scan, job->port, FM_ATTR_PORT_INFO);
        else
            start_over(discovery);
    } else if (fm_field_get(node_info, FM_NODE_INFO_TYPE) != FM_NODE_SWITCH) {
        reached_end_node(discovery, job->port, node_info);
    } else if (!known) {
        discovery_add_node(discovery, node_info, job->port);
    } else if (!discovery->careful) {
        believe(discovery, job->port, known, node_info);
    }
    return true;
}

static bool link_is_unknown(struct scan *scan, const struct job *job, struct fm_request *request)
{
    (void)scan;
    (void)request;
    return !job->port->peer && (!job->port->physical_state || fm_port_is_up(job->port));
}

void links_probe(struct discovery *discovery, const struct fm_port *port)
{
    static const struct reading probe = {.attribute = FM_ATTR_NODE_INFO,
                                         .probe = true,
                                         .prepare = link_is_unknown,
                                         .answered = probe_answered};
    struct scan *scan = &discovery->scan;
    scan->probes.reading = &probe;
    if (!port->peer)
        scan_allocated(scan, ARRAY_PUSH(scan->probes.ports, port));
}

/*
 * A quick scan can take a second switch for the first without any contradiction, if each of its
 * links arrives at a port number where the first has a host. Such false links lie at the edge of a
 * row of links to switches, unless they fill the whole space between two rows.
 */
static void check_edges(struct scan *scan, const struct fm_node *node, unsigned lowest,
                        unsigned highest)
{
    const struct fm_port *previous = NULL;
    const struct fm_port *checked = NULL;
    for (unsigned number = lowest; number <= highest; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        if (!port->peer)
            continue;
        bool to_switch = port->peer->node->type == FM_NODE_SWITCH;
        const struct fm_port *edge = to_switch ? port : previous;
        if (edge && edge != checked && (!to_switch || !previous || number == highest)) {
            check_link(scan, edge);
            checked = edge;
        }
        previous = to_switch ? port : NULL;
    }
}

static bool check_believed_links(struct scan *scan)
{
    bool queued = false;
    for (size_t i = 0; i < scan->nodes.count; i++) {
        struct node_state *state = &scan->nodes.items[i];
        if (state->lowest_unchecked)
            check_edges(scan, fm_fabric_node(scan->fabric, i), state->lowest_unchecked,
                        state->highest_unchecked);
        queued |= state->lowest_unchecked != 0;
        state->lowest_unchecked = state->highest_unchecked = 0;
    }
    return queued;
}

/* How the known switches with a sighting's GUID stand to it. */
struct verdict {
    const struct fm_port *sees_back; /* free, and saw the sighting's own port */
    const struct fm_port *unheard;   /* free and up, but saw nothing */
    const struct fm_port *down;
    bool ambiguous; /* one saw a port just like the sighting's, but is linked to another */
    bool still_unread;
};

static struct verdict weigh(const struct discovery *discovery, const struct sighting *sighting)
{
    struct verdict verdict = {0};
    FOR_EACH_CANDIDATE (port, discovery, sighting->node_info) {
        const struct sighting *back = sighting_from(discovery, port);
        if (port->peer)
            verdict.ambiguous |= back && describes(back->node_info, sighting->from);
        else if (state_of(&discovery->scan, port->node)->new_twin)
            verdict.still_unread = true;
        else if (back && describes(back->node_info, sighting->from))
            verdict.sees_back = verdict.sees_back ? verdict.sees_back : port;
        else if (is_known_down(port))
            verdict.down = port;
        else if (!back)
            verdict.unheard = port;
    }
    return verdict;
}

/* True if the sighting needs another round, or led to more jobs. */
static bool settle(struct discovery *discovery, struct sighting *sighting)
{
    struct scan *scan = &discovery->scan;
    const struct fm_port *from = sighting->from;
    struct verdict verdict = weigh(discovery, sighting);
    if (verdict.sees_back || (verdict.unheard && !verdict.still_unread)) {
        discovery_add_link(discovery, from, verdict.sees_back ? verdict.sees_back : verdict.unheard,
                           sighting->node_info);
        return false;
    }
    if (verdict.ambiguous || scan->stopped) {
        struct fm_gap gap = {from->node, from, FM_ATTR_NODE_INFO,
                             .cause = scan->stopped ? FM_ERROR_STOPPED : FM_ERROR_BAD_REPLY};
        scan_allocated(scan, fabric_add_gap(scan->fabric, gap));
        sighting->settled = true;
        return false;
    }
    if (verdict.still_unread)
        return true;
    if (verdict.down && !sighting->read_again) {
        /* The link may have come up since that port was read, or gone down since the probe. */
        sighting->read_again = true;
        discovery_read_port(discovery, verdict.down);
        recheck_links_to(scan, from, scan->turns);
        return true;
    }
    discovery_add_node(discovery, sighting->node_info, from);
    if (!scan->abandoned && from->peer)
        state_of(scan, from->peer->node)->new_twin = true;
    return true;
}

bool links_settle(struct discovery *discovery)
{
    struct scan *scan = &discovery->scan;
    if (!discovery->careful)
        return !scan->stopped && check_believed_links(scan);
    for (size_t i = 0; i < scan->nodes.count; i++)
        scan->nodes.items[i].new_twin = false;
    bool more = false;
    for (struct sighting *sighting = discovery->sightings; sighting && !scan->abandoned;
         sighting = sighting->hh.next)
        if (!sighting->settled && !sighting->from->peer && !is_known_down(sighting->from))
            more |= settle(discovery, sighting);
    return more;
}

void links_free(struct discovery *discovery)
{
    HASH_FREE_ALL(discovery->sightings);
}
