/* The life of a job: queued, sent, and then answered, retried in another round, or given up. */
#include "scan/scan.h"

enum {
    /* Enough for many switches to take turns, while most jobs wait here, where they are small. */
    SUBMITTED_PER_LANE = 2048,
    MAX_ROUNDS = 4,
    /* After this many in a row, the rest of a node's LID-routed jobs wait for the next round. */
    MAX_SILENT_BY_LID = 4,
};

void job_queue_push(struct job_queue *queue, struct job *job)
{
    job->next = NULL;
    if (queue->first)
        queue->last->next = job;
    else
        queue->first = job;
    queue->last = job;
}

static struct job *pop(struct job_queue *queue)
{
    struct job *job = queue->first;
    if (job)
        queue->first = job->next;
    return job;
}

static void free_jobs(struct job_queue *queue)
{
    while (queue->first)
        free(pop(queue));
}

void scan_free(struct scan *scan)
{
    for (int kind = 0; kind < QUEUE_COUNT; kind++)
        free_jobs(&scan->queues[kind]);
    free_jobs(&scan->failed);
    free_jobs(&scan->awaiting_paths);
    for (size_t i = 0; i < scan->nodes.count; i++) {
        free(scan->nodes.items[i].port_failures);
        free_jobs(&scan->nodes.items[i].awaiting_clearance);
    }
    free(scan->nodes.items);
    free(scan->probes.ports.items);
}

static enum lane_kind lane_of_job(const struct job *job)
{
    return lane_for(job->reading->attribute);
}

static enum queue_kind queue_of(const struct job *job)
{
    if (job->confirming || job->reading->recheck)
        return URGENT_READS;
    if (lane_of_job(job) == GMP_LANE)
        return GMP_READS;
    return job->reading->probe ? PROBES : SMP_READS;
}

static void enqueue(struct job *job)
{
    job_queue_push(&job->scan->queues[queue_of(job)], job);
}

void scan_read(struct scan *scan, struct job job)
{
    struct job *copy = malloc(sizeof *copy);
    if (!scan_allocated(scan, copy))
        return;
    *copy = (struct job){.scan = scan,
                         .reading = job.reading,
                         .node = job.node,
                         .port = job.port,
                         .goal = job.goal,
                         .selector = job.selector,
                         .block = job.block};
    enqueue(copy);
}

void scan_read_node(struct scan *scan, const struct reading *reading, const struct fm_node *node)
{
    scan_read(scan, (struct job){.reading = reading, .node = node});
}

void scan_read_port(struct scan *scan, const struct reading *reading, const struct fm_port *port)
{
    scan_read(scan, (struct job){.reading = reading, .node = port->node, .port = port});
}

/* Whether the queue has a job, if need be one that is made of the next waiting probe. */
static bool has_job(struct scan *scan, enum queue_kind kind)
{
    if (kind == PROBES && !scan->queues[kind].first && scan->probes.next < scan->probes.ports.count)
        scan_read_port(scan, scan->probes.reading, scan->probes.ports.items[scan->probes.next++]);
    return scan->queues[kind].first;
}

static void give_up(struct job *job, enum fm_error_kind cause, uint16_t status)
{
    struct scan *scan = job->scan;
    struct fm_gap gap = {job->node, job->port, job->reading->attribute,
                         cause,     status,    job->selector};
    if (job->reading->gap_attribute)
        gap.attribute = job->reading->gap_attribute;
    if (cause == FM_ERROR_PARTITION)
        gap = clearance_gap(job);
    job->cause = (uint8_t)cause;
    job->status = status;
    if (!job->reading->extra && !(job->reading->optional && job_was_refused(job)))
        scan_allocated(scan, fabric_add_gap(scan->fabric, gap));
    if (job->reading->failed)
        job->reading->failed(scan, job);
    free(job);
}

static bool is_wanted(struct job *job, struct fm_request *request)
{
    const struct reading *reading = job->reading;
    return !job->scan->abandoned &&
           (!reading->prepare || reading->prepare(job->scan, job, request));
}

static void set_aside(struct job *job, enum fm_error_kind cause)
{
    job->cause = (uint8_t)cause;
    job_queue_push(&job->scan->failed, job);
}

/* Another job's silence has cut this one short, and may have been chance. */
static void set_aside_untried(struct job *job)
{
    job->tries = 0;
    set_aside(job, FM_ERROR_NO_ANSWER);
}

