/*
 * A silence may mean that a cable on the way has been pulled. So the links of a silent job's route
 * are read again, from the origin outwards, which finds a dead one without waiting for any timeout.
 */
#include "scan/scan.h"

static void recheck(struct scan *scan, const struct fm_port *exit, const struct fm_port *goal);

static bool link_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    const struct fm_port *exit = job->port;
    struct fm_port now = {.physical_state =
                              (uint8_t)fm_field_get(reply->data, FM_PORT_INFO_PHYSICAL_STATE)};
    bool went_down =
        fm_port_is_up(exit) && !fm_port_is_up(&now) && fm_physical_state_name(now.physical_state);
    if (!went_down) {
        if (exit == job->goal)
            return true;
        state_of(scan, exit->peer->node)->rechecked = job->turn;
        recheck(scan, route_exit_towards(scan, exit->peer->node, job->goal), job->goal);
        return true;
    }
    if (!exit->peer && !scan->may_start_over) {
        scan_store(scan, job, reply);
        return true;
    }
    scan_note_change(scan, exit, FM_ATTR_PORT_INFO);
    if (exit->peer)
        route_note_dead_link(scan, exit);
    return true;
}

static void recheck(struct scan *scan, const struct fm_port *exit, const struct fm_port *goal)
{
    static const struct reading link = {.attribute = FM_ATTR_PORT_INFO,
                                        .extra = true,
                                        .recheck = true,
                                        .prepare = scan_select_port,
                                        .answered = link_answered};
    if (exit)
        scan_read(scan,
                  (struct job){.reading = &link, .node = exit->node, .port = exit, .goal = goal});
}

void recheck_links_to(struct scan *scan, const struct fm_port *goal, uint32_t since)
{
    if (!goal || scan->unrouted)
        return;
    /* Where thousands of nodes are silent, the switches near the origin must not pay for each. */
    const struct fm_port *first = goal;
    const struct node_state *state;
    while ((state = state_of(scan, first->node))->entry && state->rechecked <= since)
        first = state->entry->peer;
    recheck(scan, first, goal);
}
