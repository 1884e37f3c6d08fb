#include "rdma/bw/verbs/link.h"

#include "rdma/bw/labels.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/random.h>
#include <sys/resource.h>

enum { WANTED_INLINE = 220, PSN_MASK = 0xffffff };

/*
 * Root is exempt from the limit, but not a container's root, so the kernel is asked. A mapping
 * without access is given no pages.
 */
static bool is_held_to(rlim_t limit)
{
    if (limit >= SIZE_MAX / 2)
        return false;
    void *probe = mmap(NULL, limit + 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_LOCKED, -1, 0);
    if (probe == MAP_FAILED)
        return errno == EAGAIN || errno == EPERM;
    munmap(probe, limit + 1);
    return false;
}

static bool fail_setup(struct outcome *outcome, const char *action)
{
    return outcome_fail(outcome, FAULT_SETUP, "cannot %s: %s", action, strerror(errno));
}

/* Queues are locked in memory just as buffers are. */
static bool fail_locking(struct outcome *outcome, const char *action)
{
    int cause = errno;
    struct rlimit limit;
    if ((cause == ENOMEM || cause == EPERM) && getrlimit(RLIMIT_MEMLOCK, &limit) == 0 &&
        is_held_to(limit.rlim_cur))
        return outcome_fail(outcome, FAULT_MEMLOCK, "cannot %s under a locked-memory limit of %s",
                            action, size_label(limit.rlim_cur).text);
    errno = cause;
    return fail_setup(outcome, action);
}

static struct ibv_context *open_by_name(const char *name)
{
    struct ibv_device **devices = ibv_get_device_list(NULL);
    if (!devices)
        return NULL;
    struct ibv_device **device = devices;
    while (*device && strcmp(ibv_get_device_name(*device), name) != 0)
        device++;
    struct ibv_context *context = *device ? ibv_open_device(*device) : NULL;
    int cause = *device ? errno : ENODEV;
    ibv_free_device_list(devices);
    errno = cause;
    return context;
}

static bool open_device(struct link *link, struct outcome *outcome)
{
    link->device = open_by_name(link->local.device);
    if (!link->device)
        return fail_setup(outcome, "open the device");
    if (link->device->device->transport_type != IBV_TRANSPORT_IB)
        return outcome_fail(outcome, FAULT_SETUP, "the device is neither InfiniBand nor RoCE");
    fcntl(link->device->async_fd, F_SETFL, O_NONBLOCK);
    link->domain = ibv_alloc_pd(link->device);
    return link->domain || fail_setup(outcome, "make a protection domain");
}

static uint32_t completion_depth(const struct link *link)
{
    return link->plan->queue_pairs * (link->queues.send + MAX(link->queues.receive, 1));
}

static bool check_limits(struct link *link, struct outcome *outcome)
{
    struct ibv_device_attr device;
    struct ibv_port_attr port;
    if ((errno = ibv_query_device(link->device, &device)) ||
        (errno = ibv_query_port(link->device, (uint8_t)link->local.port, &port)))
        return fail_setup(outcome, "query the device");
    if (port.state != IBV_PORT_ACTIVE)
        return outcome_fail(outcome, FAULT_PORT_DOWN, "the port is down");
    if (link->plan->largest > port.max_msg_sz)
        return outcome_fail(outcome, FAULT_SETUP, "the port takes messages of at most %s",
                            size_label(port.max_msg_sz).text);
    link->queues.receive = MIN(link->queues.receive, (uint32_t)device.max_qp_wr);
    if (link->queues.send > (uint32_t)device.max_qp_wr ||
        completion_depth(link) > (uint32_t)device.max_cqe)
        return outcome_fail(outcome, FAULT_SETUP,
                            "the device's queues are too short for this test; lower -q or -t");
    link->details.max_reads =
        MIN(MIN(device.max_qp_rd_atom, device.max_qp_init_rd_atom), UINT8_MAX);
    link->details.needs_grh = port.flags & IBV_QPF_GRH_REQUIRED;
    return true;
}

static bool choose_partition(struct link *link, struct outcome *outcome)
{
    if (!link->local.pkey_index)
        return true;
    link->pkey_index = (uint16_t)(link->local.pkey_index - 1);
    __be16 pkey;
    if (ibv_query_pkey(link->device, (uint8_t)link->local.port, link->pkey_index, &pkey) != 0 ||
        !(ntohs(pkey) & PARTITION_BITS))
        return outcome_fail(outcome, FAULT_SETUP, "the port has no P_Key at index %u",
                            link->pkey_index);
    link->details.pkey = ntohs(pkey);
    return true;
}

/* A mapping of its own, so that no other byte of the process shares a page with it. */
static bool make_buffer(struct link *link, struct buffer *buffer, size_t length, int access,
                        struct outcome *outcome)
{
    void *bytes = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        return outcome_fail(outcome, FAULT_SETUP, "has no %s of free memory",
                            size_label(length).text);
    *buffer = (struct buffer){.bytes = bytes, .length = length};
    struct fm_label action = fm_label_format("register %s", size_label(length).text);
    /* Adapters need relaxed ordering for their full rate on some processors. */
    buffer->region = ibv_reg_mr(link->domain, bytes, length, access | IBV_ACCESS_RELAXED_ORDERING);
    if (!buffer->region)
        return fail_locking(outcome, action.text);
    if (access & (IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE)) {
        link->details.address = (uintptr_t)bytes;
        link->details.rkey = buffer->region->rkey;
    }
    return true;
}

