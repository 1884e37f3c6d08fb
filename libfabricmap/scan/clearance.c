/*
 * A GMP waits here until two things are known of its destination: that the partitions let it
 * through, and the service level of its path. docs/partitions.md has the rules.
 */
#include "scan/paths.h"
#include "scan/scan.h"
#include "transport/pkeys.h"

#include <sys/param.h>

enum {
    PKEYS_PER_BLOCK = FM_SMP_DATA_SIZE / sizeof(uint16_t),
    USUAL_PKEY_CAPACITY = 128,
    /* A scan that needs more paths than this asks for all at once. */
    FEW_PATHS = 8,
    MAX_UNANSWERED_IN_A_ROW = 3,
};

#define PATHS_LAST_US (INT64_C(600) * 1000000)
#define SILENT_SA_RESTS_US (INT64_C(60) * 1000000)

static struct destination *destination_of(const struct scan *scan, const struct fm_port *port)
{
    return &context_destinations(scan->context)->of[port->lid];
}

/* Only the first job in a queue asks. Whatever comes of that, it releases them all. */
static bool is_first_to_wait(struct job_queue *queue, struct job *job)
{
    job_queue_push(queue, job);
    return queue->first == job;
}

static void settle_partition(struct scan *scan, const struct fm_port *port, bool barred)
{
    destination_of(scan, port)->pkeys_were_read = true;
    destination_of(scan, port)->barred = barred;
    scan_release(scan, &state_of(scan, port->node)->awaiting_clearance);
}

static bool has_block(const struct fm_node *node, unsigned block)
{
    const uint8_t *info = fm_node_attribute(node, FM_ATTR_NODE_INFO, NULL);
    return (uint64_t)block * PKEYS_PER_BLOCK <
           (info ? fm_field_get(info, FM_NODE_INFO_PARTITION_CAP) : USUAL_PKEY_CAPACITY);
}

static bool select_block(struct scan *scan, const struct job *job, struct fm_request *request)
{
    (void)scan;
    request->modifier = job->block;
    return true;
}

static bool pkeys_answered(struct scan *scan, const struct job *job, const struct fm_reply *reply)
{
    uint16_t ours = context_destinations(scan->context)->pkey;
    uint64_t theirs = 0;
    for (unsigned i = 0; i < PKEYS_PER_BLOCK; i++) {
        uint64_t pkey = fm_field_get(reply->data, FM_FIELD(2 * i, 0, 16));
        theirs |= (pkey ^ ours) & PKEY_PARTITION ? 0 : pkey;
    }
    struct job next = *job;
    if (!theirs && ++next.block && has_block(job->node, next.block))
        scan_read(scan, next);
    else
        settle_partition(scan, job->port, !theirs || !((ours | theirs) & PKEY_FULL_MEMBER));
    return true;
}

/* A refusal of a later block marks the table's end. With no table at all, the GMP is tried. */
static void pkeys_failed(struct scan *scan, const struct job *job)
{
    settle_partition(scan, job->port, job->block && job_was_refused(job));
}

static void await_pkeys(struct job *job, const struct fm_port *port)
{
    static const struct reading pkeys = {.attribute = FM_ATTR_PKEY_TABLE,
                                         .extra = true,
                                         .prepare = select_block,
                                         .answered = pkeys_answered,
                                         .failed = pkeys_failed};
    if (is_first_to_wait(&state_of(job->scan, port->node)->awaiting_clearance, job))
        scan_read_port(job->scan, &pkeys, port);
}

static void note_silence(struct scan *scan, const struct job *job)
{
    struct destinations *known = context_destinations(scan->context);
    struct sa_record *sa = &known->sa;
    scan->sa_is_dead |= job->goal && job->turn > sa->last_answered;
    if (sa->last_answered && ++sa->unanswered_in_a_row < MAX_UNANSWERED_IN_A_ROW)
        return;
    sa->is_silent = true;
    known->stale_at = context_now_us(scan->context) + SILENT_SA_RESTS_US;
}

static void note_outcome(struct scan *scan, const struct job *job, const struct fm_error *error)
{
    struct sa_record *sa = &context_destinations(scan->context)->sa;
    if (error && error->kind == FM_ERROR_LOCAL) {
        scan_fail(scan, error);
    } else if (error && error->kind == FM_ERROR_STOPPED) {
        /* That is also how the questions to a silent SA end. */
        scan->stopped |= !sa->is_silent;
    } else if (error && error->kind == FM_ERROR_NO_ANSWER) {
        note_silence(scan, job);
    } else {
        sa->last_answered = MAX(sa->last_answered, job->turn);
        sa->unanswered_in_a_row = 0;
        scan->sa_is_dead = false;
    }
}

/*
 * The job is the first that waits. Its turn is the number of the question, and its goal the port
 * whose path was asked for, or NULL for all.
 */
