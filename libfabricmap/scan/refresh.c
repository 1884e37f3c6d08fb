/*
 * Each LID is first asked who it is. An adapter that answers has shown that its link is up, and so
 * have counters that moved on with no fault. An idle link is read once, and then its
 * LinkDownedCounters stand watch. PortInfo is read only where all that leaves doubt.
 */
#include "scan/refresh.h"

#include "model/lids.h"
#include "scan/sweeps.h"

/* Each silent LID holds a place in the window for a second; past this many, discovery is quicker.
 */
enum { MAX_SILENT_LIDS = 16 };

struct refresher {
    struct scan scan;
    struct refresh *refresh;
    unsigned unanswered; /* LIDs that were asked who they are */
    bool has_lost_link;
};

static struct refresh *refresh_of(struct scan *scan)
{
    return ((struct refresher *)scan)->refresh;
}

/* Always true, so that a reply hook can end with it. */
static bool note_change(struct scan *scan, struct fm_label what)
{
    refresh_of(scan)->change = what;
    scan->abandoned = true;
    return true;
}

static void take_down(const struct fm_port *port)
{
    struct fm_port *down = port_edit(port);
    down->peer = NULL;
    down->state = FM_PORT_DOWN;
    down->physical_state = FM_PHYSICAL_POLLING;
    down->rate = (struct fm_rate){0};
}

/* FDR10 reads as QDR from PortInfo alone, so the last reading is decoded in the same way. */
static bool has_other_rate(const struct fm_port *port, struct fm_rate now)
{
    const uint8_t *info = fm_port_attribute(port, FM_ATTR_PORT_INFO, NULL);
    return (port->rate.lanes && port->rate.lanes != now.lanes) ||
           (info && fm_rate_active(info, fm_port_capabilities(port), NULL).speed != now.speed);
}

static bool link_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    const struct fm_port *port = job->port;
    struct fm_port now = {
        .state = (uint8_t)fm_field_get(reply->data, FM_PORT_INFO_STATE),
        .physical_state = (uint8_t)fm_field_get(reply->data, FM_PORT_INFO_PHYSICAL_STATE),
        .rate = fm_rate_active(reply->data, fm_port_capabilities(port), NULL),
    };
    if (!fm_physical_state_name(now.physical_state))
        return false;
    if (!fm_port_is_up(&now)) {
        if (port->peer) {
            ((struct refresher *)scan)->has_lost_link = true;
            take_down(port->peer);
        }
        take_down(port);
        port_edit(port)->physical_state = now.physical_state;
        return true;
    }
    if (!port->peer)
        return note_change(
            scan, fm_label_format("it has no link at %s, which is up", fm_port_label(port).text));
    if (has_other_rate(port, now.rate) || (port->state && port->state != now.state))
        return note_change(scan,
                           fm_label_format("the link at %s has changed", fm_port_label(port).text));
    port_edit(port)->state = now.state;
    port_edit(port)->physical_state = now.physical_state;
    return true;
}

static void link_failed(struct scan *scan, const struct job *job)
{
    struct refresh *refresh = refresh_of(scan);
    for (size_t i = 0; i < refresh->links.count; i++)
        if (refresh->links.items[i].end == job->port)
            refresh->links.items[i].is_idle = false;
}

static const struct reading link_state = {.attribute = FM_ATTR_PORT_INFO,
                                          .prepare = scan_select_port,
                                          .answered = link_answered,
                                          .failed = link_failed};

static bool is_verified(const struct scan *scan, const struct fm_node *node)
{
    return state_of(scan, node)->verified;
}

static bool link_needs_reading(struct scan *scan, const struct fm_port *port)
{
    const struct refresh *refresh = refresh_of(scan);
    if (!port->peer)
        return refresh->age == SAVED;
    if (refresh->only)
        return refresh->age != JUST_DISCOVERED;
    /* With no counters to compare, whichever end is verified first reads the link. */
    return refresh->age != SWEPT_BEFORE && port->peer->node->type == FM_NODE_SWITCH &&
           !is_verified(scan, port->peer->node);
}