/* The peer gets only the access that the operation needs. */
bool link_make_buffers(struct link *link, struct outcome *outcome)
{
    const struct plan *plan = link->plan;
    const struct layout *layout = &link->layout;
    int source = plan->operation == FM_BW_READ ? IBV_ACCESS_REMOTE_READ : 0;
    int sink =
        IBV_ACCESS_LOCAL_WRITE | (plan->operation == FM_BW_WRITE ? IBV_ACCESS_REMOTE_WRITE : 0);
    return (!link->role.has_source ||
            make_buffer(link, &link->source, layout->source_bytes, source, outcome)) &&
           (!link->role.has_sink ||
            make_buffer(link, &link->sink, layout->sink_lane * plan->queue_pairs, sink, outcome));
}

static struct ibv_qp *make_queue_pair(struct link *link)
{
    /* No query tells how much a device can take inline. */
    for (;; link->max_inline /= 2) {
        struct ibv_qp_init_attr wanted = {
            .send_cq = link->completions,
            .recv_cq = link->completions,
            .cap = {.max_send_wr = link->queues.send,
                    .max_recv_wr = MAX(link->queues.receive, 1),
                    .max_send_sge = 1,
                    .max_recv_sge = 1,
                    .max_inline_data = link->max_inline},
            .qp_type = IBV_QPT_RC,
        };
        struct ibv_qp *qp = ibv_create_qp(link->domain, &wanted);
        if (qp || !link->max_inline)
            return qp;
    }
}

static bool make_queues(struct link *link, struct outcome *outcome)
{
    link->completions = ibv_create_cq(link->device, (int)completion_depth(link), NULL, NULL, 0);
    if (!link->completions)
        return fail_locking(outcome, "make a completion queue");
    if (link->plan->operation != FM_BW_READ && link->plan->smallest <= WANTED_INLINE)
        link->max_inline = MIN(link->plan->largest, WANTED_INLINE);
    for (size_t i = 0; i < link->plan->queue_pairs; i++) {
        link->pairs[i].qp = make_queue_pair(link);
        if (!link->pairs[i].qp)
            return fail_locking(outcome, "make a queue pair");
        link->details.qp_numbers[i] = link->pairs[i].qp->qp_num;
    }
    return true;
}

bool link_open(struct link *link, const struct plan *plan, enum side side, const struct path *path,
               const struct offer *server, struct outcome *outcome)
{
    *link = (struct link){
        .plan = plan,
        .side = side,
        .role = plan_role(plan, side),
        .queues = plan_queues(plan, side),
        .local = side == CLIENT ? path->client : *server,
        .remote = side == CLIENT ? *server : path->client,
        .path = *path,
        .layout = plan_layout(plan, path->checking, plan_largest(plan, path->checking))};
    uint64_t random[2];
    if (getrandom(random, sizeof random, 0) != sizeof random)
        return fail_setup(outcome, "get random numbers");
    link->details.psn = random[0] & PSN_MASK;
    link->details.token = random[1];
    counters_advance(&link->counters, link->local.device, link->local.port);
    return open_device(link, outcome) && check_limits(link, outcome) &&
           choose_partition(link, outcome) &&
           (side == SERVER || link_make_buffers(link, outcome)) &&
           make_buffer(link, &link->numbers, PROOF_BYTES, IBV_ACCESS_LOCAL_WRITE, outcome) &&
           make_queues(link, outcome) && (!path->rdma_cm || cm_open(link, outcome));
}

static void note_event(const struct ibv_async_event *event, struct outcome *outcome)
{
    enum ibv_event_type type = event->event_type;
    bool refusal = type == IBV_EVENT_QP_ACCESS_ERR;
    if (refusal || type == IBV_EVENT_QP_FATAL || type == IBV_EVENT_QP_REQ_ERR ||
        type == IBV_EVENT_CQ_ERR || type == IBV_EVENT_DEVICE_FATAL)
        outcome_fail(outcome, refusal ? FAULT_PROTECTION : FAULT_COMPLETION,
                     "the adapter reported '%s'", ibv_event_type_str(type));
}

void link_halt(struct link *link, struct outcome *outcome)
{
    struct ibv_async_event event;
    while (ibv_get_async_event(link->device, &event) == 0) {
        note_event(&event, outcome);
        ibv_ack_async_event(&event);
    }
    struct ibv_port_attr port;
    if (ibv_query_port(link->device, (uint8_t)link->local.port, &port) == 0 &&
        port.state != IBV_PORT_ACTIVE) {
        outcome->fault = FAULT_NONE;
        outcome_fail(outcome, FAULT_PORT_DOWN, "the port went down");
    }
    for (size_t i = 0; i < link->plan->queue_pairs; i++)
        ibv_modify_qp(link->pairs[i].qp, &(struct ibv_qp_attr){.qp_state = IBV_QPS_ERR},
                      IBV_QP_STATE);
}

static void free_buffer(const struct buffer *buffer)
{
    if (buffer->region)
        ibv_dereg_mr(buffer->region);
    if (buffer->bytes)
        munmap(buffer->bytes, buffer->length);
}

void link_close(struct link *link)
{
    cm_close(link);
    for (size_t i = 0; i < FM_BW_MAX_QUEUE_PAIRS && link->pairs[i].qp; i++)
        ibv_destroy_qp(link->pairs[i].qp);
    if (link->completions)
        ibv_destroy_cq(link->completions);
    free_buffer(&link->source);
    free_buffer(&link->sink);
    free_buffer(&link->numbers);
    if (link->domain)
        ibv_dealloc_pd(link->domain);
    if (link->device)
        ibv_close_device(link->device);
    memset(link, 0, sizeof *link);
}