static void handle_paths(const struct fm_reply *reply, const struct fm_error *error, void *user)
{
    const struct job *job = user;
    struct scan *scan = job->scan;
    note_outcome(scan, job, error);
    if (reply)
        paths_keep(scan->context, reply);
    if (scan->stopped)
        paths_expire(scan->context);
    if (job->goal)
        destination_of(scan, job->goal)->path_is_fresh = true;
    scan_release(scan, job->goal ? &state_of(scan, job->goal->node)->awaiting_clearance
                                 : &scan->awaiting_paths);
}

static void await_path(struct job *job, const struct fm_port *port)
{
    struct scan *scan = job->scan;
    struct sa_record *sa = &context_destinations(scan->context)->sa;
    bool all = scan->awaiting_paths.first || (sa->questions >= FEW_PATHS && !sa->was_asked_for_all);
    if (!is_first_to_wait(
            all ? &scan->awaiting_paths : &state_of(scan, port->node)->awaiting_clearance, job))
        return;
    job->turn = ++sa->questions;
    sa->was_asked_for_all |= all;
    job->goal = all ? NULL : port;
    uint8_t record[PATH_RECORD_SIZE];
    struct submission submission = {
        .request = paths_request(scan->context, all ? ALL_PATHS : (uint16_t)port->lid, record),
        .in_default_partition = true,
        .abandoned = &sa->is_silent,
        .handler = handle_paths,
        .user = job,
    };
    /* An SA that is too slow with the table is not set to work on it again. */
    if (all)
        submission.request.tries = 1;
    scan_allocated(scan, engine_submit(scan->context, &submission, NULL));
}

/*
 * The port whose path must be asked for first, or NULL. If the table of all paths left an adapter
 * out, and every level so far is 0, the path to its switch stands for it.
 */
static const struct fm_port *path_to_ask(const struct scan *scan, const struct fm_port *port)
{
    const struct destinations *known = context_destinations(scan->context);
    if (scan->asks_no_paths || known->sa.is_silent || !known->sm_lid ||
        known->sm_lid > FM_MAX_UNICAST_LID || known->of[port->lid].path_is_fresh)
        return NULL;
    const struct fm_port *facing = port->peer ? fm_port_end_port(port->peer) : NULL;
    if (known->sa.was_asked_for_all && !scan->awaiting_paths.first && !known->some_level_is_not_0 &&
        facing && facing->node->type == FM_NODE_SWITCH && fm_port_has_lid(facing))
        return known->of[facing->lid].path_is_fresh ? NULL : facing;
    return port;
}

static void forget_what_is_stale(struct scan *scan)
{
    struct destinations *known = context_destinations(scan->context);
    const struct fm_local_port *local = fm_context_port(scan->context);
    int64_t now = context_now_us(scan->context);
    pkeys_update(scan->context);
    bool paths =
        now >= known->stale_at || known->local_lid != local->lid || known->sm_lid != local->sm_lid;
    bool pkeys = paths || !scan->unrouted || known->pkey != pkey_in_use(scan->context);
    for (size_t lid = 0; pkeys && lid < COUNT_OF(known->of); lid++)
        known->of[lid] = (struct destination){
            .sl = known->of[lid].sl, .path_is_fresh = !paths && known->of[lid].path_is_fresh};
    known->pkey = pkey_in_use(scan->context);
    if (!paths)
        return;
    known->stale_at = now + PATHS_LAST_US;
    known->local_lid = local->lid;
    known->sm_lid = local->sm_lid;
    known->sa = (struct sa_record){0};
}

enum clearance clearance_seek(struct job *job)
{
    struct scan *scan = job->scan;
    unsigned class = FM_ATTRIBUTE_CLASS(job->reading->attribute);
    if (class == FM_CLASS_SMP || class == FM_CLASS_SA || !port_answers_by_lid(job->port))
        return CLEARED;
    if (!scan->has_sought_clearance)
        forget_what_is_stale(scan);
    scan->has_sought_clearance = true;

    const struct fm_port *port = fm_port_end_port(job->port);
    /* Every port is a member of the default partition, so its full members reach them all. */
    if (context_destinations(scan->context)->pkey != DEFAULT_PKEY &&
        !destination_of(scan, port)->pkeys_were_read) {
        await_pkeys(job, port);
        return WAITING;
    }
    if (destination_of(scan, port)->barred)
        return BARRED;
    port = path_to_ask(scan, port);
    if (port)
        await_path(job, port);
    return port ? WAITING : CLEARED;
}

struct fm_gap clearance_gap(const struct job *job)
{
    const struct fm_fabric *fabric = job->scan->fabric;
    bool of_counters = FM_ATTRIBUTE_CLASS(job->reading->attribute) == FM_CLASS_PMA;
    return (struct fm_gap){
        .node = fabric->origin ? fabric->origin->node : fm_fabric_node(fabric, 0),
        .attribute = of_counters ? FM_ATTR_PORT_COUNTERS : FM_ATTR_MELLANOX_GENERAL_INFO,
        .cause = FM_ERROR_PARTITION,
        .mad_status = context_destinations(job->scan->context)->pkey,
    };
}