static void read_switch_links(struct scan *scan, const struct fm_node *node)
{
    for (unsigned number = 1; number <= node->port_count; number++) {
        const struct fm_port *port = fm_node_port(node, number);
        if (link_needs_reading(scan, port))
            scan_read_port(scan, &link_state, port);
    }
}

static bool prepare_identity(struct scan *scan, const struct job *job, struct fm_request *request)
{
    (void)request;
    struct refresher *refresher = (struct refresher *)scan;
    if (!job->tries && !scan->stopped && refresher->refresh->age != JUST_DISCOVERED &&
        ++refresher->unanswered > MAX_SILENT_LIDS + fm_context_options(scan->context)->smp_window)
        note_change(scan,
                    fm_label_format("more than %d of its LIDs do not answer", MAX_SILENT_LIDS));
    return true;
}

/* A MAD for the LID of an XDR adapter may arrive on any of its planes. */
static bool answers_for(const struct fm_port *port, uint64_t number)
{
    const struct fm_port *arrival = fm_node_port(port->node, (unsigned)number);
    return arrival && (arrival == port || are_planes_of_one_port(arrival, port));
}

static bool identity_answered(struct scan *scan, const struct job *job,
                              const struct fm_reply *reply)
{
    ((struct refresher *)scan)->unanswered--;
    const struct fm_port *port = job->port;
    bool is_switch = port->node->type == FM_NODE_SWITCH;
    uint64_t guid = fm_field_get(reply->data, FM_NODE_INFO_GUID);
    /* ibnetdiscover -p gives only the port GUID of an adapter. */
    bool same = port->guid ? port->guid == fm_field_get(reply->data, FM_NODE_INFO_PORT_GUID)
                           : port->node->guid;
    if (!same || (port->node->guid && port->node->guid != guid) ||
        (!is_switch && !answers_for(port, fm_field_get(reply->data, FM_NODE_INFO_LOCAL_PORT))))
        return note_change(scan,
                           fm_label_format("LID %d belongs to %s, no longer to %s", port->lid,
                                           fm_guid_label(guid).text, fm_port_label(port).text));
    port_set_guid(port, fm_field_get(reply->data, FM_NODE_INFO_PORT_GUID));
    if (!is_switch)
        port_edit(port)->physical_state = FM_PHYSICAL_LINK_UP;
    else
        read_switch_links(scan, port->node);
    state_of(scan, port->node)->verified = true;
    sweep_counters(scan, port);
    return true;
}

static bool manager_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    const uint8_t *before = fm_port_attribute(job->port, FM_ATTR_SM_INFO, NULL);
    if (before
            ? fm_field_get(before, FM_SM_INFO_STATE) != fm_field_get(reply->data, FM_SM_INFO_STATE)
            : scan->fabric->parts & FM_PART_SMS)
        return note_change(
            scan, fm_label_format("the SM on %s has changed state", fm_node_label(job->node).text));
    scan_store(scan, job, reply);
    return true;
}

static void manager_failed(struct scan *scan, const struct job *job)
{
    if (!scan->stopped && fm_port_attribute(job->port, FM_ATTR_SM_INFO, NULL))
        note_change(
            scan, fm_label_format("the SM on %s no longer answers", fm_node_label(job->node).text));
}

static void read_end_port(struct scan *scan, const struct fm_port *port)
{
    static const struct reading identity = {.attribute = FM_ATTR_NODE_INFO,
                                            .tries = DEFAULT_TRIES,
                                            .gap_attribute = FM_ATTR_PORT_COUNTERS,
                                            .prepare = prepare_identity,
                                            .answered = identity_answered};
    static const struct reading manager = {.attribute = FM_ATTR_SM_INFO,
                                           .tries = DEFAULT_TRIES,
                                           .answered = manager_answered,
                                           .failed = manager_failed};
    scan_read_port(scan, &identity, port);
    /* A file does not say where the SMs are, but the local port knows the master. */
    bool has_sm =
        scan->fabric->parts & FM_PART_SMS
            ? fm_port_has_sm(port)
            : fm_port_has_lid(port) && port->lid == fm_context_port(scan->context)->sm_lid;
    if (has_sm && !refresh_of(scan)->only)
        scan_read_port(scan, &manager, port);
}