static bool address_by_lid(struct job *job, struct fm_request *request)
{
    if (!scan_address(job->scan, job, request))
        give_up(job, FM_ERROR_INPUT, 0);
    else if (state_of(job->scan, job->node)->silent_by_lid == MAX_SILENT_BY_LID)
        set_aside(job, FM_ERROR_NO_ANSWER);
    else
        return true;
    return false;
}

static bool address_by_route(struct job *job, struct fm_request *request)
{
    request->to.directed = true;
    if (!route_build(job->scan, job, job->reading->probe && !job->confirming, &request->to.route))
        set_aside(job, FM_ERROR_INPUT);
    else if (route_is_stalled(job->scan, job))
        set_aside_untried(job);
    else
        return true;
    return false;
}

/* Fills the request, or disposes of the job and returns false. */
static bool address(struct job *job, struct fm_request *request)
{
    if (!job->confirming && !is_wanted(job, request)) {
        free(job);
        return false;
    }
    job->turn = ++job->scan->turns;
    request->tries = route_tries(job->scan, job);
    if (!job->confirming)
        job->tries = (uint8_t)request->tries;
    return (goes_by_lid(job) ? address_by_lid : address_by_route)(job, request);
}

static void feed(struct scan *scan);

static bool prepare(struct fm_request *request, void *user)
{
    struct job *job = user;
    struct scan *scan = job->scan;
    enum lane_kind lane = lane_of_job(job);
    if (address(job, request))
        return true;
    scan->submitted[lane]--;
    feed(scan);
    return false;
}

static void overdue(void *user)
{
    struct job *job = user;
    if (queue_of(job) != URGENT_READS)
        recheck_links_to(job->scan, route_last_exit(job->scan, job), job->turn);
    feed(job->scan);
}

static bool worth_retrying(void *user)
{
    struct job *job = user;
    return (job->confirming || is_wanted(job, &(struct fm_request){0})) &&
           (goes_by_lid(job) || !route_is_stalled(job->scan, job));
}

static void handle_answer(struct job *job, const struct fm_reply *reply)
{
    struct scan *scan = job->scan;
    route_note_answer(scan, job, reply->lost_tries);
    if (goes_by_lid(job))
        state_of(scan, job->node)->silent_by_lid = 0;
    if (job->confirming) {
        job->route_works = true;
        set_aside(job, FM_ERROR_NO_ANSWER);
        return;
    }
    if (!job->reading->answered)
        scan_store(scan, job, reply);
    if (job->reading->answered && !job->reading->answered(scan, job, reply))
        give_up(job, FM_ERROR_BAD_REPLY, 0);
    else
        free(job);
}

static void handle_error(struct job *job, const struct fm_error *error)
{
    struct scan *scan = job->scan;
    if (error->kind == FM_ERROR_LOCAL)
        scan_fail(scan, error);
    if (error->kind == FM_ERROR_STOPPED) {
        scan->stopped = true;
        set_aside(job, FM_ERROR_STOPPED);
    } else if (!worth_retrying(job)) {
        set_aside_untried(job);
    } else if (job->confirming || (job->reading->recheck && error->kind == FM_ERROR_NO_ANSWER)) {
        route_note_failure(scan, job);
        set_aside(job, FM_ERROR_NO_ANSWER);
    } else if (error->kind == FM_ERROR_NO_ANSWER && !goes_by_lid(job)) {
        /* Is it this attribute, or the node beyond this port, that is silent? Or the route? */
        job->confirming = true;
        enqueue(job);
    } else if (error->kind == FM_ERROR_NO_ANSWER) {
        struct node_state *state = state_of(scan, job->node);
        if (state->silent_by_lid < MAX_SILENT_BY_LID)
            state->silent_by_lid++;
        job->route_works = true; /* the SM chose it, and there is no other to try */
        set_aside(job, FM_ERROR_NO_ANSWER);
    } else {
        give_up(job, error->kind, error->mad_status);
    }
}

static void handle(const struct fm_reply *reply, const struct fm_error *error, void *user)
{
    struct job *job = user;
    struct scan *scan = job->scan;
    scan->submitted[lane_of_job(job)]--;
    if (scan->abandoned)
        free(job);
    else if (reply)
        handle_answer(job, reply);
    else
        handle_error(job, error);
    feed(scan);
    if (scan->options.progress)
        scan->options.progress(scan->fabric, scan->options.progress_user);
}

/* A probe of a link that is already known only checks it, so its target is known too. */
static bool target_is_unknown(const struct job *job)
{
    return job->reading->probe && !job->confirming && !job->port->peer;
}