static void read_end_ports(struct scan *scan)
{
    const struct selection *only = refresh_of(scan)->only;
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(scan->fabric, port));) {
        port_set_counted_at(port, 0);
        if (port == fm_port_end_port(port) && (!port->number || port->peer) &&
            selection_has_node(only, port->node))
            read_end_port(scan, port);
    }
}

static void list_links(struct scan *scan)
{
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_link(scan->fabric, port));) {
        const struct fm_port *end = port->node->type == FM_NODE_SWITCH ? port : port->peer;
        if (end->node->type == FM_NODE_SWITCH)
            scan_allocated(scan,
                           ARRAY_PUSH(refresh_of(scan)->links, (struct known_link){.end = end}));
    }
}

static void take_pulses(struct scan *scan)
{
    struct refresh *refresh = refresh_of(scan);
    if (!refresh->links.count)
        list_links(scan);
    size_t kept = 0;
    for (size_t i = 0; i < refresh->links.count; i++) {
        const struct fm_port *end = refresh->links.items[i].end;
        bool was_idle = refresh->links.items[i].is_idle;
        if (end->peer)
            refresh->links.items[kept++] = (struct known_link){
                end, {pulse_of(end), pulse_of(end->peer)}, .was_idle = was_idle};
    }
    refresh->links.count = kept;
}

static void read_link(struct scan *scan, const struct fm_port *end)
{
    end = is_verified(scan, end->node) ? end : end->peer;
    if (end->node->type == FM_NODE_SWITCH && is_verified(scan, end->node))
        scan_read_port(scan, &link_state, end);
}

/* Also notes whether the link is idle. */
static bool is_in_doubt(struct known_link *link)
{
    const struct fm_port *peer = link->end->peer;
    struct pulse near = pulse_of(link->end);
    /* An adapter's link is up if it answered, but may have come back slower. */
    if (peer->node->type != FM_NODE_SWITCH)
        return pulse_shows_trouble(link->before[0], near);
    struct pulse far = pulse_of(peer);
    link->is_idle = pulse_is_still(link->before[0], near) && pulse_is_still(link->before[1], far);
    if (link->is_idle)
        return !link->was_idle;
    return !pulse_is_steady(link->before[0], near) || !pulse_is_steady(link->before[1], far);
}

static void read_known_links(struct scan *scan)
{
    struct known_link *links = refresh_of(scan)->links.items;
    size_t count = refresh_of(scan)->links.count;
    size_t woken = 0;
    size_t asleep = 0;
    for (size_t i = 0; i < count; i++) {
        if (links[i].end->peer && is_in_doubt(&links[i]))
            read_link(scan, links[i].end);
        if (links[i].was_idle)
            ++*(links[i].is_idle ? &asleep : &woken);
    }
    /* An SM that hears of a change sends MADs over every link, but for one that has just died. */
    for (size_t i = 0; woken >= asleep && i < count; i++)
        if (links[i].was_idle && links[i].is_idle)
            read_link(scan, links[i].end);
}

static void read_doubtful_links(struct scan *scan)
{
    read_known_links(scan);
    const struct refresh *refresh = refresh_of(scan);
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(scan->fabric, i)); i++) {
        const struct fm_port *facing = gap->port ? gap->port->peer : NULL;
        if (gap->attribute == FM_ATTR_PORT_COUNTERS && facing &&
            gap->node->type != FM_NODE_SWITCH && facing->node->type == FM_NODE_SWITCH &&
            is_verified(scan, facing->node))
            scan_read_port(scan, &link_state, facing);
    }
    for (size_t i = 0; i < refresh->vacant.count; i++)
        if (is_verified(scan, refresh->vacant.items[i]->node))
            scan_read_port(scan, &link_state, refresh->vacant.items[i]);
}

static bool go_by_route(struct scan *scan, const struct job *job, struct fm_request *request)
{
    request->modifier = job->port->number;
    request->to.directed = true;
    return fm_fabric_route(scan->fabric, job->port, &request->to.route);
}

static bool lid_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    int32_t lid = (int32_t)fm_field_get(reply->data, FM_PORT_INFO_LID);
    return lid == job->port->lid ||
           note_change(scan, fm_label_format("%s has LID %d, no longer %d",
                                             fm_port_label(job->port).text, lid, job->port->lid));
}

/* A LID that is silent behind a link that is up may have moved. Only a directed route can tell. */
static void look_for_moved_lids(struct scan *scan)
{
    static const struct reading lid = {.attribute = FM_ATTR_PORT_INFO,
                                       .extra = true,
                                       .tries = 1,
                                       .prepare = go_by_route,
                                       .answered = lid_answered};
    const struct fm_port *origin = scan->fabric->origin;
    if (!origin || origin->guid != fm_context_port(scan->context)->guid)
        return;
    const struct fm_gap *gap;
    for (size_t i = 0; (gap = fm_fabric_gap(scan->fabric, i)); i++)
        if (gap->attribute == FM_ATTR_PORT_COUNTERS && gap->cause == FM_ERROR_NO_ANSWER &&
            gap->port && !is_verified(scan, gap->node) && (!gap->port->number || gap->port->peer))
            scan_read_port(scan, &lid, gap->port);
}

/* What else went with a switch, and which of its neighbours' ports it had, takes a discovery. */
static void look_for_lost_switches(struct scan *scan)
{
    const struct fm_node *node;
    for (size_t i = 0; (node = fm_fabric_node(scan->fabric, i)); i++) {
        bool is_lost = node->type == FM_NODE_SWITCH && !is_verified(scan, node);
        for (unsigned number = 1; is_lost && number <= node->port_count; number++) {
            const struct fm_port *peer = fm_node_port(node, number)->peer;
            is_lost = !peer || !is_verified(scan, peer->node);
        }
        if (is_lost && ((struct refresher *)scan)->has_lost_link)
            note_change(scan, fm_label_format("%s is gone", fm_node_label(node).text));
    }
}

/* What a switch's port had counted when it went down shows that a link belongs there. */
static bool is_evidence(const struct fm_port *port)
{
    return port->node->type == FM_NODE_SWITCH && port->state == FM_PORT_DOWN;
}

static bool is_about_the_map(const struct fm_gap *gap)
{
    return FM_ATTRIBUTE_CLASS(gap->attribute) != FM_CLASS_PMA &&
           gap->attribute != FM_ATTR_PORT_INFO_EXTENDED &&
           !(gap->attribute == FM_ATTR_PORT_INFO && gap->port && gap->port->state);
}

/* A host that was unplugged is not unread: its link is known to be down. */
static bool is_unexplained(const struct fm_gap *gap)
{
    return !gap->port || !gap->port->number || gap->port->state != FM_PORT_DOWN;
}

bool scan_refresh(struct fm_context *context, struct fm_fabric *fabric, struct refresh *refresh,
                  struct fm_error *error)
{
    struct refresher refresher = {.scan = {.context = context,
                                           .fabric = fabric,
                                           .options = {.parts = FM_PART_COUNTERS | FM_PART_TRAFFIC,
                                                       .idle_ports = refresh->only},
                                           .unrouted = true},
                                  .refresh = refresh};
    struct scan *scan = &refresher.scan;
    scan_begin(scan);
    fabric_keep_gaps(fabric, is_about_the_map);
    fabric_set_time(fabric);
    fabric->parts |= scan->options.parts;

    if (refresh->age == SWEPT_BEFORE && !refresh->only)
        take_pulses(scan);
    read_end_ports(scan);
    if (scan_run(scan))
        read_doubtful_links(scan);
    if (scan_run(scan))
        look_for_moved_lids(scan);
    if (scan_run(scan) && !refresh->only)
        look_for_lost_switches(scan);
    if (scan_run(scan))
        counters_drop_ambiguous(scan);
    for (const struct fm_port *port = NULL; (port = fm_fabric_next_port(fabric, port));)
        if (!port_counted_at(port) && (refresh->only || !is_evidence(port)))
            counters_forget(port);
    if (!refresh->only)
        fabric_keep_gaps(fabric, is_unexplained);
    return scan_end(scan, error);
}