/* Each port of an adapter has a PMA of its own, which may redirect. A file may lack node GUIDs. */
static uint64_t guid_to_cap(const struct job *job)
{
    if (job->reading->probe && !job->confirming && job->port->peer)
        return job->port->peer->node->guid;
    return job->port && (lane_of_job(job) == GMP_LANE || !job->node->guid) ? job->port->guid
                                                                           : job->node->guid;
}

static void submit(struct job *job)
{
    struct scan *scan = job->scan;
    struct submission submission = {
        .request = FM_INIT(fm_request, .attribute = job->confirming ? FM_ATTR_NODE_INFO
                                                                    : job->reading->attribute),
        .capped_by = target_is_unknown(job) ? CAP_BY_WINDOW : CAP_BY_GUID,
        .guid = guid_to_cap(job),
        .node_guid = lane_of_job(job) == GMP_LANE ? job->node->guid : 0,
        .in_default_partition = FM_ATTRIBUTE_CLASS(job->reading->attribute) == FM_CLASS_SA,
        .prepare = prepare,
        .abandoned = &scan->abandoned,
        .overdue = overdue,
        .worth_retrying = worth_retrying,
        .urgent = queue_of(job) == URGENT_READS,
        .handler = handle,
        .user = job,
    };
    uint8_t data[FM_SMP_DATA_SIZE] = {0};
    if (job->reading->fill && !job->confirming) {
        job->reading->fill(job, data);
        submission.request.data = data;
        submission.request.data_length = sizeof data;
    }
    if (scan_allocated(scan, engine_submit(scan->context, &submission, NULL)))
        scan->submitted[lane_of_job(job)]++;
    else
        free(job);
}

static void submit_if_cleared(struct job *job)
{
    enum clearance clearance = clearance_seek(job);
    if (clearance == CLEARED)
        submit(job);
    else if (clearance == BARRED)
        give_up(job, FM_ERROR_PARTITION, 0);
}

static void feed(struct scan *scan)
{
    for (int kind = 0; kind < QUEUE_COUNT; kind++) {
        struct job_queue *queue = &scan->queues[kind];
        /* Probes leave room, or they would crowd out the reads that they lead to. */
        size_t limit = kind == PROBES ? SUBMITTED_PER_LANE / 2 : SUBMITTED_PER_LANE;
        while (has_job(scan, kind) && !scan->abandoned && !scan->stopped &&
               (kind == URGENT_READS || scan->submitted[lane_of_job(queue->first)] < limit))
            submit_if_cleared(pop(queue));
    }
}

void scan_release(struct scan *scan, struct job_queue *waiting)
{
    while (waiting->first)
        enqueue(pop(waiting));
    feed(scan);
}

static bool deserves_another_round(const struct job *job)
{
    if (job->rounds + 1 == MAX_ROUNDS || job->reading->recheck)
        return false;
    bool better_route = !job->route_works && route_has_changed(job->scan, job);
    return better_route || route_tries(job->scan, job) > job->tries ||
           (job->route_works && route_may_be_lossy(job->scan, job));
}

static void review(struct job *job)
{
    struct fm_request unused = {0};
    job->confirming = false;
    if (!is_wanted(job, &unused)) {
        free(job);
    } else if (job->scan->stopped) {
        give_up(job, job->cause ? job->cause : FM_ERROR_STOPPED, 0);
    } else if (deserves_another_round(job)) {
        job->rounds++;
        job->route_works = false;
        enqueue(job);
    } else {
        give_up(job, job->cause, 0);
    }
}

static bool has_queued(struct scan *scan)
{
    for (int kind = 0; kind < QUEUE_COUNT; kind++)
        if (has_job(scan, kind))
            return true;
    return false;
}

bool scan_run(struct scan *scan)
{
    while (has_queued(scan) && !scan->abandoned) {
        feed(scan);
        /* Every failure also reaches the jobs' handler. */
        fm_wait(scan->context, NULL);
        for (int kind = 0; scan->stopped && kind < QUEUE_COUNT; kind++)
            while (has_job(scan, kind))
                job_queue_push(&scan->failed, pop(&scan->queues[kind]));
        /* Only now are all other links known, and all evidence of loss in. */
        if (scan->failed.first)
            routes_plan(scan);
        while (scan->failed.first)
            review(pop(&scan->failed));
    }
    return !scan->abandoned;
}
